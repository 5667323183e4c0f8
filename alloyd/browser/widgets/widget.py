"""A field as the user sees it, on a run's page: what it shows, and the plain ways to handle it."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

from alloyd.browser import probe
from alloyd.browser.errors import OutOfReachError, StopError
from alloyd.browser.find import FoundElement
from alloyd.browser.likeness import likeness
from alloyd.browser.probe import Candidate
from alloyd.browser.tab import Tab
from alloyd.domain.base import Frozen
from alloyd.domain.targets import Target
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import words

if TYPE_CHECKING:
    from playwright.async_api import ElementHandle

REACH_MS = 2000
SETTLE_SECONDS = 8.0
Act = Callable[[], Awaitable[object]]
_CONTROLS = TypeAdapter(list[Candidate])


class WidgetState(Frozen):
    value: str = ""
    texts: tuple[str, ...] = ()
    takes_text: bool = False
    open: bool = False

    def words(self) -> str:
        return self.value or " ".join(self.texts)


@dataclass
class Widget:
    tab: Tab
    found: FoundElement

    async def ask(self, function: str, argument: object = None) -> Any:
        return await probe.ask_about(self.found.element, function, argument)

    async def state(self) -> WidgetState | None:
        """None once the page has dropped it."""
        answer = await self.ask("widgetState")
        return WidgetState.model_validate(answer) if answer else None

    async def offered(self, index: int = 0) -> ElementHandle:
        if element := await probe.offered(self.found.frame, index):
            return element
        raise OutOfReachError("the page keeps replacing it")

    async def settle(self) -> None:
        await self.tab.rest(SETTLE_SECONDS)

    async def open(self, button: Target | None = None) -> None:
        """Clicks the button that the demonstration opened it with, or else the field itself."""
        if button and (control := await self.control_like(button)):
            await control.click(timeout=REACH_MS)
        elif spot := await self.ask("widgetFace"):
            await (await self.offered()).click(position=spot, timeout=REACH_MS)
        else:
            raise OutOfReachError("something covers it")

    async def controls(self) -> list[Candidate]:
        return _CONTROLS.validate_python(await self.ask("widgetControls"))

    async def control_like(self, shown: Target, *, by_name: bool = False) -> ElementHandle | None:
        """The likest of its own and its popup's controls."""
        controls = [
            c for c in await self.controls() if not by_name or words(c.name) == words(shown.name)
        ]
        best = max(controls, key=lambda each: likeness(shown, each), default=None)
        return (
            await self.offered(best.index)
            if best and (by_name or likeness(shown, best) > 0.5)
            else None
        )

    async def button(self, shown: Target) -> Act:
        await self.settle()
        if control := await self.control_like(shown, by_name=True):
            return lambda: control.click(timeout=REACH_MS)
        raise StopError(f"its popup has no {quoted(shown.name or 'such button')}")

    async def type_over(self, field: ElementHandle, text: str) -> None:
        await field.focus()
        keyboard = self.tab.page.keyboard
        if await probe.ask_about(field, "held"):
            await keyboard.press("ControlOrMeta+a")
        await keyboard.type(" ".join(text.splitlines()))

    async def leave(self) -> None:
        """Takes the focus away, as a click beside it would. Escape could close its dialog too."""
        await self.found.frame.evaluate(
            """() => {
              let focused = document.activeElement;
              while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
              focused?.blur();
              for (const type of ["mousedown", "mouseup"])
                document.body.dispatchEvent(new MouseEvent(type, {bubbles: true, composed: true}));
            }"""
        )
        if (state := await self.state()) and state.open:
            await self.settle()
            if (state := await self.state()) and state.open:
                await self.tab.page.keyboard.press("Tab")
