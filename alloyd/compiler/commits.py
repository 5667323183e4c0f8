"""Which actions change something on a site, and which only sign in.

Where the signs disagree, an action commits: that costs an approval, and the other mistake would
change something unasked.
"""

from collections import Counter
from dataclasses import dataclass, replace

from alloyd.compiler.tidy import ShownAction
from alloyd.domain.actions import Request
from alloyd.domain.step_kinds import has
from alloyd.domain.traffic import kind_of, may_change, only_measures, only_reads, registrable_domain
from alloyd.parsing.meaning import affirms, deed, is_command, says_sign_in, words

_SEARCHING = {"search", "find", "filter", "filters", "sort", "refresh", "preview", "suchen"}
_OPENING = {"edit", "view", "open", "show", "details", "bearbeiten", "modifier", "editar"}
_BACKGROUND_AFTER = 3
_MAX_SIGN_IN_FIELDS = 3
_NEUTRAL: tuple[list[str], ...] = (
    [],
    ["submit"],
    ["next"],
    ["continue"],
    ["go"],
    ["ok"],
    ["weiter"],
)


@dataclass(frozen=True)
class Consequence:
    requests: tuple[Request, ...] = ()
    commits: bool = False
    signs_in: bool = False
    reads: tuple[Request, ...] = ()


def consequences(entries: list[ShownAction]) -> list[Consequence]:
    background = _background(entries)
    found = [_consequence(shown, background) for shown in entries]
    for place in _sign_ins(entries):
        found[place] = Consequence(found[place].requests, signs_in=True)
    return _without_preludes(entries, found)


def _announces(shown: ShownAction) -> bool:
    target = shown.target
    if shown.action.kind != "click" or target is None or target.opens or target.banner:
        return False
    is_item = target.family == "text" or target.role in ("link", "option")
    return deed(target.name) is not None and not (is_item and len(words(target.name)) > 2)


def _background(entries: list[ShownAction]) -> set[tuple[str, str]]:
    """Requests that came whatever the user did."""
    idle: set[tuple[str, str]] = set()
    causes: Counter[tuple[str, str]] = Counter()
    for kind in {shown.action.kind for shown in entries}:
        sent = {
            kind_of(request)
            for shown in entries
            for request in shown.action.followed.requests
            if shown.action.kind == kind and request.kind != "page"
        }
        causes.update(sent)
        idle |= sent if has(kind, "passive") else set()
    return idle | {kind for kind, count in causes.items() if count > _BACKGROUND_AFTER}


def _consequence(shown: ShownAction, background: set[tuple[str, str]]) -> Consequence:
    action, target = shown.action, shown.target
    if has(action.kind, "passive") or (target and target.banner and not _is_form(shown)):
        return Consequence()
    sent = [each for each in action.followed.requests if not only_reads(each)]
    sites = {
        registrable_domain(action.url),
        registrable_domain(target.frame.url) if target and target.frame else "",
    }
    own = [each for each in sent if registrable_domain(each.url) in sites or each.kind == "page"]
    if _announces(shown):
        useful = [each for each in own or sent if not only_measures(each)]
        caused = [each for each in useful if kind_of(each) not in background] or useful
        return Consequence(tuple(caused), commits=True)
    if is_search(shown):
        return Consequence(reads=tuple(each for each in own if each.method == "POST"))
    if _is_plain_link(shown):
        own = [each for each in own if each.kind == "page"]
    elif shown.submits or (target and target.role == "button"):
        own = own or [each for each in sent if each.kind == "fetch"]
    # A button's own request may share its route with background traffic, as GraphQL's all do.
    pressed = shown.submits or (target is not None and target.role == "button" and not target.opens)
    caused = [each for each in own if may_change(each) and kind_of(each) not in background]
    caused = caused or [each for each in own if pressed and may_change(each)]
    # A change that goes over a socket shows only in what the page says.
    is_sent = pressed or action.kind == "drag" or action.value == "Enter"
    is_confirmed = (
        is_sent
        and not action.followed.url
        and any(affirms(e.text) for e in action.followed.messages)
    )
    return Consequence(tuple(caused), commits=bool(caused) or is_confirmed)


def _is_form(shown: ShownAction) -> bool:
    return shown.submits or any(each.kind == "page" for each in shown.action.followed.requests)


def is_search(shown: ShownAction) -> bool:
    """Whether it searches or filters, however the page sends that."""
    target = shown.target
    if target is None or any(affirms(each.text) for each in shown.action.followed.messages):
        return False
    if target.role == "searchbox" or target.region == "search":
        return True
    said = words(target.name)
    if said[:1] in (["apply"], ["go"], ["show"], []) or target.family != "control":
        given = target.attributes
        said += words(
            f"{target.section} {target.group} {given.get('id', '')} {given.get('name', '')}"
        )
    return not _SEARCHING.isdisjoint(said) and said[:1] not in (["add"], ["new"], ["edit"])


