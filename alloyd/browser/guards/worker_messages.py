"""Holds back what a page hands to a worker or tab that it shares with the user's own tabs.

In the user's browser, a run leaves such a worker alone, and so cannot judge the worker's requests.
While changes are blocked, the page's message is stopped instead: see `my_browser/page.js`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import BrowserContext, Page

Judge = Callable[[str], bool]
"""Whether a message may go to the worker of that address. Another tab has none."""


@dataclass
class _Judges:
    installed: list[tuple[BrowserContext | Page, Judge]] = field(default_factory=list)
    is_asked: bool = False

    def allow(self, source: dict[str, Any], address: object) -> bool:
        places = source["context"], source["page"]
        return all(judge(str(address)) for where, judge in self.installed if where in places)


_shared: dict[BrowserContext, _Judges] = {}


@contextmanager
def sharing_workers(context: BrowserContext) -> Iterator[None]:
    """Marks a context of the user's browser. In any other, `hold` and `release` do nothing."""
    _shared[context] = _Judges()
    try:
        yield
    finally:
        del _shared[context]


async def hold(where: BrowserContext | Page, judge: Judge) -> None:
    context = _context_of(where)
    if judges := _shared.get(context):
        judges.installed.append((where, judge))
        if not judges.is_asked:
            judges.is_asked = True
            await context.expose_binding("alloyMayHandOn", judges.allow)


def release(where: BrowserContext | Page, judge: Judge) -> None:
    if judges := _shared.get(_context_of(where)):
        judges.installed.remove((where, judge))


def _context_of(where: BrowserContext | Page) -> BrowserContext:
    return where.context if isinstance(where, Page) else where
