"""Picks the element that a step means, or refuses. Pure: the page has been read already."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from alloyd.browser.likeness import likeness, wording
from alloyd.browser.probe import Candidate
from alloyd.browser.query import (
    TargetQuery,
    bears_pins,
    could_be,
    fits_import,
    generic_name,
    is_record,
    is_same_mark,
    names_its_record,
    outline,
)
from alloyd.domain.targets import Frame, Target
from alloyd.domain.traffic import origin, route
from alloyd.parsing.meaning import plain, words

FLOOR = 0.6
LEAD = 0.06
HIDDEN_COST = 0.06
SURE = 0.75
"""From here up, an element with the same wording is acted on without waiting for a better one."""
TWIN_GAP = 0.2
"""Position alone never makes more difference than this, so it never picks between records."""

MatchKind = Literal["same", "healed", "ranked"]
Scored = tuple[float, Candidate]


@dataclass(frozen=True)
class Choice:
    seen: Candidate | None = None
    how: MatchKind = "same"
    is_ambiguous: bool = False
    nearest: tuple[Candidate, ...] = ()


def ranking(sought: TargetQuery, candidates: Sequence[Candidate]) -> list[Scored]:
    scored = [
        (likeness(sought.target, each) - HIDDEN_COST * (not each.shown), each)
        for each in candidates
    ]
    return sorted(scored, key=lambda pair: -pair[0])


def choose(sought: TargetQuery, candidates: Sequence[Candidate]) -> Choice:
    if sought.target.selectors:
        return _imported(sought, candidates)
    candidates = _in_the_right_frames(sought.target.frame, candidates)
    if sought.row and not sought.name and sought.is_moved():
        candidates = [each.but(name=generic_name(each)) for each in candidates]
    ranked = ranking(sought, candidates)
    nearest = tuple(seen for _, seen in ranked if seen.shown)[:3]
    possible = [(score, seen) for score, seen in ranked if could_be(sought, seen)]
    bearing, is_exact = _bearing(sought, possible)
    # Bearing the very text that names the record is worth as much as an anchor.
    floor = FLOOR / 2 if is_exact and (sought.name or sought.label) else FLOOR
    floor = FLOOR * 0.7 if is_exact and sought.row and floor == FLOOR else floor
    if not bearing or bearing[0][0] < floor:
        at_rank = _at_same_rank(sought, [seen for _, seen in ranked])
        return Choice(at_rank, "ranked", nearest=nearest)
    bearing = _told_apart(sought, _demonstrated_first(sought, bearing))
    score, best = bearing[0]
    if doubts := [
        seen for other, seen in bearing[1:] if _rivals(sought, score - other, best, seen)
    ]:
        return Choice(is_ambiguous=True, nearest=(best, *doubts[:2]))
    old = sought.target
    is_worded_alike = bool(sought.name) or not old.name or words(old.name) == words(best.name)
    is_same = is_exact and is_worded_alike and score >= (FLOOR * 0.8 if sought.pins() else SURE)
    return Choice(best, "same" if is_same else "healed", nearest=nearest)


def _imported(sought: TargetQuery, candidates: Sequence[Candidate]) -> Choice:
    """Too little is known for a score, so exactly one element must fit."""
    nearest = tuple(seen for _, seen in ranking(sought, candidates) if seen.shown)[:3]
    fitting = [each for each in candidates if fits_import(sought, each)]
    fitting = [each for each in fitting if each.shown] or fitting
    fitting = [each for each in fitting if each.family != "text" or each.selectors] or fitting
    if not fitting:
        return Choice(nearest=nearest)
    # Of two records with one name, a selector tells only where the shown one stood.
    if not (sought.pins() and any(map(is_record, fitting))):
        fitting = [each for each in fitting if each.selectors] or fitting
    best = fitting[0]
    is_one = all(_leads_to(best) and _leads_to(best) == _leads_to(each) for each in fitting[1:])
    if not is_one or (is_record(best) and not names_its_record(sought, best)):
        return Choice(is_ambiguous=True, nearest=tuple(fitting[:3]))
    # One that is healed is remembered in full, so that later runs notice a changed meaning.
    is_named = bool(sought.target.name) and words(sought.target.name) == words(best.name)
    return Choice(best, "same" if is_named else "healed", nearest=nearest)


def _bearing(sought: TargetQuery, possible: list[Scored]) -> tuple[list[Scored], bool]:
    """Those that bear the pins, and whether they do so letter for letter."""
    if exact := [pair for pair in possible if bears_pins(sought, pair[1])]:
        whole = [p for p in exact if sought.name and plain(p[1].name) == sought.name.text]
        return (whole if sought.by_segment and whole else exact), True
    # In a code, another letter case may well be another record.
    if not any(re.search(r"\d", pin.text) for pin in sought.pins()):
        loose = [pair for pair in possible if bears_pins(sought, pair[1], _caseless)]
        if loose:
            return loose, False
    if found := [pair for pair in possible if bears_pins(sought, pair[1], loosely=True)]:
        shown = [
            pair
            for pair in found
            if not sought.is_moved() and pair[1].name == (sought.name and sought.name.was)
        ]
        return shown or found, True
    return [pair for pair in possible if is_same_mark(sought, pair[1])], False


def _caseless(text: str) -> str:
    return plain(text).casefold()


def _cells(target: Target) -> tuple[str, ...] | None:
    return target.within.cells if target.within else None


def _demonstrated_first(sought: TargetQuery, bearing: list[Scored]) -> list[Scored]:
    """Of two records with one name, the one that was shown is known by its other cells."""
    shown = _cells(sought.target)
    # A cell that is read, and that nothing names, is the one in the same place.
    if shown and sought.target.family == "text" and not (sought.pins() or sought.target.name):
        placed = [pair for pair in bearing[:1] if pair[1].path == sought.target.path]
        return placed if placed and not sought.commits else bearing
    if not shown or not sought.pins() or sought.is_moved():
        return bearing
    same = [pair for pair in bearing if _cells(pair[1]) == shown and pair[1].shown]
    return same if same and same[0][0] > bearing[0][0] - TWIN_GAP else bearing


def _told_apart(sought: TargetQuery, bearing: list[Scored]) -> list[Scored]:
    """Of the best and those that read the same, the ones with the shown icon, place and heading."""
    old, (score, best) = sought.target, bearing[0]
    twins = [
        p
        for p in bearing
        if words(p[1].name) == words(best.name) and score - p[0] < TWIN_GAP and p[1].shown
    ]
    marks: list[Callable[[Target], object]] = [
        lambda each: each.attributes.get("icon"),
        lambda each: each.place,
    ]
    marks = marks if not old.name and all(_cells(p[1]) == _cells(best) for p in twins) else []
    marks += [lambda each: words(each.section)] if old.section and not sought.pins() else []
    kept = twins
    for mark in marks:
        kept = [pair for pair in kept if mark(pair[1]) == mark(old)] or kept
    return [pair for pair in bearing if pair in kept or pair not in twins]


def _rivals(sought: TargetQuery, gap: float, best: Candidate, other: Candidate) -> bool:
    """Whether `other`, that far behind, leaves the choice in doubt."""
    if best.frame_index != other.frame_index:
        return gap < LEAD and other.shown
    if (best.shown and not other.shown) or _is_nested(best, other):
        return False
    if not sought.pins() and _is_the_marked_field(sought.target, best, other):
        return False
    is_twin = words(best.name) == words(other.name) and best.family == other.family
    if _leads_to(best) and _leads_to(best) == _leads_to(other):
        return False
    # Two hits that both hold the searched words are two records, whichever looks more as shown.
    if sought.name and not is_twin and plain(best.name) != sought.name.text:
        return gap < 2 * TWIN_GAP and best.tag == other.tag
    if is_twin and best.within and other.within and not _is_one_record(best, other):
        is_listed = sought.pins() or best.within.shape == other.within.shape
        return gap < (TWIN_GAP if is_listed else LEAD)
    if is_twin and best.role != "textbox" and best.name:
        return gap < LEAD and _differ_in_purpose(sought, best, other)
    return gap < LEAD


def _is_the_marked_field(old: Target, best: Candidate, other: Candidate) -> bool:
    """The blank lines of a form have no text to tell them apart, only their fields' names."""
    given = old.attributes.get("name")
    is_marked = best.attributes.get("name") == given != other.attributes.get("name")
    return bool(given) and is_marked and old.family in ("field", "list", "file")


