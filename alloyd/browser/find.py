"""Looks for a step's element until it is there, opening what hides it, or says why not."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from playwright.async_api import Error
from pydantic import TypeAdapter

from alloyd.browser import probe
from alloyd.browser.choice import Choice, MatchKind, choose
from alloyd.browser.errors import (
    AmbiguousError,
    CaptchaError,
    ElementNotFoundError,
    SignedOutError,
    StopError,
)
from alloyd.browser.outage import outage
from alloyd.browser.probe import Candidate
from alloyd.browser.query import TargetQuery
from alloyd.browser.tab import Observation, Tab
from alloyd.domain.targets import Target
from alloyd.domain.traffic import host, registrable_domain
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import deed, words
from alloyd.remedies import retry

if TYPE_CHECKING:
    from playwright.async_api import ElementHandle, Frame

MAX_SECONDS = 20.0
PATIENCE_SECONDS = 2.5
"""For how long a page with nothing pending may still bring the element."""
_BEFORE_SEARCHING_SECONDS = 0.7
_MAX_OPENED = 6
MAX_TURNS = 500
"""Of pages or screens, in looking for one record."""
_MAX_FRAMES = 30
_SEEN = TypeAdapter(list[Candidate])

Patience = Literal["full", "until quiet", "none"]


@dataclass(frozen=True)
class FoundElement:
    element: ElementHandle
    frame: Frame
    seen: Candidate
    how: MatchKind
    opened: tuple[str, ...] = ()
    """The menus, tabs and sections that were opened to reach it."""


@dataclass
class ElementSearch:
    tab: Tab
    sought: TargetQuery
    site: str
    mask: Callable[[str], str] = str
    expects_password: bool = False
    patience: Patience = "full"

    def __post_init__(self) -> None:
        self._frames: list[Frame] = []
        self._opened: list[str] = []
        self._tries = 0
        self._opened_at = 0.0
        self._turns = 0
        self._pages: set[int] = set()
        """Digests of what each page of a list has offered, so that a circle ends."""
        self._offered = 0

    async def run(self) -> FoundElement:
        """A record that is not on the page is looked for until its list ends."""
        while isinstance(found := await self._on_this_page(), bool):
            self._turns += 1
            self._opened_at = 0.0
        return found

    async def _on_this_page(self) -> FoundElement | Literal[True]:
        """True if the list has been moved on."""
        choice, moment = Choice(), None
        async for moment in self.tab.moments(MAX_SECONDS):
            if not moment.view.ready:
                continue
            choice = await self._look(moment)
            if self._is_settled(choice, moment) and (found := await self._take(choice)):
                return found
            if self.patience == "none" or (self.patience == "until quiet" and moment.quiet):
                break
            if (
                moment.quiet
                and self._may_be_further_on(choice, moment)
                and await self._move_on(choice)
            ):
                return True
            if moment.quiet and await self._open_something(choice, moment):
                continue
            is_over = min(moment.calm_seconds, moment.waited - self._opened_at) > PATIENCE_SECONDS
            if is_over and not moment.view.later:
                break
        raise self._refusal(choice, moment)

    def _may_be_further_on(self, choice: Choice, moment: Observation) -> bool:
        is_absent = choice.seen is None and not choice.is_ambiguous and bool(choice.nearest)
        is_loaded = not moment.view.later or moment.calm_seconds > PATIENCE_SECONDS
        is_new = self._offered not in self._pages or moment.calm_seconds > _BEFORE_SEARCHING_SECONDS
        return (
            is_absent
            and is_loaded
            and is_new
            and self.sought.is_listed()
            and self._turns < MAX_TURNS
        )

    async def _move_on(self, choice: Choice) -> bool:
        """Scrolls the list, or else turns its page."""
        peer = next(
            (each for each in choice.nearest if each.tag == self.sought.target.tag),
            choice.nearest[0],
        )
        frame, was_seen = self._frames[peer.frame_index], self._offered in self._pages
        self._pages.add(self._offered)
        with suppress(Error):
            await self.tab.mark(frame)
            # A list that was left half-way down is searched from its top.
            ways = [True, False] if not self._turns else [False]
            for to_top in ways:
                if await probe.ask(frame, "scrollList", {"index": peer.index, "toTop": to_top}):
                    self._pages.discard(self._offered)
                    return True
            if not was_seen and (onward := await self._pager(frame)):
                await onward.click(timeout=2000, no_wait_after=True)
                return True
        return False

    async def _pager(self, frame: Frame) -> ElementHandle | None:
        if shown := self.sought.pager:
            with suppress(ElementNotFoundError):
                return (
                    await ElementSearch(
                        self.tab, TargetQuery(shown), self.site, patience="none"
                    ).run()
                ).element
        return await probe.offered(frame, 0) if await probe.ask(frame, "nextPage") else None

    def _is_settled(self, choice: Choice, moment: Observation) -> bool:
        """The very element is taken at once. Any other may belong to a view on its way out."""
        seen = choice.seen
        if seen is None or not seen.shown or not seen.enabled:
            return False
        if choice.how != "same" and moment.view.password and not self.expects_password:
            return False
        is_again = seen.last_used and seen.family in ("control", "text")
        is_stale = moment.busy and not all(pin.fixed for pin in self.sought.pins())
        if choice.how == "same" and not (is_again or is_stale):
            return True
        return moment.quiet and (
            choice.how != "ranked" or not moment.view.later or moment.waited > 3
        )

    async def _look(self, moment: Observation) -> Choice:
        page = self.tab.page
        if page.is_closed() or (
            self.site and registrable_domain(moment.view.url) != registrable_domain(self.site)
        ):
            return Choice()
        in_frame = self.sought.target.frame is not None
        self._frames = page.frames[1 : _MAX_FRAMES + 1] if in_frame else [page.main_frame]
        found = await asyncio.gather(*map(self._candidates, range(len(self._frames))))
        candidates = [seen for each in found for seen in each]
        self._offered = hash(
            tuple((each.name, each.within and each.within.cells) for each in candidates)
        )
        return choose(self.sought, candidates)

    async def _candidates(self, frame_index: int) -> list[Candidate]:
        try:
            async with asyncio.timeout(5):
                frame = self._frames[frame_index]
                answer = await probe.ask_json(frame, "candidates", _clues(self.sought))
        except (Error, TimeoutError):
            return []
        found = _SEEN.validate_json(answer)
        if "⟦" in repr(self.sought):
            found = [_masked(each, self.mask) for each in found]
        return [each.but(frame_index=frame_index) for each in found]

    async def _take(self, choice: Choice) -> FoundElement | None:
        assert choice.seen
        frame = self._frames[choice.seen.frame_index]
        with suppress(Error):
            if element := await probe.offered(frame, choice.seen.index):
                return FoundElement(element, frame, choice.seen, choice.how, tuple(self._opened))
        return None

    async def _open_something(self, choice: Choice, moment: Observation) -> bool:
        seen = choice.seen
        is_absent = seen is None and not choice.is_ambiguous and not moment.view.password
        if is_absent and (moment.calm_seconds < _BEFORE_SEARCHING_SECONDS or moment.view.later):
            return False
        if not (is_absent or (seen and not seen.shown)) or self._tries >= _MAX_OPENED:
            return False
        with suppress(Error, IndexError):
            frame, target = self._frames[seen.frame_index if seen else 0], self.sought.target
            clues = {
                "index": seen.index if seen else None,
                "words": words(f"{target.name} {target.section} {target.near}"),
                "afresh": not self._tries,
            }
            if way := await probe.ask(frame, "nextOpener", clues):
                self._tries += 1
                self._opened_at = moment.waited
                await self._use(frame, way["name"], hover=way["hover"])
                return True
        return False

    async def _use(self, frame: Frame, name: str, *, hover: bool) -> None:
        opener = await probe.offered(frame, 0)
        if opener and (hover or not deed(name)):
            await self.tab.mark(frame)
            await (opener.hover if hover else opener.click)(timeout=1000)
            self._opened += [] if hover else [name]

    def _refusal(self, choice: Choice, moment: Observation | None) -> StopError:
        if self.tab.page.is_closed():
            return StopError("its tab has closed")
        is_ready = moment is not None and moment.view.ready
        is_absent = not (choice.seen or choice.is_ambiguous or (moment and moment.view.captcha))
        if is_absent and (down := outage(self.tab)):
            return ElementNotFoundError(down) if is_ready else StopError(down)
        if moment is None or not is_ready:
            return StopError(
                retry(
                    "the page did not finish loading", "; try again when the site is faster", end=""
                )
            )
        where = host(moment.view.url) or host(self.site)
        if moment.view.captcha:
            return CaptchaError()
        if moment.view.password and not self.expects_password:
            return SignedOutError(host(self.site) or where)
        names = ", ".join(dict.fromkeys(_called(each) for each in choice.nearest))
        if choice.seen:
            state = "disabled" if choice.seen.shown else "hidden"
            return ElementNotFoundError(f"{_called(choice.seen)} stayed {state}{_said(moment)}")
        if choice.is_ambiguous:
            return AmbiguousError(f"more than one fits ({names}); give a value that only one has")
        if self.site and registrable_domain(moment.view.url) != registrable_domain(self.site):
            return ElementNotFoundError(f"the page is on {where}, not on {host(self.site)}")
        nearest = f"; the nearest are {names}" if names else ""
        searched = "in the list" if self._turns else "on the page"
        return ElementNotFoundError(f"it is not {searched}{nearest}{_said(moment)}")


def _said(moment: Observation) -> str:
    bad = next((each.text for each in moment.view.fresh if each.tone == "bad"), None)
    return f"; the site says {quoted(bad, 200)}" if bad else ""


def _called(seen: Candidate) -> str:
    name = quoted(seen.name or seen.label or seen.role or seen.tag)
    key = seen.within.key if seen.within else ""
    return f"{name} for {quoted(key)}" if key and key not in name else name


def _clues(sought: TargetQuery) -> dict[str, object]:
    target = sought.target
    marks = " ".join((target.name, *target.attributes.values(), *target.classes))
    beside = [pin.text for pin in (sought.label, *sought.row) if pin]
    return {
        "family": target.family,
        "tag": target.tag or "a",
        "path": target.path,
        "selectors": target.selectors,
        "shape": _shape(target),
        "sets": sought.sets,
        "name": sought.name.text if sought.name else target.name,
        "beside": beside or ([target.label] if target.label and not target.name else []),
        "words": list(dict.fromkeys(words(marks))),
    }


def _shape(target: Target) -> str:
    if target.family == "area":
        return f"{target.tag}.{''.join(target.classes[:1])}"
    return target.within.shape if target.within else ""


def _masked(seen: Candidate, mask: Callable[[str], str]) -> Candidate:
    record = seen.within and seen.within.but(cells=tuple(map(mask, seen.within.cells)))
    parts = tuple(map(mask, seen.parts))
    return seen.but(name=mask(seen.name), label=mask(seen.label), parts=parts, within=record)


def fingerprint(seen: Candidate, old: Target) -> Target:
    """What to remember of an element that was found in a changed page."""
    fields = {key: getattr(seen, key) for key in Target.model_fields}
    return Target(**fields | {"rivals": old.rivals, "banner": old.banner, "selectors": ()})
