"""Runs one node, with a person's help if it needs one, and says in a sentence why it stopped."""

from collections.abc import Sequence

from playwright.async_api import Error

from alloyd.browser.errors import (
    ElementNotFoundError,
    PageGoneError,
    SignedOutError,
    StopError,
    StuckError,
)
from alloyd.browser.guards import watchdog
from alloyd.domain.runs import NodeFinished, Question
from alloyd.domain.steps import Step
from alloyd.domain.wording import quoted, step_words
from alloyd.remedies import Message, retry
from alloyd.runner.agent.node import by_model
from alloyd.runner.agent.repair import repair
from alloyd.runner.conditions import Conditions
from alloyd.runner.hand_over import explained, is_helped
from alloyd.runner.loop import LoopRunner
from alloyd.runner.replay import Replay
from alloyd.runner.summary import titled

_MAX_QUESTIONS = 3


async def run_node(replay: Replay) -> NodeFinished:
    node, scope = replay.node, replay.scope
    earlier = scope.inputs.earlier.nodes.get(node.id)
    if earlier is not None and not any(step.signs_in for step in node.steps):
        # What was redacted when it was stored is gone, and a step that needs it says so.
        scope.values.update({k: v for k, v in earlier.items() if "⟦" not in v and "•••" not in v})
        replay.tabs.leave(node)
        return NodeFinished(node=node.id, status="succeeded", outputs=dict(earlier))
    try:
        async with replay.tabs.watchdogs[node.id].watching():
            return await _work(replay)
    except StuckError as stuck:
        # Outside a step, nothing tells whether the last change was confirmed.
        return _stopped(replay, None, _advised(str(stuck), in_doubt=bool(replay.sent)))
    except StopError as stop:
        return _stopped(replay, None, stop)
    except Error:
        return _stopped(replay, None, StopError("the browser or its page was lost"))


async def _work(replay: Replay) -> NodeFinished:
    node = replay.node
    if any(id_.startswith(f"{node.id}~") for id_ in replay.scope.inputs.earlier.commits):
        raise StopError(
            "its agent made a change before, which it must not repeat; look at the site"
        )
    conditions = Conditions(replay, list(node.when))
    if node.mode != "replay":
        await conditions.check(None)
        return await by_model(replay, _do)
    if node.loop:
        prelude = node.steps[: -len(node.body())]
        if not (stopped := await _perform(replay, prelude, Conditions(replay, []))):
            await LoopRunner(replay, _perform).run()
    else:
        stopped = await _perform(replay, node.steps, conditions)
    if stopped:
        return _stopped(replay, *stopped)
    return NodeFinished(node=node.id, status="succeeded", outputs=replay.outputs)


async def _perform(
    replay: Replay, steps: Sequence[Step], conditions: Conditions
) -> tuple[Step, StopError] | None:
    """Gives the step at which it stopped, and why."""
    place = questions = 0
    repaired: set[str] = set()
    while place < len(steps):
        step = steps[place]
        try:
            await conditions.check(step)
            passed = await _after_needless_sign_in(replay, steps, place)
            # An agent could make a change before the node's conditions are tested.
            may_repair = not (replay.node.loop or conditions.pending or step.id in repaired)
            following = passed or await _after(replay, step, place, may_repair=may_repair)
            repaired.update([step.id] if following == place else [])
            place = following
            if place >= len(steps):
                await conditions.check(None)
        except StopError as met:
            stop = await explained(replay, step, met)
            questions += 1
            if questions > _MAX_QUESTIONS or not await is_helped(replay, step, stop):
                return step, stop
            if isinstance(stop, SignedOutError):
                replay.tabs.leave(replay.node)
                place = 0
    return None


async def _after_needless_sign_in(replay: Replay, steps: Sequence[Step], place: int) -> int | None:
    """With a shared login or a kept session the site may not ask. Its steps are then passed."""
    scope = replay.scope
    last = max((n for n, step in enumerate(steps) if step.signs_in), default=-1)
    first = next((n for n, step in enumerate(steps) if step.aim and not step.optional), None)
    if place > last or any(step.commits for step in steps[:last]):
        return None
    if place == 0 and await replay.returns_to_landing(steps[: last + 1]):
        return last + 1
    if place != first or not (
        scope.inputs.sign_ins or scope.inputs.my_browser or scope.session.runs_served
    ):
        return None
    if await replay.is_on_page(steps[place]):
        return None
    replay.scope.notes.append("Already signed in.")
    return last + 1


async def _after(replay: Replay, step: Step, place: int, *, may_repair: bool) -> int:
    if step.id in replay.scope.inputs.earlier.commits or step.id in replay.sent:
        return place + 1
    try:
        await _do(replay, step)
    except (ElementNotFoundError, PageGoneError) as stop:
        if not may_repair:
            raise
        return await repair(replay, step, stop, _do)
    return place + 1


async def _do(replay: Replay, step: Step) -> None:
    scope = replay.scope
    await _have_values(replay, step)
    scope.blocker.signing_in += step.signs_in
    if step.commits or step.signs_in:
        scope.blocker.under_way.append(step)
    try:
        async with replay.tabs.watchdogs[replay.node.id].guard(watchdog.STEP_SECONDS):
            with scope.http_auth.checked(step):
                await replay.do(step)
    except (Error, StuckError) as error:
        # Playwright's message can quote what was typed, so it is never passed on.
        cause = str(error) if isinstance(error, StuckError) else "the page was lost"
        raise _advised(cause, in_doubt=step.id in replay.sent) from None
    finally:
        scope.blocker.signing_in -= step.signs_in
        if step.commits or step.signs_in:
            scope.blocker.under_way.remove(step)


def _advised(cause: str, *, in_doubt: bool) -> StopError:
    if in_doubt:
        doubt = f"{cause} after a change was sent; look at the site"
        return StopError(retry(doubt, " before running it again", end=""), "unknown")
    return StopError(retry(cause, end=""))


async def _have_values(replay: Replay, step: Step) -> None:
    """A one-time code is asked for only now, since the sign-in is what sends it."""
    scope = replay.scope
    codes = {each.name for each in scope.workflow.parameters if each.secret == "code"}
    for name in (ref.name for ref in step.references()):
        if name in scope.values or name in scope.secrets:
            continue
        if name not in codes:
            raise StopError(f"no earlier step gave ‹{name}›")
        text = f"Enter the one-time code that {step.site} asks for."
        ask = scope.inputs.person
        if not (code := ask and await ask(Question(kind="code", node=replay.node.id, text=text))):
            raise StopError("it needs a one-time code; resume the run to give one", "needs_you")
        scope.secrets[name] = code


def _stopped(replay: Replay, step: Step | None, stop: StopError) -> NodeFinished:
    node, scope = replay.node, replay.scope
    title = quoted(titled(node, scope.values))
    if step is None or stop.status == "skipped":
        step, reason = None, f"{title}{' was skipped' * (stop.status == 'skipped')}: {stop}."
    else:
        where = f"{title}, step {node.steps.index(step) + 1}"
        reason = f"{step_words(step, scope.values)}: {stop} ({where})."
    return NodeFinished(
        node=node.id,
        status=stop.status,
        outputs=replay.outputs,
        reason=Message(reason, stop),
        step=step.id if step else None,
    ).rewritten(scope.safe)
