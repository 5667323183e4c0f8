"""Edits of steps and parameters."""

from collections.abc import Callable
from urllib.parse import quote, unquote_plus

from alloyd.compiler.values import is_distinctive, split
from alloyd.domain import edits
from alloyd.domain.literals import literals, pinned, relinked, reworded, rewritten
from alloyd.domain.step_kinds import STEP_KINDS, has
from alloyd.domain.steps import Pin, Step
from alloyd.domain.text import Ref, Text, references
from alloyd.domain.wording import quoted, step_words
from alloyd.domain.workflows import Node, Parameter, Workflow
from alloyd.editing.check import site_of
from alloyd.editing.names import page_title, renamed
from alloyd.editing.nodes import GONE, Edited, place_of, replaced, without
from alloyd.errors import UsageError
from alloyd.parsing.meaning import deed, whole


def change(workflow: Workflow, edit: edits.ChangeStep) -> Edited:
    node, place = place_of(workflow, edit.step)
    step = node.steps[place]
    if edit.value is not None:
        step = _with_value(workflow, step, tuple(part for part in edit.value if part != ""))
    if edit.target is not None:
        step = _with_target(step, edit.target)
    if edit.checked is not None:
        if step.kind != "tick":
            raise UsageError("That step ticks no box; change its value or target instead.")
        step = step.but(checked=edit.checked)
    if edit.optional is not None:
        step = step.but(optional=edit.optional)
    summary = f"Changed step {place + 1} of {quoted(node.name)} to: {step_words(step)}"
    return _with_step(workflow, node, place, step), summary


def _with_step(workflow: Workflow, node: Node, place: int, step: Step) -> Workflow:
    steps = (*node.steps[:place], step, *node.steps[place + 1 :])
    return replaced(workflow, node.id, node.but(steps=steps))


def _with_value(workflow: Workflow, step: Step, value: Text) -> Step:
    if value == step.value:
        return step
    if STEP_KINDS[step.kind].value_label is None:
        raise UsageError("That step has no value to change; change its target or record it again.")
    secrets = {each.name for each in workflow.parameters if each.kind == "secret"}
    if any(ref.name in secrets for ref in references(step.value)):
        raise UsageError("That step enters a secret, which is kept apart; set the secret instead.")
    if step.kind == "navigate":
        return step.but(value=value, site=site_of(value, workflow))
    if step.kind == "key" and not value:
        raise UsageError("The key is empty; name one, such as Enter, or remove the step.")
    # Nothing shows what another key does, and Enter sends most forms.
    sends = step.kind == "key" and "Enter" in str(value) and not step.signs_in
    return step.but(value=value, commits=step.commits or sends)


def _with_target(step: Step, wording: str) -> Step:
    aim = step.aim
    if aim is None or step.kind not in ("click", "tick", "hover"):
        raise UsageError("Only what is clicked can be reworded; record this node again instead.")
    name = Pin(text=(wording,), was=aim.name.was if aim.name else aim.target.name)
    announces = step.kind == "click" and deed(wording) not in (None, deed(aim.target.name))
    return step.but(aim=aim.but(name=name, or_rank=False), commits=step.commits or announces)


def move(workflow: Workflow, edit: edits.MoveStep) -> Edited:
    node, place = place_of(workflow, edit.step)
    other, to = (node, len(node.steps)) if edit.before is None else place_of(workflow, edit.before)
    if other is not node:
        raise UsageError("A step moves only within its node; merge the two nodes first.")
    steps = list(node.steps)
    step = steps.pop(place)
    steps.insert(to - (to > place), step)
    summary = f"Moved a step of {quoted(node.name)}: {step_words(step)}"
    return replaced(workflow, node.id, node.but(steps=tuple(steps))), summary


def remove(workflow: Workflow, edit: edits.RemoveStep) -> Edited:
    node, place = place_of(workflow, edit.step)
    steps = node.steps[:place] + node.steps[place + 1 :]
    summary = f"Removed a step of {quoted(node.name)}: {step_words(node.steps[place])}"
    if not steps and node.mode == "replay":
        return without(workflow, node), summary
    return replaced(workflow, node.id, node.but(steps=steps)), summary


