"""Reads a list to its end: row by row, scrolling it and turning its pages."""

from __future__ import annotations

from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from playwright.async_api import Error
from pydantic import TypeAdapter

from alloyd.browser import probe
from alloyd.browser.errors import SignedOutError, StopError
from alloyd.browser.launching import calls
from alloyd.browser.requests import described
from alloyd.browser.tab import Tab
from alloyd.domain.steps import Aim
from alloyd.domain.traffic import host, only_measures, registrable_domain, route
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import deed

if TYPE_CHECKING:
    from playwright.async_api import Frame, Route

_REST_SECONDS = 30.0
_LATE_ROWS_SECONDS = 1.5
_SPINNER_SECONDS = 10.0
"""For how long a spinner or a timer, with no request under way, may still bring rows."""
_CLICK_MS = 5000


@dataclass(frozen=True, slots=True)
class ListCell:
    slot: str
    """The same for this column's cell in every row, even if two columns share a name."""
    column: str
    text: str
    link: str


@dataclass(frozen=True, slots=True)
class ListRow:
    key: str
    """What stands where the demonstrated row's name did."""
    link: str
    """Where that name leads, if it is a link."""
    texts: tuple[str, ...]
    """Its pieces of text, as a step's pins name them."""
    cells: tuple[ListCell, ...]


@dataclass(frozen=True)
class _Reading:
    id: str
    kept: int
    rows: list[ListRow]


@dataclass(frozen=True)
class _WayOn:
    """The control that `paging.js` offers, or else an address that the page calls the next."""

    certainty: Literal["sure", "guess", "long shot"]
    name: str = ""
    is_barred: bool = False
    """It would send a form."""
    option: int | None = None
    """In a list of pages, the place of the next."""
    address: str | None = None


_READING = TypeAdapter(_Reading)


