"""Reads a list row by row, and turns its pages."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from playwright.async_api import Error
from pydantic import TypeAdapter

from alloyd.browser import probe
from alloyd.browser.errors import SignedOutError, StopError
from alloyd.browser.launching import calls
from alloyd.browser.tab import Tab
from alloyd.domain.base import Frozen
from alloyd.domain.steps import Aim
from alloyd.domain.traffic import host, route

if TYPE_CHECKING:
    from playwright.async_api import Frame

_REST_SECONDS = 30.0
_LATE_ROWS_SECONDS = 1.5


class ListCell(Frozen):
    text: str
    column: str


class ListRow(Frozen):
    name: str
    parts: tuple[str, ...]
    cells: tuple[ListCell, ...]

    def texts(self) -> tuple[str, ...]:
        return tuple(cell.text for cell in self.cells)

    def key(self, shown: Aim) -> str:
        """What stands where the demonstrated row's name did."""
        target, was = shown.target, shown.pins()[0].was
        if shown.name:
            is_part = was != target.name and was in target.parts[: len(self.parts)]
            return self.parts[target.parts.index(was)] if is_part else self.name
        cells = target.within.cells if target.within else ()
        column = target.within.column if target.within and target.within.key == was else ""
        if column:
            return next((cell.text for cell in self.cells if cell.column == column), "")
        return next(iter(self.texts()[cells.index(was) if was in cells else 0 :]), "")


_ROWS = TypeAdapter(list[ListRow])


class ListReader:
    """Reads the list in which the demonstrated element stood."""

    def __init__(self, tab: Tab, shown: Aim, site: str) -> None:
        self._tab, self._target, self._site = tab, shown.target, site

    async def rows(self) -> list[ListRow]:
        async for moment in self._tab.moments(_REST_SECONDS):
            if moment.quiet and (found := await self._read()):
                return found
            if moment.quiet and moment.view.password:
                raise SignedOutError(host(self._site))
            if moment.calm_seconds > _LATE_ROWS_SECONDS and not moment.view.later:
                return []
        raise StopError("the list did not finish loading")

    async def turn(self, before: list[ListRow]) -> list[ListRow] | None:
        """The rows after "next page", "load more" or scrolling down. None at the end."""
        frame = self._frame()
        await self._tab.mark(frame)
        has_control = await probe.ask(frame, "nextPage")
        if has_control and (control := await probe.offered(frame, 0)):
            await control.click(no_wait_after=True)
        else:
            await frame.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
        patience = _LATE_ROWS_SECONDS if has_control else _LATE_ROWS_SECONDS / 5
        async for moment in self._tab.moments(_REST_SECONDS):
            if moment.quiet and (found := await self._read()) and found != before:
                return found
            if moment.quiet and moment.view.password:
                raise SignedOutError(host(self._site))
            if moment.calm_seconds > patience and not (moment.view.later and has_control):
                break
        if any(each.request.status >= 400 for each in self._tab.flights() if has_control):
            raise StopError("the site did not give the next page of the list")
        return None

    def _frame(self) -> Frame:
        page, shown = self._tab.page, self._target.frame
        inner = (each for each in page.frames[1:] if shown and route(each.url) == route(shown.url))
        return next(inner, page.main_frame)

    async def _read(self) -> list[ListRow]:
        target = self._target
        like = target.model_dump(include={"tag", "path", "column", "classes"}, mode="json")
        like["shape"] = target.within.shape if target.within else ""
        with suppress(Error):
            # The list's frame may not be one that the watchdog watches.
            async with calls.in_time():
                return _ROWS.validate_json(await probe.ask_json(self._frame(), "rows", like))
        return []
