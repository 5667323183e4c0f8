"""What a node has entered and not yet sent, to be read back before it is."""

from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import Error

from alloyd.browser import perform, probe
from alloyd.browser.find import FoundElement
from alloyd.browser.tab import Tab
from alloyd.browser.widgets.setting import has_value
from alloyd.browser.widgets.widget import Widget
from alloyd.domain.step_kinds import has
from alloyd.domain.steps import Step
from alloyd.parsing.meaning import holds


@dataclass(frozen=True)
class Entry:
    step: Step
    found: FoundElement
    value: str
    is_secret: bool = False


@dataclass(frozen=True)
class Reading:
    content: str
    is_right: bool


async def read_back(tab: Tab, entry: Entry) -> Reading | None:
    """What the entry's element shows now. None if the page has dropped it, or does not say."""
    step, element = entry.step, entry.found.element
    with suppress(Error):
        if step.kind == "set" and entry.found.seen.family != "list":
            state = await Widget(tab, entry.found).state()
            return Reading(state.words(), has_value(state, step, entry.value)) if state else None
        if step.kind == "click":
            selected = await probe.ask_about(element, "isSelected")
            return None if selected is None else Reading("it unselected", selected)
        content = await probe.ask_about(element, "held")
        return None if content is None else Reading(content, _is_in(content, entry))
    return None


def _is_in(content: str, entry: Entry) -> bool:
    step, value = entry.step, entry.value
    if step.kind == "tick":
        return content == str(bool(step.checked)).lower()
    if step.appends:
        return "".join(value.split()) in "".join(content.split())
    if entry.found.seen.family == "list":
        return sorted(content.lower().split("\n")) == sorted(value.lower().split("\n"))
    return holds(content, value)


async def untick_other_rows(tab: Tab, entries: list[Entry]) -> None:
    """Leaves ticked only the rows that the entries have ticked."""
    ticks = [each for each in entries if each.step.kind == "tick" and each.step.checked]
    rows = [each for each in ticks if each.step.aim and each.step.aim.row]
    if rows and not any(each.step.modifiers for each in rows):
        with suppress(Error):
            await perform.untick_others(tab, [each.found for each in rows])


class Entries:
    """The latest entry of each field, by tab."""

    def __init__(self) -> None:
        self._by_tab: dict[Tab, dict[tuple[int, str], Entry]] = {}

    def add(self, tab: Tab, entry: Entry) -> None:
        step, seen = entry.step, entry.found.seen
        group = seen.attributes.get("name") if seen.role == "radio" else None
        # A list that draws only the rows in view has other records at the same path.
        record = seen.within.key if seen.within and step.kind == "tick" else ""
        key = (id(entry.found.frame), group or seen.path + record)
        mine = self._by_tab.setdefault(tab, {})
        if has(step.kind, "fills") or step.modifiers:
            mine.pop(key, None)
            mine[key] = entry

    def take(self, tab: Tab) -> list[Entry]:
        return list(self._by_tab.pop(tab, {}).values())
