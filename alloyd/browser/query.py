"""What a step is looking for on this run, and which elements can never be it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from alloyd.browser.likeness import shares_identity, wording
from alloyd.domain.steps import Aim, Pin, Step
from alloyd.domain.targets import Target
from alloyd.domain.text import Values, references, render
from alloyd.parsing.meaning import (
    deed,
    is_command,
    means_the_same,
    plain,
    segments,
    whole,
    without,
    words,
)

_SAME_COLUMN = 0.6
_RECORD_BOUND = re.compile(r"id|href|title|alt|value|data-.*")


@dataclass(frozen=True)
class ExactText:
    text: str
    was: str
    fixed: bool
    """It is the demonstration's own wording, not a value of this run."""
    partial: bool = False
    """It is a phrase in the element's text, as the words of a search are in a hit."""


@dataclass(frozen=True)
class TargetQuery:
    target: Target
    name: ExactText | None = None
    label: ExactText | None = None
    row: tuple[ExactText, ...] = ()
    by_segment: bool = False
    """The demonstrated name stood in a longer line, as "Lyon" does in "Lyon, France"."""
    or_rank: bool = False
    commits: bool = False
    signs_in: bool = False
    sets: bool = False
    """It is a widget, whatever element that is made of."""
    pager: Target | None = None
    may_be_absent: bool = False
    """It is a value on a row's own page, so a neighbour that looks like it is no stand-in."""

    def pins(self) -> list[ExactText]:
        return [pin for pin in (self.name, self.label, *self.row) if pin]

    def is_moved(self) -> bool:
        """It is another record than the demonstrated one."""
        return any(
            pin.text.casefold() not in pin.was.casefold() if pin.partial else pin.text != pin.was
            for pin in self.pins()
        )

    def is_listed(self) -> bool:
        """It is, or is in, a record of a list, which may go on beyond what is drawn."""
        target = self.target
        is_in_list = target.within is not None or target.rank is not None or self.pager is not None
        return (
            bool(self.name or self.row)
            and is_in_list
            and target.region != "nav"
            and not self.or_rank
        )


def query_for(
    step: Step,
    aim: Aim,
    values: Values,
    mask: Callable[[str], str] = str,
    renamed: Mapping[str, str] = {},
) -> TargetQuery:
    """`renamed` has this run's counterparts of the demonstrated records' names and numbers."""

    def exact(pin: Pin) -> ExactText:
        text, was = plain(mask(render(pin.text, values))), plain(pin.was)
        is_fixed = not references(pin.text) and text == was
        text = renamed.get(text, text) if is_fixed else text
        return ExactText(text, was, is_fixed and text == was, pin.partial)

    target = _retold(aim.target, renamed)
    name = exact(aim.name) if aim.name else None
    sought = TargetQuery(
        target=target.but(name="", parts=()) if step.kind == "read" else target,
        name=name,
        label=exact(aim.label) if aim.label else None,
        row=tuple(map(exact, aim.row)),
        by_segment=name is not None
        and name.was not in map(plain, (aim.target.name, *aim.target.parts)),
        or_rank=aim.or_rank,
        commits=step.commits and step.kind != "set" and aim is step.aim,
        signs_in=step.signs_in,
        sets=step.kind == "set",
        pager=aim.pager,
        # In a loop, a step's id ends in "@" and its row.
        may_be_absent=step.kind == "read" and "@" in step.id and not aim.pins(),
    )
    return _moved(sought) if sought.is_moved() else sought


def _retold(target: Target, renamed: Mapping[str, str]) -> Target:
    """The description as it would read on the page of this run's record."""

    def told(text: str) -> str:
        for old, new in renamed.items():
            text = whole(old).sub(new.replace("\\", r"\\"), text) if old in text else text
        return text

    return target.but(
        name=told(target.name), label=told(target.label), section=told(target.section)
    )