def make_parameter(workflow: Workflow, edit: edits.MakeParameter) -> Edited:
    node, place = place_of(workflow, edit.step)
    step = node.steps[place]
    texts = literals(step)
    text = edit.text or next(iter(texts), "")
    if not text or not any(whole(text).search(each) for each in texts):
        raise UsageError("That step has no such fixed text; choose one that it shows.")
    is_piece = step.kind == "navigate" and step.value != (text,)
    value = unquote_plus(text) if is_piece else text
    ref = Ref(kind="parameter", name=edit.name)
    own = step if has(step.kind, "varies") else pinned(step)
    own = rewritten(own, lambda old: split(old, text, ref))
    workflow = _with_step(
        workflow, node, place, own if has(own.kind, "varies") else _keep(own, step)
    )
    # The name that is typed is also the row that is clicked, and the two must never part.
    if is_distinctive(value):
        workflow = _rewritten(
            workflow,
            lambda old: tuple(ref if part == value else part for part in old),
            lambda old: tuple(ref if part == quote(value, safe="") else part for part in old),
        )
    if workflow.defaults().get(edit.name) != value:
        is_choice = has(step.kind, "choice")
        made = Parameter(name=edit.name, kind="choice" if is_choice else "text", default=value)
        workflow = workflow.but(parameters=(*workflow.parameters, made))
    return workflow, f"Made {quoted(value)} the parameter ‹{edit.name}›"


def _keep(new: Step, old: Step) -> Step:
    """The value of a click or key says how it is done, and never varies."""
    return new.but(value=old.value)


def _rewritten(
    workflow: Workflow, in_text: Callable[[Text], Text], in_address: Callable[[Text], Text]
) -> Workflow:
    def changed(step: Step) -> Step:
        if step.kind == "navigate":
            return step.but(value=in_address(step.value))
        new = rewritten(step, in_text)
        return new if has(step.kind, "varies") or references(step.value) else _keep(new, step)

    nodes = (
        node.but(steps=tuple(map(changed, node.steps)), start=in_address(node.start))
        for node in workflow.nodes
    )
    return workflow.but(nodes=tuple(nodes))


def parameter_in(workflow: Workflow, name: str) -> Parameter:
    for each in workflow.parameters:
        if each.name == name:
            return each
    raise UsageError(GONE.format("parameter"))


def _with_parameter(workflow: Workflow, old: Parameter, *by: Parameter) -> Workflow:
    kept = (each for one in workflow.parameters for each in (by if one == old else (one,)))
    return workflow.but(parameters=tuple(kept))


def fix_parameter(workflow: Workflow, edit: edits.FixParameter) -> Edited:
    parameter = parameter_in(workflow, edit.parameter)
    if parameter.kind in ("secret", "file"):
        raise UsageError(f"A {parameter.kind} is never written into steps; keep it a parameter.")
    value = parameter.default if edit.value is None else edit.value
    if value is None:
        raise UsageError(f"‹{parameter.name}› has no default; give the value to fix it at.")
    ref = Ref(kind="parameter", name=parameter.name)

    def filled(text: Text, by: str) -> Text:
        return tuple(by if part == ref else part for part in text)

    workflow = _rewritten(
        _with_parameter(workflow, parameter),
        lambda old: filled(old, value),
        lambda old: filled(old, value if old == (ref,) else quote(value, safe="")),
    )

    def fixed(node: Node) -> Node:
        new = reworded(node, {parameter.name: value})
        # The prompt of a replayed node is written anew from its steps.
        return (node if node.mode == "replay" else new).but(name=new.name[:100])

    nodes = tuple(map(fixed, workflow.nodes))
    return workflow.but(nodes=nodes), f"Fixed ‹{parameter.name}› at {quoted(value)}"


def set_default(workflow: Workflow, edit: edits.SetDefault) -> Edited:
    parameter = parameter_in(workflow, edit.parameter)
    workflow = _with_parameter(workflow, parameter, parameter.but(default=edit.default))
    if edit.default is None:
        return workflow, f"Took away the default of ‹{parameter.name}›"
    return workflow, f"Set the default of ‹{parameter.name}› to {quoted(edit.default)}"


def rename_parameter(workflow: Workflow, edit: edits.RenameParameter) -> Edited:
    parameter = parameter_in(workflow, edit.parameter)
    if parameter.name == parameter.site:
        raise UsageError(f"The secret ‹{parameter.name}› is named after its site, and stays so.")
    refs = {parameter.name: Ref(kind="parameter", name=edit.name)}
    new = _with_parameter(workflow, parameter, parameter.but(name=edit.name))
    nodes = tuple(renamed(relinked(n, refs), new, page_title(n, workflow)) for n in new.nodes)
    return new.but(nodes=nodes), f"Renamed ‹{parameter.name}› to ‹{edit.name}›"
