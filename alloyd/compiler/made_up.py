"""Ids that a site invents when a step commits. They differ on every run, so they are read anew."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from alloyd.compiler.tidy import ShownAction
from alloyd.compiler.values import ValueTracer, is_distinctive
from alloyd.domain.steps import ID_PATTERN, MadeUp
from alloyd.parsing.meaning import whole


def made_up(entries: list[ShownAction], place: int, values: ValueTracer) -> tuple[MadeUp, ...]:
    """The new ids that followed the entry at `place` and that a later action uses."""
    followed = entries[place].action.followed
    address = urlsplit(followed.url or "")._replace(scheme="", netloc="").geturl()
    sources = [("message", each.text) for each in followed.messages]
    sources += [("message", text) for text in followed.headings] + [("address", address)]
    earlier = [text for shown in entries[: place + 1] for text in _texts(shown, reads=True)]
    later = [text for shown in entries[place + 1 :] for text in _texts(shown, reads=False)]
    found: dict[str, MadeUp] = {}
    for source, text in sources:
        # The hash of a redacted token is no id, and the token itself must never be read.
        for match in re.finditer(ID_PATTERN, text.partition("⟦")[0]):
            token, after = match[0], _lead_in(text[: match.start()], source)
            # A short number is an id only where one can stand: not in "page=7".
            leads = [""] if is_distinctive(token) else [*filter(None, [after]), "#", "/", "id="]
            is_old = any(map(whole(leads[0] + token).search, earlier))
            uses = (whole(lead + token).search(text) for lead in leads for text in later)
            if token in found or is_old or not any(uses):
                continue
            name = values.name_for("new id")
            for lead in leads:
                values.add_output(name, token, lead)
            found[token] = MadeUp(name=name, source=source, after=after)
    return tuple(found.values())


def _lead_in(before: str, source: str) -> str:
    pattern = r"[^\W\d]*\W*$" if source == "message" else r"[^/?&#]*[/=?#]$"
    match = re.search(pattern, before)
    return match[0] if match else ""


def _texts(shown: ShownAction, *, reads: bool) -> Iterator[str]:
    action, target = shown.action, shown.target
    yield action.url
    if reads or action.kind != "select":
        yield action.value or ""
    yield from action.options
    if target and (reads or action.kind != "select"):
        yield target.name
    if target and target.within:
        yield from target.within.cells
