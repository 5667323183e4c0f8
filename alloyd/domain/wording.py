"""Steps in plain words, for prompts, progress, approvals and refusals."""

from pathlib import PurePath

from alloyd.domain.step_kinds import STEP_KINDS
from alloyd.domain.steps import Aim, Step
from alloyd.domain.text import Text, Values, outline
from alloyd.domain.workflows import Node, Workflow

_MAX_LENGTH = 60
_KINDS = {
    "textbox": "text field",
    "searchbox": "search field",
    "combobox": "list",
    "control": "button",
    **{kind: kind for kind in ("button", "link", "checkbox", "option", "tab", "text")},
}


def quoted(text: str, longest: int = _MAX_LENGTH) -> str:
    line = " ".join(text.split())
    return f"“{line if len(line) <= longest else line[: longest - 1] + '…'}”"


def _filled(text: Text, values: Values) -> str:
    return outline(tuple(p if isinstance(p, str) else values.get(p.name, p) for p in text))


def aim_words(aim: Aim, values: Values, by_label: bool = False) -> str:
    target = aim.target
    label = _filled(aim.label.text, values) if aim.label else target.label
    own = _filled(aim.name.text, values) if aim.name else "" if by_label else target.name
    if by_label and not aim.label and not label.endswith(":"):
        label = ""
    is_box = target.family == "box" and aim.row
    called = own or target.column or ("" if is_box else label or target.attributes.get("name"))
    called = called and called.rstrip(" :*")
    words = (
        quoted(called) if called else f"the {_KINDS.get(target.role or target.family, 'element')}"
    )
    row = ", ".join(_filled(cell.text, values) for cell in aim.row)
    return f"{words} for {quoted(row)}" if row and row != called else words


def flow_words(node: Node, workflow: Workflow) -> list[str]:
    """When the node runs and how often, if not simply once."""
    names = {each.id: each.name for each in workflow.nodes}
    return [
        *([f"For {node.loop.words()}"] if node.loop else []),
        *(f"Only if {each.words()}" for each in node.when),
        *([f"If {quoted(names.get(node.instead_of, ''))} fails"] if node.instead_of else []),
        *(["Optional"] if node.optional else []),
    ]


def commit_words(step: Step, node: Node, values: Values) -> str:
    """A change as the user approves it: with how often it is made, and on what conditions."""
    parts = [step_words(step, values)]
    if node.loop and step in node.body():
        parts.append(f"for {node.loop.words()}")
    # A loop's conditions are about its rows, and so not about the steps before it.
    if node.when and (not node.loop or step in node.body()):
        has_several = len(node.when) > 1
        tests = (
            f"({c.words()})" if c.alternatives and has_several else c.words() for c in node.when
        )
        parts.append(f"only if {' and '.join(tests)}")
    return ", ".join(parts)


def step_words(step: Step, values: Values | None = None) -> str:
    """`values` must hold no secret. A reference without a value appears by name."""
    values = values or {}
    if step.answer:
        answer = quoted(_filled(step.answer, values))
        return f"{step_words(step.but(answer=()), values)}, and answer {answer}"
    value = _filled(step.value, values)
    it = aim_words(step.aim, values, step.kind == "read") if step.aim else "the page"
    manner = "-".join(filter(None, (*step.modifiers, value.capitalize()))).replace(
        "ControlOrMeta", "Ctrl"
    )
    if step.replaces:
        return f"Replace {quoted(step.replaces)} with {quoted(value)} in {it}"
    if step.appends:
        return f"Add {quoted(value)} to {it}"
    is_set = step.checked if step.kind == "tick" else value or step.modifiers
    phrase = STEP_KINDS[step.kind].words[0 if is_set else -1]
    return phrase.format(
        it="the date" if step.kind == "set" and not step.aim else it,
        onto=aim_words(step.destination, values) if step.destination else "",
        value=value,
        quoted=quoted(value),
        manner=manner,
        files=quoted(", ".join(PurePath(each).name for each in value.splitlines())),
        saves=step.saves,
    )
