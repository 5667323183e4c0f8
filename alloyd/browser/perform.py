"""Mouse and keyboard input for each kind of step. The element has been found already."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, assert_never

from playwright.async_api import Error
from playwright.async_api import TimeoutError as PlaywrightTimeoutError
from rapidfuzz import process

from alloyd.browser import probe
from alloyd.browser.errors import ElementNotFoundError, OutOfReachError, StopError
from alloyd.browser.find import FoundElement
from alloyd.browser.tab import Tab
from alloyd.browser.widgets.setting import FieldSetter, fill_segments
from alloyd.browser.widgets.widget import REACH_MS, Act, Widget
from alloyd.domain.actions import Modifier
from alloyd.domain.steps import Gesture, Step
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import plain, segments

if TYPE_CHECKING:
    from playwright.async_api import ElementHandle

_DRAG_START_PIXELS = 12
ACT_MS = 10_000
_MAX_TYPED_LENGTH = 80
_PICKED_TYPES = {"date", "time", "datetime-local", "month", "week", "color", "range"}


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
                return await _click(element, value, step.modifiers, checked_first=step.commits)
            case "enter":
                return await _enter(tab, step, found, value, secret)
            case "choose" | "set":
                if found.seen.family == "list":
                    return await _choose(tab, element, value, secret)
                return await _set(tab, step, found, value)
            case "highlight":
                await _highlight(element, value)
                return None
            case "tick":
                return await _tick(element, step)
            case "key":
                if found.seen.tag == "body" and not found.seen.frame:
                    await element.evaluate("() => document.activeElement?.blur()")
                return lambda: element.press(value, timeout=ACT_MS, no_wait_after=True)
            case "upload":
                return await _upload(tab, found, value.splitlines())
            case "drag":
                assert onto
                await element.hover(timeout=REACH_MS)
                return lambda: _drag(tab, found, onto)
            case "hover":
                return lambda: element.hover(timeout=REACH_MS)
            case "navigate" | "back" | "read":
                raise AssertionError(f"a {step.kind} step sends no input to an element")
            case _:
                assert_never(step.kind)
    except Error:
        # Playwright's message can quote what was typed, so it is never passed on.
        raise OutOfReachError("something covers it, or the page keeps replacing it") from None


async def _click(
    element: ElementHandle, variant: str, modifiers: Sequence[Modifier] = (), *, checked_first: bool
) -> Act:
    if checked_first:
        await element.click(trial=True, timeout=REACH_MS)
    return lambda: element.click(
        button="right" if variant == "right" else "left",
        click_count=2 if variant == "double" else 1,
        modifiers=list(modifiers),
        no_wait_after=True,
        timeout=ACT_MS if checked_first else REACH_MS,
    )


async def _set(tab: Tab, step: Step, found: FoundElement, value: str) -> Act | None:
    """A native list may since have become a widget."""
    if not step.gestures:
        ways = (Gesture(kind="open"), Gesture(kind="pick", text=value), Gesture(kind="leave"))
        step = step.but(gestures=ways, shown=value)
    await tab.mark(found.frame)
    return await FieldSetter(Widget(tab, found), step, value).prepare()


async def _caret(element: ElementHandle, place: dict[str, object]) -> list[str]:
    """Puts the caret in a field, and gives the keys that are still needed for that."""
    ready = await probe.ask_about(element, "readyForKeys", place)
    if ready == "unfocused":
        await element.click(timeout=REACH_MS)
        ready = await probe.ask_about(element, "readyForKeys", place)
    if ready == "unfocused":
        raise OutOfReachError("it does not take the keyboard")
    if ready == "unplaced":
        raise StopError("its text has no place like the one that you showed")
    return list(ready["keys"])


async def _highlight(element: ElementHandle, text: str) -> None:
    await _caret(element, {"appends": True, "around": ["", ""], "line": None, "replaces": text})


async def _focus(widget: Widget, step: Step, secret: bool) -> None:
    """Readies a field for the step's text. An editor may take the caret only from a click."""
    element = widget.found.element
    is_editor = widget.found.seen.tag != "input" and await widget.ask("isEditor")
    if is_editor and not await element.evaluate("editor => editor.matches(':focus-within')"):
        face = await probe.element_for(element, "editorFace") or element
        await face.click(timeout=REACH_MS)
    place = step.model_dump(include={"appends", "around", "line", "replaces"}) | {"secret": secret}
    for key in await _caret(element, place):
        await widget.tab.page.keyboard.press(key)


