"""Decides which of a target's texts name a record, and so must be matched exactly."""

import re

from alloyd.compiler.tidy import ShownAction
from alloyd.compiler.values import ValueTracer
from alloyd.domain.steps import Aim, Pin
from alloyd.domain.targets import Target
from alloyd.domain.text import Ref, references
from alloyd.domain.workflows import Parameter
from alloyd.parsing.meaning import is_command, plain, segments, words

_COUNTER = re.compile(r"^\d+\s+[^\W\d]+$|\(\d+\)$")
_CHOICES = ("option", "radio", "menuitemradio")
_MAX_LABEL_LENGTH = 40


def literal(text: str) -> Pin:
    return Pin(text=(text,), was=text)


def aim_for(
    shown: ShownAction, values: ValueTracer, *, commits: bool, suggested: Ref | None
) -> Aim | None:
    """`suggested` is the entry that brought the target up as a suggestion."""
    target = shown.target
    if target is None:
        return None
    if shown.action.kind == "select":
        return _reading(target, shown.action.value or "", values)
    if suggested:
        was = values.parameters[suggested.name].default or ""
        return Aim(target=target, name=Pin(text=(suggested,), was=was))
    return acting(target, values, commits=commits)


def acting(target: Target, values: ValueTracer, *, commits: bool = False) -> Aim:
    if target.banner:
        return Aim(target=target)
    if target.role in _CHOICES and target.name:
        picked = _returned(target, values) or _chosen(target, values)
        repeats = target.alike > 1 and target.role == "radio"
        return Aim(target=target, name=picked, row=_row(target, values) if repeats else ())
    if target.alike == 1 and _may_name_a_record(target):
        if name := _returned(target, values):
            return Aim(target=target, name=name)
        # A new record is known by what was entered for it, never by the number that it was given.
        if re.search(r"\d", target.name) and (row := _entered_cells(target, values)):
            return Aim(target=target.but(name="", parts=()), row=row)
        if _is_list_item(target):
            return Aim(target=target, name=_named(_title(target), target.column, values))
    return Aim(target=target, row=_row(target, values) if _needs_row(target, commits) else ())


def _may_name_a_record(target: Target) -> bool:
    is_input = target.family in ("field", "list", "file") or target.role == "combobox"
    is_action = target.role == "button" and (target.rank is None or is_command(target.name))
    return bool(target.name) and not (is_input or is_action or target.region == "nav")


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
    linked = values.within(title, None if target.rank is not None else "output")
    return Pin(text=linked, was=title) if references(linked) else None


def _chosen(target: Target, values: ValueTracer) -> Pin:
    group = target.attributes.get("name", "")
    name = values.name_for(group, values.last_opened, target.section, "choice")
    title = _title(target)
    ref = values.add(Parameter(name=name, kind="choice", default=title))
    return Pin(text=(ref,), was=title)


def _named(text: str, column: str, values: ValueTracer, *, varies: bool = False) -> Pin:
    if not (column or varies):
        return literal(text)
    name = values.name_for(column, "record")
    about = f"The record to act on, by its {column or 'name'}"
    return Pin(text=(values.add(Parameter(name=name, default=text, description=about)),), was=text)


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
    linked = values.within(record.key, "output")
    if references(linked):
        return (Pin(text=linked, was=record.key),)
    varies = target.family in ("control", "box") and target.role != "link" and not target.opens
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
