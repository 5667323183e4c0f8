"""Brings a slider or a stepper to a number, by watching what each move does to it."""

from decimal import Decimal
from functools import partial

from alloyd.browser.errors import StopError
from alloyd.browser.likeness import likeness
from alloyd.browser.widgets.widget import REACH_MS, Act, Widget
from alloyd.domain.targets import Target
from alloyd.parsing.meaning import deed
from alloyd.parsing.numbers import numbers_in

MAX_MOVES = 500
_FIRST_PULL_PIXELS = 24
_MAX_PULLS = 30


async def _gap(widget: Widget, wanted: Decimal) -> Decimal:
    state = await widget.state()
    return wanted - min(numbers_in(state.value) if state else (), default=Decimal(0))


def _number(text: str) -> Decimal:
    if not (found := numbers_in(text)):
        raise StopError("it takes only a number")
    return min(found)


async def _repeat(widget: Widget, wanted: Decimal, move: Act) -> bool:
    """Makes the move for as long as it brings the number nearer. Gives whether it arrived."""
    gap = await _gap(widget, wanted)
    for _ in range(MAX_MOVES):
        if not gap:
            break
        await move()
        if (now := await _gap(widget, wanted)) == gap:
            await widget.settle()
            now = await _gap(widget, wanted)
        if abs(now) >= abs(gap):
            return False
        gap = now
    return not gap


async def by_buttons(widget: Widget, text: str, shown: Target) -> None:
    """The demonstrated button first, and then the one most like it, which goes the other way."""
    controls = [
        each for each in await widget.controls() if not deed(each.name) or each.name == shown.name
    ]
    nearest = sorted(controls, key=lambda each: -likeness(shown, each))[:2]
    for button in [await widget.offered(each.index) for each in nearest]:
        click = partial(button.click, timeout=REACH_MS)
        if await button.is_enabled() and await _repeat(widget, _number(text), click):
            return


async def by_keys(widget: Widget, text: str, handle: Target | None) -> None:
    wanted, keyboard = _number(text), widget.tab.page.keyboard
    is_bare = handle and widget.found.seen.family == "text"
    await (
        (is_bare and handle and await widget.control_like(handle)) or widget.found.element
    ).focus()
    for up, down in (("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")):
        key = up if await _gap(widget, wanted) > 0 else down
        press = partial(keyboard.press, key)
        if await _repeat(widget, wanted, press):
            return


async def by_dragging(widget: Widget, text: str, handle: Target | None) -> Act:
    """Holds the handle at the number, and gives the act that lets go of it."""
    wanted, mouse = _number(text), widget.tab.page.mouse
    grip = (handle and await widget.control_like(handle)) or widget.found.element
    await grip.scroll_into_view_if_needed(timeout=REACH_MS)
    if not (box := await grip.bounding_box()):
        raise StopError("it cannot be dragged")
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    await mouse.move(x, y)
    await mouse.down()
    stride, was_short, has_passed = float(_FIRST_PULL_PIXELS), None, False
    for _ in range(_MAX_PULLS):
        if not (gap := await _gap(widget, wanted)):
            break
        has_passed |= was_short is not None and was_short != (gap > 0)
        stride, was_short = stride / 2 if has_passed else stride * 1.6, gap > 0
        x += stride if was_short else -stride
        await mouse.move(x, y, steps=2)
        await widget.found.frame.evaluate("new Promise(requestAnimationFrame)")
    if await _gap(widget, wanted):
        # Letting go sends the value, so the handle goes back first.
        await mouse.move(box["x"] + box["width"] / 2, y, steps=2)
        await mouse.up()
        raise StopError("it does not stop at that number")
    return mouse.up
