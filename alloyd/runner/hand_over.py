"""Recognises a sign-in or a bot check in a run's way, and lets a person get the run through it."""

import asyncio
from contextlib import suppress
from functools import partial

from playwright.async_api import Error

from alloyd.browser import probe
from alloyd.browser.errors import CaptchaError, SignedOutError, StopError, StuckError
from alloyd.browser.probe import PageState
from alloyd.browser.tab import Tab
from alloyd.domain.base import Frozen
from alloyd.domain.runs import Question
from alloyd.domain.steps import Step
from alloyd.domain.traffic import host, origin, registrable_domain
from alloyd.remedies import Message, advise
from alloyd.runner.replay import Replay

LOOK_SECONDS = 0.5
_LOOKS_THROUGH = 3
"""So many in a row, since a sign-in passes through the site's own pages on its way."""


class Wall(Frozen):
    """What `page/walls.js` sees."""

    status: int = 0
    sign_in_address: bool = False
    asks_code: bool = False
    bot_check: bool = False


async def explained(replay: Replay, step: Step, stop: StopError) -> StopError:
    """The stop as a sign-in or a bot check, if its page is one that shows no password or puzzle."""
    tab = replay.tabs.latest(replay.node)
    if not tab or stop.status != "failed" or isinstance(stop, StuckError) or step.id in replay.sent:
        return stop
    wall = await _wall(tab)
    if wall.bot_check:
        return CaptchaError()
    signs_in = any(each.signs_in for each in replay.node.steps)
    if wall.sign_in_address and origin(tab.page.url) != origin(step.site) and not signs_in:
        return SignedOutError(host(step.site))
    if wall.status == 403:
        refused = advise(f"{stop}; the site answered 403", "browser_refused", end="")
        return StopError(Message(refused, refused, stop))
    return stop


async def is_helped(replay: Replay, step: Step, stop: StopError) -> bool:
    """Whether a person has got the run past that stop."""
    inputs, node = replay.scope.inputs, replay.node
    if step.id in replay.sent:
        return False
    if isinstance(stop, SignedOutError):
        question = Question(kind="sign_in", node=node.id, text=f"Sign in to {stop.host}.")
    elif isinstance(stop, CaptchaError):
        question = Question(kind="captcha", node=node.id, text=f"Solve the captcha on {step.site}.")
    else:
        return False
    if inputs.hand_over and (tab := replay.tabs.latest(node)):
        await tab.page.bring_to_front()
        through = partial(_until_through, tab, step, await tab.view(), question.kind == "sign_in")
        return await inputs.hand_over(question, through) is not None
    return inputs.person is not None and await inputs.person(question) is not None


async def _until_through(tab: Tab, step: Step, first: PageState, is_sign_in: bool) -> None:
    looks = 0
    while looks < _LOOKS_THROUGH and not tab.page.is_closed():
        await asyncio.sleep(LOOK_SECONDS)
        view, wall = await tab.view(), await _wall(tab)
        has_moved = first.password or first.captcha or view.document != first.document
        is_stopped = view.captcha or wall.bot_check or wall.status == 401
        if is_sign_in:
            is_stopped |= view.password or wall.asks_code or wall.sign_in_address
        is_on_site = registrable_domain(view.url) == registrable_domain(step.site)
        looks = looks + 1 if view.ready and has_moved and is_on_site and not is_stopped else 0


async def _wall(tab: Tab) -> Wall:
    with suppress(Error, TimeoutError):
        async with asyncio.timeout(2):
            return Wall.model_validate(await probe.ask(tab.page.main_frame, "wall"))
    return Wall()
