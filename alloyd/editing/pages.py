"""Which page a node's steps act on, so that merging or recording it again never changes that."""

from urllib.parse import parse_qs, urlsplit

from alloyd.domain.steps import Step
from alloyd.domain.text import Text, references
from alloyd.domain.traffic import origin, route
from alloyd.domain.workflows import Node, Workflow


def way_to(address: Text, node: Node, workflow: Workflow) -> tuple[Step, ...] | None:
    """The node's first steps, as far as they lead to that page and change nothing.

    Empty if the node begins on that page, and None if they do not lead there.
    """
    began = node.start or _left_by_parents(node, workflow)
    if node.steps[0].kind != "navigate" and began and _is_alike(began, address):
        return ()
    for place, step in enumerate(node.steps[:-1], 1):
        if step.commits:
            break
        reached = _reached(step)
        # One fixed address does not lead to another, however alike they are.
        is_fixed = step.kind == "navigate" and not references(step.value)
        if reached and (reached == address if is_fixed else _is_alike(reached, address)):
            return node.steps[:place]
    return () if node.steps[0].kind != "navigate" and not began else None


def joined_steps(first: Node, second: Node, workflow: Workflow) -> tuple[Step, ...] | None:
    """The steps of both in turn, or None if any step would then act on another page."""
    ancestors = workflow.ancestors()
    is_parallel = first.id not in ancestors[second.id]
    gained = ancestors[second.id] - ancestors[first.id] - {first.id}
    if any(_tabs(workflow.node(id_)) & _inherited(first) for id_ in gained):
        return None
    for child in workflow.nodes:
        if child.id != second.id and (is_parallel or second.id not in ancestors[child.id]):
            moved = _inherited(child) & _tabs(second)
            if any(_giver(child, tab, workflow) == first.id for tab in moved):
                return None
    givers = {tab: _giver(second, tab, workflow) for tab in _inherited(second)}
    lost = {
        tab
        for tab, giver in givers.items()
        if giver != first.id and (tab in _tabs(first) or giver is None)
        if is_parallel or giver or second.start
    }
    if not lost:
        return first.steps + second.steps
    step = second.steps[0]
    # A run opens a node's start when its tab is missing, or is shared with a node beside it.
    is_shared = givers.get(step.tab) in (None, *ancestors[first.id])
    if lost != {step.tab} or not (second.start and is_shared):
        return None
    opening = Step(
        id=f"{step.id}-open", kind="navigate", tab=step.tab, site=step.site, value=second.start
    )
    return (*first.steps, opening, *second.steps)


def _tabs(node: Node) -> set[int]:
    opened = (step.expect.opened_tab for step in node.steps)
    return {step.tab for step in node.steps} | {tab for tab in opened if tab is not None}


def _inherited(node: Node) -> set[int]:
    """The tabs in which the node goes on from a page that another has left."""
    firsts = {step.tab: step for step in reversed(node.steps)}
    opened = {step.expect.opened_tab for step in node.steps}
    return {tab for tab, step in firsts.items() if step.kind != "navigate" and tab not in opened}


def _giver(node: Node, tab: int, workflow: Workflow) -> str | None:
    """The id of the node that leaves it that tab. As in a run, the last parent comes first."""
    waiting, seen = list(node.after), set()
    while waiting:
        if (id_ := waiting.pop()) in seen:
            continue
        seen.add(id_)
        if tab in _tabs(parent := workflow.node(id_)):
            return id_
        waiting += parent.after
    return None


def _left_by_parents(node: Node, workflow: Workflow) -> Text:
    """The address of the page on which it goes on. Empty if that is not known."""
    tab = node.steps[0].tab
    if (giver := _giver(node, tab, workflow)) is None:
        return ()
    steps = (s for s in reversed(workflow.node(giver).steps) if tab in (s.tab, s.expect.opened_tab))
    last = next((step for step in steps if step.kind == "back" or _reached(step)), None)
    return _reached(last) if last else ()


def _reached(step: Step) -> Text:
    if step.expect.url and step.kind != "navigate":
        return (step.expect.url,)
    return step.value if step.kind == "navigate" else ()


def _is_alike(one: Text, other: Text) -> bool:
    """Whether two addresses are the same page, perhaps of different records."""
    urls = ("".join(p if isinstance(p, str) else "0" for p in text) for text in (one, other))
    first, second = ((origin(u), route(u), parse_qs(urlsplit(u).query).keys()) for u in urls)
    return first == second
