"""Turns a node that was shown on one or two rows of a list into one that is done for every row."""

from collections.abc import Sequence
from dataclasses import dataclass

from alloyd.compiler.describe import described
from alloyd.compiler.values import ValueTracer
from alloyd.domain.flow import MAX_ROWS, USUAL_CHANGED_ROWS, Loop
from alloyd.domain.literals import rewritten
from alloyd.domain.steps import Aim, Pin, Step
from alloyd.domain.targets import Record
from alloyd.domain.text import Ref, Text, references
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Node, Workflow
from alloyd.editing.nodes import replaced, without
from alloyd.errors import UsageError
from alloyd.parsing.meaning import is_command


@dataclass(frozen=True)
class LoopShape:
    start: int
    """The place of the first step on the row."""
    end: int
    """The place of the first step that only goes on to the next row."""
    key: str
    together: bool = False
    """The rows are ticked, and then sent at once."""


def row_key(step: Step) -> str | None:
    """The text that names the row which the step acts on."""
    aim = step.aim
    if aim is None or aim.target.region == "nav" or aim.target.role == "option":
        return None
    record = aim.target.within
    if record and _is_toolbar(record):
        return None
    if pin := aim.name or next(iter(aim.row), None):
        is_listed = aim.target.rank is not None or record is not None
        return pin.was if is_listed and not (aim.name and is_command(pin.was)) else None
    is_listed = record is not None and aim.target.rank is not None and not aim.label
    return record.key if record and is_listed and step.kind == "read" else None


def _is_toolbar(record: Record) -> bool:
    """A page may draw its row of actions twice, which makes each look like a record."""
    leading = (record.key, *record.cells[:2])
    are_actions = all(is_command(cell) and len(cell.split()) <= 2 for cell in leading)
    return not (record.columns or record.column) and are_actions and len(record.cells) > 1


def _has_cells(step: Step) -> bool:
    """It acts on a row of a table, or on a card, and not on a bare item such as a link."""
    record = step.aim.target.within if step.aim else None
    return bool(row_key(step) and record and (record.columns or len(record.cells) > 1))


def _is_surely_listed(step: Step) -> bool:
    """Its row has headings, or it is not one of a mere pair, as a toolbar above and below is."""
    assert step.aim
    target = step.aim.target
    return bool(target.within and target.within.columns) or target.alike != 2


def _is_same_row(one: Step, other: Step) -> bool:
    records = [step.aim.target.within if step.aim else None for step in (one, other)]
    return records[0] is not None and records[0] == records[1]


def _repeats(first: Step, then: Step) -> bool:
    """The same thing, done to another row."""
    if not (first.aim and then.aim and row_key(then)) or _is_same_row(first, then):
        return False
    one, other = first.aim.target, then.aim.target
    is_alike = (first.kind, one.tag, one.column) == (then.kind, other.tag, other.column)
    return (
        is_alike
        and one.path.count("/") == other.path.count("/")
        and row_key(first) != row_key(then)
    )


def shape_of(node: Node) -> LoopShape | None:
    """How the node's steps act on a row of a list, or None if they do not."""
    steps = node.steps
    on_rows = [place for place, step in enumerate(steps) if row_key(step)]
    if node.mode != "replay" or node.loop or not on_rows or any(s.signs_in for s in steps):
        return None
    twice = ((a, b) for a in on_rows for b in on_rows if a < b and _repeats(steps[a], steps[b]))
    work = next((n for n, s in enumerate(steps) if s.commits or s.kind == "read"), len(steps))
    before = [place for place in on_rows if place <= work]
    if not before:
        return None
    records = [place for place in before if _has_cells(steps[place])]
    last = max([place for place in records if _is_surely_listed(steps[place])] or records or before)
    # A list that a row has just led to is that row's own.
    if (
        last == work
        and last - 1 in before
        and steps[last].kind == "read"
        and _opens_row(steps[last - 1])
    ):
        last -= 1
    once = next(n for n in on_rows if n == last or _is_same_row(steps[n], steps[last]))
    start, end = next(twice, (once, len(steps)))
    if _is_ticked_to_send(steps[start], steps[start + 1 :]):
        return LoopShape(start, len(steps), row_key(steps[start]) or "", together=True)
    # A change that follows the work on several rows belongs to none of them.
    if any(s.commits for s in steps[end:]) and not any(s.commits for s in steps[start:end]):
        return None
    return LoopShape(start, end, row_key(steps[start]) or "")


def _opens_row(step: Step) -> bool:
    return step.kind == "click" and step.expect.url is not None and _has_cells(step)


def _is_ticked_to_send(first: Step, rest: Sequence[Step]) -> bool:
    """Whether nothing else is filled in for the ticked row, and one change follows."""
    if first.kind != "tick" or first.commits or sum(step.commits for step in rest) != 1:
        return False
    if rest and _repeats(first, rest[0]):
        return True
    return not any(_is_same_row(first, step) for step in rest)