async def _enter(tab: Tab, step: Step, found: FoundElement, value: str, secret: bool) -> Act:
    element, keyboard = found.element, tab.page.keyboard
    if found.seen.attributes.get("type") in _PICKED_TYPES:
        return lambda: _fill(element, value)
    widget = Widget(tab, found)
    if secret and found.seen.tag == "input" and len(await widget.ask("widgetSegments")) > 2:
        return lambda: fill_segments(widget, value)
    await _focus(widget, step, secret)
    text = value
    if step.leads:
        is_as_shown = step.shown and step.shown.casefold() in value.casefold() and not step.commits
        text = step.shown if is_as_shown else next(iter(segments(value)), value)

    async def enter() -> None:
        for number, line in enumerate(text.split("\n") if step.paragraphs else [text]):
            if number:
                await keyboard.press("Enter")
            await _type(tab, line, at_once=step.commits or secret)
        if not text and (step.replaces or not step.appends):
            await keyboard.press("Backspace")
        if step.tabbed and not step.leads:
            await keyboard.press("Tab")
        elif step.commits:
            await element.evaluate("field => field.blur()")

    return enter


async def _type(tab: Tab, text: str, *, at_once: bool) -> None:
    """Types key by key, or else inserts the text as a password manager or a paste would.

    As a key, a line break could send the form. And a field that saves itself saves once.
    """
    keyboard = tab.page.keyboard
    if text and (at_once or len(text) > _MAX_TYPED_LENGTH or not text.isprintable()):
        await keyboard.insert_text(text)
        # Some pages notice text only when a key is let go.
        await keyboard.press("Shift")
    else:
        await keyboard.type(text)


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
        labels = [each and plain(each) for each in await probe.ask_about(element, "optionLabels")]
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


async def _tick(box: ElementHandle, step: Step) -> Act | None:
    if await probe.ask_about(box, "held") == str(bool(step.checked)).lower():
        return None
    face = await probe.element_for(box, "faceOf") or box
    return await _click(face, "", step.modifiers, checked_first=True)


async def untick_others(tab: Tab, ticked: Sequence[FoundElement]) -> None:
    """Ends with exactly those rows selected, whatever the page had selected by itself."""
    first = ticked[0]
    meant = [each.element for each in ticked if each.frame is first.frame]
    for index in range(await probe.ask_about(first.element, "othersSelected", meant)):
        if box := await probe.offered(first.frame, index):
            await (await probe.element_for(box, "faceOf") or box).click(timeout=REACH_MS)
            await tab.rest(ACT_MS / 1000)


async def _upload(tab: Tab, found: FoundElement, paths: list[str]) -> Act:
    if found.seen.family == "file":
        return lambda: found.element.set_input_files(paths, timeout=ACT_MS)
    async with tab.page.expect_file_chooser(timeout=REACH_MS * 2) as opening:
        await found.element.click(timeout=REACH_MS)
    chooser = await opening.value
    return lambda: chooser.set_files(paths, timeout=ACT_MS)


async def _drag(tab: Tab, dragged: FoundElement, onto: FoundElement) -> None:
    mouse, spot = tab.page.mouse, onto.element
    if onto.seen.family == "area":
        spot = await probe.element_for(spot, "dropSpot", dragged.element) or spot
    start = await dragged.element.bounding_box()
    await mouse.down()
    if start:
        await mouse.move(
            start["x"] + start["width"] / 2 + _DRAG_START_PIXELS,
            start["y"] + start["height"] / 2,
            steps=3,
        )
    await spot.scroll_into_view_if_needed(timeout=REACH_MS)
    # The page makes room as the pointer comes, so the spot is measured again.
    for steps in (8, 2):
        if box := await spot.bounding_box():
            await mouse.move(
                box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.6, steps=steps
            )
        await tab.rest(1)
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
