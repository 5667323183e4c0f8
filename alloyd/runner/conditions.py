"""Tests a node's conditions as soon as their values are known, and always before a change."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from alloyd.browser import probe
from alloyd.browser.errors import StopError
from alloyd.domain.conditions.evaluate import UndecidedError, is_met
from alloyd.domain.flow import Condition
from alloyd.domain.steps import Step
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import words
from alloyd.runner.replay import Replay

_REST_SECONDS = 30.0


@dataclass
class Conditions:
    replay: Replay
    pending: list[Condition]
    cells: Mapping[str, str] = field(default_factory=dict)
    """In a loop, the row by its columns."""
    language: str = ""
    before_change: Callable[[], Awaitable[None]] | None = None
    """Awaited once all hold, before each step that changes something."""
    _texts: dict[str | None, str] = field(default_factory=dict)
    """By subject, for a condition whose alternatives become known at different steps."""

    async def check(self, step: Step | None) -> None:
        """Tests what it can before a step, or after the last (None). Raises StopError."""
        is_last_chance = step is None or step.commits
        for condition in list(self.pending):
            comparisons = condition.comparisons()
            for each in (c for c in comparisons if c.subject not in self._texts):
                text = await self._text(each, step, is_last_chance=is_last_chance)
                if text is not None:
                    self._texts[each.subject] = text
                elif is_last_chance:
                    known = ", ".join(map(quoted, self.cells))
                    hint = f"; the row's columns are {known}" if known else ""
                    raise StopError(f"nothing gives ‹{each.subject}› in time to test it{hint}")
            if all(each.subject in self._texts for each in comparisons):
                self.pending.remove(condition)
                self._test(condition)
        if step and step.commits and self.before_change:
            await self.before_change()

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

    def _test(self, condition: Condition) -> None:
        """One alternative that holds is enough, even if another cannot be decided."""
        today, undecided = datetime.now().astimezone().date(), None
        for each in condition.comparisons():
            language = self.replay.scope.languages.get(each.subject or "", self.language)
            try:
                if is_met(each, self._texts[each.subject], today, language):
                    return
            except UndecidedError as error:
                undecided = str(error)
        if undecided:
            raise StopError(undecided)
        subjects = dict.fromkeys(each.subject for each in condition.comparisons() if each.subject)
        texts = " and ".join(quoted(self._texts[each]) for each in subjects)
        found = f", and {'it is' if len(subjects) == 1 else 'they are'} {texts}" if texts else ""
        raise StopError(f"it runs only if {condition.words()}{found}", "skipped")