def generic_name(target: Target) -> str:
    """A row's control without its record's name or number: "Select" of "Select order 12"."""
    cells = target.within.cells if target.within else ()
    own = without(
        target.name, [each for each in cells if each != target.name or not is_command(each)]
    )
    return " ".join(re.sub(r"\S*\d\S*", "", own).split())


def _moved(sought: TargetQuery) -> TargetQuery:
    """Drops from the fingerprint whatever belonged to the demonstrated record alone."""
    target = sought.target

    def swapped(text: str) -> str:
        for pin in sought.pins():
            text = text.replace(pin.was, pin.text) if pin.was else text
        return text

    kept = {k: v for k, v in target.attributes.items() if not _RECORD_BOUND.fullmatch(k)}
    general = target.but(
        name=sought.name.text
        if sought.name
        else generic_name(target)
        if sought.row
        else swapped(target.name),
        label=sought.label.text if sought.label else "",
        attributes=kept if sought.name else kept | _unnumbered(target),
        near="",
        section="",
        box=(0, 0, 0, 0),
        rivals=() if sought.name or sought.label else target.rivals,
    )
    return replace(sought, target=general)


def _unnumbered(target: Target) -> dict[str, str]:
    return {key: value for key, value in target.attributes.items() if not re.search(r"\d", value)}


def bears_pins(
    sought: TargetQuery, seen: Target, fold: Callable[[str], str] = plain, *, loosely: bool = False
) -> bool:
    names = [seen.name, *seen.parts]
    if sought.name and sought.name.fixed and seen.name == sought.target.name:
        names.append(sought.name.text)
    if sought.by_segment:
        names += [piece for text in names for piece in segments(text)]
    cells = list(seen.within.cells) if seen.within else []
    if seen.family in ("field", "list", "file", "text"):
        cells.append(seen.label)
    wanted = [(sought.name, names), (sought.label, [seen.label])]
    wanted += [(pin, cells) for pin in sought.row]
    return all(pin is None or _bears(pin, texts, fold, loosely) for pin, texts in wanted)


def _bears(pin: ExactText, texts: list[str], fold: Callable[[str], str], loosely: bool) -> bool:
    if loosely and pin.partial:
        return any(whole(pin.text.casefold()).search(plain(text).casefold()) for text in texts)
    # A search may split a word, to mark the letters that matched.
    ours, *theirs = (
        re.sub(r"(?<=\D) (?=\D)", "", fold(each)).rstrip(":") for each in (pin.text, *texts)
    )
    return ours in theirs


def is_same_mark(sought: TargetQuery, seen: Target) -> bool:
    """Its fixed wording has changed, but the page still marks it as the same control."""
    is_fixed = all(pin.fixed for pin in sought.pins())
    is_listed = seen.alike > 1 and sought.target.family not in ("field", "list")
    return is_fixed and not (sought.commits or is_listed) and shares_identity(sought.target, seen)


def could_be(sought: TargetQuery, seen: Target) -> bool:
    """However high its score, an element that fails here is another thing."""
    old = sought.target
    if sought.sets:
        return words(seen.name) not in map(words, old.rivals) or words(old.name) == words(seen.name)
    if old.column and seen.column and wording(old.column, seen.column) < _SAME_COLUMN:
        return False
    if sought.may_be_absent and not _is_same_slot(old, seen):
        return False
    if sought.name or words(old.name) == words(seen.name):
        return bool(old.name or sought.name) or not sought.commits or _same_icon(old, seen)
    if not old.name:
        return not sought.commits or _same_icon(old, seen)
    if words(seen.name) in map(words, old.rivals):
        return False
    if old.family in ("field", "list", "file", "box"):
        return _numbers(old.name) == _numbers(seen.name) and (
            old.family != "box" or means_the_same(old.name, seen.name) or shares_identity(old, seen)
        )
    if sought.commits or (deed(seen.name) and not sought.signs_in and seen.role != "link"):
        return means_the_same(old.name, seen.name, f"{seen.section} {old.section}")
    return True


