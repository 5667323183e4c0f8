"""Compares what an agent does with what its node's demonstration did."""

from collections.abc import Sequence

from alloyd.browser.choice import choose
from alloyd.browser.outline import OutlineItem
from alloyd.browser.query import query_for
from alloyd.domain.steps import Step
from alloyd.domain.text import render
from alloyd.domain.workflows import Node
from alloyd.runner.context import RunContext


class Trail:
    """The run's approval covers a commit only at the end of the very steps that were shown."""

    def __init__(self, node: Node, scope: RunContext) -> None:
        self.has_strayed = not node.steps
        self._scope = scope
        self._node = node
        self._ahead = [s for s in node.steps if not s.optional and s.kind not in ("read", "hover")]

    @property
    def is_complete(self) -> bool:
        return not (self.has_strayed or self._ahead)

    def is_next(self, step: Step, item: OutlineItem | None, items: Sequence[OutlineItem]) -> bool:
        if self.has_strayed or not self._ahead:
            return False
        shown = self._ahead[0]
        if not self._is_aimed_alike(shown, step, item, items) or shown.checked != step.checked:
            return False
        values = {**self._scope.values, **self._scope.secrets}
        if any(ref.name not in values for each in (shown, step) for ref in each.references()):
            return False
        if step.kind == "navigate":
            return self._scope.address(shown.value) == self._scope.address(step.value)
        return render(shown.value, values) == render(step.value, values)

    def note(self, step: Step, item: OutlineItem | None, items: Sequence[OutlineItem]) -> None:
        if step.kind == "read":
            is_used = any(step.saves == each.saves for each in self._node.steps)
            shown = self.counterpart(step, item, items)
            self.has_strayed |= is_used and (shown is None or shown.saves != step.saves)
        elif self.is_next(step, item, items):
            del self._ahead[0]
        else:
            self.has_strayed = True

    def counterpart(
        self, step: Step, item: OutlineItem | None, items: Sequence[OutlineItem]
    ) -> Step | None:
        """The demonstrated step on the same element, which says what must follow."""
        steps = (*self._node.steps, *(s for s in self._scope.workflow.steps() if s.signs_in))
        return next((s for s in steps if self._is_aimed_alike(s, step, item, items)), None)

    def _is_aimed_alike(
        self, shown: Step, step: Step, item: OutlineItem | None, items: Sequence[OutlineItem]
    ) -> bool:
        values = self._scope.values
        if (shown.kind, shown.site) != (step.kind, step.site):
            return False
        if shown.aim is None or item is None:
            return shown.aim is None and item is None
        pinned = (part for pin in shown.aim.pins() for part in pin.text)
        if any(not isinstance(part, str) and part.name not in values for part in pinned):
            return False
        choice = choose(query_for(shown, shown.aim, values), items)
        return choice.how == "same" and choice.seen is not None and choice.seen.index == item.index
