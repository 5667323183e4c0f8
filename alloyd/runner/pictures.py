"""Takes a masked screenshot after each step, without holding up the run."""

import asyncio
from collections.abc import Awaitable, Callable

from alloyd.browser.guards.masking import masked_picture
from alloyd.browser.tab import Tab


class PictureTaker:
    def __init__(self, keep: Callable[[str, str, bytes], Awaitable[None]] | None) -> None:
        self._keep = keep
        self.hide: Callable[[str], str] = str
        """What this takes out of a text is covered in the pictures."""
        self._pictured: set[str] = set()
        self._taking: set[asyncio.Task[None]] = set()

    def take(self, tab: Tab, node: str, step: str) -> None:
        # Of a loop, whose steps' ids end in "@" and the row, only the first turn is pictured.
        shown, in_loop, _ = step.partition("@")
        if self._keep and not (in_loop and shown in self._pictured):
            self._pictured.add(shown)
            step = shown
            task = asyncio.create_task(self._take(tab, node, step))
            self._taking.add(task)
            task.add_done_callback(self._taking.discard)

    async def finish(self) -> None:
        """Waits for the pictures under way. One that fails does not fail the run."""
        await asyncio.gather(*self._taking, return_exceptions=True)

    async def _take(self, tab: Tab, node: str, step: str) -> None:
        if self._keep and (picture := await masked_picture(tab, self.hide)):
            await self._keep(node, step, picture)
