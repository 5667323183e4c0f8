"""Drops the stretches of a demonstration that had no lasting effect.

They stay in the history. Where it is unclear whether something lasted, it is kept.
"""

from dataclasses import replace
from itertools import pairwise

from alloyd.compiler.slips.detours import abandoned_searches, dismissed_popups, wrong_turns
from alloyd.compiler.slips.refused import refused_attempts
from alloyd.compiler.slips.signs import (
    MAX_SLIP,
    fills_in,
)
from alloyd.compiler.tidy import ShownAction, is_same_field, merged_effects, superseding
from alloyd.domain.actions import Effects
from alloyd.domain.traffic import may_change


def without_stray_clicks(entries: list[ShownAction]) -> list[ShownAction]:
    """A click on nothing only leaves a field, so what follows it is that field's doing."""
    opened = {widget for each in entries for widget in each.action.popups}
    kept: list[ShownAction] = []
    for shown in entries:
        action, followed = shown.action, shown.action.followed
        did_something = followed.requests or followed.url or followed.headings or followed.messages
        if not (action.inert and kept) or did_something or action.widget in opened:
            kept.append(shown)
        elif followed.settled:
            before = kept[-1].action
            kept[-1] = replace(
                kept[-1], action=before.but(followed=merged_effects(before.followed, followed))
            )
    return kept


def without_slips(entries: list[ShownAction]) -> list[ShownAction]:
    for drop in (
        _side_effects,
        _selecting_clicks,
        refused_attempts,
        dismissed_popups,
        wrong_turns,
        abandoned_searches,
    ):
        slips = drop(entries)
        entries = [each for place, each in enumerate(entries) if place not in slips]
    return _with_last_values(entries)


def _side_effects(entries: list[ShownAction]) -> set[int]:
    """The word that a double click selects as it opens an editor, and a menu's own backdrop."""
    slips: set[int] = set()
    for place, (one, two, three) in enumerate(zip(entries, entries[1:], entries[2:], strict=False)):
        if one.action.kind == "select" and two.action.value == "double" and fills_in(three):
            slips.add(place)
        is_blank = two.action.kind == "hover" and two.target is not None and not two.target.name
        if is_blank and one.action.kind == "click" and one.action.widget in three.action.popups:
            slips.add(place + 1)
    return slips


def _selecting_clicks(entries: list[ShownAction]) -> set[int]:
    """A double click that only selected a word, after which the user went on reading."""
    slips: set[int] = set()
    for place, (one, two) in enumerate(pairwise(entries), 1):
        then = entries[place + 1].action.kind if place + 1 < len(entries) else "select"
        is_selecting = one.action.kind == "select" and two.action.value == "double"
        if is_selecting and then == "select" and two.action.followed == Effects():
            slips.add(place)
    return slips


def _with_last_values(entries: list[ShownAction]) -> list[ShownAction]:
    """A field filled in twice keeps its last value, and one that was put back keeps none."""
    kept: list[ShownAction] = []
    for each in entries:
        shown = each
        for place in range(len(kept) - 1, max(len(kept) - MAX_SLIP, -1), -1):
            other = kept[place]
            if (
                not (fills_in(shown) and fills_in(other))
                or other.submits
                or other.action.followed.url
            ):
                break
            if is_same_field(other, shown) and (both := superseding(other, shown)):
                del kept[place]
                shown = both
                break
        kept.append(shown)
    return [
        each
        for each in kept
        if not each.undone or any(map(may_change, each.action.followed.requests))
    ]
