"""Performs an agent's steps, and has each change approved before it is sent."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from playwright.async_api import Error

from alloyd.browser import probe
from alloyd.browser.errors import CaptchaError, SignedOutError, StopError, StuckError
from alloyd.browser.find import FoundElement
from alloyd.domain.actions import Message, Request
from alloyd.domain.runs import StepDone
from alloyd.domain.step_kinds import has
from alloyd.domain.steps import Expect, Step
from alloyd.domain.text import outline, render
from alloyd.domain.traffic import kind_of, may_change, origin
from alloyd.domain.wording import quoted, step_words
from alloyd.parsing.meaning import deed, words
from alloyd.runner.agent.sandbox import AgentSandbox, approve, sites_of
from alloyd.runner.agent.steps import PlannedStep
from alloyd.runner.agent.tools import ToolError
from alloyd.runner.agent.trail import Trail, locate

_CONFIRMATION = (Message(text="Saved", tone="good"),)
"""Expected where nothing was demonstrated, so that a silent page is no evidence."""
_SIGNS = ("requests", "url", "headings", "messages", "dialogs", "download")
_Destination = frozenset[tuple[str, ...]]


@dataclass
class Actor:
    sandbox: AgentSandbox
    trail: Trail
    replaced: list[Step] = field(default_factory=list)
    """In a repair, the demonstrated commits that the agent's stand in for, in order."""
    done: list[Step] = field(default_factory=list)
    """Each with what followed it as its `expect`."""
    made: list[str] = field(default_factory=list)
    """Each confirmed change in words, with what was entered for it."""
    _entered: list[str] = field(default_factory=list)
    _approved: dict[str, _Destination] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._replay, self._scope = self.sandbox.replay, self.sandbox.replay.scope

    def changes(self) -> list[Step]:
        return [step for step in self.done if step.commits]

    def words(self, step: Step) -> str:
        """The step with its text and row in full: whoever approves must see all that is sent."""
        values = self._scope.values
        said = step_words(step, values)
        row = ", ".join(outline(pin.text) for pin in step.aim.row) if step.aim else ""
        is_known = all(ref.name in values for ref in step.references())
        for text in filter(None, (row, render(step.value, values) if is_known else "")):
            said = said.replace(quoted(text), f"“{text}”", 1)
        return self._scope.safe(said)

    async def do(self, planned: PlannedStep, later: Sequence[PlannedStep] = ()) -> Step:
        """Raises ToolError if the agent may go on. `later` are the rest of the model's answer."""
        step = planned.step
        if step.kind == "navigate" and step.site not in sites_of(self._scope.workflow):
            raise ToolError(str(self.sandbox.off_site(step.site)))
        try:
            step = await self._do(planned, later)
        except StopError as stop:
            is_final = isinstance(stop, StuckError | SignedOutError | CaptchaError)
            if is_final or stop.status != "failed" or step.id in self._replay.sent:
                raise
            self.trail.has_strayed = True
            raise ToolError(f"{self.words(step)}: {stop}") from None
        if step.commits:
            self.made.append("; ".join([*self._entered, self.words(step)]))
            self._entered.clear()
        elif has(step.kind, "fills") or step.kind == "upload":
            self._entered.append(self.words(step))
        self.done.append(await self._with_effects(step))
        return step

    async def _do(self, planned: PlannedStep, later: Sequence[PlannedStep]) -> Step:
        step, tab = planned.step, self.sandbox.tab
        found = await locate(tab, step, self._scope)
        next_shown = await self.trail.follow(step, found)
        shown = next_shown or await self.trail.counterpart(step, found)
        if shown and (shown.commits or shown.signs_in):
            # Off the shown path, the request need not carry the demonstration's values.
            signs = {key: getattr(shown.expect, key) for key in _SIGNS}
            expect = shown.expect if next_shown or self.replaced else Expect(**signs)
            step = step.but(commits=shown.commits, signs_in=shown.signs_in, made_up=shown.made_up)
            step = step.but(expect=expect)
            if step.commits and (not next_shown or self._scope.inputs.rehearse):
                await self._clear(step, [each for each in expect.requests if each.url], later)
        elif change := await self._try(planned, found, later):
            step = change
        else:
            return step
        await self.sandbox.do(step)
        if step.commits and step.id not in self._replay.sent:
            raise StopError(f"the page will not send {self.words(step)} again", "needs_you")
        return step

    async def _try(
        self, planned: PlannedStep, found: FoundElement | None, later: Sequence[PlannedStep]
    ) -> Step | None:
        """Does a step with changes held back. If it has one, gives the approved step to do."""
        step = planned.step
        is_announced = planned.is_change or _announces(step)
        requests = await _form_request(step, found)
        # What goes over a socket cannot be held back, so such a step is not tried first.
        if not requests and not (is_announced and self.sandbox.tab.has_socket):
            requests = await self.sandbox.do(step, hold_reads=is_announced)
            if not requests:
                return None
            said = self._scope.safe(step_words(step, self._scope.values))
            held = StepDone(node=self._replay.node.id, step=step.id, words=said, note="held back")
            await self._scope.report(held)
        await self._clear(step, requests, later)
        is_link = step.kind == "navigate" or (step.aim and step.aim.target.role == "link")
        if requests and not any(map(may_change, requests)) and not (planned.is_change and is_link):
            return step
        return self._as_commit(step)

    def _as_commit(self, step: Step) -> Step:
        step = step.but(commits=True, expect=step.expect.but(messages=_CONFIRMATION))
        for shown in self.replaced[len(self.changes()) :][:1]:
            messages = (*shown.expect.messages, *_CONFIRMATION)
            expect = shown.expect.but(
                requests=(), url=None, headings=(), messages=messages, dialogs=step.expect.dialogs
            )
            step = step.but(expect=expect, made_up=shown.made_up)
        return step

    async def _clear(
        self, step: Step, requests: Sequence[Request], later: Sequence[PlannedStep]
    ) -> None:
        """Has a change approved, with the like ones that follow it. Raises StopError otherwise."""
        destination = frozenset((origin(each.url), *kind_of(each)) for each in requests)
        if self._approved.pop(step.id, None) == destination:
            return
        like = [step]
        for each in later:
            if not _is_like(step, each.step):
                break
            like.append(each.step)
        sent = ", ".join(dict.fromkeys(f"{each.method} {each.url}" for each in requests))
        count = f"{len(like)} changes" if len(like) > 1 else "a change"
        listed = "; ".join([*self._entered, *map(self.words, like)])
        if not (step.aim and step.aim.row) and (title := await self.sandbox.tab.page.title()):
            listed += f", on the page {quoted(self._scope.safe(title), 200)}"
        what = f"({f'sending {sent}' if sent else f'at {step.site}'}): {listed}"
        if self._scope.inputs.rehearse:
            self._scope.notes.append(self._scope.safe(f"A real run would make {count} {what}."))
            raise StopError("all is ready for it, and a rehearsal ends here", "rehearsed")
        await approve(self._replay, f"it would make {count} that you did not show {what}")
        self._approved |= {each.id: destination for each in like[1:]}

    async def _with_effects(self, step: Step) -> Step:
        if not step.commits and (has(step.kind, "fills") or step.kind == "read"):
            return step
        tab = self.sandbox.tab
        view = await tab.view()
        has_moved = view.url != tab.before.url
        headings = tuple(each for each in view.headings if each not in tab.before.headings)
        expect = step.expect.but(url=view.url if has_moved else None, headings=headings)
        if step.commits:
            sent = tuple(each.request for each in tab.flights() if may_change(each.request))
            expect = expect.but(requests=sent, messages=view.fresh)
        return step.but(expect=expect)


async def _form_request(step: Step, found: FoundElement | None) -> list[Request]:
    """What a form's button would send. It is not tried, since many forms can be sent only once."""
    with suppress(Error):
        if (
            found
            and step.kind == "click"
            and (url := await probe.ask_about(found.element, "postsTo"))
        ):
            request = Request(method="POST", url=url.partition("?")[0], kind="page")
            return [request] if may_change(request) else []
    return []


def _announces(step: Step) -> bool:
    """Whether its wording or address speaks of a change, which even a plain link may make."""
    if step.kind == "navigate":
        address = urlsplit(outline(step.value))
        return any(map(deed, [*words(address.path)[-1:], *words(address.query)]))
    target = step.aim.target if step.aim and step.kind == "click" else None
    if target is None or target.opens or target.banner:
        return False
    return deed(target.name) is not None and (target.role != "link" or len(words(target.name)) <= 2)


def _is_like(step: Step, other: Step) -> bool:
    """Whether both do the same kind of thing to a row of a list."""
    if not (step.aim and step.aim.row and other.aim and other.aim.row):
        return False
    return step.kind == other.kind and step.aim.target.role == other.aim.target.role
