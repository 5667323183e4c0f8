"""An agent node: the model picks one action at a time, until there is evidence that it is done."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from alloyd.browser.errors import CaptchaError, ElementNotFoundError, StopError
from alloyd.browser.outline import OutlineItem, outline
from alloyd.browser.probe import PageState
from alloyd.domain.actions import Message
from alloyd.domain.step_kinds import TOOLS, has
from alloyd.domain.steps import Expect, Step
from alloyd.domain.text import references
from alloyd.domain.traffic import origin
from alloyd.domain.wording import quoted, step_words
from alloyd.domain.workflows import Node
from alloyd.llm.agent import pick
from alloyd.llm.client import ModelClient
from alloyd.parsing.meaning import deed, words
from alloyd.runner.agent import sandbox
from alloyd.runner.agent.moves import Move, moves
from alloyd.runner.agent.sandbox import (
    AgentSandbox,
    StepPerformer,
    approve,
    later_nodes,
    penned,
    sites_of,
)
from alloyd.runner.agent.task import free_name, promised, task_of
from alloyd.runner.agent.trail import Trail
from alloyd.runner.agent.values import value_for
from alloyd.runner.replay import Replay

DONE = "Finish: the task is done"
GIVE_UP = "Give up: it cannot be done"
_OWN_TAB = -1
_CHANGING = set("add book order reply share cancel change edit rename set upload register".split())
_IN_WORDS = Expect(messages=(Message(text="Saved", tone="good"),))
"""With no demonstration to compare with, only a message that confirms is evidence."""
_MAX_REMEMBERED = 8


async def browse(
    replay: Replay, model: ModelClient, facts: Mapping[str, str], do: StepPerformer
) -> None:
    node, scope, tabs = replay.node, replay.scope, replay.tabs
    if any(id_.startswith(f"{node.id}~") for id_ in scope.inputs.earlier.commits):
        raise StopError("it made a change before, which it must not repeat; look at the site")
    number = node.steps[0].tab if node.steps else _OWN_TAB
    opens = node.steps[0].value if node.steps and node.steps[0].kind == "navigate" else ()
    start = node.start or opens
    is_known = all(ref.name in scope.values for ref in references(start))
    address = scope.address(start) if is_known else ""
    tab = None if opens else tabs.latest(node)
    if tab and origin(tab.page.url) == origin(address or tab.page.url):
        address = ""
    elif address := address or next(iter(sites_of(scope.workflow)), ""):
        tab = await scope.session.new_tab()
    else:
        raise StopError("the workflow has no site to work on; record a step there first")
    tabs.use(node, number, tab)
    releases = any(each.mode != "think" for each in later_nodes(scope.workflow, node))
    async with penned(replay, tab, do, releases=releases) as sandbox:
        agent = _Agent(node, sandbox, model, facts, number, Trail(node, scope))
        if address:
            await agent.open(address)
        await agent.work()


@dataclass
class _Agent:
    node: Node
    sandbox: AgentSandbox
    model: ModelClient
    facts: Mapping[str, str]
    number: int
    trail: Trail
    done: list[str] = field(default_factory=list)
    entered: list[str] = field(default_factory=list)
    """Since the last change: what the next one would send."""
    used: set[tuple[str, str]] = field(default_factory=set)
    """By page and label. Each is offered once, so that no change repeats and no loop forms."""
    changes: set[str] = field(default_factory=set)
    steps: int = 0

    def __post_init__(self) -> None:
        self._scope = self.sandbox.replay.scope
        self._task = task_of(self.node, self._scope)
        self._sites = sites_of(self._scope.workflow)
        self._deadline = time.monotonic() + sandbox.MAX_SECONDS
        self._items: list[OutlineItem] = []
        self._first = ""

    async def open(self, address: str) -> None:
        if origin(address) not in self._sites:
            raise self.sandbox.off_site(address)
        await self._make(Move(f"Open {origin(address)}", "navigate", value=address))

    async def work(self) -> None:
        for _ in range(sandbox.MAX_ACTIONS):
            if time.monotonic() > self._deadline:
                raise StopError(f"it took over {sandbox.MAX_SECONDS} seconds; split the task")
            view = await self._view()
            offered = await self._offered(view)
            ends = [DONE] * self._has_evidence() + [GIVE_UP]
            label = await pick(
                self.model, "node_agent", self._situation(view), [*offered, *ends], "Next action:"
            )
            if label == DONE:
                return await self._hand_over()
            if label == GIVE_UP:
                raise StopError("the model found no way to do it; reword it, or record its steps")
            self.used.add((view.url + "".join(view.headings), label))
            await self._try(offered[label])
        raise StopError(f"it was not done after {sandbox.MAX_ACTIONS} actions; split the task")

    async def _view(self) -> PageState:
        await self.sandbox.tab.rest(sandbox.REST_SECONDS)
        view = await self.sandbox.tab.view()
        if view.captcha:
            raise CaptchaError
        if origin(view.url) not in self._sites:
            raise self.sandbox.off_site(view.url)
        return view

    async def _offered(self, view: PageState) -> dict[str, Move]:
        tools, safe = self.node.tools, self._scope.safe
        about = f"{self._task} {' '.join(text[:80] for text in self.facts.values())}"
        await self._scope.note_secrets(self.sandbox.tab)
        self._items = await outline(self.sandbox.tab, about, safe, texts=TOOLS["read"] in tools)
        page, self._first = view.url + "".join(view.headings), self._first or view.url
        return {
            move.label: move
            for move in moves(self._items, view.url, self._sites, tools, about)
            if (page, move.label) not in self.used and move.label not in self.changes
            if move.kind != "back" or view.url != self._first
        }

    def _situation(self, view: PageState) -> str:
        safe = self._scope.safe
        lines = [f"Task: {self._task}"]
        lines += [f"{name}: {quoted(text, 300)}" for name, text in self.facts.items()]
        lines += [f"Did: {each}" for each in self.done[-_MAX_REMEMBERED:]]
        said = [*view.headings[:2], *(each.text for each in view.messages[:2])]
        return "\n".join([*lines, f"Page: {', '.join(quoted(safe(text), 100) for text in said)}"])

    async def _try(self, move: Move) -> None:
        sent = len(self.sandbox.replay.sent)
        try:
            await self._make(move)
        except ElementNotFoundError:
            if len(self.sandbox.replay.sent) > sent:
                raise
            self.done.append(f"{move.label} (it did not work)")
        popups, self.sandbox.origin_guard.popups = self.sandbox.origin_guard.popups, []
        if popups and move.kind == "click" and len(self.sandbox.replay.sent) == sent:
            await self.open(popups[0])

    async def _make(self, move: Move) -> None:
        step = await self._step(move)
        shown = self.trail.counterpart(step, move.item, self._items)
        if shown and (shown.commits or shown.signs_in):
            kept = {key: getattr(shown, key) for key in ("commits", "signs_in", "made_up")}
            step = step.but(expect=shown.expect, **kept)
        elif _announces(move):
            step = step.but(commits=True, expect=_IN_WORDS)
        if not step.commits and await self._do(step):
            step = step.but(id=self._new_id(), commits=True, expect=_IN_WORDS)
        if step.commits:
            await self._commit(step, move)
        self.trail.note(step, move.item, self._items)
        said = self._scope.safe(step_words(step, self._scope.values))
        if has(step.kind, "fills") and not step.commits:
            self.entered.append(_in_full(step, said))
        outcome = " (the site confirmed it)" if step.commits else ""
        is_entry = has(step.kind, "text")
        self.done.append((said if is_entry else move.label) + outcome)

    async def _step(self, move: Move) -> Step:
        site = origin(move.value if move.kind == "navigate" else self.sandbox.tab.page.url)
        step = move.step(self._new_id(), self.number, site)
        if move.item and has(move.kind, "text"):
            value = await value_for(
                move.item, site, self._task, self.facts, self._scope, self.model
            )
            return step.but(value=value)
        if move.kind == "read":
            term = move.item and (move.item.column or move.item.label)
            name = next(iter(self._owed()), None) or free_name(term or self.node.name, self._scope)
            return step.but(saves=name)
        return step

    def _new_id(self) -> str:
        """Never that of a demonstrated step, so that no judgement is saved as a repair."""
        self.steps += 1
        return f"{self.node.id}~{self.steps}"

    async def _do(self, step: Step) -> bool:
        # As its node's last step it is never skipped.
        self.sandbox.replay.node = self.node.but(steps=(*self.node.steps, step))
        return await self.sandbox.do(step)

    async def _commit(self, step: Step, move: Move) -> None:
        replay, scope = self.sandbox.replay, self._scope
        last = _in_full(step, step_words(step, scope.values)) if step.value else move.label
        what = f"at {step.site}: {'; '.join([*self.entered, last])}"
        shown = self.trail.counterpart(step, move.item, self._items)
        if scope.inputs.rehearse:
            scope.notes.append(scope.safe(f"A real run would make a change {what}."))
        elif not (shown and shown.commits and self.trail.is_next(step, move.item, self._items)):
            await self._ask(f"it would make a change that you did not show, {what}")
        self.changes.add(move.label)
        await self._do(step)
        if step.id not in replay.sent:
            raise StopError(f"the page will not send {move.label} again; record this step")
        self.entered.clear()

    async def _ask(self, what: str) -> None:
        began = time.monotonic()
        await approve(self.sandbox.replay, what)
        self._deadline += time.monotonic() - began

    def _owed(self) -> list[str]:
        workflow = self._scope.workflow
        others = {each.name for each in workflow.parameters}
        others |= {
            name for s in workflow.steps() if s not in self.node.steps for name in s.outputs()
        }
        return [n for n in promised(self.node) if n not in {*self.sandbox.replay.outputs, *others}]

    def _has_evidence(self) -> bool:
        """Until it has, the model cannot say that it is done."""
        replay, node = self.sandbox.replay, self.node
        if self._owed():
            return False
        verbs = [word for text in (node.prompt.purpose, node.name) for word in words(text)[:1]]
        shown = sum(step.commits for step in node.steps)
        if shown or any(deed(verb) or verb in _CHANGING for verb in verbs):
            return len(replay.sent) >= max(shown, 1)
        return bool(replay.sent or replay.outputs or self.trail.is_complete)

    async def _hand_over(self) -> None:
        """A later change must not rest on a page or a value that only the model vouches for."""
        outputs = self.sandbox.replay.outputs
        later = later_nodes(self._scope.workflow, self.node)
        steps = [step for each in later if each.mode == "replay" for step in each.steps]
        used = [ref.name for step in steps for ref in step.references() if ref.name in outputs]
        goes_on = any(
            self.node.id in each.after and each.steps and each.steps[0].kind != "navigate"
            for each in later
        )
        if self._scope.inputs.rehearse or not any(step.commits for step in steps):
            return
        if not self.trail.is_complete and (used or goes_on):
            values = [f"‹{name}› is {quoted(outputs[name], 300)}" for name in dict.fromkeys(used)]
            await self._ask(
                "a later change would rest on steps that you did not show: "
                + "; ".join([*self.done, *values])
            )


def _announces(move: Move) -> bool:
    item = move.item
    if item is None or move.kind != "click" or item.opens or item.banner:
        return False
    return deed(item.name) is not None and (item.role != "link" or len(words(item.name)) <= 2)


def _in_full(step: Step, said: str) -> str:
    """Whoever approves must see all that would be sent, not its first words."""
    text = "".join(part for part in step.value if isinstance(part, str))
    return said.replace(quoted(text), f"“{text}”", 1) if text else said
