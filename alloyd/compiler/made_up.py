"""Ids that a site invents when a step commits. They differ on every run, so they are read anew."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from alloyd.compiler.tidy import Shown
from alloyd.compiler.values import Values, is_distinctive
from alloyd.domain.meaning import whole
from alloyd.domain.steps import ID_PATTERN, MadeUp


def made_up(entries: list[Shown], place: int, values: Values) -> tuple[MadeUp, ...]:
    """The new ids that followed the entry at `place` and that a later action uses."""
    followed = entries[place].action.followed
    address = urlsplit(followed.url or "")._replace(scheme="", netloc="").geturl()
    sources = [("message", each.text) for each in followed.messages]
    sources += [("message", text) for text in followed.headings] + [("address", address)]
    earlier = [text for shown in entries[: place + 1] for text in _texts(shown, pages=True)]
    later = [text for shown in entries[place + 1 :] for text in _texts(shown, pages=False)]
    found: dict[str, MadeUp] = {}
    for source, text in sources:
        for match in re.finditer(ID_PATTERN, text):
            token, after = match[0], _lead_in(text[: match.start()], source)
            needed = "" if is_distinctive(token) else after
            sought = whole(needed + token)
            if token + needed in found or not any(map(sought.search, later)):
                continue
            if any(map(sought.search, earlier)):
                continue
            name = values.name_for("new id")
            values.add_output(name, token, needed)
            if needed and source == "address":
                values.add_output(name, token, "#")
            found[token + needed] = MadeUp(name=name, source=source, after=after)
    return tuple(found.values())


def _lead_in(before: str, source: str) -> str:
    pattern = r"[^\W\d]*\W*$" if source == "message" else r"[^/?&#]*[/=?#]$"
    match = re.search(pattern, before)
    return match[0] if match else ""


def _texts(shown: Shown, *, pages: bool) -> Iterator[str]:
    action, target = shown.action, shown.target
    if pages:
        yield action.url
    if pages or action.kind != "select":
        yield action.value or ""
    yield from action.options
    if target and (pages or action.kind != "select"):
        yield target.name
    if target and target.within:
        yield from target.within.cells
