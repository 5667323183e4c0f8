"""Lists a page's controls and texts for an agent, never with what its fields hold."""

import asyncio
from collections.abc import Callable

from playwright.async_api import Error
from pydantic import TypeAdapter

from alloyd.browser import probe
from alloyd.browser.errors import StopError
from alloyd.browser.probe import Candidate
from alloyd.browser.tab import Tab
from alloyd.domain.actions import SecretKind
from alloyd.domain.targets import Target
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import words
from alloyd.remedies import retry

_MAX_SECONDS = 20
_MAX_WORDS = 200
_MAX_CELLS = 4


class OutlineItem(Candidate):
    secret: SecretKind | None = None
    filled: bool = False
    """A field is not empty, or a box is ticked."""
    options: tuple[str, ...] = ()

    def target(self) -> Target:
        return Target(**{key: getattr(self, key) for key in Target.model_fields})

    def called(self) -> str:
        return self.name or self.label or self.attributes.get("name", "")

    def is_listed(self) -> bool:
        """It is one record's, so that to pick it is to pick the record."""
        return bool(self.within and self.within.key and (self.alike > 1 or self.within.column))

    def words(self) -> str:
        text = quoted(self.called())
        if self.family == "text" and (term := self.column or self.label):
            text = f"{quoted(term, 30)}: {text}"
        if not (self.within and self.is_listed()):
            return text
        cells = [cell for cell in self.within.cells if cell != self.name][:_MAX_CELLS]
        return f"{text} for {quoted(', '.join(cells), 80)}" if cells else text


_ITEMS = TypeAdapter(list[OutlineItem])


async def outline(
    tab: Tab, task: str, safe: Callable[[str], str], *, texts: bool = False
) -> list[OutlineItem]:
    """The top frame's items. One that `safe` would alter is left out: it may hold a secret."""
    wanted = {"words": list(dict.fromkeys(words(task)))[:_MAX_WORDS], "texts": texts}
    try:
        async with asyncio.timeout(_MAX_SECONDS):
            found = await probe.ask_json(tab.page.main_frame, "outline", wanted)
    except (Error, TimeoutError):
        raise StopError(retry("the page could not be read", end="")) from None
    items = [each for each in _ITEMS.validate_json(found) if each.called()]
    return [each for each in items if all(safe(text) == text for text in _texts(each))]


def _texts(item: OutlineItem) -> list[str]:
    cells = item.within.cells if item.within and item.is_listed() else ()
    return [item.called(), item.label, item.column, *cells, *item.options]
