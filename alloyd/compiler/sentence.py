"""Reads the pairs of old and new values in a sentence."""

import re
from collections.abc import Mapping, Sequence

from alloyd.domain.meaning import whole, words
from alloyd.errors import UsageError

LONGEST_SENTENCE = 4000
_QUOTED = re.compile(
    r'(?<!\w)(?:"(.*?)"|“(.*?)”|„(.*?)“|‘(.*?)’|\'(.*?)\')(?=\s|[,;.!]|$)', re.DOTALL
)
_MOST_NAMING_WORDS = 3
_MARK = "\0"
NAMED = "\1"
"""Starts an old text that is a parameter's name."""
_NEW_FIRST = r"(?:instead of|rather than|in place of)"
_FORMS = [
    re.compile(form, re.IGNORECASE | re.DOTALL)
    for form in (
        r"instead of (?P<old>.+?),? (?:use|try|do|take|search for) (?P<new>.+)",
        rf"(?P<new>.+?),? {_NEW_FIRST} (?P<old>.+)",
        r"(?:replace|swap) (?P<old>.+?) (?:with|by|for) (?P<new>.+)",
        r"(?:change|switch) (?:.+? )??from (?P<old>.+?) to (?P<new>.+)",
        r"(?:change|set|switch) (?:the )?(?P<old>.+?) to (?P<new>.+)",
        r"(?P<old>.+?) ?(?:->|→) ?(?P<new>.+)",
        r"(?!.*\b(?:do|does|is|must|should|but) not )(?P<new>.+?),? not (?P<old>.+)",
    )
]
_CLAUSE_END = re.compile(r"(,\s+and\s+|[,;]\s+|\s+and\s+)")
_LEAD_IN = re.compile(
    r"^(?:(?:please|now|this time|next|then|again|but|and|use|try|with|for|make it|search for"
    r"|look up|(?:do|run) (?:it|this|the same))[,:]?\s+)+"
)
_HOW = 'write it as "new value" instead of "old value"'


class UnclearError(UsageError):
    """The sentence is not a list of pairs. A model may still make sense of it."""


def pairs_in(sentence: str, defaults: Mapping[str, str], literals: Sequence[str]) -> dict[str, str]:
    """Old text to new. `literals` settle where an unquoted value begins and ends."""
    if len(sentence) > LONGEST_SENTENCE:
        raise UsageError(f"The sentence is longer than {LONGEST_SENTENCE} characters; shorten it.")
    quotes: list[str] = []

    def hide(match: re.Match[str]) -> str:
        quotes.append(next(group for group in match.groups() if group is not None))
        return f"{_MARK}{len(quotes) - 1}{_MARK}"

    bare = " ".join(_QUOTED.sub(hide, sentence.replace(_MARK, "")).split())
    reader = _Reader(quotes, defaults, literals)
    pairs: dict[str, str] = {}
    for old, new in reader.pairs(_CLAUSE_END.split(bare)):
        if pairs.setdefault(old, new) != new:
            raise UsageError(f"“{old.removeprefix(NAMED)}” has two replacements; keep one.")
    return pairs


class _Reader:
    def __init__(
        self, quotes: list[str], defaults: Mapping[str, str], literals: Sequence[str]
    ) -> None:
        self._quotes = quotes
        self._defaults = defaults
        self._literals = literals

    def pairs(self, pieces: list[str]) -> list[tuple[str, str]]:
        """`pieces` alternate between text and the commas or "and"s, which a value may hold too."""
        found: list[tuple[str, str]] = []
        start = 0
        while start < len(pieces):
            ends = range(start + 1, len(pieces) + 1, 2)
            first = next((end for end in ends if _form("".join(pieces[start:end]))), None)
            if first is None:
                raise UnclearError(
                    f"It is not clear what “{self._shown(pieces[start:])}” changes; {_HOW}."
                )
            rest = range(first + 2, len(pieces) + 1, 2)
            limit = next((end - 2 for end in rest if _form(pieces[end - 1])), len(pieces))
            limit = first if "".join(pieces[start:first]).endswith(_MARK) else limit
            options = [
                (end, self._pair("".join(pieces[start:end]))) for end in range(limit, first - 1, -2)
            ]
            end, pair = next((each for each in options if self._occurs(each[1][0])), options[0])
            found.append(pair)
            start = end + 1
        return found

    def _shown(self, pieces: Sequence[str]) -> str:
        return re.sub(f"{_MARK}(\\d+){_MARK}", lambda m: self._quotes[int(m[1])], "".join(pieces))

    def _pair(self, clause: str) -> tuple[str, str]:
        match = _form(clause)
        assert match
        old, new = match["old"], match["new"]
        if _MARK in new:
            new = self._quote_in(new)
        else:
            new = _LEAD_IN.sub("", new[:1].lower() + new[1:]) if _has_lead_in(new) else new
            new = new.rstrip(".!") if match.end("new") == len(clause) else new
        if _MARK in old:
            return self._old(self._shown([self._quote_in(old)])), self._shown([new])
        return self._old(old if self._occurs(old) else old.rstrip(".!")), self._shown([new])

    def _quote_in(self, text: str) -> str:
        """Words beside a quoted value may name it, but a further order is never dropped."""
        start, end = text.index(_MARK), text.rindex(_MARK) + 1
        beside = f"{_LEAD_IN.sub('', text[:start].lower())} {text[end:]}"
        if _CLAUSE_END.search(beside.rstrip()) or len(words(beside)) > _MOST_NAMING_WORDS:
            raise UnclearError(f"It is not clear what “{beside.strip(' ,')}” changes; {_HOW}.")
        return text[start:end]

    def _occurs(self, text: str) -> bool:
        is_literal = bool(text) and any(whole(text).search(each) for each in self._literals)
        return is_literal or text.startswith(NAMED)

    def _old(self, text: str) -> str:
        """The value as it was demonstrated, if the text is its parameter or in another case."""
        if not text.strip():
            raise UsageError(f"The value to replace is empty; {_HOW}.")
        if text in self._literals:
            return text
        if (name := "_".join(words(text))) in self._defaults:
            return NAMED + name
        if same := [each for each in self._literals if each.casefold() == text.casefold()]:
            return same[0]
        pattern = re.compile(whole(text).pattern, re.IGNORECASE)
        inside = (match[0] for each in self._literals if (match := pattern.search(each)))
        return text if self._occurs(text) else next(inside, text)


def _has_lead_in(text: str) -> bool:
    """Only lower-case words after the first count, so "For Sale" and "Next Day" stay whole."""
    match = _LEAD_IN.match(text[:1].lower() + text[1:])
    return match is not None and (text[0].islower() or match[0].split()[0] not in ("for", "next"))


def _form(clause: str) -> re.Match[str] | None:
    return next((match for form in _FORMS if (match := form.fullmatch(clause))), None)
