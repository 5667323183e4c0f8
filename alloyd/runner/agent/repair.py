"""Repairs a step whose element is gone. The model proposes; code or a person confirms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote_plus, urlsplit

from alloyd.browser.errors import AmbiguousError, ElementNotFoundError, OutOfReachError, StopError
from alloyd.browser.find import fingerprint
from alloyd.browser.likeness import shares_identity
from alloyd.browser.outline import OutlineItem, outline
from alloyd.browser.query import bears_pins, query_for
from alloyd.domain.step_kinds import TOOLS, has
from alloyd.domain.steps import Aim, Expect, Step
from alloyd.domain.text import references
from alloyd.domain.traffic import origin
from alloyd.domain.wording import aim_words, quoted, step_words
from alloyd.llm.agent import pick
from alloyd.llm.client import ModelClient, ModelError
from alloyd.parsing.meaning import deed, without, words
from alloyd.remedies import Message
from alloyd.runner.agent.moves import likeliest, stays_on
from alloyd.runner.agent.sandbox import (
    AgentSandbox,
    StepPerformer,
    approve,
    later_nodes,
    penned,
    sites_of,
)
from alloyd.runner.inputs import DETOUR
from alloyd.runner.replay import Replay

NONE = "None of these"
MAX_CHOICES = 12


async def repair(replay: Replay, step: Step, stop: ElementNotFoundError, do: StepPerformer) -> None:
    """Performs the step after all, or raises: `stop` itself where no repair may be tried."""
    model, aim = replay.scope.inputs.model, step.aim
    if model is None or aim is None or not _may_repair(replay, step, aim, stop):
        raise stop
    tab = await replay.tabs.of(replay.node, step)
    if origin(tab.page.url) != step.site or await replay.is_on_page(step):
        raise stop
    items = await outline(tab, f"{aim.target.name} {aim.target.section}", replay.scope.safe)
    try:
        async with penned(replay, tab, do, releases=True) as sandbox:
            remains = await _Repair(sandbox, model, step, aim, stop, items).run()
    except ModelError as error:
        raise StopError(
            Message(f"{stop}; no repair was tried. {str(error).rstrip('.')}", stop, error)
        ) from None
    if remains:
        await do(replay, step)


def _may_repair(replay: Replay, step: Step, aim: Aim, stop: ElementNotFoundError) -> bool:
    """A pinned name is a record's, and what is missing under it cannot be replaced."""
    is_there = isinstance(stop, OutOfReachError | AmbiguousError)
    is_elsewhere = aim.target.frame is not None or step.expect.opened_tab is not None
    is_record = aim.name is not None or (aim.label is not None and references(aim.label.text))
    is_allowed = has(step.kind, "repairable") and TOOLS[step.kind] in replay.node.tools
    return is_allowed and not (step.id in replay.sent or is_there or is_elsewhere or is_record)


