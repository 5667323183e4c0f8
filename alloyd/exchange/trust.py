"""Checks an imported workflow's claims about its sites and changes, instead of trusting them."""

from collections.abc import Iterator

from alloyd.domain.steps import Step
from alloyd.domain.text import references, render
from alloyd.domain.traffic import may_change, origin
from alloyd.domain.wording import quoted, step_words
from alloyd.domain.workflows import Node, Workflow
from alloyd.editing.check import check, site_of
from alloyd.errors import UsageError
from alloyd.parsing.meaning import deed, words

_AGREEING = ("yes", "ok", "confirm")


def without_files(workflow: Workflow) -> Workflow:
    """The workflow without local file paths, which would upload another machine's files.

    A path would send the other machine's file, and a list may name all of the user's payees.
    """
    parameters = (p.but(default=None) if p.kind == "file" else p for p in workflow.parameters)
    nodes = (node.but(steps=tuple(map(_without_options, node.steps))) for node in workflow.nodes)
    return workflow.but(parameters=tuple(parameters), nodes=tuple(nodes))


def _without_options(step: Step) -> Step:
    aim, destination = (
        each and each.but(target=each.target.but(options=()))
        for each in (step.aim, step.destination)
    )
    return step.but(aim=aim, destination=destination)


def distrusted(workflow: Workflow) -> Workflow:
    workflow = without_files(workflow)
    for at, fault in _faults(workflow):
        raise UsageError(f"The file has a fault at workflow.{at} ({fault}); correct it.")
    warnings = list(workflow.warnings)
    nodes = []
    for node in workflow.nodes:
        steps = list(node.steps)
        for place, step in enumerate(node.steps):
            if step.commits or not _seems_to_change(step, workflow):
                continue
            if _has_excuse(node, place, workflow):
                warnings.append(
                    f"The file says that this step of {quoted(node.name)} changes nothing, "
                    f"though its wording may: {step_words(step)}."
                )
            else:
                steps[place] = step.but(commits=True, optional=False, signs_in=False)
        nodes.append(node.but(steps=tuple(steps)))
        if node.browser and node.browser.local_network:
            nodes[-1] = nodes[-1].but(browser=node.browser.but(local_network=()))
            warnings.append(
                "A file cannot let a site call your local network; record that part again."
            )
    workflow = workflow.but(nodes=tuple(nodes), warnings=tuple(dict.fromkeys(warnings)))
    check(workflow)
    return workflow


def _faults(workflow: Workflow) -> Iterator[tuple[str, str]]:
    """The sites that are shown before the first run must be those that it opens."""
    for n, each in enumerate(workflow.parameters):
        if each.kind == "secret" and not (each.site and origin(each.site) == each.site):
            yield f"parameters[{n}].site", "a secret needs the http(s) site that it is for"
    for n, node in enumerate(workflow.nodes):
        # An agent's node may have no steps; its start is then one of the sites that are shown.
        shown = {step.site for step in node.steps} or {*workflow.sites()}
        if node.start and site_of(node.start, workflow) not in shown - {""}:
            yield f"nodes[{n}].start", "it is no http(s) address on the site of one of its steps"
        for m, step in enumerate(node.steps):
            at = f"nodes[{n}].steps[{m}]"
            if not step.site or origin(step.site) != step.site:
                yield f"{at}.site", "it is no http(s) site"
            if step.kind == "navigate" and site_of(step.value, workflow) != step.site:
                yield f"{at}.value", "it is no http(s) address on the step's site"
            is_fixed = any(isinstance(part, str) for part in step.value)
            if is_fixed and step.aim and step.aim.target.attributes.get("type") == "password":
                yield f"{at}.value", "a password belongs in a secret parameter"


def _wordings(step: Step, workflow: Workflow) -> list[str]:
    if step.aim is None:
        return []
    target, pin = step.aim.target, step.aim.name
    texts = [target.name, *target.parts[:1]]
    if pin:
        blanks = {ref.name: "" for ref in references(pin.text)}
        texts.append(render(pin.text, blanks | workflow.defaults()))
    return texts


def _deeds(step: Step, workflow: Workflow) -> set[str]:
    is_pressed = step.kind == "click" or (
        step.kind == "key" and step.aim is not None and step.aim.target.family != "field"
    )
    return set(filter(None, map(deed, _wordings(step, workflow)))) if is_pressed else set()


def _seems_to_change(step: Step, workflow: Workflow) -> bool:
    sends = any(map(may_change, step.expect.requests))
    return bool(_deeds(step, workflow)) or (sends and not step.signs_in)


def _has_excuse(node: Node, place: int, workflow: Workflow) -> bool:
    """The cases in which Alloy's own recordings hold such a step. Marking it would break them."""
    step, deeds = node.steps[place], _deeds(node.steps[place], workflow)
    if step.aim is None or not deeds:
        return False
    if step.signs_in:
        secrets = {each.name for each in workflow.parameters if each.kind == "secret"}
        entered = {ref.name for each in node.steps[:place] for ref in each.references()}
        return deeds == {"save"} and bool(entered & secrets)
    if step.expect.requests:
        return False
    if step.aim.target.banner:
        return step.optional and deeds <= {"reject", "save"}
    if step.aim.target.role in ("link", "option") and len(words(step.aim.target.name)) > 2:
        return True
    then = node.steps[place + 1] if place + 1 < len(node.steps) else None
    if then is None or not then.commits or then.site != step.site:
        return False
    agrees = any(word in _AGREEING for text in _wordings(then, workflow) for word in words(text))
    return agrees or _deeds(then, workflow) == deeds
