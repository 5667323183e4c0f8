"""Finds routines: groups of task pieces with the same outcomes and much the same fields."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from alloyd.routines.pieces import PieceChain, TaskPiece, digest

FEWEST_TIMES = 3
SAME_FIELDS = 0.5
"""The share of their fields that two pieces must have in common."""
OWN_TASK = 3
"""Part of a routine is one itself only if it is done alone this many times as often."""
_MAX_KINDS_A_PLACE = 50
_MAX_PARTS = 20

Occurrence = tuple[TaskPiece, ...]


@dataclass(frozen=True)
class Routine:
    occurrences: tuple[Occurrence, ...]
    """Oldest first."""
    hashes: tuple[str, ...]
    """One for each way in which it was done, the first way first."""
    sign_ins: tuple[TaskPiece, ...]
    """The latest on each of its sites that has one."""


def routines_in(chains: Iterable[PieceChain], key: bytes) -> list[Routine]:
    """The routines in these chains, the most frequent first."""
    ordered = sorted(chains, key=lambda chain: chain[0].until)
    sign_ins = {chain[0].site: chain[0] for chain in ordered if chain[0].outcome == "sign_in"}
    work = [chain for chain in ordered if chain[0].outcome != "sign_in"]
    kinds = _kinds(piece for chain in work for piece in chain)
    rounds = [each for chain in work for each in _rounds(chain, kinds)]
    pairs = Counter(pair for each in rounds for pair in combinations(sorted(each), 2))
    tasks: dict[frozenset[int], list[Occurrence]] = defaultdict(list)
    for each in rounds:
        for together in _habitual(each, pairs):
            if any(map(_is_work, together.values())):
                # What is read on the way may differ: a task is known by what it changes.
                changes = frozenset(kind for kind, piece in together.items() if _changes(piece))
                tasks[changes or frozenset(together)].append(tuple(together.values()))
    frequent = {parts: done for parts, done in tasks.items() if len(done) >= FEWEST_TIMES}
    wholes = {
        parts: frozenset(kinds[piece] for each in done for piece in each)
        for parts, done in frequent.items()
    }
    found = [
        _routine(done, sign_ins, key)
        for parts, done in frequent.items()
        if not any(
            parts != other and parts < whole and len(done) <= OWN_TASK * len(frequent[other])
            for other, whole in wholes.items()
        )
    ]
    return sorted(found, key=lambda routine: -len(routine.occurrences))


def hash_of(pieces: Iterable[TaskPiece], key: bytes) -> str:
    """A keyed hash that identifies a way of doing a task, and reveals nothing about it."""
    given = [piece for piece in pieces if piece.outcome != "sign_in"]
    telling = [piece for piece in given if _changes(piece)] or given
    return digest(key, *sorted(" ".join([p.place, p.button, *sorted(p.fields)]) for p in telling))


def _routine(done: list[Occurrence], sign_ins: dict[str, TaskPiece], key: bytes) -> Routine:
    done = sorted(done, key=lambda each: each[0].until)
    sites = dict.fromkeys(piece.site for each in done for piece in each)
    return Routine(
        occurrences=tuple(done),
        hashes=tuple(dict.fromkeys(hash_of(each, key) for each in done)),
        sign_ins=tuple(sign_ins[site] for site in sites if site in sign_ins),
    )


def _is_work(piece: TaskPiece) -> bool:
    return piece.outcome != "slight" or bool(piece.fields)


def _changes(piece: TaskPiece) -> bool:
    return _is_work(piece) and piece.outcome != "figure"


def _kinds(pieces: Iterable[TaskPiece]) -> dict[TaskPiece, int]:
    """Each piece joins the first at its place that it resembles, so kinds hold as more arrive."""
    kinds: dict[TaskPiece, int] = {}
    firsts: dict[str, list[TaskPiece]] = defaultdict(list)
    for piece in sorted(pieces, key=lambda piece: (not piece.button, piece.until)):
        known = firsts[piece.place]
        first = next((each for each in known if _resembles(each, piece)), None)
        kinds[piece] = kinds[first] if first else len(kinds)
        if first is None:
            known[:] = [*known[-_MAX_KINDS_A_PLACE:], piece]
    return kinds


def _resembles(one: TaskPiece, other: TaskPiece) -> bool:
    if one.button and other.button and one.button != other.button:
        return False
    shared, either = len(one.fields & other.fields), len(one.fields | other.fields)
    return either - shared <= 1 or shared / either >= SAME_FIELDS


def _rounds(chain: PieceChain, kinds: dict[TaskPiece, int]) -> Iterator[dict[int, TaskPiece]]:
    """Back to back, a task begins again where one of its pieces comes again."""
    current: dict[int, TaskPiece] = {}
    for piece in chain:
        if kinds[piece] in current and not _is_work(piece):
            continue
        if kinds[piece] in current or len(current) == _MAX_PARTS:
            yield current
            current = {}
        current[kinds[piece]] = piece
    yield current


def _habitual(
    round_: dict[int, TaskPiece], pairs: Counter[tuple[int, int]]
) -> list[dict[int, TaskPiece]]:
    """Splits it into the groups of pieces that go together time and again."""
    groups = {kind: frozenset([kind]) for kind in round_}
    for one, other in combinations(sorted(round_), 2):
        if pairs[one, other] >= FEWEST_TIMES:
            groups |= dict.fromkeys(joined := groups[one] | groups[other], joined)
    return [
        {kind: piece for kind, piece in round_.items() if kind in group}
        for group in dict.fromkeys(groups.values())
    ]
