"""Holds a commit's request, and lets it go only if it carries this run's values."""

from __future__ import annotations

import html
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from email.parser import BytesParser
from email.policy import HTTP
from itertools import accumulate
from urllib.parse import parse_qsl

from alloyd.browser.guards.request_hold import RequestHold
from alloyd.domain.actions import Request
from alloyd.domain.steps import Carry
from alloyd.domain.traffic import kind_of, may_change
from alloyd.parsing.meaning import words
from alloyd.parsing.numbers import numbers_in

BodyFields = list[tuple[str, str]]
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


@dataclass
class SendingCheck:
    wanted: Sequence[tuple[Carry, str]]
    """Each value that a demonstrated request carried, with this run's in its place."""
    missing: str | None = None
    """The value for lack of which a request was stopped."""
    has_let_through: bool = False
    """A request that may change the site has left."""
    _passed: Counter[tuple[str, str]] = field(default_factory=Counter)
    _met: set[tuple[tuple[str, str], int]] = field(default_factory=set)
    """The demonstrated requests, by route and turn, whose counterparts have left."""

    async def begin(self, hold: RequestHold) -> None:
        await hold.end()
        if self.wanted:
            await hold.begin(self.lets_go)

    def lets_go(self, request: Request, body: bytes | None, content_type: str = "") -> bool:
        """Whether the request may leave. One route may take several calls, in any order."""
        kind = kind_of(request)
        due = [
            (carry, value)
            for carry, value in self.wanted
            if (carry.method, carry.route) == kind and (kind, carry.turn) not in self._met
        ]
        if due and not request.query and (fields := fields_of(body, content_type)) is not None:
            lacking = [(carry, value) for carry, value in due if not carries(fields, carry, value)]
            met = {carry.turn for carry, _ in due} - {carry.turn for carry, _ in lacking}
            names = {name for name, _ in fields}
            is_prelude = all(
                self._passed[kind] < carry.turn and names.isdisjoint(carry.fields)
                for carry, _ in due
            )
            if not (met or is_prelude):
                self.missing = lacking[0][1]
                return False
            self._met |= {(kind, turn) for turn in met}
            self._passed[kind] += 1
            if self.missing in [value for carry, value in due if carry.turn in met]:
                self.missing = None
        self.has_let_through |= may_change(request)
        return True


def fields_of(body: bytes | None, content_type: str) -> BodyFields | None:
    """A body's values under their fields' names, as `extension/carried.js` names them.

    None if the browser does not show the body, as with one that holds a file.
    """
    if not body:
        return None
    if content_type.startswith("multipart/"):
        message = BytesParser(policy=HTTP).parsebytes(
            f"Content-Type: {content_type}\r\n\r\n".encode() + body
        )
        return [
            (
                str(part.get_param("name", header="content-disposition")),
                data.decode(errors="replace"),
            )
            for part in message.walk()
            if isinstance(data := part.get_payload(decode=True), bytes)
        ]
    text = body.decode(errors="replace")
    with suppress(ValueError, RecursionError):
        return list(_leaves(json.loads(text), ""))
    is_form = re.fullmatch(r"[\w%.\[\]-]+=\S*", text)
    return parse_qsl(text, keep_blank_values=True) if is_form else [("", text)]


def _leaves(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _leaves(each, f"{path}.{name}" if path else name)
    elif isinstance(value, list):
        for each in value or [None]:
            yield from _leaves(each, path)
    else:
        yield path, "" if value is None else str(value)


def carries(fields: BodyFields, carry: Carry, value: str) -> bool:
    """Whether the request holds the value. A release that renames its field still passes."""
    own = [text for name, text in fields if name in carry.fields]
    texts = own or ["", *(text for _, text in fields)]
    if any(_holds(text, value, carry) for text in texts):
        return True
    if carry.typed:
        return False
    # What was picked may go as a code. It is surely wrong only if absent, empty, or the old one.
    return any(text.strip() and (text != carry.was or value == carry.was) for text in own)


def _holds(sent: str, value: str, carry: Carry) -> bool:
    numbers = [int(each) for each in re.findall(r"\d+", value)[:3]]
    if carry.spelling in ("dmy", "mdy", "ymd") and len(numbers) == 3:
        day = dict(zip(carry.spelling, numbers, strict=True))
        return sent.startswith(f"{day['y']:04}-{day['m']:02}-{day['d']:02}")
    if _NUMBER.fullmatch(value) and _NUMBER.fullmatch(sent):
        is_signed_alike = value.startswith("-") == sent.startswith("-")
        return sent == value or (is_signed_alike and bool(numbers_in(value) & numbers_in(sent)))
    amounts = numbers_in(value) if not re.search(r"[^\W\d]", value + sent) else set()
    if amounts & numbers_in(sent):
        return True
    wanted = "".join(words(value))
    forms = (sent, html.unescape(re.sub(r"<[^<>]*>", " ", sent)), re.sub(r"\\[nrt]", " ", sent))
    found = [words(each) for each in forms]
    if amounts or not wanted:
        return wanted in map("".join, found)
    if carry.spelling == "within":
        return any(wanted in "".join(each) for each in found)
    return any(_has_words(each, wanted) for each in found)


def _has_words(said: list[str], letters: str) -> bool:
    """Whether some of the words in a row spell the letters: "Joanna" does not hold "Ann"."""
    text, edges = "".join(said), set(accumulate(map(len, said), initial=0))
    return any(at + len(letters) in edges and text.startswith(letters, at) for at in edges)
