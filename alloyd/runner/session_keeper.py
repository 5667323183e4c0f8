"""Keeps a browser session, with its sign-in, from one row of a batch to the next."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING

from alloyd.domain.workflows import Workflow

if TYPE_CHECKING:
    from alloyd.browser.launching.session import Session
    from alloyd.runner.inputs import Inputs

MAX_SPOILED = 2
"""So many rows in a row that succeed only in a fresh session end the keeping."""


class SessionKeeper:
    """Serves one run at a time. Only a run that succeeded hands its session on."""

    def __init__(self) -> None:
        self.was_reused = False
        """Whether the latest run began in the session of the one before."""
        self._held = AsyncExitStack()
        self._session: Session | None = None
        self._account: object = None
        self._spoiled = 0

    @asynccontextmanager
    async def session(
        self, fresh: AbstractAsyncContextManager[Session], workflow: Workflow, inputs: Inputs
    ) -> AsyncIterator[Session]:
        """The kept session if it is signed in as this run would be, or else the fresh one."""
        account = _account(workflow, inputs)
        if account != self._account:
            await self.aclose()
        session, self._session, self._account = self._session, None, account
        self.was_reused = session is not None
        async with self._held.pop_all() as held:
            session = session or await held.enter_async_context(fresh)
            yield session
            if self._session:
                self._held = held.pop_all()

    async def keep(self, session: Session) -> None:
        """Called inside `session` by a run that has succeeded."""
        if self.was_reused:
            self._spoiled = 0
        if self._spoiled < MAX_SPOILED and await session.start_over():
            self._session = session

    def note_spoiled(self) -> None:
        """A row failed in a kept session, and then succeeded in a fresh one."""
        self._spoiled += 1

    async def aclose(self) -> None:
        self._session = None
        await self._held.aclose()


def _account(workflow: Workflow, inputs: Inputs) -> object:
    """What tells one user from another: the secrets, and all that is entered up to a sign-in."""
    steps = [step for node in workflow.in_order() for step in node.steps]
    last = max((place for place, step in enumerate(steps, 1) if step.signs_in), default=0)
    entering = [step for step in steps[:last] if step.kind != "navigate"]
    values = [inputs.values.get(ref.name) for step in entering for ref in step.references()]
    return dict(inputs.secrets), entering, values
