"""Joins a new demonstration to an existing workflow: at its end, or in place of one node."""

from alloyd.compiler.describe import described
from alloyd.compiler.segment import leaves
from alloyd.compiler.values import is_distinctive
from alloyd.domain.literals import relinked
from alloyd.domain.steps import Step
from alloyd.domain.text import Ref, Text
from alloyd.domain.workflows import SUMMARY, Node, Workflow
from alloyd.editing.apply import settled
from alloyd.editing.names import page_title, renamed
from alloyd.editing.nodes import node_in, replaced
from alloyd.editing.pages import way_to


def appended(base: Workflow, fresh: Workflow) -> Workflow:
    """`base` with the nodes of `fresh` added after all of its own."""
    joined, nodes = _linked(base, fresh, {})
    ends = tuple(leaves([node for node in base.nodes if node.id != SUMMARY]))
    nodes = [described(node.but(after=node.after or ends)) for node in nodes]
    return settled(base, replaced(joined, SUMMARY, *nodes, base.node(SUMMARY)))


def rerecorded(base: Workflow, node_id: str, fresh: Workflow) -> Workflow:
    """`base` with one node's steps replaced by those of `fresh`.

    The node keeps its id, its edges and a name that someone gave it. Its values keep their names.

    If it was recorded on a page that was already open, it also keeps its way to that page, and so
    is not tied to the one record that was shown.
    """
    old = node_in(base, node_id)
    if not fresh.nodes:
        return base
    way = _way_kept(list(fresh.steps()), old, base)
    rest = old.but(steps=old.steps[len(way or ()) :])
    same = _same_values(rest, list(fresh.steps()), base, fresh)
    joined, nodes = _linked(_with_new_defaults(base, rest, fresh, same), fresh, same)
    steps = _in_old_tabs([step for node in nodes for step in node.steps], rest)
    if way is None:
        node = old.but(steps=tuple(steps), start=(), mode="replay")
    else:
        node = old.but(steps=(*way, *steps[1:]), mode="replay")
    if (shown := fresh.browser()) and shown.local_network:
        node = node.but(browser=(old.browser or shown).but(local_network=shown.local_network))
    if old.mode != "replay":
        node = node.but(tools=tuple(dict.fromkeys(old.tools + described(node).tools)))
    if page_title(old, base) is not None:
        node = renamed(node, joined, page_title(nodes[-1], joined))
    return settled(base, replaced(joined, node_id, node))


def _with_new_defaults(
    base: Workflow, old: Node, fresh: Workflow, same: dict[str, Ref]
) -> Workflow:
    """What was just shown is what a run does, unless other steps go by that value too."""
    replaced_ids = {step.id for step in old.steps}
    others = (step for step in base.steps() if step.id not in replaced_ids)
    shared = {ref.name for step in others for ref in step.references()}
    shown = {same[name].name: value for name, value in fresh.defaults().items() if name in same}
    parameters = (
        each if each.name in shared else each.but(default=shown.get(each.name, each.default))
        for each in base.parameters
    )
    return base.but(parameters=tuple(parameters))


def _linked(base: Workflow, fresh: Workflow, known: dict[str, Ref]) -> tuple[Workflow, list[Node]]:
    """The base with the parameters that are new, and the fresh nodes under names that fit it."""
    refs, parameters = dict(known), list(base.parameters)
    taken = {each.name.casefold() for each in parameters}
    taken.update(name.casefold() for node in base.nodes for name in node.outputs())

    def unused(name: str) -> str:
        options = (name if n == 1 else f"{name}_{n}" for n in range(1, len(taken) + 2))
        taken.add((found := next(o for o in options if o.casefold() not in taken)).casefold())
        return found

    for new in (each for each in fresh.parameters if each.name not in refs):
        alike = (
            old.name
            for old in base.parameters
            if (old.kind, old.default, old.site) == (new.kind, new.default, new.site)
            if (old.name == new.name and new.kind != "file") or is_distinctive(new.default or "")
        )
        if (name := next(alike, None)) is None:
            parameters.append(new.but(name=(name := unused(new.name))))
        refs[new.name] = Ref(kind="parameter", name=name)
    for name in (name for step in fresh.steps() for name in step.outputs() if name not in refs):
        refs[name] = Ref(kind="output", name=unused(name))
    warnings = tuple(dict.fromkeys(base.warnings + fresh.warnings))
    joined = base.but(parameters=tuple(parameters), warnings=warnings)
    tasks = (node for node in fresh.nodes if node.id != SUMMARY)
    return joined, [renamed(relinked(n, refs), joined, page_title(n, fresh)) for n in tasks]


def _same_values(old: Node, steps: list[Step], base: Workflow, fresh: Workflow) -> dict[str, Ref]:
    """What goes into the same field, or is read in the same place, is the same value."""
    was, now = ({p.name: (p.kind, p.site) for p in side.parameters} for side in (base, fresh))
    unmatched = [slot for step in old.steps for slot in _slots(step)]
    refs: dict[str, Ref] = {}
    for where, new in (slot for step in steps for slot in _slots(step)):
        slot = next((each for each in unmatched if each[0] == where), None)
        if slot is None or new.name in refs:
            continue
        unmatched.remove(slot)
        if new.kind == "parameter" and was.get(slot[1].name, ("text", None)) == now[new.name]:
            refs[new.name] = slot[1]
    before, after = (
        [name for step in side for name in step.outputs()] for side in (old.steps, steps)
    )
    gone, come = [n for n in before if n not in after], [n for n in after if n not in before]
    # With several of either, a guess could feed a later node the wrong value.
    swapped = dict(zip(come, gone, strict=True)) if len(gone) == len(come) == 1 else {}
    kept = {name: name for name in after if name in before} | swapped
    return refs | {new: Ref(kind="output", name=name) for new, name in kept.items()}


def _slots(step: Step) -> list[tuple[tuple[str, ...], Ref]]:
    if step.aim is None:
        return []
    target = step.aim.target
    place = ("value", step.kind, target.label or target.name)
    texts: list[tuple[tuple[str, ...], Text]] = [(place, step.value)]
    column = target.within.column if target.within else ""
    if step.aim.name:
        texts.append((("name", target.role, target.column), step.aim.name.text))
    texts += [(("row", column), pin.text) for pin in step.aim.row[:1]]
    return [(at, text[0]) for at, text in texts if len(text) == 1 and isinstance(text[0], Ref)]


def _in_old_tabs(steps: list[Step], old: Node) -> list[Step]:
    """The nodes around it know its tabs by their old numbers."""
    if not old.steps:
        return steps
    first, last = steps[0].tab, steps[-1].tab
    tabs = {first: old.steps[0].tab}
    if first != last and old.steps[0].tab != old.steps[-1].tab:
        tabs[last] = old.steps[-1].tab
    if (set(tabs.values()) - tabs.keys()) & {step.tab for step in steps}:
        return steps

    def moved(step: Step) -> Step:
        opened = step.expect.opened_tab
        expect = step.expect.but(opened_tab=opened and tabs.get(opened, opened))
        return step.but(tab=tabs.get(step.tab, step.tab), expect=expect)

    return list(map(moved, steps))


def _way_kept(steps: list[Step], old: Node, base: Workflow) -> tuple[Step, ...] | None:
    """The old steps that take the place of the first new one, which opens a page. None: no such."""
    if not old.steps or len(steps) < 2:
        return None
    way = way_to(steps[0].value, old, base)
    was_open = steps[0].id.endswith("-start")
    return way if was_open or (way == () and old.start) else None
