"""What shows that an action lasted, was declined or only filled in a form."""

from alloyd.compiler.commits import consequences
from alloyd.compiler.tidy import ShownAction
from alloyd.domain.actions import Action, Message
from alloyd.domain.traffic import may_change
from alloyd.parsing.meaning import (
    affirms,
    refusing_words,
)

SETTING_KINDS = ("enter", "choose", "tick")
MAX_SLIP = 200
"""The most actions that are looked through for the start or end of one slip."""


def lasting_effects(entries: list[ShownAction]) -> list[bool]:
    """For each entry, whether it changed or took something."""

    def lasts(shown: ShownAction) -> bool:
        action, target = shown.action, shown.target
        took = action.kind == "select" or action.followed.download or action.followed.opened_tab
        is_button = action.kind == "click" and target is not None and target.role == "button"
        return bool(took) or (is_button and any(map(confirms, action.followed.messages)))

    found = zip(entries, consequences(entries), strict=True)
    return [
        lasts(shown) or each.signs_in or (each.commits and not was_declined(shown.action))
        for shown, each in found
    ]


def confirms(message: Message) -> bool:
    return (message.tone == "good" or affirms(message.text)) and not refusing_words(message.text)


def was_declined(action: Action) -> bool:
    dialogs = action.followed.dialogs
    return (
        bool(dialogs)
        and not dialogs[-1].accepted
        and not any(map(may_change, action.followed.requests))
    )


def fills_in(shown: ShownAction) -> bool:
    is_focusing = (
        shown.action.kind == "click" and shown.target is not None and shown.target.family == "field"
    )
    return shown.action.kind in (*SETTING_KINDS, "upload") or is_focusing
