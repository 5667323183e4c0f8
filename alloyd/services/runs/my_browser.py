"""The user's own browser: its address, and the workflows that run in it.

Both are kept in the vault and not in a workflow, so no imported file can make the choice.
"""

from collections.abc import Collection

from alloyd.browser.my_browser.address import checked
from alloyd.browser.my_browser.pool import MyBrowserPool, UnavailableError
from alloyd.domain.base import Frozen
from alloyd.domain.runs import RunFinished
from alloyd.errors import AlloyError
from alloyd.remedies import Message, advise
from alloyd.services.feed import Feed
from alloyd.services.records import VaultRecords
from alloyd.store.store import Vault

_RECORD = "settings"
_WALLS = {"sign_in", "solve_captcha", "browser_refused"}


class MyBrowserSettings(Frozen):
    address: str | None = None
    workflows: frozenset[str] = frozenset()


class MyBrowser:
    def __init__(self, vault: Vault, feed: Feed) -> None:
        self.settings = MyBrowserSettings()
        self._records = VaultRecords(vault, "my browser", MyBrowserSettings)
        self._feed = feed
        self._pool: MyBrowserPool | None = None

    @property
    def is_connected(self) -> bool:
        return self._pool is not None and self._pool.is_connected

    def is_chosen(self, workflow_id: str) -> bool:
        return workflow_id in self.settings.workflows

    def pool(self) -> MyBrowserPool:
        """Raises UnavailableError if the user has named no browser."""
        if not self.settings.address:
            raise UnavailableError(advise("Alloy does not know your browser yet", "name_browser"))
        self._pool = self._pool or MyBrowserPool(self.settings.address)
        return self._pool

    async def load(self) -> None:
        self.settings = await self._records.get(_RECORD) or self.settings

    async def use(self, address: str | None) -> None:
        """Names the browser, or with None disconnects from it and forgets it."""
        if (address := address if address is None else checked(address)) == self.settings.address:
            return
        if self._pool and self._pool.is_in_use:
            raise AlloyError("A run is going in your browser; wait for its end, or cancel it.")
        await self._save(self.settings.but(address=address))
        await self.close()

    async def connect(self) -> None:
        """Connects now, while the user is there to allow it. Raises UnavailableError."""
        await self.pool().connect()
        self._feed.publish("status")

    async def choose(self, workflow_id: str, on: bool) -> None:
        if on:
            self.pool()
        chosen = self.settings.workflows
        await self._save(
            self.settings.but(workflows=chosen | {workflow_id} if on else chosen - {workflow_id})
        )

    async def on_forgotten(self, workflows: Collection[str]) -> None:
        for each in self.settings.workflows.intersection(workflows):
            await self.choose(each, on=False)

    async def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            await pool.close()

    async def _save(self, settings: MyBrowserSettings) -> None:
        before, self.settings = self.settings, settings
        try:
            await self._records.put(_RECORD, settings)
        except AlloyError:
            self.settings = before
            raise
        self._feed.publish("status")


def with_browser_advice(end: RunFinished, my_browser: bool) -> RunFinished:
    """After a sign-in or a bot check, offers the user's browser, or fits the advice to it."""
    walls = [each for each in end.remedies if each.code in _WALLS]
    if not walls or not end.reason:
        return end
    if not my_browser:
        offered = advise(end.reason, "use_my_browser")
        return end.because(Message(offered, offered, end))
    there = advise("", "pass_in_my_browser", end="")
    return end.because(Message(end.reason.replace(walls[0].text, there), there, end))
