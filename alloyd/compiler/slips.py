"""Drops the stretches of a demonstration that had no lasting effect.

They stay in the history. Where it is unclear whether something lasted, it is kept.
"""

from dataclasses import replace

from alloyd.compiler.commits import consequences, is_search
from alloyd.compiler.tidy import ShownAction, is_same_field, merged_effects, superseding
from alloyd.domain.actions import Action, Message
from alloyd.domain.traffic import may_change
from alloyd.parsing.meaning import (
    affirms,
    deed,
    is_command,
    refusing_words,
    says_cancel,
    without,
    words,
)

_SETTING = ("enter", "choose", "tick")
MAX_SLIP = 200
"""The most actions that are looked through for the start or end of one slip."""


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
    for drop in (_side_effects, _refused, _dismissed, _wrong_turns, _abandoned_searches):
        slips = drop(entries)
        entries = [each for place, each in enumerate(entries) if place not in slips]
    return _with_last_values(entries)


def _lasting(entries: list[ShownAction]) -> list[bool]:
    """For each entry, whether it changed or took something."""

    def lasts(shown: ShownAction) -> bool:
        action, target = shown.action, shown.target
        took = action.kind == "select" or action.followed.download or action.followed.opened_tab
        is_button = action.kind == "click" and target is not None and target.role == "button"
        return bool(took) or (is_button and any(map(_confirms, action.followed.messages)))

    found = zip(entries, consequences(entries), strict=True)
    return [
        lasts(shown) or each.signs_in or (each.commits and not _was_declined(shown.action))
        for shown, each in found
    ]


def _confirms(message: Message) -> bool:
    return (message.tone == "good" or affirms(message.text)) and not refusing_words(message.text)


def _was_declined(action: Action) -> bool:
    dialogs = action.followed.dialogs
    return (
        bool(dialogs)
        and not dialogs[-1].accepted
        and not any(map(may_change, action.followed.requests))
    )


def _side_effects(entries: list[ShownAction]) -> set[int]:
    """The word that a double click selects as it opens an editor, and a menu's own backdrop."""
    slips: set[int] = set()
    for place, (one, two, three) in enumerate(zip(entries, entries[1:], entries[2:], strict=False)):
        if one.action.kind == "select" and two.action.value == "double" and _fills_in(three):
            slips.add(place)
        is_blank = two.action.kind == "hover" and two.target is not None and not two.target.name
        if is_blank and one.action.kind == "click" and one.action.widget in three.action.popups:
            slips.add(place + 1)
    return slips


def _refused(entries: list[ShownAction]) -> set[int]:
    """Attempts that the site turned down, and that were then made again."""
    found = consequences(entries)
    typed = {each.action.value or "" for each in entries if each.action.kind == "enter"}
    entries = [_with_outcome_only(e, typed) if e.action.followed.messages else e for e in entries]
    senders = [
        place
        for place, (shown, each) in enumerate(zip(entries, found, strict=True))
        if shown.action.kind in ("click", "key")
        and (
            each.commits
            or each.signs_in
            or shown.submits
            or _complaints(shown.action)
            or _announces(shown)
        )
    ]
    slips: set[int] = set()
    accepted: int | None = None
    for place in reversed(senders):
        if accepted and _was_refused(entries, place, accepted):
            slips.add(place)
        else:
            accepted = place
    return slips


def _with_outcome_only(shown: ShownAction, typed: set[str]) -> ShownAction:
    """Its messages without what only sounds like a refusal.

    That is the user's own text, "rejected" after Reject, and the end of "Saved, but…".
    """
    pressed = tuple(w for w in words(shown.target.name if shown.target else "") if len(w) > 3)

    def outcome(message: Message) -> Message:
        echoes = [word for word in refusing_words(message.text) if word.startswith(pressed)]
        whole = message.but(text=without(message.text, [*typed, *echoes]))
        start = whole.but(text=whole.text.partition(" but ")[0])
        return start if _confirms(start) else whole

    followed = shown.action.followed
    followed = followed.but(messages=tuple(map(outcome, followed.messages)))
    return replace(shown, action=shown.action.but(followed=followed))


def _announces(shown: ShownAction) -> bool:
    return shown.target is not None and deed(shown.target.name) is not None


