"""Cuts capture into pieces of tasks: an outcome, such as a change, and the steps leading to it.

Only times, action ids and keyed hashes are given back, so they can be kept without keeping
anything that was seen.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple

from alloyd.compiler.values import is_distinctive
from alloyd.domain.actions import Action, Effects
from alloyd.domain.traffic import origin
from alloyd.parsing.meaning import plain
from alloyd.routines.signatures import ActionSignature, OutcomeKind, signatures_by_tab

MAX_PIECE_LENGTH = 120
LINK_SECONDS = 15 * 60
"""The longest break between two parts of one task."""
_MAX_SIGN_IN_LENGTH = 8


@dataclass(frozen=True, slots=True)
class TaskPiece:
    outcome: OutcomeKind
    site: str
    place: str
    """Its page, and the request that it sent."""
    button: str
    """Empty if a key sent it, which stands for the form's own button."""
    fields: frozenset[str]
    ids: tuple[str, ...]
    since: float
    until: float


PieceChain = tuple[TaskPiece, ...]
"""Pieces of which each carries on from an earlier one."""


class _Use(NamedTuple):
    site: str
    how: Literal["read", "entered", "sought"]


def digest(key: bytes, *texts: str) -> str:
    said = "\0".join(texts).encode(errors="replace")
    return hashlib.blake2b(said, key=key, digest_size=12).hexdigest()


def chains_in(actions: Iterable[Action], key: bytes) -> list[PieceChain]:
    """The chains of linked pieces in these actions. A sign-in is a chain of its own."""
    tabs = signatures_by_tab(actions)
    paths = [path for sigs in tabs for path in _paths(sigs)]
    paths.sort(key=lambda path: path[-1].action.at)
    chains: dict[int, list[TaskPiece]] = defaultdict(list)
    for path, number in zip(paths, _chain_numbers(paths), strict=True):
        chains[number].append(_piece(path, key))
    signed = [(_piece(path, key),) for sigs in tabs for path in _sign_ins(sigs)]
    return [*map(tuple, chains.values()), *signed]


def _paths(sigs: list[ActionSignature]) -> Iterator[list[ActionSignature]]:
    """A visit to another site in between leaves a path as it was."""
    open_: dict[str, list[ActionSignature]] = defaultdict(list)
    for sig in sigs:
        path = open_[sig.site]
        if sig.action.kind == "navigate" or sig.outcome in ("sign_in", "sign_out"):
            path.clear()
        if sig.outcome in (None, "change", "download", "figure", "slight"):
            path.append(sig)
        if sig.action.kind == "select" and (sig.outcome == "slight" or _is_mid_form(path)):
            # What led here may yet lead on to the real outcome.
            yield [path.pop()]
        elif sig.outcome in ("change", "download", "figure", "slight"):
            yield open_.pop(sig.site)[-MAX_PIECE_LENGTH:]


def _is_mid_form(path: list[ActionSignature]) -> bool:
    """Its last step came right after an entry that nothing has answered yet."""
    before = path[-2] if len(path) > 1 else None
    return bool(before and before.is_field and before.action.followed == Effects())


def _sign_ins(sigs: list[ActionSignature]) -> Iterator[list[ActionSignature]]:
    """From the page that asked for it, through every form of it."""
    path: list[ActionSignature] = []
    for sig, then in zip(sigs, [*sigs[1:], None], strict=False):
        is_entry = sig.is_field or sig.action.kind == "key" or sig.outcome == "sign_in"
        moves = sig.action.kind in ("navigate", "back") or sig.arrival != sig.action.url
        if sig.outcome not in (None, "sign_in", "refused"):
            path = []
        elif moves and not is_entry and sig.outcome is None:
            # Another site's sign-in page works only when the site itself sends one there.
            hands_over = origin(sig.arrival) != sig.site or sig.action.kind == "navigate"
            path = [sig] if hands_over else []
        elif sig.outcome != "refused":
            path.append(sig)
        if sig.outcome == "sign_in" and not (then and then.action.secret):
            yield path[-_MAX_SIGN_IN_LENGTH:]
            path = []


def _piece(path: list[ActionSignature], key: bytes) -> TaskPiece:
    last = path[-1]
    assert last.outcome
    site = origin(last.arrival) if last.outcome == "sign_in" else last.site
    fields = {sig.step_key for sig in path[:-1] if sig.is_field and sig.page == last.page}
    return TaskPiece(
        outcome=last.outcome,
        site=digest(key, site),
        place=digest(key, site, last.page, last.sends),
        button="" if last.action.kind == "key" else digest(key, last.step_key),
        fields=frozenset(digest(key, each) for each in fields),
        ids=tuple(sig.action.id for sig in path),
        since=path[0].action.at,
        until=last.action.at,
    )


def _chain_numbers(paths: list[list[ActionSignature]]) -> list[int]:
    """Following in time is no link: two tasks are often done one after the other."""
    numbers: list[int] = []
    fresh = count()
    by_value: dict[str, tuple[int, _Use]] = {}
    by_tab: dict[tuple[int, str], int] = {}
    for place, path in enumerate(paths):
        last = path[-1]
        lane, values = (last.action.tab, last.site), list(_values(path))
        sources = [
            by_value[value][0]
            for value, use in values
            if value in by_value and _is_carried(by_value[value][1], use)
        ]
        if lane in by_tab and _carries_on(paths[by_tab[lane]], path):
            sources.append(by_tab[lane])
        soon = last.action.at - LINK_SECONDS
        recent = [each for each in sources if paths[each][-1].action.at > soon]
        numbers.append(numbers[max(recent)] if recent else next(fresh))
        joined = {numbers[each] for each in recent} - {numbers[-1]}
        for earlier in range(place - 1, -1, -1) if joined else ():
            if paths[earlier][-1].action.at < soon:
                break
            numbers[earlier] = numbers[-1] if numbers[earlier] in joined else numbers[earlier]
        by_tab[lane] = place
        by_value |= {value: (place, use) for value, use in values}
    return numbers


def _values(path: list[ActionSignature]) -> Iterator[tuple[str, _Use]]:
    for sig in path:
        action, target = sig.action, sig.action.target
        if action.kind == "select":
            text, use = action.value, _Use(sig.site, "read")
        elif action.kind == "enter":
            text, use = action.value, _Use(sig.site, "entered" if sig.is_field else "sought")
        else:
            row = target.within.key if target and target.within and target.within.column else ""
            text, use = action.options[0] if action.options else row, _Use(sig.site, "sought")
        if is_distinctive(value := plain(text or "")):
            yield value, use


def _is_carried(first: _Use, then: _Use) -> bool:
    """Two tasks on one site may well be done for the same record, or with the same word."""
    if first.site != then.site:
        return True
    return (first.how, then.how) in (("entered", "sought"), ("read", "sought"), ("read", "entered"))


def _carries_on(before: list[ActionSignature], path: list[ActionSignature]) -> bool:
    """It goes on from where the last piece ended, and does not begin anew."""
    targets = [sig.action.target for sig in path]
    if path[0].action.url != before[-1].arrival or path[0].action.kind == "navigate":
        return False
    if any(target and target.region in ("nav", "header") for target in targets):
        return False
    old, new = before[-1].action.target, path[-1].action.target
    if all(sig.action.url == before[-1].arrival for sig in path):
        in_rows = new and new.within and new.alike > 1
        return not in_rows or bool(old and new and old.within == new.within)
    return not {sig.page for sig in before[:-1]} & {sig.page for sig in path}