def _is_plain_link(shown: ShownAction) -> bool:
    """It led to another page, so what that page then sent is not its doing."""
    href = shown.target.attributes.get("href", "#") if shown.target else "#"
    arrived = shown.action.followed.url
    if arrived is None or href == "#" or href.startswith("javascript:"):
        return False
    sent = [each.url for each in shown.action.followed.requests]
    return arrived.endswith(href) or not any(each.endswith(href.partition("?")[0]) for each in sent)


def _sends(shown: ShownAction) -> bool:
    action, target = shown.action, shown.target
    if action.kind == "key":
        return action.value == "Enter"
    moved = action.followed.url or action.followed.requests or action.followed.headings
    is_control = target is not None and target.family != "field" and not target.banner
    named = target is not None and says_sign_in(target.name)
    if action.kind == "enter":
        return action.secret == "code" and bool(moved)
    return action.kind == "click" and is_control and bool(shown.submits or moved or named)


def _sign_ins(entries: list[ShownAction]) -> list[int]:
    """The actions that send a user name, a password or the code that follows them."""
    forms: list[tuple[int, list[ShownAction]]] = []
    fields: list[ShownAction] = []
    for place, shown in enumerate(entries):
        if shown.action.kind == "enter":
            fields.append(shown)
        if _sends(shown) or shown.action.kind == "navigate":
            forms.append((place, fields))
            fields = []
    found: list[int] = []
    for turn, (place, fields) in enumerate(forms):
        secrets = [each.action.secret for each in fields if each.action.secret]
        earlier, its_fields = forms[turn - 1] if turn else (-1, [])
        if secrets == ["password"] and _is_sign_in_form(entries[place], fields):
            if len(fields) == len(its_fields) == 1 and _only_leads_on(entries[earlier]):
                found.append(earlier)
            found.append(place)
        elif secrets == ["code"] and len(fields) == 1 and earlier in found:
            found.append(place)
    return found


def _only_leads_on(sender: ShownAction) -> bool:
    name = sender.target.name if sender.target and sender.action.kind == "click" else ""
    return says_sign_in(name) or words(name) in _NEUTRAL


def _is_sign_in_form(sender: ShownAction, fields: list[ShownAction]) -> bool:
    name = sender.target.name if sender.target and sender.action.kind == "click" else ""
    is_new = any(
        f.target and f.target.attributes.get("autocomplete") == "new-password" for f in fields
    )
    if sender.action.kind == "navigate" or len(fields) > _MAX_SIGN_IN_FIELDS:
        return False
    if says_sign_in(name):
        return True
    neutral = words(name) in _NEUTRAL
    around = f"{sender.action.url} {sender.action.title} {sender.target and sender.target.section}"
    if is_new or not (neutral or not is_command(name)):
        return False
    return says_sign_in(around) or (not sender.action.followed.messages and neutral)


def _without_preludes(entries: list[ShownAction], found: list[Consequence]) -> list[Consequence]:
    """A "Delete" that only asks for confirmation, or a form that redraws itself, is no commit."""
    kept = list(found)
    coming: ShownAction | None = None
    for place in reversed(range(len(entries))):
        shown, consequence = entries[place], found[place]
        if not consequence.commits:
            continue
        followed = shown.action.followed
        is_draft = (
            coming and coming.action.url == shown.action.url and _only_fills_in(shown, coming)
        )
        # A confirmation comes at once.
        is_confirmed = coming in entries[place + 1 : place + 4] and not any(
            each.action.kind == "navigate" for each in entries[place + 1 : place + 3]
        )
        only_asked = is_confirmed and not (
            consequence.requests or followed.messages or followed.dialogs
        )
        is_before_it = coming is not None and coming.action.tab == shown.action.tab
        if is_before_it and _only_opens(shown, consequence):
            kept[place] = Consequence(reads=consequence.requests)
        elif is_before_it and (is_draft or only_asked):
            kept[place] = replace(consequence, commits=False, requests=())
        elif consequence.requests and shown.action.kind != "enter":
            coming = shown
    return kept


def _only_opens(shown: ShownAction, consequence: Consequence) -> bool:
    """A tab or an Edit button that fetches its view by POST."""
    target, followed = shown.target, shown.action.followed
    if target is None or shown.action.kind != "click" or deed(target.name):
        return False
    is_view = target.role == "tab" or (target.role == "link" and bool(followed.headings))
    is_plain = all((each.method, each.status) == ("POST", 200) for each in consequence.requests)
    said_so = any(each.tone == "good" or affirms(each.text) for each in followed.messages)
    return (is_view or not _OPENING.isdisjoint(words(target.name)[:1])) and is_plain and not said_so


def _only_fills_in(shown: ShownAction, commit: ShownAction) -> bool:
    """A field of a form that is sent later: its request redraws the form, or keeps a draft."""
    action, target = shown.action, shown.target
    if action.kind == "enter":
        return True
    is_field = action.kind in ("choose", "tick", "upload") or (target and target.role == "option")
    is_in_form = target is not None and target.region in ("form", "dialog")
    is_sent_later = commit.submits or (
        commit.target is not None and commit.target.region == "dialog"
    )
    said_so = any(affirms(each.text) for each in action.followed.messages)
    return (
        bool(is_field) and is_sent_later and (is_in_form or action.kind == "upload") and not said_so
    )
