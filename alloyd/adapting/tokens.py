"""Splits a sentence into quoted texts, words and punctuation, and marks its filler."""

import re
from dataclasses import dataclass

from alloyd.parsing import vocabulary

QUOTED = re.compile(
    r"""(?<!\w)(?:"((?>(?<=\s)"\w[^"]*"|.)*?)"|“(.*?)”|„(.*?)“|‘(.*?)’|'(.*?)')"""
    r"(?=[\s,;:.!?]|->|→|$)",
    re.DOTALL,
)
_TOKEN = re.compile(
    rf"{QUOTED.pattern}|->|=>|[→=,;:!?]|\.+|https?://\S*[^\s,;.!?]"
    r"|(?:(?!->)[^\s→=,;:.!?]|[.,:](?=\d)(?<=\d.)|\.(?=[^\s.,;!?]))+",
    re.DOTALL,
)
_CLOSING = re.compile(rf"(?<!\S)(?:{vocabulary.CLOSINGS})(?!\S)")
_PHRASE = re.compile(rf"(?<!\S)(?:{vocabulary.FILLER_PHRASES})(?!\S)")
_STOPS = (",", ";", ".", "...", "!", "?", "-", "–", "—")


@dataclass
class Token:
    text: str
    """As written, less its quotes."""
    start: int
    end: int
    is_quoted: bool = False
    is_first: bool = False
    """It opens a sentence, so its capital says nothing."""
    word: str = ""
    """In lower case. Empty if its quotes or its capital show it to be a value or a name."""
    is_filler: bool = False
    is_closing: bool = False

    @property
    def is_stop(self) -> bool:
        return self.word in _STOPS

    @property
    def is_break(self) -> bool:
        return self.is_stop or self.word in ("and", "but", "then")

    @property
    def is_marked(self) -> bool:
        """It has a capital or a digit, as Chicago, iPhone and S25 have."""
        return self.text != self.text.lower() or any(map(str.isdigit, self.text))


def tokens_of(sentence: str) -> list[Token]:
    found: list[Token] = []
    bare = QUOTED.sub("", sentence)
    is_shouted = bare.isupper() and len(bare.split()) > 2
    for match in _TOKEN.finditer(sentence):
        token = Token(match[match.lastindex or 0], *match.span(), bool(match.lastindex))
        before = found[-1] if found else None
        if before and match[0] == "." and _is_abbreviated(before, token):
            before.text, before.end = before.text + ".", token.end
            continue
        token.is_first = before is None or before.word in (".", "!", "?")
        lower = token.text.lower().replace("’", "'")
        is_plain = token.text[1:] == token.text[1:].lower() and token.is_first
        is_plain |= token.text.lower() == token.text or lower.split("'")[0] in ("i", "ok")
        if not token.is_quoted and (is_plain or is_shouted):
            token.word = _corrected(lower)
        token.is_filler = token.word in vocabulary.FILLER or token.is_stop
        found.append(token)
    _mark_phrases(found)
    return found


def _is_abbreviated(word: Token, dot: Token) -> bool:
    """Whether the full stop belongs to the word, as in "St. Louis" or "U.S."."""
    is_short = word.text.lower() in vocabulary.ABBREVIATIONS or re.fullmatch(
        r"(?:[A-Z]\.)+[A-Z]", word.text
    )
    return bool(is_short) and word.end == dot.start and not word.is_quoted


def is_slip(said: str, meant: str) -> bool:
    """Whether one letter was added, dropped, changed or swapped with its neighbour."""
    from rapidfuzz.distance import OSA

    return OSA.distance(said, meant) == 1


def _corrected(word: str) -> str:
    if len(word) < 5 or word in vocabulary.NOT_SLIPS:
        return word
    return next((each for each in vocabulary.KEYWORDS if is_slip(word, each)), word)


def _mark_phrases(tokens: list[Token]) -> None:
    line = " ".join(token.word or "_" for token in tokens)
    for pattern in (_CLOSING, _PHRASE):
        for match in pattern.finditer(line):
            first = line.count(" ", 0, match.start())
            for token in tokens[first : first + match[0].count(" ") + 1]:
                token.is_filler = True
                token.is_closing |= pattern is _CLOSING
