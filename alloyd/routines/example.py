"""Picks the cleanest occurrence of a routine, and turns it into a complete demonstration."""

from collections import Counter
from collections.abc import Sequence

from alloyd.domain.actions import Action
from alloyd.domain.step_kinds import has
from alloyd.domain.traffic import origin
from alloyd.routines.masked import masked_by_chance
from alloyd.routines.pieces import TaskPiece
from alloyd.routines.signatures import ActionSignature, signatures_by_tab

_INSTANT = 0.001


def signatures_of(pieces: Sequence[TaskPiece], around: Sequence[Action]) -> list[ActionSignature]:
    """The pieces' actions, found in the capture `around` them. Empty if any was forgotten."""
    ids = {id_ for piece in pieces for id_ in piece.ids}
    sigs = [sig for tab in signatures_by_tab(around) for sig in tab if sig.action.id in ids]
    is_whole = {piece.ids[-1] for piece in pieces} <= {sig.action.id for sig in sigs}
    return sorted(sigs, key=lambda sig: sig.action.at) if is_whole else []


def plainest_first(occurrences: Sequence[list[ActionSignature]]) -> list[list[ActionSignature]]:
    """The occurrences without detours and stray clicks, the most typical and recent first."""
    seen = Counter(step_key for sigs in occurrences for step_key in {sig.step_key for sig in sigs})
    always = {step_key for step_key, times in seen.items() if times == len(occurrences)}
    usual = {step_key for step_key, times in seen.items() if times >= max(2, len(occurrences) / 2)}
    visits = Counter(
        url for sigs in occurrences for url in {u for m in sigs for u in (m.action.url, m.arrival)}
    )
    shared = {url for url, times in visits.items() if times > len(occurrences) / 2}
    cleaned = [
        _from_opening(
            [
                sig
                for sig in _entered_once(_without_detours(sigs, always))
                if sig.step_key in usual or not _is_idle(sig)
            ],
            usual,
            shared,
        )
        for sigs in occurrences
    ]
    ordinary = masked_by_chance(cleaned)

    def plainness(sigs: list[ActionSignature]) -> tuple[int, int, int, bool, float]:
        work = {sig.step_key for sig in sigs if sig.is_field or sig.outcome}
        rest = [sig for sig in sigs if sig.step_key not in work and sig.action.kind != "navigate"]
        odd = sum(sig.step_key not in usual for sig in rest)
        masked = sum(sig.step_key in ordinary for sig in sigs if sig.action.secret)
        opens = sigs[0].action.kind == "navigate"
        return len(work & usual), -masked, -odd, opens, sigs[-1].action.at

    return sorted(cleaned, key=plainness, reverse=True)


def _without_detours(sigs: list[ActionSignature], always: set[str]) -> list[ActionSignature]:
    """A detour leaves a page and comes back to it, with nothing done."""
    kept: list[ActionSignature] = []
    for sig in sigs:
        goes_back = sig.action.kind == "back"
        here = sig.arrival if goes_back else sig.action.url
        own = [each for each in kept if each.action.tab == sig.action.tab]
        if own and own[-1].arrival != here and sig.action.kind != "navigate":
            detour = _since_leaving(own, here)
            if goes_back or not all(each.step_key in always for each in detour):
                kept = [each for each in kept if not any(each is gone for gone in detour)]
                own = own[: len(own) - len(detour)]
            if goes_back and detour:
                continue
        if goes_back and (not own or own[-1].arrival == here):
            continue
        kept.append(sig)
        loop = _since_leaving([*own, sig], sig.arrival) if sig.arrival != here else []
        if not all(each.step_key in always for each in loop):
            kept = [each for each in kept if not any(each is gone for gone in loop)]
    return kept


def _since_leaving(sigs: list[ActionSignature], url: str) -> list[ActionSignature]:
    for place in reversed(range(len(sigs))):
        sig = sigs[place]
        if sig.outcome or sig.action.kind in ("navigate", "back"):
            break
        if sig.action.url == url != sig.arrival:
            return sigs[place:]
    return []


def _entered_once(sigs: list[ActionSignature]) -> list[ActionSignature]:
    """A field that was corrected, as after a refusal, keeps only what it ended with."""
    kept: list[ActionSignature] = []
    later: set[tuple[int, str, str]] = set()
    for sig in reversed(sigs):
        action = sig.action
        if has(action.kind, "text") and action.target and not sig.outcome:
            field = action.tab, sig.step_key, action.target.path
            if field in later:
                continue
            later |= set() if action.appended else {field}
        elif not _is_idle(sig):
            later.clear()
        kept.append(sig)
    return kept[::-1]


def _is_idle(sig: ActionSignature) -> bool:
    """Nothing was seen to come of it."""
    action, target, followed = sig.action, sig.action.target, sig.action.followed
    if action.kind not in ("click", "hover") or sig.outcome or sig.is_field:
        return False
    shows = followed.url or followed.headings or followed.dialogs or sig.shown.submits
    return not (shows or (target and (target.opens or target.role == "combobox")))


def _from_opening(
    sigs: list[ActionSignature], usual: set[str], shared: set[str]
) -> list[ActionSignature]:
    """Without the browsing before it, and not from a page that the last task happened to leave."""
    first = next(
        place
        for place, sig in enumerate(sigs)
        if sig.outcome or sig.is_field or (sig.step_key in usual and sig.action.kind != "navigate")
    )
    if first == 1 and sigs[0].action.kind == "navigate":
        return sigs
    start = sigs[first]
    # A link of the site's navigation is on every page, so the page before it is no part of this.
    if start.action.url in shared and not start.is_navigation:
        return sigs[first:]
    leads_to_shared = start.action.kind == "click" and start.arrival in shared
    return sigs[first + 1 :] if leads_to_shared and not start.outcome else sigs


def demonstration(
    sigs: list[ActionSignature], sign_ins: Sequence[list[ActionSignature]]
) -> list[Action]:
    """The actions to draft from, with each sign-in put before the first step on its site."""
    unused = {origin(each[-1].arrival): _entered_once(each) for each in sign_ins if each}
    actions: list[Action] = []
    addresses: dict[int, str] = {}
    after_outcome: set[int] = set()
    for sig in sigs:
        action, tab = sig.action, sig.action.tab
        lead: list[Action] = []
        if signing := unused.pop(sig.site, None):
            lead = _opening(signing[0].action) + [a for each in signing for a in _unfolded(each)]
            addresses[tab] = signing[-1].arrival
        may_jump = signing or tab in after_outcome or tab not in addresses
        if may_jump and addresses.get(tab) != action.url:
            lead += _opening(action)
        actions += [
            each.but(tab=tab, at=action.at - (len(lead) - place) * _INSTANT)
            for place, each in enumerate(lead)
        ]
        actions += _unfolded(sig)
        addresses[tab] = sig.arrival
        after_outcome = after_outcome | {tab} if sig.outcome else after_outcome - {tab}
    return sorted(actions, key=lambda action: action.at)


def _opening(action: Action) -> list[Action]:
    if action.kind == "navigate":
        return []
    place = action.model_dump(include={"at", "tab", "url", "title"})
    return [Action(id=f"{action.id}-start", kind="navigate", value=action.url, **place)]


def _unfolded(sig: ActionSignature) -> list[Action]:
    """The actions that tidy into this one again."""
    action = sig.action
    if not sig.shown.holds:
        action = action.but(followed=action.followed.but(rewritten=(action.id,)))
    place = action.model_dump(include={"at", "tab", "url", "title"})
    sent = Action(id=f"{action.id}-sent", kind="submit", **place)
    return [action, sent] if sig.shown.submits else [action]
