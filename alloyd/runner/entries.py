"""What a node has entered and not yet sent, to be read back before it is."""

from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import Error

from alloyd.browser import probe
from alloyd.browser.find import FoundElement
from alloyd.browser.tab import Tab
from alloyd.domain.step_kinds import has
from alloyd.domain.steps import Step
from alloyd.parsing.meaning import holds, plain


@dataclass(frozen=True)
class Entry:
    step: Step
    found: FoundElement
    value: str

    async def content(self) -> str | None:
        """None if the page has dropped the element."""
        with suppress(Error):
            content: str | None = await probe.ask_about(self.found.element, "held")
            return content
        return None

    def is_in(self, content: str) -> bool:
        if self.step.kind == "tick":
            return content == str(bool(self.step.checked)).lower()
        if self.step.appends:
            return plain(content).endswith(plain(self.value))
        if self.step.kind == "choose":
            return sorted(content.lower().split("\n")) == sorted(self.value.lower().split("\n"))
        return holds(content, self.value)


class Entries:
    def __init__(self) -> None:
        self._by_tab: dict[Tab, dict[tuple[int, str], Entry]] = {}

    def add(self, tab: Tab, entry: Entry) -> None:
        seen = entry.found.seen
        group = seen.attributes.get("name") if seen.role == "radio" else None
        key = (id(entry.found.frame), group or seen.path)
        mine = self._by_tab.setdefault(tab, {})
        mine.pop(key, None)
        if entry.step.holds and has(entry.step.kind, "fills"):
            mine[key] = entry

    def take(self, tab: Tab) -> list[Entry]:
        return list(self._by_tab.pop(tab, {}).values())
