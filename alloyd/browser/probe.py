"""The script that a run puts in every page, and what it reports."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from alloyd.domain.actions import Message
from alloyd.domain.base import Frozen
from alloyd.domain.targets import Target

if TYPE_CHECKING:
    from playwright.async_api import ElementHandle, Frame

_PROBE = 'window[Symbol.for("alloy")]'


class Candidate(Target):
    """An element of the live page."""

    index: int = 0
    frame_index: int = 0
    shown: bool = True
    enabled: bool = True
    expanded: bool = False
    last_used: bool = False
    """The step before acted on it."""


class PageState(Frozen):
    document: str = ""
    url: str = ""
    language: str = ""
    ready: bool = False
    still_ms: float = 0
    reacted: bool = False
    """The page has changed since the latest action."""
    pressed: bool = False
    """The latest click reached its element."""
    soon: bool = False
    """A short timer is pending, such as one that waits for typing to pause."""
    later: bool = False
    """A longer timer is pending, or a spinner shows."""
    headings: tuple[str, ...] = ()
    messages: tuple[Message, ...] = ()
    fresh: tuple[Message, ...] = ()
    """The messages that have appeared since the latest action."""
    redrawn: tuple[Message, ...] = ()
    """Those that stood there before it, and have been drawn again."""
    password: bool = False
    captcha: bool = False
    complaint: str = ""
    """Why the browser would not send a form."""


@cache
def script() -> str:
    body = (files("alloyd") / "bundles" / "probe.js").read_text("utf-8")
    return f'(() => {{\nif (Symbol.for("alloy") in window) return;\n{body}\n}})();'


async def ask(frame: Frame, function: str, argument: object = None) -> Any:
    return await frame.evaluate(f"given => {_PROBE}.{function}(given)", argument)


async def ask_json(frame: Frame, function: str, argument: object = None) -> str:
    """Playwright's own encoding of a large answer costs more than finding it."""
    answer = f"{_PROBE}.{function}(given)"
    tidy = "(_, value) => typeof value === 'string' ? value.toWellFormed() : value"
    asking = f"async given => JSON.stringify(await {answer}, {tidy})"
    return str(await frame.evaluate(asking, argument))


async def ask_about(element: ElementHandle, function: str, argument: object = None) -> Any:
    return await element.evaluate(f"(it, given) => {_PROBE}.{function}(it, given)", argument)


async def element_for(
    element: ElementHandle, function: str, argument: object = None
) -> ElementHandle | None:
    asking = f"(it, given) => {_PROBE}.{function}(it, given)"
    return (await element.evaluate_handle(asking, argument)).as_element()


async def offered(frame: Frame, index: int) -> ElementHandle | None:
    """One of the elements that the frame last offered."""
    return (await frame.evaluate_handle(f"index => {_PROBE}.take(index)", index)).as_element()
