"""Takes masked screenshots for a run's steps, without holding up the run."""

import asyncio
from collections.abc import Awaitable, Callable

from alloyd.browser.guards.masking import masked_picture
from alloyd.browser.tab import Tab


class PictureTaker:
    """Steps are noted as they end, and those noted since a node's last picture share its next."""

    def __init__(self, keep: Callable[[str, str, bytes], Awaitable[None]] | None) -> None:
        self._keep = keep
        self.hide: Callable[[str], str] = str
        """What this takes out of a text is covered in the pictures."""
        self._pictured: set[str] = set()
        self._due: dict[str, dict[Tab, list[str]]] = {}
        self._taking: set[asyncio.Task[None]] = set()

    def note(self, tab: Tab, node: str, step: str) -> None:
        # Of a loop, whose steps' ids end in "@" and the row, only the first turn is pictured.
        shown, in_loop, _ = step.partition("@")
        if self._keep and not (in_loop and shown in self._pictured):
            self._pictured.add(shown)
            self._due.setdefault(node, {}).setdefault(tab, []).append(shown)

    def take(self, node: str) -> None:
        """Begins the picture for the node's noted steps."""
        for tab, steps in self._due.pop(node, {}).items():
            task = asyncio.create_task(self._take(tab, node, steps))
            self._taking.add(task)
            task.add_done_callback(self._taking.discard)

    async def finish(self) -> None:
        """Waits for the pictures under way. One that fails does not fail the run."""
        await asyncio.gather(*self._taking, return_exceptions=True)

    async def _take(self, tab: Tab, node: str, steps: list[str]) -> None:
        if self._keep and (picture := await masked_picture(tab, self.hide)):
            for step in steps:
                await self._keep(node, step, picture)