class ListReader:
    """Reads the list in which the demonstrated element stood."""

    def __init__(self, tab: Tab, shown: Aim, site: str) -> None:
        self.shortfall: str | None = None
        """After `walk`, the sign that the list has more rows than it gave."""
        self.has_moved = False
        """Rows that were drawn at first are no longer."""
        self._tab, self._shown, self._site = tab, shown, site
        self._drawn: list[ListRow] = []
        self._reading_id = ""
        self._page = 1
        self._is_windowed = self._has_turned = False
        self._takes_long_shots = True

    async def rows(self) -> list[ListRow]:
        """The rows that are drawn, once the page is at rest."""
        async for moment in self._tab.moments(_REST_SECONDS):
            if moment.quiet and (found := await self._read()):
                return found
            if moment.quiet and moment.view.password:
                raise SignedOutError(host(self._site))
            if moment.calm_seconds > _LATE_ROWS_SECONDS and not moment.view.later:
                return []
        raise StopError("the list did not finish loading")

    async def walk(self, on_page: Callable[[bool], Awaitable[None]]) -> AsyncGenerator[ListRow]:
        """Every row once, in order.

        `on_page` is awaited while new rows show, and told whether all earlier ones still do.
        """
        drawn = fresh = await self.rows()
        pages: set[int] = set()
        linked: set[int] = set()
        count, first_size, stated = 0, len(drawn), await self._stated()
        while drawn and (digest := hash((len(drawn), *drawn[:50], drawn[-1]))) not in pages:
            pages.add(digest)
            await on_page(len(drawn) - len(fresh) == count)
            # A record that is pinned to every page, or has moved to the next, is known by its link.
            for row in [each for each in fresh if hash(each) not in linked]:
                linked.update([hash(row)] if row.link else [])
                count += 1
                yield row
            stated = await self._stated()
            is_full = len(drawn) >= first_size and count % max(first_size, 1) == 0
            self._takes_long_shots &= stated["rows"] != count
            before, drawn = drawn, await self.turn(drawn, expects_more=is_full) or []
            fresh = _added(before, drawn, is_new_page=self._has_turned)
        if stated["rows"] > count:
            self.shortfall = f"the page says that there are {stated['rows']:,}"
        elif stated["page"] < stated["pages"]:
            self.shortfall = f"that is page {stated['page']} of {stated['pages']}"
        elif stated["rest"]:
            self.shortfall = f"the page says that there are {stated['rest']:,} more"
        elif stated["rows"] or stated["pages"]:
            self.shortfall = None

    async def turn(
        self, before: list[ListRow], *, expects_more: bool = False
    ) -> list[ListRow] | None:
        """The rows after scrolling on, "load more" or "next page". None at the end."""
        frame, self._has_turned = self._frame(), False
        await self._tab.mark(frame)
        has_scrolled = False
        while await probe.ask(frame, "scrollRows", False):
            has_scrolled = True
            if found := await self._other_rows(before, 0):
                self._is_windowed |= found[0] != before[0]
                return found
        way = await self._way_on()
        if way is None:
            found = await self._other_rows(before, _LATE_ROWS_SECONDS / (1 if has_scrolled else 5))
            # Many endless lists end with a "not found".
            if found is None and has_failed_request(self._tab, self._site, but=404):
                self.shortfall = "the site did not give the rest"
            return found
        if way.is_barred:
            self.shortfall = f"{quoted(way.name)} would send a form"
            return None
        return await self._follow(way, before, expects_more)

    def restart(self) -> None:
        """Called when the list's first page has been opened again."""
        self._page, self.has_moved, self._takes_long_shots = 1, False, True

    async def _way_on(self) -> _WayOn | None:
        offer = await probe.ask(self._frame(), "nextRows", self._page)
        way = _WayOn(**offer) if offer else None
        if way is None or way.certainty == "sure":
            return way
        return (
            way
            if (way.certainty == "guess" or self._takes_long_shots) and not deed(way.name)
            else None
        )

    async def _use(self, way: _WayOn, before: list[ListRow]) -> None:
        frame = self._frame()
        sender = await probe.offered(frame, 1) if way.option else None
        control = await probe.offered(frame, 0)
        if way.address:
            await frame.goto(way.address, wait_until="commit")
        elif control and way.option is None:
            await control.click(no_wait_after=True, timeout=_CLICK_MS)
        elif control:
            await control.select_option(index=way.option, timeout=_CLICK_MS)
            if sender and not await self._other_rows(before, _LATE_ROWS_SECONDS / 5):
                await sender.click(no_wait_after=True, timeout=_CLICK_MS)

    async def _follow(
        self, way: _WayOn, before: list[ListRow], expects_more: bool
    ) -> list[ListRow] | None:
        tab, found, is_sure = self._tab, None, way.certainty == "sure"
        await tab.mark(self._frame())
        async with self._reading_only(not is_sure) as held:
            try:
                await self._use(way, before)
            except Error:
                expects_more = is_sure = True
            found = await self._other_rows(before, _LATE_ROWS_SECONDS)
        if found:
            # On the last page of a pager that is understood, an unknown link leads elsewhere.
            self._takes_long_shots &= way.certainty == "long shot"
            self._page, self._has_turned = self._page + 1, True
            if self._is_windowed and await probe.ask(self._frame(), "scrollRows", True):
                await tab.mark(self._frame())
                return await self.rows()
            return found
        # Some sites have an empty page after the last, or leave a dead "next" on it.
        is_stuck = is_sure and expects_more and await self._way_on()
        is_elsewhere = (
            not self._drawn and (await tab.view()).headings[:1] != tab.before.headings[:1]
        )
        if (
            held
            or has_failed_request(tab, self._site)
            or (is_stuck and self._drawn)
            or (is_sure and is_elsewhere)
        ):
            self.shortfall = "the site did not give the next page"
        self.has_moved |= not self._drawn
        return None

    async def _other_rows(self, before: list[ListRow], patience: float) -> list[ListRow] | None:
        """Waits for other rows than these, until the page has been idle for that long."""
        async for moment in self._tab.moments(_REST_SECONDS):
            if moment.quiet and (found := await self._read()) and found != before:
                self.has_moved |= found[0] != before[0]
                return found
            if moment.quiet and moment.view.password and not self._drawn:
                raise SignedOutError(host(self._site))
            is_over = moment.calm_seconds > (
                _SPINNER_SECONDS if patience and moment.view.later else patience
            )
            if moment.quiet and is_over:
                return None
        raise StopError("the list did not finish loading")

    @asynccontextmanager
    async def _reading_only(self, is_wanted: bool) -> AsyncIterator[list[str]]:
        """Stops every request that could change the site, while a control is only a guess."""
        held: list[str] = []

        async def hold(routed: Route) -> None:
            request = described(routed.request)
            if request.method in ("GET", "HEAD") or request.query or only_measures(request):
                return await routed.fallback()
            held.append(request.url)
            return await routed.abort()

        if is_wanted:
            await self._tab.page.route("**/*", hold)
        try:
            yield held
        finally:
            if is_wanted:
                await self._tab.page.unroute("**/*", hold)

    def _frame(self) -> Frame:
        page, shown = self._tab.page, self._shown.target.frame
        inner = (each for each in page.frames[1:] if shown and route(each.url) == route(shown.url))
        return next(inner, page.main_frame)

    async def _stated(self) -> dict[str, int]:
        return dict(await probe.ask(self._frame(), "statedLength"))

    async def _read(self) -> list[ListRow]:
        asked = {"like": _like(self._shown), "after": self._reading_id}
        with suppress(Error):
            # The list's frame may not be one that the watchdog watches.
            async with calls.in_time():
                reading = _READING.validate_json(await probe.ask_json(self._frame(), "rows", asked))
            self._reading_id = reading.id
            self._drawn = [*self._drawn[: reading.kept], *reading.rows]
            # A row with no text is a placeholder for one that is on its way.
            return [row for row in self._drawn if row.texts]
        return []


def has_failed_request(tab: Tab, site: str, but: int | None = None) -> bool:
    """Whether the site has refused or dropped a request since the latest action."""
    return any(
        (each.request.status >= 400 or (each.is_over and not each.request.status))
        and each.request.status != but
        and registrable_domain(each.request.url) == registrable_domain(site)
        and not (each.is_script or only_measures(each.request))
        for each in tab.flights()
    )


def _added(before: list[ListRow], now: list[ListRow], *, is_new_page: bool) -> list[ListRow]:
    """The rows that were not drawn before. On a new page, one that looks the same is another."""
    if now[: len(before)] == before:
        return now[len(before) :]
    left, added = Counter(before), []
    for row in now:
        left[row] -= 1
        added += [row] if left[row] < 0 else []
    is_replaced = is_new_page and (len(now) - len(added)) * 2 <= len(before)
    return now if is_replaced else added


def _like(shown: Aim) -> dict[str, object]:
    """The demonstrated element, as `rows.js` takes it."""
    target, record = shown.target, shown.target.within
    was = next((pin.was for pin in shown.pins()), target.name)
    key: dict[str, object] = {}
    if was != target.name and shown.name and was in target.parts:
        key = {"part": target.parts.index(was)}
    elif was != target.name and not shown.name and record:
        column = record.column if record.key == was else ""
        key = {"column": column, "cell": record.cells.index(was) if was in record.cells else 0}
    like = target.model_dump(include={"tag", "path", "column", "classes", "section"}, mode="json")
    return like | {"shape": record.shape if record else "", "key": key}