def collects(node: Node) -> bool:
    """Whether a loop made of the node would only read."""
    return not any(step.commits for step in node.steps)


def repeated(workflow: Workflow, node: Node) -> Workflow:
    """The node as a loop over every row."""
    if (shape := shape_of(node)) is None:
        raise UsageError(
            f"{quoted(node.name)} does nothing with one row of a list; record it on the first row."
        )
    first = node.steps[shape.start]
    names = ValueTracer()
    for name in _taken(workflow):
        names.name_for(name)
    record = first.aim.target.within if first.aim else None
    column = first.aim.target.column if first.aim and first.aim.name else record and record.column
    limit = MAX_ROWS if collects(node) else USUAL_CHANGED_ROWS
    loop = Loop(item=names.name_for("row"), table=names.name_for("table"), limit=limit)
    loop = loop.but(item=names.name_for(f"row {column}")) if column else loop
    item = Ref(kind="output", name=loop.item)
    shown = node.steps[shape.start : shape.end]
    ticks = [step for step in shown if shape.together and _repeats(first, step)]
    inner = _inner_list(shown)
    body = []
    for step in shown:
        # A step on any ticked row, such as opening its menu, goes to the last that a run ticks.
        own = next((each for each in ticks if _is_same_row(each, step)), first)
        is_covered = (
            inner
            and step is not inner
            and step.kind == "read"
            and (_is_same_row(inner, step) or _repeats(inner, step))
        )
        if step not in ticks and not is_covered:
            body.append(_on_item(step, [first, *ticks], own, item))
    loop = loop.but(together=shape.together, inner=inner.id if inner else None)
    # The loop finds its own way back to the list.
    while len(body) > 1 and _only_returns(body[-1], body[-2]):
        body.pop()
    prelude = [step for step in node.steps[: shape.start] if step.aim or step.kind != "read"]
    looping = described(node.but(steps=(*prelude, *body), loop=loop))
    workflow = replaced(workflow, node.id, looping)
    for other in workflow.nodes:
        its = shape_of(other) if other.after == (node.id,) else None
        if its and _repeats(first, other.steps[its.start]) and its.end - its.start <= len(body) + 1:
            workflow = without(workflow, other)
    return workflow


def _inner_list(body: Sequence[Step]) -> Step | None:
    """The step that reads a cell of a list on the page that the row leads to."""
    first = body[0]
    arrival = next((place for place, step in enumerate(body) if step.kind == "click"), len(body))
    for step in body[arrival:]:
        target = step.aim.target if step.aim else None
        is_cell = step.kind == "read" and _has_cells(step) and not _is_same_row(first, step)
        # A table of one record's facts has its headings at the side, and no columns.
        if (
            is_cell
            and target
            and target.within
            and (target.column or not target.within.shape.startswith("tr."))
        ):
            return step
    return None


def _taken(workflow: Workflow) -> list[str]:
    outputs = (name for node in workflow.nodes for name in node.outputs())
    return [*(each.name for each in workflow.parameters), *outputs]


def _only_returns(step: Step, before: Step) -> bool:
    is_list_text = step.kind == "read" and step.aim is None and before.kind in ("back", "navigate")
    return is_list_text or (step.kind in ("back", "navigate") and not step.commits)


def _on_item(step: Step, shown: Sequence[Step], first: Step, item: Ref) -> Step:
    """The step, for the loop's row in place of those `shown`. `first` is on its own row, if any."""
    key = row_key(first) or ""
    pins = [pin for each in shown if each.aim for pin in each.aim.pins()]
    named = [ref for pin in pins for ref in references(pin.text)]

    def text(parts: Text) -> Text:
        return tuple(item if part in named else part for part in parts)

    def pin(old: Pin) -> Pin:
        return old.but(text=(item,) if old.was == key else text(old.text))

    aim: Aim | None = step.aim
    if aim and _is_same_row(first, step) and not (aim.name and aim.name.was == key):
        aim = Aim(target=aim.target, row=(Pin(text=(item,), was=key),))
    elif aim:
        name, label = (each and pin(each) for each in (aim.name, aim.label))
        aim = aim.but(name=name, label=label, row=tuple(map(pin, aim.row)), or_rank=False)
    carries = tuple(each.but(value=text(each.value)) for each in step.expect.carries)
    expect = step.expect.but(carries=carries)
    return step.but(aim=aim, value=text(step.value), answer=text(step.answer), expect=expect)


def once(node: Node) -> Node:
    """The node without its loop, acting on the demonstrated row alone."""
    item = Ref(kind="output", name=node.loop.item if node.loop else "")
    pins = (pin for step in node.steps if step.aim for pin in step.aim.pins())
    key = next((pin.was for pin in pins if item in pin.text), "")

    def text(parts: Text) -> Text:
        return tuple(key if part == item else part for part in parts)

    steps = tuple(rewritten(step, text) for step in node.steps)
    return node.but(steps=steps, loop=None)
