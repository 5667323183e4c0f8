"""Finds the saves and sign-ins that a site turned down, and that were made again."""

from dataclasses import replace

from alloyd.compiler.commits import consequences
from alloyd.compiler.slips.signs import (
    MAX_SLIP,
    confirms,
    fills_in,
)
from alloyd.compiler.tidy import ShownAction, is_same_field
from alloyd.domain.actions import Action, Message
from alloyd.domain.traffic import may_change
from alloyd.parsing.meaning import (
    deed,
    refusing_words,
    without,
    words,
)


def refused_attempts(entries: list[ShownAction]) -> set[int]:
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
            or _names_a_change(shown)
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
        return start if confirms(start) else whole

    followed = shown.action.followed
    followed = followed.but(messages=tuple(map(outcome, followed.messages)))
    return replace(shown, action=shown.action.but(followed=followed))


def _names_a_change(shown: ShownAction) -> bool:
    return shown.target is not None and deed(shown.target.name) is not None


def _complaints(action: Action) -> set[str]:
    followed = action.followed
    said = [
        *followed.messages,
        *(Message(text=d.text) for d in followed.dialogs if d.kind == "alert"),
    ]
    return {e.text for e in said if (e.tone == "bad" or refusing_words(e.text)) and not confirms(e)}


def _was_refused(entries: list[ShownAction], attempt: int, accepted: int) -> bool:
    first, then = entries[attempt].action, entries[accepted].action
    if first.tab != then.tab or not (first.target and then.target):
        return False
    is_same_button = first.kind == then.kind == "click" and words(first.target.name) == words(
        then.target.name
    )
    is_same_form = "key" in (first.kind, then.kind) and first.target.section == then.target.section
    if not (is_same_button or is_same_form) or any(map(confirms, first.followed.messages)):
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
        and _names_a_change(entries[attempt])
        and first.target.path == then.target.path
    )


def _is_next_page(entries: list[ShownAction], attempt: int, accepted: int) -> bool:
    """Whether the attempt led on, as in a wizard: to a new heading, and no field was set again."""
    before, between = entries[max(attempt - MAX_SLIP, 0) : attempt], entries[attempt + 1 : accepted]
    is_corrected = any(is_same_field(a, b) for a in before for b in between if fills_in(b))
    seen = {text for each in before for text in each.action.followed.headings}
    return not is_corrected and not seen.issuperset(entries[attempt].action.followed.headings)
