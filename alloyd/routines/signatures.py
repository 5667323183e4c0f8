"""Gives each action a signature that is equal when a step is repeated with other values."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from alloyd.compiler.commits import Consequence, consequences
from alloyd.compiler.tidy import ShownAction, tidy
from alloyd.domain.actions import Action
from alloyd.domain.step_kinds import has
from alloyd.domain.targets import Target
from alloyd.domain.traffic import origin, route
from alloyd.parsing.meaning import deed, is_command, says_sign_in, without, words
from alloyd.parsing.words import LOOKING_UP, SIGN_OUT
from alloyd.routines.stretches import address_of, opens_section

OutcomeKind = Literal["change", "download", "figure", "slight", "refused", "sign_in", "sign_out"]
"""`slight` is part of a task, yet no task by itself: a selected phrase, or a "Like"."""

_CHOICES = ("option", "radio", "menuitemradio")
_MAX_FIGURE_LENGTH = 40


@dataclass(frozen=True)
class ActionSignature:
    shown: ShownAction
    site: str
    page: str
    """The route, with records blanked."""
    step_key: str
    """Equal for the same step of two occurrences."""
    outcome: OutcomeKind | None = None
    sends: str = ""
    """The route of the change that it sent."""

    @property
    def action(self) -> Action:
        return self.shown.action

    @property
    def arrival(self) -> str:
        """The tab's address afterwards."""
        action = self.action
        went = action.value if action.kind in ("navigate", "back") else None
        return action.followed.url or went or action.url

    @property
    def is_navigation(self) -> bool:
        return opens_section(self.action) and self.arrival != self.action.url

    @property
    def is_field(self) -> bool:
        target = self.action.target
        if target is None or target.role == "searchbox" or target.region == "search":
            return False
        return _fills_field(self.action) or target.role in _CHOICES


def signatures_by_tab(actions: Iterable[Action]) -> list[list[ActionSignature]]:
    tabs: dict[int, list[Action]] = defaultdict(list)
    records: set[str] = set()
    for action in actions:
        tabs[action.tab].append(action)
        if name := _record_named(action):
            records.add(_slug(name))
    return [_signatures(each, records) for each in tabs.values()]


def _signatures(actions: list[Action], records: set[str]) -> list[ActionSignature]:
    real = {action.id for action in actions}
    entries = [each for each in tidy(actions) if each.action.id in real]
    sigs = []
    for shown, consequence in zip(entries, consequences(entries), strict=True):
        action = shown.action
        address = address_of(action)
        page = _page(address, records)
        leads = _page(action.followed.url, records) if action.followed.url else ""
        sends = _page(consequence.requests[0].url, records) if consequence.requests else ""
        outcome = _outcome(shown, consequence)
        step_key = f"{page} {action.kind} {_control(action, '' if outcome else leads)}"
        sigs.append(ActionSignature(shown, origin(address), page, step_key, outcome, sends))
    return sigs


def _slug(text: str) -> str:
    return "".join(words(text))


def _page(url: str, records: set[str]) -> str:
    """The first part of a path names a section, even if a record is called the same."""
    parts = route(url).split("/")
    rest = ("*" if _slug(unquote(each)) in records else each for each in parts[2:])
    return "/".join([*parts[:2], *rest])


def _fills_field(action: Action) -> bool:
    return has(action.kind, "fills") or action.kind == "upload"


def _is_item(target: Target) -> bool:
    is_listed = target.rank is not None or bool(target.column)
    is_fixed = target.role == "button" or target.region == "nav" or target.opens
    return is_listed and not is_fixed and not is_command(target.name)


def _record_named(action: Action) -> str:
    """A text that may come back in an address, in the place of an id."""
    target = action.target
    if action.kind == "enter":
        name = action.value or ""
    elif action.kind == "click" and target and _is_item(target):
        name = target.name
    else:
        name = target.within.key if target and target.within and target.column else ""
    return "" if len(words(name)) == 1 and is_command(name) else name[:200]


def _control(action: Action, leads: str) -> str:
    target = action.target
    if target is None:
        return ""
    if action.kind == "key":
        return action.value or ""
    if action.kind == "select":
        return target.column or target.label or " ".join([target.tag, *target.classes[:1]])
    if target.role in _CHOICES:
        return f"{target.role} {target.attributes.get('name', '')}"
    if action.kind == "click" and leads and target.role != "button":
        return f"to {leads}"
    if action.kind == "click" and target.role != "button" and action.followed.download:
        return "a file" if _is_item(target) else _wording(target)
    is_record = action.kind == "click" and _is_item(target) and not action.followed.messages
    return f"a {target.tag}" if is_record else _wording(target)


def _wording(target: Target) -> str:
    """Of "Delete Acme" and "Pay 12.50", only the verb."""
    name = target.name or target.label or target.attributes.get("name", "")
    if target.within and target.within.key != name:
        name = without(name, [target.within.key])
    elif target.within and target.family == "box":
        name = ""
    return " ".join(word for word in words(name) if word.isalpha())


def _outcome(shown: ShownAction, consequence: Consequence) -> OutcomeKind | None:
    action, followed = shown.action, shown.action.followed
    name = shown.target.name if shown.target and action.kind == "click" else ""
    if SIGN_OUT.search(name):
        return "sign_out"
    if consequence.commits or consequence.signs_in:
        tones = {message.tone for message in followed.messages}
        if tones == {"bad"} or any(each.status >= 400 for each in consequence.requests[:1]):
            return "refused"
        if consequence.signs_in:
            return "sign_in"
        if says_sign_in(name) or LOOKING_UP.match(name) or (shown.target and shown.target.banner):
            return None
        is_felt = followed.messages or followed.dialogs or shown.submits or deed(name)
        return "change" if is_felt or _fills_field(action) else "slight"
    if followed.download is not None:
        return "download"
    if action.kind == "select":
        return "figure" if _is_figure(shown.target, action.value or "") else "slight"
    return None


def _is_figure(target: Target | None, value: str) -> bool:
    """A labelled value, or a number that stands alone: not a phrase marked while reading."""
    if target is None:
        return False
    if target.column or (target.label and target.tag in ("td", "dd")) or target.label[-1:] == ":":
        return True
    stands_alone = len(target.name) <= _MAX_FIGURE_LENGTH and target.tag not in ("h1", "h2", "h3")
    return stands_alone and any(map(str.isdigit, value))
