"""Finds what led nowhere: a dismissed dialog, a wrong turn, a search that was replaced."""

from alloyd.compiler.commits import is_search
from alloyd.compiler.slips.signs import MAX_SLIP, SETTING_KINDS, lasting_effects, was_declined
from alloyd.compiler.tidy import ShownAction, is_same_field
from alloyd.parsing.meaning import (
    is_command,
    says_cancel,
)


def dismissed_popups(entries: list[ShownAction]) -> set[int]:
    """Dialogs and menus that were opened, and closed again with nothing done."""
    lasting = lasting_effects(entries)
    slips: set[int] = set()
    for place, shown in enumerate(entries):
        action = shown.action
        is_escape = action.kind == "key" and action.value == "Escape"
        cancels = (
            action.kind == "click" and shown.target is not None and says_cancel(shown.target.name)
        )
        if was_declined(action) or ((is_escape or cancels) and not lasting[place]):
            start = _opener(entries, place, lasting, slips)
            slips.update(range(start, place + 1) if start is not None else ())
    return slips


def _opener(
    entries: list[ShownAction], closer: int, lasting: list[bool], slips: set[int]
) -> int | None:
    """The place of the click that opened what the closer closes, or the menu that led to that."""
    action = entries[closer].action
    start = closer if was_declined(action) else None
    # Escape may be pressed with the focus still on the opener, or on nothing.
    before = entries[closer - 1] if closer else None
    opens = before and before.target and before.target.opens and action.kind == "key"
    widgets = list(action.popups) or ([before.action.widget] if before and opens else [])
    discards = start is not None or (
        action.target is not None and says_cancel(action.target.name, discarding=True)
    )
    for place in range(closer - 1, max(closer - MAX_SLIP, -1), -1):
        other = entries[place].action
        if place in slips:
            continue
        if not widgets or lasting[place] or other.tab != action.tab:
            break
        if other.kind == "click" and other.widget == widgets[-1] and not other.followed.url:
            start = place
            widgets.pop()
            if not _is_menu_item(entries[place]):
                break
        elif other.kind != "hover" and (
            start is not None or not discards or widgets[-1] not in other.popups
        ):
            break
    return start


def _is_menu_item(shown: ShownAction) -> bool:
    return shown.target is not None and shown.target.role.startswith("menuitem")


def wrong_turns(entries: list[ShownAction]) -> set[int]:
    """Ways that led back to where they began, before the job was done.

    Where nothing lasting follows, the pages were visited to be read.
    """
    lasting = lasting_effects(entries)
    last = max((place for place, lasts in enumerate(lasting) if lasts), default=0)
    slips: set[int] = set()
    since: list[int] = []
    for place, shown in enumerate(entries[:last]):
        if lasting[place] or (since and entries[since[-1]].action.tab != shown.action.tab):
            since = []
        if lasting[place]:
            continue
        since = [*since[-MAX_SLIP:], place]
        count = _turn_length([entries[each] for each in since], entries[place + 1])
        if count:
            slips.update(since[-count:])
            del since[-count:]
    return slips


def _turn_length(stretch: list[ShownAction], then: ShownAction) -> int:
    """How many entries at the end of the stretch lead nowhere."""
    *earlier, last = stretch
    action = last.action
    arrived = action.value if action.kind in ("navigate", "back") else action.followed.url
    is_there = [each.action.url == arrived and each.action.kind != "navigate" for each in earlier]
    if arrived is None or not any(is_there):
        return int(_is_wrong_menu_link(last, then))
    left = len(is_there) - 1 - is_there[::-1].index(True)
    if action.kind == "back":
        return len(stretch) - left
    gives_up = action.kind == "navigate" or (
        last.target is not None and says_cancel(last.target.name, discarding=True)
    )
    only_looked = action.url != arrived and all(map(_is_link, stretch[left:]))
    if not (gives_up or only_looked):
        return 0
    # The page is new, so what had been entered in it is lost too.
    while (
        left
        and is_there[left - 1]
        and earlier[left - 1].action.kind in SETTING_KINDS
        and action.kind == "navigate"
    ):
        left -= 1
    return len(stretch) - left


def _is_link(shown: ShownAction) -> bool:
    href = shown.target.attributes.get("href", "#") if shown.target else "#"
    return not href.startswith("#") and (shown.action.followed.url or "").endswith(href)


def _is_wrong_menu_link(shown: ShownAction, then: ShownAction) -> bool:
    """A link of the site's menu, after which its neighbour was taken."""
    one, other = shown.target, then.target
    if not (one and other and _is_link(shown) and _is_link(then)):
        return False
    is_plain = "?" not in other.attributes["href"] and one.region == other.region == "nav"
    return is_plain and other.name in one.rivals and one.name in other.rivals


def abandoned_searches(entries: list[ShownAction]) -> set[int]:
    """A search whose words were replaced before any of its results was used."""
    lasting = lasting_effects(entries)
    last = max((place for place, lasts in enumerate(lasting) if lasts), default=-1)
    slips: set[int] = set()
    for place in range(last - 3):
        entry, sender, again, resender = entries[place : place + 4]
        is_retyped = entry.action.kind == again.action.kind == "enter" and is_same_field(
            entry, again
        )
        is_sent = all(
            each.action.value == "Enter" or (each.action.kind == "click" and is_search(each))
            for each in (sender, resender)
        )
        is_replaced = entry.holds and not again.action.appended and not lasting[place + 1]
        if is_retyped and is_sent and is_replaced and not is_command(entry.action.value or ""):
            slips.update((place, place + 1))
    return slips