def _is_same_slot(old: Target, seen: Target) -> bool:
    """Whether two pages of one kind keep the same value there."""
    if shares_identity(old, seen) or (old.label and words(old.label) == words(seen.label)):
        return True
    is_built_alike = old.classes[:1] == seen.classes[:1] and (
        bool(old.classes) or outline(old.path) == outline(seen.path)
    )
    headings = [words(re.sub(r"\d", "", each.section)) for each in (old, seen)]
    is_near_alike = bool(old.near) and old.near == seen.near
    return is_built_alike and (old.path == seen.path or headings[0] == headings[1] or is_near_alike)


def outline(path: str) -> str:
    """A path's tags, without their places."""
    return re.sub(r"\[\d+\]", "", path)


def fits_import(sought: TargetQuery, seen: Target) -> bool:
    """For an element known only from a file. A selector never outweighs the wording."""
    old = sought.target
    is_input = seen.family in ("field", "list")
    if old.family == "field" and not is_input:
        return False
    if sought.pins():
        return bears_pins(sought, seen)
    if not old.name:
        is_title = seen.role == "link" and len(words(seen.name)) > 2
        is_harmless = is_input or is_title or sought.signs_in or not deed(seen.name)
        return bool(seen.selectors) and (sought.commits or is_harmless)
    # Chrome gives a name in the letter case that a style sheet shows.
    ours, theirs = plain(old.name).casefold(), plain(seen.name).casefold()
    if ours == theirs or not seen.selectors:
        return ours == theirs
    if is_input:
        return ours in theirs or (shares_identity(old, seen) and could_be(sought, seen))
    if sought.commits or deed(seen.name):
        return deed(old.name) is not None and means_the_same(old.name, seen.name)
    is_start = (f"text/{old.name}",) in old.selectors and theirs.startswith(ours)
    return not is_record(seen) and (is_start or shares_identity(old, seen))


def is_record(seen: Target) -> bool:
    is_listed = seen.alike > 1 or seen.rank is not None or bool(seen.column)
    return is_listed and seen.region != "nav" and (seen.within is not None or seen.rank is not None)


def names_its_record(sought: TargetQuery, seen: Target) -> bool:
    """Whether the file says which row or result it means, by more than its position."""
    old = sought.target
    marks = [key for key in old.attributes if key in ("id", "href") or key.startswith("data-")]
    is_marked = any(old.attributes[key] == seen.attributes.get(key) for key in marks)
    if is_marked and any(not re.search(r":nth-|\[\d+\]", " ".join(c)) for c in seen.selectors):
        return True
    if not old.name or seen.alike > 1:
        return bool(sought.pins())
    key = seen.within.key if seen.within else ""
    is_order = seen.role == "button" or is_command(seen.name)
    return not (is_order and key) or key in seen.name


def _same_icon(old: Target, seen: Target) -> bool:
    if old.family in ("field", "list", "file", "box") or shares_identity(old, seen):
        return True
    is_drawn_alike = old.attributes.get("icon") == seen.attributes.get("icon")
    return is_drawn_alike and set(old.classes[:1]) <= set(seen.classes) and old.tag == seen.tag


def _numbers(text: str) -> list[str]:
    return re.findall(r"\d+", text)


def renamed_by(sought: TargetQuery, found: Target) -> dict[str, str]:
    """The demonstrated record's name and numbers, each with its counterpart in the one found."""
    pins = [pin for pin in (sought.name, *sought.row) if pin and not pin.partial]
    pairs = [(pin.was, pin.text) for pin in pins if not is_command(pin.was) and pin.was]
    old, new = sought.target.within, found.within
    if old and new and sought.is_moved() and len(old.cells) == len(new.cells):
        pairs += [
            pair for pair in zip(old.cells, new.cells, strict=True) if re.search(r"\d", pair[0])
        ]
    is_record = sought.target.role not in ("option", "radio", "menuitemradio")
    return {was: now for was, now in pairs if was != now and len(was) > 2 and is_record}
