"""The demonstrated texts of a workflow, and the workflow with some of them replaced."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from urllib.parse import quote, quote_plus

from alloyd.domain.steps import Aim, Pin, Step
from alloyd.domain.text import Text, references
from alloyd.domain.traffic import origin
from alloyd.domain.workflows import Node, Workflow
from alloyd.parsing.meaning import whole

Swap = Callable[[str], str]


def swapped(workflow: Workflow, pairs: Mapping[str, str]) -> Workflow:
    """The workflow with each old text in `pairs` replaced by its new one, all at once."""
    texts = list(literals(workflow))
    # Where the text is a whole value, the longer values that merely hold it are other things.
    partial = {old: new for old, new in pairs.items() if old not in texts}
    within = _swapper(partial)
    defaults = workflow.defaults().values()
    inside_defaults = _swapper(
        {old: new for old, new in pairs.items() if old not in defaults and len(old) > 2} | partial
    )
    in_address = _address_swapper(pairs, partial)
    loose = {old: new for old, new in pairs.items() if old not in defaults}

    searched = _searches_for(workflow, pairs)

    def swap(text: str) -> str:
        return pairs[text] if text in pairs else within(text)

    parameters = tuple(
        each.but(
            default=pairs.get(each.default)
            or searched.get(each.name)
            or inside_defaults(each.default)
        )
        if each.default and pairs.get(each.default) != ""
        else each.but(default="")
        if each.default
        else each
        for each in workflow.parameters
    )
    nodes = tuple(_node(node, swap, in_address, loose) for node in workflow.nodes)
    return workflow.but(parameters=parameters, nodes=nodes)


def _searches_for(workflow: Workflow, pairs: Mapping[str, str]) -> dict[str, str]:
    """Naming another record than the one that a search found makes it search for that."""
    pins = (pin for step in workflow.steps() if step.aim for pin in step.aim.pins())
    named = (pin for pin in pins if pin.partial and pin.was in pairs)
    return {ref.name: pairs[pin.was] for pin in named for ref in references(pin.text)}


def literals(workflow: Workflow) -> Iterator[str]:
    """Every demonstrated text that a sentence can change."""
    yield from workflow.defaults().values()
    yield from (
        c.value for node in workflow.nodes for each in node.when for c in each.comparisons()
    )
    for step in workflow.steps():
        if step.kind not in ("key", "click"):
            yield from (part for part in step.value if isinstance(part, str))
        for aim in filter(None, (step.aim, step.destination)):
            yield from (part for pin in aim.pins() for part in pin.text if isinstance(part, str))
            yield from (pin.was for pin in aim.pins() if pin.partial)
            yield from (text for _, text in _unpinned(aim, step))
        yield from filter(
            None,
            (step.replaces, (step.leads and step.shown) or "", *(g.typed for g in step.gestures)),
        )
        yield from (g.target.name for g in step.gestures if g.kind == "click" and g.target)


def occurs(piece: str, texts: Iterable[str]) -> bool:
    """Whether it stands whole in one of the texts, as written or as an address spells it."""
    patterns = [whole(each) for each in {*_spellings(piece)}]
    return any(pattern.search(text) for text in texts for pattern in patterns)


def _unpinned(aim: Aim, step: Step) -> Iterator[tuple[str, str]]:
    target = aim.target
    is_read = step.kind == "read"
    if aim.name is None and not is_read:
        yield from (("name", text) for text in (target.name, *target.parts) if text)
    if aim.label is None and target.label and (is_read or not target.name):
        yield "label", target.label
    if target.within:
        pinned = {pin.was for pin in aim.pins()} | ({target.name} if is_read else set())
        yield from (("row", cell) for cell in target.within.cells if cell not in pinned)


def _spellings(text: str) -> list[str]:
    return [text, quote(text, safe=""), quote_plus(text)]


def _swapper(pairs: Mapping[str, str]) -> Swap:
    if not pairs:
        return str
    pattern = re.compile("|".join(whole(old).pattern for old in sorted(pairs, key=len)[::-1]))
    return lambda text: pattern.sub(lambda match: pairs[match[0]], text)


def _address_swapper(pairs: Mapping[str, str], partial: Mapping[str, str]) -> Swap:
    """A value found nowhere else may be any part of an address. Others must be a whole piece."""

    def escaped(old: str, new: str) -> str:
        return new if re.search(r"[/:]", old) else quote(new, safe="")

    pieces = {s: escaped(old, new) for old, new in pairs.items() for s in _spellings(old)}
    distinct = {old: new for old, new in pieces.items() if len(old) > 3}
    free = {s: pieces[s] for old in partial for s in _spellings(old)}
    options = [rf"(?<=[/=]){re.escape(old)}(?=[/?&#]|$)" for old in distinct]
    options += [whole(old).pattern for old in sorted(free, key=len)[::-1]]
    pattern = re.compile("|".join(options) or "(?!)")
    return lambda url: pairs.get(url) or pattern.sub(lambda match: pieces[match[0]], url)


def _text(text: Text, swap: Swap) -> Text:
    return tuple(swap(part) if isinstance(part, str) else part for part in text)


def _node(node: Node, swap: Swap, in_address: Swap, loose: Mapping[str, str]) -> Node:
    def changed(step: Step) -> Step:
        value_swap = {"navigate": in_address, "key": str, "click": str}.get(step.kind, swap)
        return step.but(
            value=_text(step.value, value_swap),
            replaces=swap(step.replaces),
            gestures=tuple(
                g.but(target=g.target.but(name=swap(g.target.name)))
                if g.kind == "click" and g.target
                else g
                for g in step.gestures
            ),
            expect=step.expect.but(
                carries=tuple(c.but(value=_text(c.value, swap)) for c in step.expect.carries)
            ),
            site=origin(in_address(step.site)) or step.site,
            aim=_aim(step.aim, step, swap, loose),
            destination=_aim(step.destination, step, swap, loose),
        )

    when = tuple(each.with_values(swap) for each in node.when)
    steps = tuple(map(changed, node.steps))
    return node.but(steps=steps, start=_text(node.start, in_address), when=when)


def _aim(aim: Aim | None, step: Step, swap: Swap, loose: Mapping[str, str]) -> Aim | None:
    if aim is None:
        return None

    def moved(pin: Pin) -> Pin:
        if pin.partial and pin.was in loose:
            return Pin(text=(loose[pin.was],), was=pin.was)
        return pin.but(text=_text(pin.text, swap))

    pins: dict[str, list[Pin]] = {"name": [], "label": [], "row": []}
    for where, text in _unpinned(aim, step):
        # A parameter's value in a target that was not linked to it is there by chance.
        if _holds_any(text, loose) and swap(text) != text:
            pins[where].append(Pin(text=(swap(text),), was=text))
    name = moved(aim.name) if aim.name else next(iter(pins["name"][-1:]), None)
    label = moved(aim.label) if aim.label else next(iter(pins["label"]), None)
    row = [moved(pin) for pin in aim.row]
    cells = [pin for pin in pins["row"] if pin.was not in {p.was for p in (name, label) if p}]
    if cells:
        # The record is now named by another cell, so the old record's key no longer applies.
        row = [new for new, old in zip(row, aim.row, strict=True) if new != old] + cells
        if name and name == aim.name:
            return aim.but(target=aim.target.but(name="", parts=()), name=None, row=tuple(row))
    return aim.but(name=name, label=label, row=tuple(row))


def _holds_any(text: str, pieces: Iterable[str]) -> bool:
    return any(whole(piece).search(text) for piece in pieces)
