"""Tests a node's conditions as soon as their values are known, and always before a change."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from alloyd.browser import probe
from alloyd.browser.stop import StopError
from alloyd.domain.conditions import UndecidedError, is_met
from alloyd.domain.flow import Condition
from alloyd.domain.meaning import words
from alloyd.domain.steps import Step
from alloyd.domain.wording import quoted
from alloyd.runner.replay import Replay

_REST_SECONDS = 30.0


@dataclass
class Conditions:
    replay: Replay
    pending: list[Condition]
    cells: Mapping[str, str] = field(default_factory=dict)
    """In a loop, the row by its columns."""
    language: str = ""

    async def check(self, step: Step | None) -> None:
        """Before a step, or with None after the last. Raises StopError if one does not hold."""
        is_last_chance = step is None or step.commits
        for condition in list(self.pending):
            text = await self._text(condition, step, is_last_chance=is_last_chance)
            if text is not None:
                self.pending.remove(condition)
                self._test(condition, text)
            elif is_last_chance:
                known = ", ".join(map(quoted, self.cells))
                hint = f"; the row's columns are {known}" if known else ""
                raise StopError(f"nothing gives ‹{condition.subject}› in time to test it{hint}")

    async def _text(
        self, condition: Condition, step: Step | None, *, is_last_chance: bool
    ) -> str | None:
        replay = self.replay
        if condition.subject is not None:
            named = (v for k, v in self.cells.items() if words(k) == words(condition.subject or ""))
            return next(named, replay.scope.values.get(condition.subject))
        # The page is the one that the node works on, so not one that it only passes through.
        passes = step is not None and (step.kind == "navigate" or step.expect.url is not None)
        if passes and not is_last_chance:
            return None
        tab = await replay.tabs.of(replay.node, step) if step else replay.tabs.latest(replay.node)
        if tab is None or await tab.rest(_REST_SECONDS) is None:
            raise StopError("there is no page at rest to test")
        return str(await probe.ask(tab.page.main_frame, "pageText"))

    def _test(self, condition: Condition, text: str) -> None:
        language = self.replay.scope.languages.get(condition.subject or "", self.language)
        try:
            holds = is_met(condition, text, datetime.now().astimezone().date(), language)
        except UndecidedError as error:
            raise StopError(str(error)) from None
        if not holds:
            found = f", and it is {quoted(text)}" if condition.subject else ""
            raise StopError(f"it runs only if {condition.words()}{found}", "skipped")
