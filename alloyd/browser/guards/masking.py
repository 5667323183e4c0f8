"""Finds the secrets that a page shows, and takes pictures with them covered.

The page's text is judged here, so that no secret or pattern is ever handed to a page.
"""

import asyncio
import re
from contextlib import suppress
from itertools import count

from playwright.async_api import Error, Frame, Page

from alloyd.browser import probe
from alloyd.browser.tab import Tab
from alloyd.redaction import Mask
from alloyd.redaction.redactor import MARKER
from alloyd.redaction.scrubber import HOLE

_SECONDS = 5
_TRIES = 4
_HOLES = re.compile(f"(?:{MARKER.pattern}|{HOLE})+")
_picture_ids = count()


async def shown_texts(page: Page) -> list[str]:
    """The text of each of the page's frames."""
    found: list[str] = []
    for frame in _frames(page):
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(_SECONDS):
                found.append(await probe.ask(frame, "shownText"))
    return found


async def masked_picture(tab: Tab, hide: Mask) -> bytes | None:
    """A JPEG with all that `hide` takes out covered, or None if that cannot be made sure of."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS):
            for _ in range(_TRIES):
                with suppress(Error):
                    if picture := await _try_picture(tab, hide):
                        return picture
    return None


async def _try_picture(tab: Tab, hide: Mask) -> bytes | None:
    """The run goes on meanwhile, so the page is read again after the picture."""
    id_ = next(_picture_ids)

    async def secrets() -> dict[Frame, list[str]]:
        frames = _frames(tab.page)
        texts = await asyncio.gather(*(probe.ask(each, "shownText", True) for each in frames))
        found = (hidden_pieces(text, hide) for text in texts)
        return {frame: pieces for frame, pieces in zip(frames, found, strict=True) if pieces}

    before = await secrets()
    try:
        for frame, pieces in before.items():
            await probe.ask(frame, "cover", {"id": id_, "pieces": pieces})
        picture = await tab.picture()
    finally:
        held = [await probe.ask(frame, "uncover", id_) for frame in before]
    return picture if all(held) and await secrets() == before else None


def hidden_pieces(text: str, hide: Mask) -> list[str]:
    """What `hide` replaces in the text, found by lining up what it leaves."""
    masked = hide(text)
    if masked == text:
        return []
    first, *middle, last = _HOLES.split(masked)
    pieces, done = [], len(first)
    # Secrets with only a space between them count as one, since a secret may hold spaces.
    for kept in filter(str.strip, middle):
        found = text.index(kept, done + 1)
        pieces.append(text[done:found])
        done = found + len(kept)
    return [*pieces, text[done : len(text) - len(last)]]


def _frames(page: Page) -> list[Frame]:
    """A frame with no address has not begun to load: it shows nothing, and would not answer."""
    return [each for each in page.frames if each.url and not each.is_detached()]
