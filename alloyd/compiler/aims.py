"""Decides which of a target's texts name a record, and so must be matched exactly."""

import re
from collections.abc import Sequence

from alloyd.compiler.tidy import ShownAction
from alloyd.compiler.values import ValueTracer, is_distinctive
from alloyd.domain.steps import Aim, Pin
from alloyd.domain.targets import Target
from alloyd.domain.text import references
from alloyd.domain.workflows import Parameter
from alloyd.parsing.meaning import is_command, plain, segments, whole, words

_COUNTER = re.compile(r"^\d+\s+[^\W\d]+$|\(\d+\)$")
_CHOICES = ("option", "radio", "menuitemradio", "treeitem")
_MAX_LABEL_LENGTH = 40


def literal(text: str) -> Pin:
    return Pin(text=(text,), was=text)


def aim_for(
    shown: ShownAction, values: ValueTracer, *, commits: bool, is_first_of_several: bool = False
) -> Aim | None:
    target, action = shown.target, shown.action
    if target is None:
        return None
    if action.kind == "select":
        return _reading(target, action.value or "", values)
    if shown.gestures or action.kind in ("enter", "choose", "highlight"):
        return Aim(target=target, row=_row(target, values) if _needs_row(target, False) else ())
    is_picked = action.kind == "drag" or bool(action.modifiers) or is_first_of_several
    is_picked |= commits and _is_a_value(target)
    return acting(target, values, commits=commits, varies=is_picked)


def acting(
    target: Target, values: ValueTracer, *, commits: bool = False, varies: bool = False
) -> Aim:
    """`varies`: the element is itself the record or value, and so becomes a parameter."""
    if target.banner:
        return Aim(target=target)
    if target.family == "area" and target.name:
        return Aim(target=target, name=_parameter(target.name, values, "destination"))
    if target.role in _CHOICES and target.name:
        picked = _returned(target, values) or _chosen(target, values)
        repeats = target.alike > 1 and target.role == "radio"
        return Aim(target=target, name=picked, row=_row(target, values) if repeats else ())
    if _is_cell(target):
        return Aim(target=target.but(name="", parts=()), row=_row(target, values))
    may_name = _may_name_a_record(target) or (
        varies and target.name and not is_command(target.name)
    )
    if may_name and (aim := _by_name(target, values, varies=varies)):
        return aim
    row = _row(target, values) if _needs_row(target, commits) else ()
    is_numbered = row and target.family == "box" and not re.search(r"[^\W\d]", target.name)
    return Aim(target=target.but(name="") if is_numbered else target, row=row)


def _by_name(target: Target, values: ValueTracer, *, varies: bool) -> Aim | None:
    """For an element whose own wording names its record."""
    is_alone = target.alike == 1
    # The Edit link of a list's only row names no record.
    if target.within and target.column and is_command(target.name) and len(words(target.name)) == 1:
        return None
    if (is_alone or values.search) and (name := _returned(target, values)):
        return Aim(target=target, name=name)
    if not is_alone:
        return None
    # A record is known by what was entered for it, never by the number that it was given.
    if re.search(r"\d", target.name) or target.family == "box":
        cells = target.within.cells if target.within else ()
        found = _entered_cells(target, values) or (_found_by_search(cells, values),)
        if row := tuple(filter(None, found)):
            return Aim(target=target.but(name="", parts=()), row=row)
        if target.family == "box" and _needs_row(target, commits=False):
            return None
    if varies:
        about = target.column or (target.group if _is_a_value(target) else "")
        return Aim(target=target, name=_parameter(_title(target), values, about))
    return (
        Aim(target=target, name=_named(_title(target), target.column, values))
        if _is_list_item(target)
        else None
    )


def _is_a_value(target: Target) -> bool:
    """An item of a menu such as Priority, which says what to set and not what to do."""
    is_item = target.rank is not None and bool(target.group)
    is_item &= target.within is None or target.within.key == target.group
    return is_item and not is_command(target.name) and len(words(target.group)) <= 3


def _is_cell(target: Target) -> bool:
    """A grid's cell shows one of its record's values, which differs from record to record."""
    record = target.within
    # A link that leads nowhere opens the cell's editor.
    stays = target.role == "link" and target.attributes.get("href", "#") == "#"
    is_value = target.family == "text" or (stays and not is_command(target.name))
    is_plain = is_value and bool(target.column)
    return is_plain and record is not None and bool(record.key) and record.key != _title(target)


def _may_name_a_record(target: Target) -> bool:
    is_input = target.family in ("field", "list", "file") or target.role == "combobox"
    is_action = target.role == "button" and (
        target.rank is None or is_command(target.name) or _mentions_its_row(target)
    )
    return bool(target.name) and not (is_input or is_action or target.region == "nav")


def _mentions_its_row(target: Target) -> bool:
    """Whether it shows one wording, and has a name for screen readers that adds its row's."""
    cells = target.within.cells if target.within else ()
    others = (each for each in cells if each not in target.parts and is_distinctive(each))
    return bool(target.parts) and any(whole(each).search(target.name) for each in others)


