"""Holds a commit's request, and lets it go only if it carries this run's values."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.parser import BytesParser
from email.policy import HTTP
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from playwright.async_api import Error

from alloyd.domain.steps import Carry
from alloyd.domain.traffic import route
from alloyd.parsing.meaning import words
from alloyd.parsing.numbers import numbers_in

if TYPE_CHECKING:
    from playwright.async_api import Page, Route

BodyFields = list[tuple[str, str]]


@dataclass
class SendingCheck:
    wanted: Sequence[tuple[Carry, str]]
    """Each value that the demonstrated request carried, with this run's in its place."""
    missing: str | None = None
    """The value for lack of which the request was stopped."""

    async def begin(self, page: Page) -> None:
        if self.wanted:
            await page.route("**/*", self._judge)

    async def end(self, page: Page) -> None:
        if self.wanted:
            with suppress(Error):
                await page.unroute("**/*", self._judge)

    async def _judge(self, held: Route) -> None:
        request = held.request
        kind = (request.method, route(request.url))
        due = [pair for pair in self.wanted if (pair[0].method, pair[0].route) == kind]
        fields = (
            fields_of(request.post_data_buffer, request.headers.get("content-type", ""))
            if due
            else None
        )
        lacking = [value for carry, value in due if fields and not carries(fields, carry, value)]
        # One route may take other calls too. Such a call has none of the demonstrated fields.
        names = {name for name, _ in fields or ()}
        is_ours = request.is_navigation_request() or any(
            names & set(carry.fields) for carry, _ in due
        )
        with suppress(Error):
            if lacking and is_ours:
                self.missing = lacking[0]
                await held.abort("aborted")
            else:
                await held.fallback()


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
    if any(_holds(text, value, carry) for text in own or [text for _, text in fields]):
        return True
    if carry.typed:
        return False
    # What was picked may go as a code. It is wrong for sure only if it is empty, or the old one.
    return not own or any(
        text.strip() and (text != carry.was or value == carry.was) for text in own
    )


def _holds(sent: str, value: str, carry: Carry) -> bool:
    numbers = [int(each) for each in re.findall(r"\d+", value)[:3]]
    if carry.spelling in ("dmy", "mdy", "ymd") and len(numbers) == 3:
        day = dict(zip(carry.spelling, numbers, strict=True))
        return sent.startswith(f"{day['y']:04}-{day['m']:02}-{day['d']:02}")
    amounts = numbers_in(value) if not re.search(r"[^\W\d]", value + sent) else set()
    if amounts & numbers_in(sent):
        return True
    wanted = "".join(words(value))
    forms = (sent, html.unescape(re.sub(r"<[^<>]*>", "", sent)), re.sub(r"\\[nrt]", "", sent))
    found = ["".join(words(each)) for each in forms]
    return wanted in found or (not amounts and any(wanted in each for each in found))
