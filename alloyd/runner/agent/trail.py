"""Compares what an agent does with what its node's demonstration did."""

from alloyd.browser.errors import StopError
from alloyd.browser.find import ElementSearch, FoundElement
from alloyd.browser.query import query_for
from alloyd.browser.tab import Tab
from alloyd.domain.steps import Step
from alloyd.domain.text import render
from alloyd.domain.workflows import Node
from alloyd.runner.context import RunContext


async def locate(tab: Tab, step: Step, scope: RunContext) -> FoundElement | None:
    """The step's element, if the page shows it as it stands."""
    pins = (part for pin in (step.aim.pins() if step.aim else ()) for part in pin.text)
    if step.aim is None or any(not isinstance(p, str) and p.name not in scope.values for p in pins):
        return None
    query = query_for(step, step.aim, scope.values)
    try:
        return await ElementSearch(tab, query, step.site, str, True, "until quiet").run()
    except StopError:
        return None


class Trail:
    """The run's approval covers a commit only at the end of the very steps that were shown."""

    def __init__(self, node: Node, scope: RunContext, tab: Tab) -> None:
        self.has_strayed = not node.steps
        self._scope = scope
        self._node = node
        self._tab = tab
        self._ahead = [s for s in node.steps if not s.optional and s.kind not in ("read", "hover")]

    @property
    def is_complete(self) -> bool:
        return not (self.has_strayed or self._ahead)

    async def follow(self, step: Step, found: FoundElement | None) -> Step | None:
        """Notes a step that is about to be done. Gives the demonstrated one if it is the next."""
        if self.has_strayed or step.kind == "hover":
            return None
        if step.kind == "read":
            for shown in (each for each in self._node.steps if each.saves == step.saves):
                self.has_strayed = not await self._is_aimed_alike(shown, step, found)
            return None
        ahead = self._ahead[0] if self._ahead else None
        if (
            ahead
            and self._says_alike(ahead, step)
            and await self._is_aimed_alike(ahead, step, found)
        ):
            return self._ahead.pop(0)
        self.has_strayed = True
        return None

    async def counterpart(self, step: Step, found: FoundElement | None) -> Step | None:
        """The demonstrated commit or sign-in on the same element, which says what must follow."""
        commits = [each for each in self._node.steps if each.commits]
        for shown in (*commits, *(each for each in self._scope.workflow.steps() if each.signs_in)):
            if await self._is_aimed_alike(shown, step, found):
                return shown
        return None

    def _says_alike(self, shown: Step, step: Step) -> bool:
        values = {**self._scope.values, **self._scope.secrets}
        if any(ref.name not in values for each in (shown, step) for ref in each.references()):
            return False
        if step.kind == "navigate":
            return self._scope.address(shown.value) == self._scope.address(step.value)
        is_alike = shown.checked == step.checked and not (shown.destination or shown.appends)
        return is_alike and render(shown.value, values) == render(step.value, values)

    async def _is_aimed_alike(self, shown: Step, step: Step, found: FoundElement | None) -> bool:
        if (shown.kind, shown.site) != (step.kind, step.site):
            return False
        if shown.aim is None or found is None:
            return shown.aim is None and step.aim is None
        other = await locate(self._tab, shown, self._scope)
        if other is None or other.how != "same":
            return False
        return other.frame is found.frame and other.seen.path == found.seen.path