def _is_list_item(target: Target) -> bool:
    is_fixed = is_command(target.name) and len(words(target.name)) <= 3 and not target.column
    if target.within and target.column and target.within.key != _title(target):
        is_fixed = is_command(target.name)
    return target.rank is not None and not (
        is_fixed or target.opens or _COUNTER.search(target.name)
    )


def _needs_row(target: Target, commits: bool) -> bool:
    record = target.within
    if record is None or not record.key:
        return False
    # A blank line of a form says no more than "Remove".
    if all(is_command(cell) and len(words(cell)) <= 1 for cell in record.cells):
        return False
    is_input = target.family in ("field", "list", "file")
    return target.alike > 1 or bool(record.column) or (commits and not is_input)


def _title(target: Target) -> str:
    """Of an item with several lines, the one that names it."""
    if target.within and target.within.key in target.parts:
        return target.within.key
    return next((part for part in target.parts if re.search(r"[^\W\d]", part)), target.name)


def _returned(target: Target, values: ValueTracer) -> Pin | None:
    """Its name, if that is or holds something entered or read earlier."""
    for text in (target.name, *target.parts):
        if ref := values.exactly(text):
            return Pin(text=(ref,), was=text)
    title = _title(target)
    for text in segments(title):
        if ref := values.exactly(text):
            return Pin(text=(ref,), was=text)
    if references(linked := values.within(title, "output")):
        return Pin(text=linked, was=title)
    return _found_by_search([title, target.name], values)


def _found_by_search(texts: Sequence[str], values: ValueTracer) -> Pin | None:
    """The first of the texts that holds what has just been typed."""
    ref = values.search
    typed = plain(values.parameters[ref.name].default or "").casefold() if ref else ""
    holding = [text for text in texts if typed and typed in plain(text).casefold()]
    if not (ref and holding) or (typed.isdigit() and not is_distinctive(typed)):
        return None
    for text in holding:
        if whole(typed).search(plain(text).casefold()) and is_distinctive(typed):
            return Pin(text=(ref,), was=text, partial=plain(text).casefold() != typed)
    name = next((each for each in segments(holding[0]) if typed in each.casefold()), holding[0])
    values.complete(ref, name)
    return Pin(text=(ref,), was=name)


def _chosen(target: Target, values: ValueTracer) -> Pin:
    name = values.name_for(
        target.group, target.attributes.get("name", ""), target.section, "choice"
    )
    title = _title(target)
    ref = values.add(Parameter(name=name, kind="choice", default=title))
    return Pin(text=(ref,), was=title)


def _named(text: str, column: str, values: ValueTracer, *, varies: bool = False) -> Pin:
    return _parameter(text, values, column) if column or varies else literal(text)


def _parameter(text: str, values: ValueTracer, about: str) -> Pin:
    if ref := values.exactly(text):
        return Pin(text=(ref,), was=text)
    name = values.name_for(about, "item")
    return Pin(text=(values.add(Parameter(name=name, default=text)),), was=text)


def _entered_cells(target: Target, values: ValueTracer) -> tuple[Pin, ...]:
    cells = dict.fromkeys(target.within.cells if target.within else ())
    found = ((cell, values.exactly(cell)) for cell in cells)
    return tuple(
        Pin(text=(ref,), was=cell)
        for cell, ref in found
        if ref and (ref.kind == "output" or values.parameters[ref.name].kind == "text")
    )


def _row(target: Target, values: ValueTracer) -> tuple[Pin, ...]:
    record = target.within
    if record is None or not record.key:
        return ()
    entered = _entered_cells(target, values)
    if any(pin.was == record.key for pin in entered):
        return tuple(pin for pin in entered if pin.was == record.key)
    # After a search by one cell, the others still belong to the demonstrated record alone.
    if entered:
        return entered
    if found := _found_by_search((record.key, *record.cells), values):
        return (found,)
    linked = values.within(record.key, "output")
    if references(linked):
        return (Pin(text=linked, was=record.key),)
    varies = target.family in ("control", "box") and target.role != "link"
    return (_named(record.key, record.column, values, varies=varies),)


def _reading(target: Target, value: str, values: ValueTracer) -> Aim:
    """What is read differs on each run, so it is found by its label or its row."""
    record = target.within
    if record and record.key and plain(value) not in record.key:
        is_listed = target.column or target.alike > 1 or target.rank is not None
        if is_listed and (record.key != target.label or target.column):
            return Aim(target=target, row=_row(target, values))
    label = target.label
    is_term = target.tag in ("td", "dd") or label.endswith(":")
    if is_term and not target.column and 0 < len(label) <= _MAX_LABEL_LENGTH:
        ref = values.exactly(label)
        return Aim(target=target, label=Pin(text=(ref,), was=label) if ref else literal(label))
    return Aim(target=target)
