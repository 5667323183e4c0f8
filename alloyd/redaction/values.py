"""Finds the secrets in a text. The extension's twin is `redaction/values.js`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, cast

from alloyd.domain.actions import SecretKind
from alloyd.redaction import checks
from alloyd.redaction.fields import parameter_kind
from alloyd.redaction.prefilter import Prefilter
from alloyd.redaction.rules import (
    IBAN_LENGTHS,
    LIMITS,
    NEARBY,
    NUMBERS,
    PHRASE_WORDS,
    SHAPES,
    TOPICS,
    VALUES,
)


class SecretSpan(NamedTuple):
    start: int
    end: int
    kind: SecretKind


def secrets_in(text: str, patterns: Sequence[re.Pattern[str]]) -> list[SecretSpan]:
    """The secrets in a text, in order, with none overlapping another or a marker."""
    found: list[SecretSpan] = []
    offset = 0
    for marker in (*SHAPES["marker"].finditer(text), None):
        part = text[offset : marker.start() if marker else None]
        for start, end, kind in _spans_in_any_encoding(part, patterns):
            found.append(SecretSpan(offset + start, offset + end, kind))
        offset = marker.end() if marker else 0
    if not found:
        return found
    merged: list[SecretSpan] = []
    for span in sorted(found, key=lambda span: (span.start, -span.end)):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def normalised(piece: str, kind: SecretKind) -> str:
    """The secret in one spelling, so that it gets the same marker however it was written."""
    plain = SHAPES["disguised"].sub(lambda match: _decoded(match[0]), piece)
    return plain if kind == "key" else _compact(plain)


def _compact(text: str) -> str:
    return re.sub(r"[ \t\n+.-]", "", text).upper()


def _decoded(piece: str) -> str:
    if piece[0] == "%":
        return " " if piece == "%C2%A0" else chr(int(piece[-2:], 16))
    if piece >= "\uff10":
        return str(int(piece))
    return "-" if "\u2010" <= piece <= "\u2013" else " "


def _spans_in_any_encoding(text: str, patterns: Sequence[re.Pattern[str]]) -> Iterator[SecretSpan]:
    yield from _spans_in(text, patterns)
    plain, places, done = "", list[int](), 0
    for match in SHAPES["disguised"].finditer(text):
        plain += text[done : match.start()] + _decoded(match[0])
        places += range(done, match.start() + 1)
        done = match.end()
    if done:
        places += range(done, len(text) + 1)
        for start, end, kind in _spans_in(plain + text[done:], patterns):
            yield SecretSpan(places[start], places[end], kind)


def _spans_in(text: str, patterns: Sequence[re.Pattern[str]]) -> Iterator[SecretSpan]:
    possible = _prefilter().rules_for(text)
    if SHAPES["suspect"].search(text):
        if SHAPES["numeric"].search(text):
            yield from _ibans(text)
            yield from _cards(text)
            yield from _matches_of(text, NUMBERS)
        if possible:
            yield from _matches_of(text, {n: r for n, r in possible.items() if n in VALUES})
        if "=" in text:
            yield from _parameters(text)
    if possible:
        yield from _by_topics(text, {n: r for n, r in possible.items() if n in TOPICS})
    yield from _phrases(text)
    yield from _link_tokens(text)
    for pattern in patterns:
        matches = (each for each in pattern.finditer(text) if each[0].strip())
        yield from (SecretSpan(*each.span(), "identifier") for each in matches)


@cache
def _prefilter() -> Prefilter:
    return Prefilter(VALUES | TOPICS)


def _by_topics(text: str, topics: dict[str, re.Pattern[str]]) -> Iterator[SecretSpan]:
    """Secrets known only by the words near them."""
    for name, topic in topics.items():
        if places := [match.start() for match in topic.finditer(text)]:
            kind = cast("SecretKind", name.split("_")[0])
            most = LIMITS["key_reach" if kind == "key" else "reach"]
            least = -most if kind == "key" else 1
            for match in NEARBY[name].finditer(text):
                if any(least <= match.start() - at <= most for at in places):
                    yield SecretSpan(*match.span(), kind)


def _phrases(text: str) -> Iterator[SecretSpan]:
    for run in SHAPES["word_run"].finditer(text):
        count = start = 0
        for word in re.finditer("[A-Za-z]+", run[0]):
            count = count + 1 if word[0].lower() in PHRASE_WORDS else 0
            if count == 1:
                start = run.start() + word.start()
            if count >= LIMITS["recovery_phrase_words"]:
                yield SecretSpan(start, run.start() + word.end(), "key")


def _link_tokens(text: str) -> Iterator[SecretSpan]:
    for link in SHAPES["linkCue"].finditer(text):
        for token in SHAPES["link_token"].finditer(link[1] or ""):
            if token[1]:
                yield SecretSpan(link.end() + token.start(), link.end() + token.end(), "key")


def _matches_of(text: str, rules: dict[str, re.Pattern[str]]) -> Iterator[SecretSpan]:
    for name, rule in rules.items():
        for match in rule.finditer(text):
            check = checks.BY_RULE.get(name)
            if not check or check(_compact(match[0])):
                yield SecretSpan(*match.span(rule.groups), cast("SecretKind", name.split("_")[0]))


def _cards(text: str) -> Iterator[SecretSpan]:
    """Tries every stretch of a run of numbers, as a date or a code often follows the card."""
    for run in SHAPES["digits"].finditer(text):
        if len(run[1] or "") < 12:
            continue
        groups = list(re.finditer("[0-9]+", run[0]))
        for first, opening in enumerate(groups):
            for last in range(first, min(first + LIMITS["card_groups"], len(groups))):
                parts = [group[0] for group in groups[first : last + 1]]
                digits = "".join(parts)
                shaped = SHAPES["issuer"].match(digits) and SHAPES["grouping"].match(
                    " ".join(parts)
                )
                if shaped and checks.luhn(digits):
                    at = run.start()
                    yield SecretSpan(at + opening.start(), at + groups[last].end(), "card")


def _ibans(text: str) -> Iterator[SecretSpan]:
    for match in SHAPES["iban"].finditer(text):
        length = IBAN_LENGTHS.get(match[0][:2].upper(), 0)
        whole = match[0] + match[1]
        code = _compact(whole)[:length]
        if length and len(code) == length and checks.iban(code):
            end = (
                match.start() + [at for at, each in enumerate(whole) if each.isalnum()][length - 1]
            )
            if not re.match("[A-Za-z0-9]", text[end + 1 : end + 2]):
                yield SecretSpan(match.start(), end + 1, "identifier")


def _parameters(text: str) -> Iterator[SecretSpan]:
    end = 0
    for match in SHAPES["parameter"].finditer(text):
        kind, certain = parameter_kind(re.sub("%5[BDbd]", " ", match[1]))
        if kind and match.start() >= end:
            end = next(SHAPES["parameter_end"].finditer(text, match.end())).start()
            if certain or not SHAPES["harmless"].match(text[match.end() : end]):
                yield SecretSpan(match.end(), end, kind)