@dataclass
class _Repair:
    sandbox: AgentSandbox
    model: ModelClient
    step: Step
    aim: Aim
    stop: ElementNotFoundError
    items: Sequence[OutlineItem]

    def __post_init__(self) -> None:
        self._replay, self._scope = self.sandbox.replay, self.sandbox.replay.scope
        self._sought = query_for(self.step, self.aim, self._scope.values)
        self._gone = aim_words(self.aim, self._scope.values, self.step.kind == "read")
        node = self._replay.node
        place = node.steps.index(self.step)
        self._before = node.steps[place - 1] if place else None
        later = (step for each in later_nodes(self._scope.workflow, node) for step in each.steps)
        self._leads_to_change = any(step.commits for step in (*node.steps[place:], *later))

    async def run(self) -> bool:
        """Whether the step itself remains to be done, now that a detour has led to it."""
        bearing = [each for each in self.items if bears_pins(self._sought, each)]
        kin = [each for each in bearing if each.family == self.aim.target.family]
        name = words(self.aim.target.name)
        is_there = self.step.kind != "read" and any(words(each.name) == name for each in kin)
        records = {(each.within.cells, each.rank) for each in kin if each.within}
        if is_there or (self.aim.row and len(records) != 1):
            raise self.stop
        substitutes = self._substitutes(kin)
        if item := await self._pick(substitutes):
            return await self._substitute(item, is_only=len(substitutes) == 1)
        if item := await self._pick([each for each in self._ways() if each not in substitutes]):
            await self._detour(item)
            return True
        raise self.stop

    def _usable(self, item: OutlineItem) -> bool:
        is_on_site = stays_on(item, self.sandbox.tab.page.url, sites_of(self._scope.workflow))
        return item.enabled and is_on_site and (bool(self.aim.row) or not item.is_listed())

    def _substitutes(self, kin: list[OutlineItem]) -> list[OutlineItem]:
        """Nothing proves a wrong reading wrong, so a `read` is never aimed at something else."""
        old, step = self.aim.target, self.step
        others = (s.aim.target.name for s in self._replay.node.steps if s.aim and s is not step)
        taken = [
            words(name) for name in (*old.rivals, *(others if old.family != "control" else ()))
        ]
        secrets = {each.name for each in self._scope.workflow.parameters if each.kind == "secret"}
        is_secret = any(ref.name in secrets for ref in step.references())
        return [
            each
            for each in kin
            if step.kind != "read" and self._usable(each) and words(each.name) not in taken
            if step.kind != "enter" or bool(each.secret) == is_secret
            if step.commits or step.signs_in or each.family != "control" or not deed(each.name)
        ]

    def _ways(self) -> list[OutlineItem]:
        if self.aim.row or TOOLS["click"] not in self._replay.node.tools:
            return []
        controls = [each for each in self.items if each.family == "control" and self._usable(each)]
        rivals = [words(name) for name in self.aim.target.rivals]
        return [each for each in controls if not deed(each.name) and words(each.name) not in rivals]

    async def _pick(self, items: list[OutlineItem]) -> OutlineItem | None:
        old = self.aim.target
        labels = [each.words() for each in items]
        items = [each for each in items if labels.count(each.words()) == 1]
        about = f"{old.name} {old.section} {' '.join(self.step.expect.headings[:1])}"
        # A small model shuns a choice that begins with a quotation mark.
        choices = {re.sub("[“”]", "", e.words()): e for e in likeliest(items, about, MAX_CHOICES)}
        if not choices:
            return None
        gone = self._scope.safe(f"Gone: {self._gone}")
        ask = self._scope.safe(f"Which is most like {self._gone}?")
        return choices.get(await pick(self.model, "node_agent_repair", gone, [*choices, NONE], ask))

    async def _substitute(self, item: OutlineItem, *, is_only: bool) -> bool:
        step, expect = self.step, self.step.expect
        # The new fingerprint is of this run's record.
        row = zip(self.aim.row, self._sought.row, strict=True)
        pins = tuple(pin.but(was=exact.text) for pin, exact in row)
        new = step.but(aim=self.aim.but(target=fingerprint(item, self.aim.target), row=pins))
        instead = f"{self._gone} is gone, and the model would use {item.words()} instead"
        is_sent = step.commits or step.signs_in
        is_checkable = step.kind == "click" and bool(expect.url or expect.headings) and not is_sent
        is_forced = item.family != "control" and is_only and not self._leads_to_change
        is_marked = item.family != "control" and shares_identity(self.aim.target, item)
        is_vouched = is_checkable or (not is_sent and (is_forced or is_marked))
        if not is_vouched and not (step.commits and self._scope.inputs.rehearse):
            await approve(self._replay, instead + (", to make the change" * step.commits))
        await self._do(new, item)
        if is_checkable and not await self._shows(expect):
            await self._keep_detour(item)
            return True
        self._scope.notes.append(self._scope.safe(f"Repaired: {item.words()} for {self._gone}."))
        self._scope.repairs += [] if self._sought.is_moved() else [new]
        return False

    async def _do(self, step: Step, item: OutlineItem) -> None:
        repairs = len(self._scope.repairs)
        await self.sandbox.do(step)
        # Replay notes what it heals, and this is not confirmed yet.
        self._scope.repairs[repairs:] = [
            s for s in self._scope.repairs[repairs:] if s.id != step.id
        ]
        # Also if a new page followed: once saved, the step would run unblocked.
        if self.sandbox.blocker.held and not step.commits:
            raise StopError(
                f"{self.stop}; {item.words()} would change something, and was held back"
            )

    def _click(self, item: OutlineItem) -> Step:
        step, aim = self.step, Aim(target=item.target())
        return Step(id=DETOUR + step.id, kind="click", tab=step.tab, site=step.site, aim=aim)

    async def _detour(self, item: OutlineItem) -> None:
        await self._do(self._click(item), item)
        await self._keep_detour(item)

    async def _keep_detour(self, item: OutlineItem) -> None:
        """It may have led to another record's page, unless the step before used to end there."""
        if self.aim.row or not await self._replay.is_on_page(self.step):
            raise StopError(f"{self.stop}; the model tried {item.words()}, which leads elsewhere")
        view, before = await self.sandbox.tab.view(), self._before
        expect = self.step.expect
        is_checked_next = not self._leads_to_change and bool(expect.url or expect.headings)
        if not (is_checked_next or (before and await self._shows(before.expect))):
            page = quoted(next(iter(view.headings), view.url))
            words_ = step_words(self.step, self._scope.values)
            await approve(
                self._replay, f"the model clicked {item.words()}, and on {page} would: {words_}"
            )
        self._scope.notes.append(
            self._scope.safe(f"Repaired: {self._gone} is behind {item.words()}.")
        )
        landed = view.url if view.url != self.sandbox.tab.before.url else None
        self._scope.repairs.append(self._click(item).but(expect=Expect(url=landed)))

    async def _shows(self, expect: Expect) -> bool:
        """Whether the page is the demonstrated one. Before a change, every sign must agree."""
        view, own = await self.sandbox.tab.view(), self._scope.own_words()

        def place(url: str) -> str:
            text = without(unquote_plus(urlsplit(url)._replace(scheme="").geturl()), own)
            return re.sub(r"(?<=[/=])\d+", "", text) if self.aim.row else text

        shown, found = (
            {tuple(words(without(text, own))) for text in headings}
            for headings in (expect.headings, view.headings)
        )
        signs = [place(expect.url) == place(view.url)] if expect.url else []
        signs += [shown <= found] if any(shown) else []
        return bool(signs) and (all(signs) if self._leads_to_change else any(signs))
