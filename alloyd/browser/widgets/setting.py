"""Sets a field through its widget: in the shown way, then others, until it shows the value."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from playwright.async_api import Error

from alloyd.browser.errors import AmbiguousError, StopError
from alloyd.browser.widgets import calendar, counters, options
from alloyd.browser.widgets.widget import Act, Widget, WidgetState
from alloyd.domain.field_values import items_of, shows
from alloyd.domain.steps import Gesture, Step
from alloyd.domain.wording import quoted

Way = Callable[[], Awaitable[Act | None]]
"""Does all but the last gesture, and gives that."""


def has_value(state: WidgetState, step: Step, value: str) -> bool:
    shown = [each.text for each in step.gestures if each.kind in ("pick", "day")]
    return shows(
        state.value, state.texts, value, (shown and items_of(value, step.shown, shown)) or ()
    )


@dataclass
class FieldSetter:
    widget: Widget
    step: Step
    value: str

    async def prepare(self) -> Act | None:
        """Sets the field. Where that itself sends the change, the last gesture is left to do."""
        before = await self.widget.state() or WidgetState()
        first, *others = self._ways(before)
        if self.step.commits:
            return await first()
        if self.step.holds and has_value(before, self.step, self.value):
            return None
        failures: list[StopError] = []
        for way in (first, *others):
            try:
                if act := await way():
                    await act()
                if (wrong := await self._left_wrong(before)) is None:
                    return None
                failures.append(StopError(f"the field then shows {quoted(wrong)}"))
            except AmbiguousError:
                raise
            except StopError as stop:
                failures.append(stop)
        raise failures[0]

    def _ways(self, state: WidgetState) -> list[Way]:
        """Free text is never typed in place of an option: it would look chosen, and not be."""
        main = next(
            e for e in self.step.gestures if e.kind in ("day", "pick", "segments", "step", "slide")
        )
        widget, value = self.widget, self.value
        typing = [self._by_typing] if state.takes_text else []
        keys = partial(counters.by_keys, widget, value, main.target)
        dragging = partial(counters.by_dragging, widget, value, main.target)
        ways: dict[str, list[Way]] = {
            "day": [partial(self._as_shown, may_type=bool(typing)), *typing, self._by_segments],
            "pick": [self._as_shown],
            "segments": [self._by_segments, *typing],
            "step": [*typing, keys],
            "slide": [dragging] if self.step.commits else [keys, dragging],
        }
        if main.kind == "step" and main.target and main.target.family != "field":
            ways["step"].insert(0, partial(counters.by_buttons, widget, value, main.target))
        return ways[main.kind]

    async def _left_wrong(self, before: WidgetState) -> str | None:
        """Leaves the field, and gives what it shows if that is not the value."""
        await self.widget.settle()
        if self.step.gestures[-1].kind == "leave":
            with suppress(Error):
                await self.widget.leave()
        state = await self.widget.state()
        if state is None or self.step.aim is None:
            return None
        is_right = has_value(state, self.step, self.value) if self.step.holds else state != before
        return None if is_right else state.words()

    async def _as_shown(self, *, may_type: bool = False) -> Act | None:
        gestures = self.step.gestures
        opener = next((each for each in gestures if each.kind == "open"), None)
        reopen = partial(self.widget.open, opener.target if opener else None)
        pending: Act | None = None
        for gesture, text in self._with_items(gestures):
            if pending:
                await pending()
            pending = None
            if gesture.kind == "open":
                await reopen()
            elif gesture.kind == "day":
                day = calendar.day_meant(text, gesture, self.widget.tab.before.language)
                may_type &= not self.step.commits
                pending = await calendar.picking_day(
                    self.widget, day, reopen if opener else None, may_type=may_type
                )
            elif gesture.kind == "pick" and not await self._is_chip(text):
                pending = await options.picking(self.widget, text, gesture, reopen)
            elif gesture.kind == "click" and gesture.target:
                pending = await self.widget.button(gesture.target)
            elif gesture.kind == "key":
                pending = partial(self.widget.tab.page.keyboard.press, gesture.text)
        return pending

    async def _is_chip(self, text: str) -> bool:
        """In a list of several, a click on what is chosen already would take it out."""
        state = await self.widget.state()
        return (
            self.step.holds and not self.step.commits and state is not None and text in state.texts
        )

    def _with_items(self, gestures: Sequence[Gesture]) -> list[tuple[Gesture, str]]:
        """Each gesture with its piece of the value. A list may get more items, or fewer."""
        picks = [each for each in gestures if each.kind in ("pick", "day")]
        items = items_of(self.value, self.step.shown, [each.text for each in picks])
        if not items:
            raise StopError(f"it takes a value written like {quoted(self.step.shown)}")
        paired: list[tuple[Gesture, str]] = []
        for gesture in (each for each in gestures if each.kind != "leave"):
            if gesture not in picks:
                paired.append((gesture, ""))
            else:
                place = picks.index(gesture)
                own = items[place:] if gesture is picks[-1] else items[place : place + 1]
                paired += [(gesture, item) for item in own]
        return paired

    async def _by_typing(self) -> Act:
        await self.widget.type_over(self.widget.found.element, self.value)
        return partial(self.widget.tab.page.keyboard.press, "Tab")

    async def _by_segments(self) -> None:
        await fill_segments(self.widget, self.value)


async def fill_segments(widget: Widget, value: str) -> None:
    """Gives each box its part of the value, whether or not the page passes the focus on."""
    lengths: list[int] = await widget.ask("widgetSegments")
    parts = re.findall(r"[^\W_]+", value)
    if len(parts) != len(lengths):
        letters, parts = "".join(parts), []
        for length in lengths:
            size = length or len(letters + "".join(parts)) // len(lengths)
            parts, letters = [*parts, letters[:size]], letters[size:]
        if letters or not lengths:
            raise StopError("the value does not fit its boxes")
    boxes = [await widget.offered(place) for place in range(len(parts))]
    for box, part in zip(boxes, parts, strict=True):
        await box.click(force=True)
        await box.evaluate("box => box.select?.()")
        await widget.tab.page.keyboard.type(part)