def _leads_to(seen: Candidate) -> str:
    href = seen.attributes.get("href", "#")
    return "" if href.startswith(("#", "javascript:")) else href


def _is_one_record(one: Candidate, other: Candidate) -> bool:
    return _cells(one) == _cells(other) and one.rank == other.rank


def _differ_in_purpose(sought: TargetQuery, one: Candidate, other: Candidate) -> bool:
    """A "Save" above a form and another below it are one button. In two sections they are not."""
    if one.section != other.section and one.family != "text":
        shown = sought.target.section
        return not shown or wording(shown, one.section) <= wording(shown, other.section)
    marks = ("name", "value", "href")
    differ = any(one.attributes.get(key) != other.attributes.get(key) for key in marks)
    given = sought.target.attributes
    return differ and any(given.get(key) != one.attributes.get(key) for key in marks)


def _is_nested(one: Candidate, other: Candidate) -> bool:
    return one.path.startswith(other.path + "/") or other.path.startswith(one.path + "/")


def _at_same_rank(sought: TargetQuery, ranked: list[Candidate]) -> Candidate | None:
    old = sought.target
    peers = (seen for seen in ranked if seen.shown and outline(seen.path) == outline(old.path))
    found = (seen for seen in peers if seen.rank == old.rank and seen.region == old.region)
    return next(found, None) if sought.or_rank else None


def _in_the_right_frames(shown: Frame | None, candidates: Sequence[Candidate]) -> list[Candidate]:
    fits = [_frame_fit(shown, each.frame) for each in candidates]
    best = max(fits, default=0)
    return [each for each, fit in zip(candidates, fits, strict=True) if fit == best > 0]


def _frame_fit(shown: Frame | None, found: Frame | None) -> int:
    """A frame is known by its title and address, never by its position."""
    if shown is None or found is None:
        return 2 if shown is found else 0
    if origin(shown.url) != origin(found.url):
        return 0
    same_title = shown.title == found.title
    same_route = route(shown.url) == route(found.url) and bool(origin(shown.url) or same_title)
    return 4 * (same_title and bool(shown.title)) + 2 * same_route * (1 + (shown.url == found.url))
