"""Of a routine's occurrences, the plainest one, as a demonstration that begins from nothing."""

from collections import Counter
from collections.abc import Sequence

from alloyd.domain.actions import Action
from alloyd.domain.step_kinds import has
from alloyd.domain.traffic import origin
from alloyd.routines.marks import ActionSignature, marks_by_tab
from alloyd.routines.pieces import TaskPiece

_INSTANT = 0.001


def marks_of(pieces: Sequence[TaskPiece], around: Sequence[Action]) -> list[ActionSignature]:
    """`around` is the capture of those minutes. Empty if some of it has been forgotten."""
    ids = {id_ for piece in pieces for id_ in piece.ids}
    marks = [mark for tab in marks_by_tab(around) for mark in tab if mark.action.id in ids]
    is_whole = {piece.ids[-1] for piece in pieces} <= {mark.action.id for mark in marks}
    return sorted(marks, key=lambda mark: mark.action.at) if is_whole else []


def plainest_first(occurrences: Sequence[list[ActionSignature]]) -> list[list[ActionSignature]]:
    """Each without its detours and stray clicks. Of two as plain, the later one leads."""
    seen = Counter(gist for marks in occurrences for gist in {mark.gist for mark in marks})
    always = {gist for gist, times in seen.items() if times == len(occurrences)}
    usual = {gist for gist, times in seen.items() if times >= max(2, len(occurrences) / 2)}
    visits = Counter(
        url
        for marks in occurrences
        for url in {u for m in marks for u in (m.action.url, m.arrival)}
    )
    shared = {url for url, times in visits.items() if times > len(occurrences) / 2}
    cleaned = [
        _from_opening(
            [
                mark
                for mark in _entered_once(_without_detours(marks, always))
                if mark.gist in usual or not _is_idle(mark)
            ],
            usual,
            shared,
        )
        for marks in occurrences
    ]

    def plainness(marks: list[ActionSignature]) -> tuple[int, int, bool, float]:
        work = {mark.gist for mark in marks if mark.is_field or mark.outcome}
        rest = [mark for mark in marks if mark.gist not in work and mark.action.kind != "navigate"]
        odd = sum(mark.gist not in usual for mark in rest)
        return len(work & usual), -odd, marks[0].action.kind == "navigate", marks[-1].action.at

    return sorted(cleaned, key=plainness, reverse=True)


def _without_detours(marks: list[ActionSignature], always: set[str]) -> list[ActionSignature]:
    """A detour leaves a page and comes back to it, with nothing done."""
    kept: list[ActionSignature] = []
    for mark in marks:
        goes_back = mark.action.kind == "back"
        here = mark.arrival if goes_back else mark.action.url
        own = [each for each in kept if each.action.tab == mark.action.tab]
        if own and own[-1].arrival != here and mark.action.kind != "navigate":
            detour = _since_leaving(own, here)
            if goes_back or not all(each.gist in always for each in detour):
                kept = [each for each in kept if not any(each is gone for gone in detour)]
                own = own[: len(own) - len(detour)]
            if goes_back and detour:
                continue
        if goes_back and (not own or own[-1].arrival == here):
            continue
        kept.append(mark)
        loop = _since_leaving([*own, mark], mark.arrival) if mark.arrival != here else []
        if not all(each.gist in always for each in loop):
            kept = [each for each in kept if not any(each is gone for gone in loop)]
    return kept


def _since_leaving(marks: list[ActionSignature], url: str) -> list[ActionSignature]:
    for place in reversed(range(len(marks))):
        mark = marks[place]
        if mark.outcome or mark.action.kind in ("navigate", "back"):
            break
        if mark.action.url == url != mark.arrival:
            return marks[place:]
    return []


def _entered_once(marks: list[ActionSignature]) -> list[ActionSignature]:
    """A field that was corrected, as after a refusal, keeps only what it ended with."""
    kept: list[ActionSignature] = []
    later: set[tuple[int, str, str]] = set()
    for mark in reversed(marks):
        action = mark.action
        if has(action.kind, "text") and action.target and not mark.outcome:
            field = action.tab, mark.gist, action.target.path
            if field in later:
                continue
            later |= set() if action.appended else {field}
        elif not _is_idle(mark):
            later.clear()
        kept.append(mark)
    return kept[::-1]


def _is_idle(mark: ActionSignature) -> bool:
    """Nothing was seen to come of it."""
    action, target, followed = mark.action, mark.action.target, mark.action.followed
    if action.kind not in ("click", "hover") or mark.outcome or mark.is_field:
        return False
    shows = followed.url or followed.headings or followed.dialogs or mark.shown.submits
    return not (shows or (target and (target.opens or target.role == "combobox")))


def _from_opening(
    marks: list[ActionSignature], usual: set[str], shared: set[str]
) -> list[ActionSignature]:
    """Without the browsing before it, and not from a page that the last task happened to leave."""
    first = next(
        place
        for place, mark in enumerate(marks)
        if mark.outcome or mark.is_field or (mark.gist in usual and mark.action.kind != "navigate")
    )
    if first == 1 and marks[0].action.kind == "navigate":
        return marks
    start = marks[first]
    # A link of the site's navigation is on every page, so the page before it is no part of this.
    if start.action.url in shared and not start.is_navigation:
        return marks[first:]
    leads_to_shared = start.action.kind == "click" and start.arrival in shared
    return marks[first + 1 :] if leads_to_shared and not start.outcome else marks


def demonstration(
    marks: list[ActionSignature], sign_ins: Sequence[list[ActionSignature]]
) -> list[Action]:
    """Each sign-in comes before the first step on its site, and is dated so."""
    unused = {origin(each[-1].arrival): _entered_once(each) for each in sign_ins if each}
    actions: list[Action] = []
    addresses: dict[int, str] = {}
    after_outcome: set[int] = set()
    for mark in marks:
        action, tab = mark.action, mark.action.tab
        lead: list[Action] = []
        if signing := unused.pop(mark.site, None):
            lead = _opening(signing[0].action) + [a for each in signing for a in _unfolded(each)]
            addresses[tab] = signing[-1].arrival
        may_jump = signing or tab in after_outcome or tab not in addresses
        if may_jump and addresses.get(tab) != action.url:
            lead += _opening(action)
        actions += [
            each.but(tab=tab, at=action.at - (len(lead) - place) * _INSTANT)
            for place, each in enumerate(lead)
        ]
        actions += _unfolded(mark)
        addresses[tab] = mark.arrival
        after_outcome = after_outcome | {tab} if mark.outcome else after_outcome - {tab}
    return sorted(actions, key=lambda action: action.at)


def _opening(action: Action) -> list[Action]:
    if action.kind == "navigate":
        return []
    place = action.model_dump(include={"at", "tab", "url", "title"})
    return [Action(id=f"{action.id}-start", kind="navigate", value=action.url, **place)]


def _unfolded(mark: ActionSignature) -> list[Action]:
    """The actions that tidy into this one again."""
    action = mark.action
    if not mark.shown.holds:
        action = action.but(followed=action.followed.but(rewritten=(action.id,)))
    place = action.model_dump(include={"at", "tab", "url", "title"})
    sent = Action(id=f"{action.id}-sent", kind="submit", **place)
    return [action, sent] if mark.shown.submits else [action]
