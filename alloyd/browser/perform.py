"""Mouse and keyboard input for each kind of step. The element has been found already."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, assert_never

from playwright.async_api import Error
from playwright.async_api import TimeoutError as PlaywrightTimeoutError
from rapidfuzz import process

from alloyd.browser import probe
from alloyd.browser.errors import ElementNotFoundError, OutOfReachError, StopError
from alloyd.browser.find import FoundElement
from alloyd.browser.tab import Tab
from alloyd.domain.steps import Step
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import plain, segments

if TYPE_CHECKING:
    from playwright.async_api import ElementHandle

REACH_MS = 2000
ACT_MS = 10_000
_MAX_TYPED_LENGTH = 80
_PICKED_TYPES = {"date", "time", "datetime-local", "month", "week", "color", "range"}

Act = Callable[[], Awaitable[object]]


async def prepare(  # noqa: C901 (one case for each kind of step)
    tab: Tab,
    step: Step,
    found: FoundElement,
    value: str,
    *,
    secret: bool = False,
    onto: FoundElement | None = None,
) -> Act | None:
    """Does all that changes nothing, and returns the one act that remains, if any.

    So a failure here is safe to try again, and a commit can be noted before it is sent.
    """
    element = found.element
    try:
        match step.kind:
            case "click":
                return await _click(element, value, checked_first=step.commits)
            case "enter":
                return await _enter(tab, step, found, value, secret)
            case "choose":
                return await _choose(tab, element, value, secret)
            case "tick":
                return await _tick(element, bool(step.checked))
            case "key":
                return lambda: element.press(value, timeout=ACT_MS)
            case "upload":
                return await _upload(tab, found, value.splitlines())
            case "drag":
                assert onto
                await element.hover(timeout=REACH_MS)
                return lambda: _drag(tab, onto.element)
            case "hover":
                return lambda: element.hover(timeout=REACH_MS)
            case "navigate" | "back" | "read":
                raise AssertionError(f"a {step.kind} step sends no input to an element")
            case _:
                assert_never(step.kind)
    except Error:
        # Playwright's message can quote what was typed, so it is never passed on.
        raise OutOfReachError("something covers it, or the page keeps replacing it") from None


async def _click(element: ElementHandle, variant: str, *, checked_first: bool) -> Act:
    if checked_first:
        await element.click(trial=True, timeout=REACH_MS)
    return lambda: element.click(
        button="right" if variant == "right" else "left",
        click_count=2 if variant == "double" else 1,
        no_wait_after=True,
        timeout=ACT_MS if checked_first else REACH_MS,
    )


async def _enter(tab: Tab, step: Step, found: FoundElement, value: str, secret: bool) -> Act:
    element, keyboard = found.element, tab.page.keyboard
    if found.seen.attributes.get("type") in _PICKED_TYPES:
        return lambda: _fill(element, value)
    is_editor = found.seen.tag not in ("input", "textarea")
    if is_editor:
        await element.click(timeout=REACH_MS)
    if not await probe.ask_about(
        element, "readyForKeys", {"appends": step.appends, "secret": secret}
    ):
        raise OutOfReachError("it does not take the keyboard")
    if is_editor and (await probe.ask_about(element, "held") or "").strip():
        await keyboard.press("ControlOrMeta+End" if step.appends else "ControlOrMeta+a")
    text = next(iter(segments(value)), value) if step.leads else value

    async def enter() -> None:
        if not text:
            await keyboard.press("Backspace")
        # As a key, a line break could send the form. And a field that saves itself saves once.
        elif step.commits or len(text) > _MAX_TYPED_LENGTH or not text.isprintable():
            await keyboard.insert_text(text)
            await keyboard.press("End")
        else:
            await keyboard.type(text)
        if step.commits:
            await element.evaluate("field => field.blur()")

    return enter


async def _fill(element: ElementHandle, value: str) -> None:
    try:
        await element.fill(value, timeout=REACH_MS)
    except PlaywrightTimeoutError:
        raise
    except Error:
        raise StopError("the field does not take that value; write a date as 2031-12-24") from None


async def _choose(tab: Tab, element: ElementHandle, value: str, secret: bool) -> Act:
    wanted = [plain(line) for line in value.split("\n")]
    # Its options may depend on an earlier choice, and still be on their way.
    async for moment in tab.moments(ACT_MS / 1000):
        labels = [each and plain(each) for each in await probe.ask_about(element, "optionsOf")]
        places = [_places(each, labels) for each in wanted]
        if (all(places) and not moment.busy) or (moment.quiet and moment.calm_seconds > 1):
            break
    for label, found in zip(wanted, places, strict=True):
        if len(found) > 1 and label:
            raise StopError(f"the list has {len(found)} options with that wording")
        if not found:
            near = process.extract(label, [each for each in labels if each], limit=3)
            hint = ", ".join(quoted(each[0]) for each in near if not secret)
            raise ElementNotFoundError(
                f"the list has no such option{hint and f'; the nearest are {hint}'}"
            )
    return lambda: element.select_option(index=[each[0] for each in places], timeout=REACH_MS)


def _places(wanted: str, labels: list[str | None]) -> list[int]:
    exact = [place for place, label in enumerate(labels) if label == wanted]
    return exact or [n for n, label in enumerate(labels) if (label or "").lower() == wanted.lower()]


async def _tick(box: ElementHandle, checked: bool) -> Act | None:
    if await probe.ask_about(box, "held") == str(checked).lower():
        return None
    return await _click(await probe.element_for(box, "faceOf") or box, "", checked_first=True)


async def _upload(tab: Tab, found: FoundElement, paths: list[str]) -> Act:
    if found.seen.family == "file":
        return lambda: found.element.set_input_files(paths, timeout=ACT_MS)
    async with tab.page.expect_file_chooser(timeout=REACH_MS * 2) as opening:
        await found.element.click(timeout=REACH_MS)
    chooser = await opening.value
    return lambda: chooser.set_files(paths, timeout=ACT_MS)


async def _drag(tab: Tab, onto: ElementHandle) -> None:
    mouse = tab.page.mouse
    await mouse.down()
    await onto.scroll_into_view_if_needed(timeout=REACH_MS)
    if box := await onto.bounding_box():
        await mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=8)
    await mouse.up()


async def uncover(tab: Tab, found: FoundElement) -> None:
    """Turns down a banner over the element, or closes the picker or tip that hangs over it."""
    with suppress(Error):
        if not await found.element.is_visible():
            return
        if button := await probe.element_for(found.element, "decliner"):
            await button.click(timeout=REACH_MS)
            return
        await tab.page.mouse.move(0, 0)
        await found.frame.evaluate(
            "document.activeElement?.blur();"
            "document.body.dispatchEvent(new MouseEvent('mousedown', {bubbles: true}))"
        )
