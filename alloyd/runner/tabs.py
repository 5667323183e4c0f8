"""Maps each tab of the demonstration to a live tab of the run, node by node."""

from alloyd.browser.errors import StopError
from alloyd.browser.guards.watchdog import Watchdog
from alloyd.browser.launching.session import go_to
from alloyd.browser.tab import Tab
from alloyd.domain.steps import Step
from alloyd.domain.text import references
from alloyd.domain.workflows import Node
from alloyd.runner.context import RunContext


class Tabs:
    """A run's tabs. A node goes on in its ancestors' tabs, unless a parallel node has them."""

    def __init__(self, scope: RunContext) -> None:
        self._scope = scope
        self._ancestors = scope.workflow.ancestors()
        self._by_node: dict[str, dict[int, Tab]] = {}
        self._users: dict[Tab, str] = {}
        self._latest: dict[str, Tab] = {}
        self.watchdogs: dict[str, Watchdog] = {}
        """By node."""

    def begin(self, node: Node) -> None:
        self.watchdogs[node.id] = Watchdog(self._scope.session.context, lambda: self.latest(node))
        self._by_node[node.id] = {
            number: tab
            for parent in node.after
            for number, tab in self._by_node.get(parent, {}).items()
        }

    def leave(self, node: Node) -> None:
        """Drops the node's tabs, so that it and the nodes after it open new ones."""
        self._by_node[node.id] = {}
        self._latest.pop(node.id, None)

    def latest(self, node: Node) -> Tab | None:
        """The tab that the node last used, or else the one that a parent left to it."""
        found = (self._latest.get(each) for each in (node.id, *reversed(node.after)))
        return next((tab for tab in found if tab and self._is_free(tab, node)), None)

    async def of(self, node: Node, step: Step) -> Tab:
        mine = self._by_node[node.id]
        tab = mine.get(step.tab)
        # A node that was recorded by itself has tab numbers of its own.
        if tab is None and step.kind != "navigate" and not node.start:
            tab = self.latest(node)
        if tab is None or not self._is_free(tab, node):
            tab = await self._open(node, step)
        self.use(node, step.tab, tab)
        return tab

    def use(self, node: Node, number: int, tab: Tab) -> None:
        self._by_node[node.id][number] = self._latest[node.id] = tab
        self._users[tab] = node.id

    def follow(self, node: Node, step: Step, tab: Tab) -> None:
        """Switches to the tab that a step opened, whether or not the demonstration's did."""
        opened = self._scope.session.adopt(tab.popups[0], tab) if tab.popups else tab
        if step.expect.opened_tab is not None:
            self.use(node, step.expect.opened_tab, opened)
        elif step.expect.url and tab.page.url == tab.before.url:
            self.use(node, step.tab, opened)

    def _is_free(self, tab: Tab, node: Node) -> bool:
        is_ours = self._users[tab] in (node.id, *self._ancestors[node.id])
        return is_ours and not tab.page.is_closed()

    async def _open(self, node: Node, step: Step) -> Tab:
        is_first = node.id not in self._latest
        is_known = all(ref.name in self._scope.values for ref in references(node.start))
        if step.kind != "navigate" and not (node.start and is_first and is_known):
            raise StopError("its tab is not open")
        tab = await self._scope.session.new_tab()
        if step.kind != "navigate":
            await go_to(tab, self._scope.address(node.start))
        return tab
