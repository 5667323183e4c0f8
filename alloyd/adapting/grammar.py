"""The English patterns that ask for one change, and their matches in a sentence."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from alloyd.adapting.tokens import Token
from alloyd.parsing.vocabulary import CHANGING, RELATIVE

ClauseAction = Literal["set", "keep", "clear", "exchange", "drop"]
Slots = Mapping[str, tuple[int, int]]
"""Where the tokens of each slot start and end."""

LONGEST = {"NAME": 6, "OLD": 16, "NEW": 30, "TASK": 8}
"""In tokens. A quoted text is one."""
_MAX_GAP_LENGTH = 7
_CHANGE = "|".join(sorted(CHANGING | RELATIVE | {"changing", "go", "swap"}))
_PARTS = {
    "INSTEAD": ",? and|but? instead_of|rather_than|in_place_of|not",
    "MODAL": "now|actually|also? should|must|will|would|can|needs_to|need_to|has_to|have_to|has"
    "|is|have? now|actually|also?",
    "LINK": "to|into|is|are|be|becomes|become|:|=|->|=>|→|as|of|on|at|for|with|changed_to"
    "|changes_to|moved_to|moves_to|be_changed_to|be_set_to|over_to|up_to|down_to|back_to|say|says"
    "|read|use|put|enter|pick|choose|try|make_it now|actually|be|say|read|just? :? the|a|an?",
    "BECOMES": "to|into|->|=>|→|becomes|become|be|is_now|changed_to|changes_to the?",
    "AS-IT-IS": "the_same|same|as_is|as_it_is|as_it_was|as_they_are|alone|unchanged",
    "DON'T": "don't|dont|do_not|no_need_to|never",
}
_FORMS: list[tuple[ClauseAction, str]] = [
    ("set", "NEW NAME? ,? now|please|this_time? INSTEAD ~ NAME2? OLD NAME3?"),
    ("set", "NAME MODAL LINK? NEW"),
    ("set", "NAME , use|put|enter|pick|choose|try|make_it NEW"),
    ("set", "NAME MODAL LINK? NEW now? INSTEAD ~ OLD"),
    ("set", "NAME from|was OLD ,? to|now|but_now NEW"),
    ("set", "NAME is? not|isn't|no_longer OLD ~ NEW"),
    ("set", "NEW as|for|is|in|into|should_be|will_be the|their|my|our|his|her|its|a? NAME"),
    ("set", "NEW NAME?"),
    ("set", "instead_of|rather_than|in_place_of ~ NAME? OLD NAME2? ~ NEW NAME3?"),
    ("set", "not|no_longer in|on|to|for? the? OLD NAME? ,|;|.|-|but ~ NEW NAME2?"),
    ("set", "DON'T use|want|put|pick ~ OLD anymore? ,|;|.|-|but ~ NEW NAME?"),
    ("set", "replace|swap|swap_out|exchange|switch|change ~ NAME? OLD NAME2? with|by|for the? NEW"),
    ("set", "replace|swap|exchange ~ NAME by|for NEW"),
    ("set", "replace|swap ~ NAME with|to NEW"),
    ("set", "substitute NEW for OLD"),
    ("set", f"{_CHANGE} ~ from the? OLD NAME? to the? NEW NAME2?"),
    ("set", "NAME? :? OLD NAME2? MODAL BECOMES NEW NAME3?"),
    ("keep", "keep|leave ~ NAME AS-IT-IS?"),
    ("keep", "keep|leave ~ NAME? as|at|is? OLD NAME2? AS-IT-IS?"),
    ("keep", "DON'T change|touch|alter ~ NAME"),
    ("keep", "NAME MODAL stays|stay|remains|remain AS-IT-IS?"),
    ("keep", "NAME is? AS-IT-IS"),
    ("keep", "same NAME"),
    ("clear", "clear|erase|blank ~ NAME"),
    ("clear", "leave|make ~ NAME blank|empty"),
    ("clear", "NAME MODAL be|to? blank|empty"),
    ("exchange", "swap|switch|exchange|flip ~ NAME and|with the? NAME2 around|round|over?"),
    ("exchange", "swap|switch|exchange|flip OLD and|with OLD2 around|round|over?"),
    ("drop", "skip|drop|omit|remove|leave_out|forget|without|no_need_for|no_more TASK"),
    ("drop", "DON'T need? TASK"),
]
"""Capitals are slots or `_PARTS`, "|" parts choices, "?" makes an item optional, "~" is filler."""


@dataclass(frozen=True)
class _Item:
    slot: str
    choices: Mapping[str, list[list[str]]]
    """Sequences of words, by their first."""
    is_optional: bool


def _items(form: str) -> Iterator[_Item]:
    for text in form.split():
        name, is_optional = text.removesuffix("?"), text.endswith("?")
        if name in _PARTS:
            for item in _items(_PARTS[name]):
                yield _Item(item.slot, item.choices, item.is_optional or is_optional)
        elif name.isupper() or name == "~":
            yield _Item(name, {}, is_optional)
        else:
            choices: dict[str, list[list[str]]] = {}
            for choice in (each.split("_") for each in name.split("|")):
                choices.setdefault(choice[0], []).append(choice)
            yield _Item("", choices, is_optional)


_COMPILED = [(act, tuple(_items(form))) for act, form in _FORMS]
Ends = Callable[[str, int], list[int]]
"""Where a slot of some kind that starts at some place may end."""


def _fit(
    items: tuple[_Item, ...], tokens: list[Token], at: int, slots: Slots, ends: Ends
) -> Iterator[tuple[Slots, int]]:
    if not items:
        yield slots, at
        return
    item, rest = items[0], items[1:]
    if item.is_optional or item.slot == "~":
        yield from _fit(rest, tokens, at, slots, ends)
    if at == len(tokens):
        return
    if item.slot == "~":
        gap = takewhile(lambda token: token.is_filler, tokens[at : at + _MAX_GAP_LENGTH])
        for end, _ in enumerate(gap, at + 1):
            yield from _fit(rest, tokens, end, slots, ends)
    elif item.slot:
        for end in ends(item.slot.rstrip("23"), at):
            yield from _fit(rest, tokens, end, {**slots, item.slot: (at, end)}, ends)
    for choice in item.choices.get(tokens[at].word, ()):
        if [each.word for each in tokens[at : at + len(choice)]] == choice:
            yield from _fit(rest, tokens, at + len(choice), slots, ends)


def matches(
    tokens: list[Token], start: int, ends: Ends
) -> Iterator[tuple[ClauseAction, Slots, int]]:
    """Each form that fits the tokens from `start` on, with its slots and its end."""
    for act, items in _COMPILED:
        unique = {
            (*slots.items(), end): (slots, end)
            for slots, end in _fit(items, tokens, start, {}, ends)
        }
        yield from ((act, slots, end) for slots, end in unique.values())
