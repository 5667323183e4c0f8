"""One run from its start to its end: what it may do, whom it may ask, and in which browser."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from alloyd.browser.launching.launch import BrowserPool
from alloyd.browser.my_browser.pool import UnavailableError
from alloyd.domain.runs import CommitSent, Progress, Question, RunApproved, RunFinished, commits
from alloyd.domain.wording import quoted, step_words
from alloyd.errors import AlloyError
from alloyd.llm.client import ModelClient
from alloyd.remedies import Message, retry
from alloyd.runner.advice import without_retry_advice
from alloyd.runner.inputs import EarlierProgress, Inputs, Through
from alloyd.runner.summary import titled
from alloyd.services.notices.notice import Notice
from alloyd.services.runs.approvals import Approvals
from alloyd.services.runs.endings import cut_short, with_changes_made
from alloyd.services.runs.inputs import RunInputs
from alloyd.services.runs.log import SHORT_ID, RunLog, masked
from alloyd.services.runs.my_browser import MyBrowser, with_browser_advice
from alloyd.services.runs.options import RunOptions
from alloyd.services.runs.plans import Plan
from alloyd.services.runs.questions import WAIT_MINUTES, Questions

_IN_THE_WINDOW = " Use Alloy's window, do nothing else there, and then hand back."
_IN_THE_TAB = " Use the tab that has come forward in your browser; the run then goes on by itself."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunDependencies:
    """The services that every run uses."""

    log: RunLog
    inputs: RunInputs
    browsers: BrowserPool
    my_browser: MyBrowser
    approvals: Approvals
    questions: Questions
    mask: Callable[[str], str]


@dataclass(eq=False)
class ActiveRun:
    dependencies: RunDependencies
    plan: Plan
    options: RunOptions
    approved: bool
    id: str = ""
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    was_declined: bool = False
    """The user answered a question with no, and so knows why the run stopped."""
    _reported: list[Progress] = field(default_factory=list)
    _cancelled: str | None = None
    _work: asyncio.Task[RunFinished] | None = None
    _asking: asyncio.Lock = field(default_factory=asyncio.Lock)
    _unanswered: bool = False
    _model: ModelClient | None = None

    def cancel(self, cause: str) -> None:
        if self._work and not self._cancelled:
            self._work.cancel()
        self._cancelled = self._cancelled or cause

    def notice(self, kind: Literal["failed", "needs_you"], text: str) -> Notice:
        return Notice(
            kind=kind,
            text=text,
            workflow=self.plan.workflow.name,
            workflow_id=self.plan.saved.id,
            run=self.id,
            schedule=self.options.schedule,
        )

    async def outcome(self) -> RunFinished:
        end, values = await self._end(), self.plan.values
        if self._model:
            end = end.but(model_calls=self._model.calls, tokens=self._model.tokens)
        if not end.reason:
            return end
        end = with_browser_advice(end, self.plan.my_browser)
        names = {
            step.id: f"{step_words(step, values)} in {quoted(titled(node, values))}"
            for node in self.plan.workflow.nodes
            for step in node.steps
            if step.commits
        }
        events = [each.event for each in await self.dependencies.log.read(self.id)]
        return with_changes_made(end, self.id[:SHORT_ID], events, names)

    async def _end(self) -> RunFinished:
        self._work = asyncio.create_task(self._run_if_approved())
        if self._cancelled:
            self._work.cancel()
        try:
            return self._with_notes(await self._work)
        except asyncio.CancelledError:
            cause = self._cancelled or "The run was cancelled"
            return cut_short(
                self._reported, "cancelled", cause, retry(cause, "; run it again when you like")
            )
        except UnavailableError as error:
            return RunFinished(status="needs_you", reason=str(error))
        except AlloyError as error:
            if not commits(self._reported)[1]:
                return RunFinished(status="failed", reason=str(error))
            doubt = "A change was being sent; look at the site to see whether it was made."
            reason = without_retry_advice(Message(str(error), error))
            return RunFinished(status="unknown", reason=Message(f"{reason} {doubt}", reason))
        except Exception:
            log.exception("A run met a fault.")
            cause = "The run met a fault in Alloy"
            return cut_short(
                self._reported, "failed", cause, f"{cause}; the daemon's log says where."
            )

    async def _run_if_approved(self) -> RunFinished:
        preflight = await self.dependencies.approvals.preflight(self.plan, self.options)
        if obstacle := preflight.obstacle(approved=True):
            return RunFinished(status="needs_you", reason=obstacle)
        if preflight.needs_approval and not self.approved:
            question = Question(kind="approval", node="", text=preflight.question())
            if await self._ask(question) is None:
                return RunFinished(status="needs_you", reason=preflight.refusal())
            await self.dependencies.log.append(self.id, RunApproved())
        return await self._execute()

    async def _execute(self) -> RunFinished:
        from alloyd.runner.graph import execute

        dependencies = self.dependencies
        async with AsyncExitStack() as held:
            browsers = self.options.browsers or dependencies.browsers
            if self.plan.my_browser:
                browsers = dependencies.my_browser.pool()
            elif self.options.visible:
                browsers = dependencies.browsers.visible()
                held.push_async_callback(browsers.close)
            run = await dependencies.log.get(self.id)
            given = await held.enter_async_context(dependencies.inputs.given(run, self.plan))
            self._model = given.model
            end = await execute(
                self.plan.workflow, self._with_options(given), browsers, self._report
            )
            if end.status == "succeeded" and given.done_rows:
                await given.done_rows.confirm()
            return end

    def _with_options(self, given: Inputs) -> Inputs:
        options, earlier = self.options, self.options.resumes
        return replace(
            given,
            on_picture=given.on_picture if options.pictures else None,
            on_repairs=None if options.rehearse else given.on_repairs,
            on_visit=partial(self.dependencies.log.note_visit, self.id),
            person=self._ask if options.waits else None,
            hand_over=self._hand_over if given.my_browser and not options.rehearse else None,
            rehearse=options.rehearse,
            keeper=None if given.my_browser else options.keeper,
            earlier=EarlierProgress(earlier.nodes, frozenset(earlier.commits))
            if earlier
            else EarlierProgress(),
        )

    async def _report(self, event: Progress) -> None:
        stored = masked(event, self.dependencies.mask)
        if isinstance(event, CommitSent):
            # No change is sent unless this is on disk.
            await self.dependencies.log.append(self.id, stored)
            self._reported.append(event)
        else:
            self._reported.append(event)
            await self.dependencies.log.append_or_hold(self.id, stored)

    async def _ask(self, question: Question) -> str | None:
        options, needs_hands = self.options, question.kind in ("sign_in", "captcha")
        # A rehearsal would hold back what the user sends from its window.
        if not options.waits or (needs_hands and (options.rehearse or not options.visible)):
            return None
        return await self._put(question, _IN_THE_WINDOW * needs_hands)

    async def _hand_over(self, question: Question, through: Through) -> str | None:
        return await self._put(question.but(watched=True), _IN_THE_TAB, through)

    async def _put(
        self, question: Question, how: str, through: Through | None = None
    ) -> str | None:
        text = self.dependencies.mask(question.text) + how
        async with self._asking:
            if self._unanswered:
                return None
            notice = self.notice("needs_you", text)
            try:
                answer = await self.dependencies.questions.ask(
                    self.id, question.but(text=text), notice, through
                )
            except TimeoutError:
                self._unanswered = True
                return None
            self.was_declined |= answer is None
            return answer

    def _with_notes(self, end: RunFinished) -> RunFinished:
        notes = self.options.resumes.notes if self.options.resumes else ()
        late = (f"Nobody answered within {WAIT_MINUTES} minutes.",) * self._unanswered
        end = end.rewritten(lambda text: text.replace("resume RUN", f"resume {self.id[:SHORT_ID]}"))
        end = end.but(notes=(*notes, *end.notes, *late))
        is_rehearsed = self.options.rehearse and end.status == "succeeded"
        return end.but(status="rehearsed") if is_rehearsed else end
