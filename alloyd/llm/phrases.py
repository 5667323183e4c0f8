"""Finds the stretches of a sentence that could be values, so that a model only has to choose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

PhraseKind = Literal["email", "address", "date", "time", "number", "text"]

QUOTED = re.compile(r"""(?<!\w)(?:"(.*?)"|“(.*?)”|‘(.*?)’|'(.*?)')(?=[\s,;.!]|$)""", re.DOTALL)
ADDRESS = re.compile(r"https?://\S*[^\s,;.!?]|(?:[a-z0-9-]{1,63}\.){1,9}[a-z]{2,24}\b(?:/\S*\w)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,5}(?:y|er|h|il|e|ust))?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_KINDS: dict[PhraseKind, re.Pattern[str]] = {
    "email": re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"),
    "address": ADDRESS,
    "date": re.compile(
        rf"\b(?:\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{4}}"
        rf"|(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? \d{{4}})?)\b",
        re.IGNORECASE,
    ),
    "time": re.compile(r"\b\d\d?:\d\d(?: ?[ap]m)?\b", re.IGNORECASE),
}
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*")
_WORD = re.compile(r"[^\W_]+(?:['’.,&+/-][^\W_]+)*")
VERBS = frozenset(
    """add book buy change check do enter find fly get go leave look make order post put repeat run
    say search send set show start switch take try type use visit want write""".split()
)
PLAIN = VERBS | frozenset(
    """a about again an and are as at be but by can could for from has have he her his i i'd i'll
    i'm in instead into is it it's its let's like me my next now of on one our please same she so
    that the their them then there these they this time to up us we we're will with would you
    """.split()
)
"""Words that frame a request and say nothing of its values."""
_VAGUE = frozenset(
    """all another anything does else everything how more less much nothing other something
    somewhere what when where which who why better best cheaper faster nicer different""".split()
)


@dataclass(frozen=True)
class Phrase:
    text: str
    kind: PhraseKind
    start: int
    end: int
    marked: bool = True
    """Its quotes, capitals or digits show it to be a value, so it must not be passed over."""

    def overlaps(self, other: "Phrase") -> bool:
        return self.start < other.end and other.start < self.end


def kind_of(value: str) -> PhraseKind:
    otherwise: PhraseKind = "number" if _NUMBER.fullmatch(value) else "text"
    return next((kind for kind, form in _KINDS.items() if form.fullmatch(value)), otherwise)


def is_name(word: str) -> bool:
    """As in Chicago, iPhone or S25."""
    return word != word.lower() or any(map(str.isdigit, word))


def tokens(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text))


def is_plain(word: str) -> bool:
    return word.lower().replace("’", "'") in PLAIN


def phrases(sentence: str) -> list[Phrase]:
    found: list[Phrase] = []
    rest = sentence
    for kind, form in ((None, QUOTED), *_KINDS.items()):
        for match in form.finditer(rest):
            text = match[match.lastindex or 0]
            found.append(Phrase(text, kind or kind_of(text), *match.span()))
        rest = form.sub(lambda match: "\0" * len(match[0]), rest)
    for run in _runs(rest):
        found += _in_run(run, rest)
    return sorted(found, key=lambda each: each.start)


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    """Words that stand side by side, between plain words and punctuation."""
    run: list[re.Match[str]] = []
    for word in tokens(text):
        joins = bool(run) and text[run[-1].end() : word.start()] == " "
        frames = is_plain(word[0]) or word[0].lower() in _VAGUE
        # Inside a name, a plain word is capitalized too: "Surface Go".
        frames &= not (word[0].istitle() and word.start() > 0 and not re.match(r"I\b", word[0]))
        if run and (frames or not joins):
            yield run
            run = []
        run += [] if frames else [word]
    if run:
        yield run


def _in_run(run: list[re.Match[str]], text: str) -> Iterator[Phrase]:
    def span(words: list[re.Match[str]], marked: bool) -> Phrase:
        start, end = words[0].start(), words[-1].end()
        start -= text[start].isdigit() and text[:start][-2:] in ("-", " -")
        return Phrase(text[start:end], kind_of(text[start:end]), start, end, marked)

    names: list[list[re.Match[str]]] = [[]]
    for word in run:
        if is_name(word[0]):
            names[-1].append(word)
            continue
        names.append([])
        if word[0] in _NUMBERS:
            yield Phrase(str(_NUMBERS.index(word[0])), "number", *word.span())
    for name in filter(None, names):
        # The first word of a sentence has its capital anyway.
        opens = name[-1].start() == 0 and re.match(r"[A-Z][a-z]+ [a-z]", text)
        yield span(name, not opens)
    for first in range(min(len(run), 3)):
        if not all(is_name(word[0]) or word[0] in _NUMBERS for word in run[first:]):
            yield span(run[first:], False)
