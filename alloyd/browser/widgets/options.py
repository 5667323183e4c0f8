"""Finds one option in a widget's popup, by typing for it or by scrolling to it."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from alloyd.browser import probe
from alloyd.browser.errors import AmbiguousError, ElementNotFoundError, StopError
from alloyd.browser.widgets.widget import REACH_MS, SETTLE_SECONDS, Act, Widget
from alloyd.domain.base import Frozen
from alloyd.domain.steps import Gesture
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import plain, segments, whole

MAX_SCROLLS = 400
_LATE_SECONDS = 0.6
_FEW_LETTERS = 3


class Option(Frozen):
    name: str
    parts: tuple[str, ...] = ()
    path: str = ""
    shown: bool = True
    enabled: bool = True


def closeness(text: str, name: str, parts: Sequence[str]) -> int:
    """From 0, for an option that is this very text, to 5 for one that does not hold it."""
    wanted = plain(text)
    pieces = ([name], [name], parts, segments(name))
    for level, texts in enumerate(pieces):
        fold = str.casefold if level else str
        if fold(wanted.replace(" ", "")) in (fold(plain(each).replace(" ", "")) for each in texts):
            return level
    return 4 if whole(wanted.casefold()).search(plain(name).casefold()) else 5


def best_option(text: str, shown: Gesture, options: Sequence[Option]) -> int | None:
    """An option may hold the text no more loosely than the demonstrated one held its own."""
    target = shown.target
    loosest = min(max(closeness(shown.text, target.name, target.parts), 1), 4) if target else 1
    levels = {n: closeness(text, e.name, e.parts) for n, e in enumerate(options) if e.shown}
    best = min(levels.values(), default=5)
    found = [n for n, level in levels.items() if level == best <= loosest]
    names = list(dict.fromkeys(options[n].name for n in found))
    if target and target.name in names and text == shown.text:
        found = [n for n in found if options[n].name == target.name]
    elif len(names) > 1:
        listed = ", ".join(map(quoted, names[:3]))
        raise AmbiguousError(
            f"more than one option fits ({listed}); give a value that only one has"
        )
    # A time's hours and minutes are two lists of the same numbers.
    return max(
        found,
        key=lambda n: fuzz.ratio(options[n].path, target.path if target else ""),
        default=None,
    )


async def picking(widget: Widget, text: str, shown: Gesture, reopen: Act) -> Act:
    """Brings the option into view, and gives the act that takes it."""
    if not shown.typed:
        await _keep_open(widget, text, shown, reopen)
        if act := await _awaited(widget, text, shown) or await _scrolled_to(widget, text, shown):
            return act
    for typed in _searches(text, shown):
        box = await probe.element_for(widget.found.element, "searchInput")
        if box is None and shown.typed:
            await reopen()
            await widget.settle()
            box = await probe.element_for(widget.found.element, "searchInput")
        if box is None:
            break
        await widget.tab.mark(widget.found.frame)
        await widget.type_over(box, typed)
        if act := await _awaited(widget, text, shown):
            return act
        if shown.keys:
            return lambda: _press(widget, shown.keys)
    if shown.typed and (act := await _scrolled_to(widget, text, shown)):
        return act
    near = process.extract(
        text, [each for each in await widget.ask("optionNames") if each], limit=3
    )
    hint = ", ".join(quoted(each[0]) for each in near)
    raise ElementNotFoundError(f"the list has no such option{hint and f'; the nearest are {hint}'}")


async def _keep_open(widget: Widget, text: str, shown: Gesture, reopen: Act) -> None:
    """Some lists close after each pick."""
    await widget.settle()
    if not (await widget.ask("optionNames") or await _look(widget, text, shown)):
        await reopen()


def _searches(text: str, shown: Gesture) -> list[str]:
    """The whole text narrows a list most, but not every search knows an option by all of it."""
    few = text[: max(len(shown.typed), _FEW_LETTERS)]
    as_shown = [shown.typed] if shown.typed and text == shown.text and not shown.keys else []
    return list(dict.fromkeys([*as_shown, text, next(iter(segments(text)), text), few]))


async def _press(widget: Widget, keys: Sequence[str]) -> None:
    for key in keys:
        await widget.tab.page.keyboard.press(key)


async def _look(widget: Widget, text: str, shown: Gesture) -> Act | None:
    options = [Option.model_validate(each) for each in await widget.ask("optionsWith", text)]
    if (index := best_option(text, shown, options)) is None:
        return None
    if not options[index].enabled:
        raise StopError("that option cannot be chosen")
    option = await widget.offered(index)
    return lambda: option.click(timeout=REACH_MS, no_wait_after=True)


async def _awaited(widget: Widget, text: str, shown: Gesture) -> Act | None:
    """Only a list at rest counts: one that is still filling may be about to move its options."""
    async for moment in widget.tab.moments(SETTLE_SECONDS):
        if moment.quiet and (act := await _look(widget, text, shown)):
            return act
        if moment.calm_seconds > _LATE_SECONDS and not moment.view.later:
            break
    return await _look(widget, text, shown)


async def _scrolled_to(widget: Widget, text: str, shown: Gesture) -> Act | None:
    for turn in range(MAX_SCROLLS):
        # Scrolling changes no element, so without the mark the list would count as at rest.
        await widget.tab.mark(widget.found.frame)
        if not await widget.ask("scrollOptions", turn == 0) and turn:
            break
        await widget.settle()
        if act := await _look(widget, text, shown):
            return act
    return None