def _complaints(action: Action) -> set[str]:
    followed = action.followed
    said = [
        *followed.messages,
        *(Message(text=d.text) for d in followed.dialogs if d.kind == "alert"),
    ]
    return {
        e.text for e in said if (e.tone == "bad" or refusing_words(e.text)) and not _confirms(e)
    }


def _was_refused(entries: list[ShownAction], attempt: int, accepted: int) -> bool:
    first, then = entries[attempt].action, entries[accepted].action
    if first.tab != then.tab or not (first.target and then.target):
        return False
    is_same_button = first.kind == then.kind == "click" and words(first.target.name) == words(
        then.target.name
    )
    is_same_form = "key" in (first.kind, then.kind) and first.target.section == then.target.section
    if not (is_same_button or is_same_form) or any(map(_confirms, first.followed.messages)):
        return False
    ours, theirs = ([r for r in each.followed.requests if may_change(r)] for each in (first, then))
    if _complaints(first) - _complaints(then) or (ours and ours[-1].status >= 400):
        return not ours or ours[-1].status not in (201, 204)
    if ours and theirs:
        # A form that comes back, where the accepted one led on.
        return (
            ours[0].kind == "page"
            and ours[0].url == theirs[0].url
            and (ours[0].status, theirs[0].status // 100) == (200, 3)
            and not _is_next_page(entries, attempt, accepted)
        )
    did_nothing = not (ours or first.followed.url or first.followed.headings)
    return (
        did_nothing
        and bool(theirs)
        and _announces(entries[attempt])
        and first.target.path == then.target.path
    )


def _is_next_page(entries: list[ShownAction], attempt: int, accepted: int) -> bool:
    """Whether the attempt led on, as in a wizard: to a new heading, and no field was set again."""
    before, between = entries[max(attempt - MAX_SLIP, 0) : attempt], entries[attempt + 1 : accepted]
    is_corrected = any(is_same_field(a, b) for a in before for b in between if _fills_in(b))
    seen = {text for each in before for text in each.action.followed.headings}
    return not is_corrected and not seen.issuperset(entries[attempt].action.followed.headings)


def _dismissed(entries: list[ShownAction]) -> set[int]:
    """Dialogs and menus that were opened, and closed again with nothing done."""
    lasting = _lasting(entries)
    slips: set[int] = set()
    for place, shown in enumerate(entries):
        action = shown.action
        is_escape = action.kind == "key" and action.value == "Escape"
        cancels = (
            action.kind == "click" and shown.target is not None and says_cancel(shown.target.name)
        )
        if _was_declined(action) or ((is_escape or cancels) and not lasting[place]):
            start = _opener(entries, place, lasting, slips)
            slips.update(range(start, place + 1) if start is not None else ())
    return slips


def _opener(
    entries: list[ShownAction], closer: int, lasting: list[bool], slips: set[int]
) -> int | None:
    """The place of the click that opened what the closer closes, or the menu that led to that."""
    action = entries[closer].action
    start = closer if _was_declined(action) else None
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


def _wrong_turns(entries: list[ShownAction]) -> set[int]:
    """Ways that led back to where they began, before the job was done.

    Where nothing lasting follows, the pages were visited to be read.
    """
    lasting = _lasting(entries)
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
        and earlier[left - 1].action.kind in _SETTING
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


def _abandoned_searches(entries: list[ShownAction]) -> set[int]:
    """A search whose words were replaced before any of its results was used."""
    lasting = _lasting(entries)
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


def _with_last_values(entries: list[ShownAction]) -> list[ShownAction]:
    """A field filled in twice keeps its last value, and one that was put back keeps none."""
    kept: list[ShownAction] = []
    for each in entries:
        shown = each
        for place in range(len(kept) - 1, max(len(kept) - MAX_SLIP, -1), -1):
            other = kept[place]
            if (
                not (_fills_in(shown) and _fills_in(other))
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


def _fills_in(shown: ShownAction) -> bool:
    is_focusing = (
        shown.action.kind == "click" and shown.target is not None and shown.target.family == "field"
    )
    return shown.action.kind in (*_SETTING, "upload") or is_focusing
