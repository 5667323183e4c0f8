"""Waits for what the demonstration showed after a step, and gathers the evidence of a change."""

import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from playwright.async_api import Error

from alloyd.browser import probe
from alloyd.browser.errors import BEFORE_REPEATING, SignedOutError, StopError
from alloyd.browser.outage import outage
from alloyd.browser.probe import PageState
from alloyd.browser.requests import complaint_in
from alloyd.browser.tab import Observation, Tab
from alloyd.browser.verdict import Evidence, Verdict, judge, relevant
from alloyd.domain.steps import Step
from alloyd.domain.traffic import host, may_change
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import affirms, refusing_words
from alloyd.remedies import Message, advise

ARRIVAL_SECONDS = 30.0
ANSWER_SECONDS = 60.0
_MISSING_EFFECT_SECONDS = 0.6
_LAST_WORD_SECONDS = 2.5
_SLOW_LAST_WORD_SECONDS = 12.0


async def arrival(tab: Tab, step: Step) -> PageState:
    """After a step that changes nothing. An effect that never comes is left to the next step."""
    view = PageState()
    async for moment in tab.moments(ARRIVAL_SECONDS):
        view = moment.view
        if view.ready and _has_arrived(tab, step, moment):
            break
        awaited = _LAST_WORD_SECONDS if step.expect.download else _MISSING_EFFECT_SECONDS
        is_slow = view.later and moment.waited < _SLOW_LAST_WORD_SECONDS and not view.reacted
        if moment.quiet and moment.calm_seconds > awaited and not is_slow:
            break
    _check_declined(tab)
    return view


def _has_arrived(tab: Tab, step: Step, moment: Observation) -> bool:
    view, expect = moment.view, step.expect
    if expect.download:
        return bool(tab.downloads)
    if tab.popups or view.document != tab.before.document or tab.page.is_closed():
        return True
    if expect.opened_tab is not None or (expect.url and view.url == tab.before.url):
        return False
    if step.kind in ("enter", "hover", "highlight"):
        return True
    if expect.headings and set(view.headings) <= set(tab.before.headings):
        return False
    return not moment.busy and (view.reacted or not view.soon)


def _check_declined(tab: Tab) -> None:
    if tab.declined is not None:
        question = quoted(tab.declined, 200)
        raise StopError(f"the site asked {question}, which you were not asked; Alloy answered no")


async def signed_in(tab: Tab, step: Step) -> None:
    view = await arrival(tab, step)
    if not (view.password and tab.before.password):
        return
    view = moment.view if (moment := await tab.rest(ARRIVAL_SECONDS)) else view
    said = [e.text for e in (*view.fresh, *tab.alerts) if e.tone == "bad" or refusing_words(e.text)]
    was_refused = any(each.request.status in (401, 403) for each in tab.flights())
    if view.password and (said or was_refused or step.expect.url or step.expect.headings):
        if not was_refused and (down := outage(tab)):
            raise StopError(down)
        words = f" ({quoted(said[0], 200)})" if said else ""
        raise StopError(
            advise(f"the site refused the sign-in{words}", "check_secret", end=""),
            "needs_you",
        )


@dataclass(frozen=True)
class Sending:
    """What a commit sends, by which its effect on the page can be told."""

    values: Sequence[str]
    """Every text that came from the user or names a record."""
    entered: Sequence[str] = ()
    """What was entered for this commit."""
    counts: Sequence[int] = ()
    """How often each of those stood on the page before it."""
    is_form_gone: Callable[[], Awaitable[bool]] | None = None
    other_button: str = ""
    """The wording of the button that is pressed in place of the demonstrated one."""


async def occurrences(tab: Tab, texts: Sequence[str]) -> list[int]:
    with suppress(Error):
        return list(await probe.ask(tab.page.main_frame, "occurrences", texts)) if texts else []
    return []


async def confirmation(tab: Tab, step: Step, sending: Sending) -> tuple[Evidence, str]:
    """After a commit. Raises StopError unless the site shows that it made the change.

    Gives the evidence, and anything else that the site said.
    """
    verdict = Verdict("unknown", "the site did not answer; look at it before running this again")
    seen = Evidence()
    async for moment in tab.moments(ANSWER_SECONDS):
        if not moment.view.ready or _is_unanswered(tab, step):
            continue
        if not any(may_change(each.request) for each in tab.flights()):
            _check_declined(tab)
        seen = await _evidence(tab, step, moment.view, seen, sending.values)
        if sending.other_button:
            seen = replace(seen, button=sending.other_button, is_reworded=True)
        verdict = judge(step.expect, seen)
        if verdict.status != "succeeded":
            seen = await _with_page_changes(tab, seen, sending)
            verdict = judge(step.expect, seen)
        if _is_final(verdict, moment):
            break
    if verdict.status == "needs_you":
        raise SignedOutError(host(step.site))
    if verdict.status != "succeeded":
        raise StopError(Message(verdict.reason, verdict.reason, *BEFORE_REPEATING), verdict.status)
    return seen, verdict.reason


async def _with_page_changes(tab: Tab, seen: Evidence, sending: Sending) -> Evidence:
    counts = zip(await occurrences(tab, sending.entered), sending.counts, strict=False)
    return replace(
        seen,
        shows_values=any(now > before for now, before in counts),
        form_is_gone=sending.is_form_gone is not None and await sending.is_form_gone(),
    )


def _is_unanswered(tab: Tab, step: Step) -> bool:
    flights = tab.flights()
    awaited = relevant(step.expect, [each.request for each in flights])
    return any(not each.is_over and each.request in awaited for each in flights)


def _is_final(verdict: Verdict, moment: Observation) -> bool:
    if verdict.certainty != "at the end":
        return verdict.certainty == "now" or moment.quiet or moment.waited > _SLOW_LAST_WORD_SECONDS
    patience = _SLOW_LAST_WORD_SECONDS if moment.view.later else _LAST_WORD_SECONDS
    return moment.calm_seconds > patience


async def _evidence(
    tab: Tab, step: Step, view: PageState, earlier: Evidence, values: Sequence[str]
) -> Evidence:
    flights = [each for each in tab.flights() if each.is_over]
    sent = relevant(step.expect, [each.request for each in flights])
    complaints = [await each.complaint() for each in flights if each.request in sent]
    complaints += [] if sent else map(_complaint_on_socket, tab.frames_received)
    resent = [await each.was_resent() for each in flights if each.request in sent]
    is_new_page = view.document != tab.before.document
    standing = {each.text for each in tab.before.messages} if is_new_page else set()
    fresh = [each for each in view.fresh if each.text not in standing]
    # A toast may be gone before the page is quiet. "Saving…" is no outcome once it has gone.
    kept = [e for e in earlier.messages if e.tone != "plain" or affirms(e.text)]
    return Evidence(
        requests=[each.request for each in flights],
        complaint=next((each for each in complaints if each is not None), None),
        was_resent=any(resent),
        repeated=[*view.redrawn, *(each for each in view.fresh if each.text in standing)],
        button=step.aim.target.name if step.aim and step.kind == "click" else "",
        socket="unused"
        if sent or not tab.has_sent_frame
        else "answered"
        if tab.frames_received
        else "sent",
        messages=list(dict.fromkeys((*kept, *fresh, *tab.alerts))),
        headings=[text for text in view.headings if text not in tab.before.headings],
        earlier_headings=tab.before.headings,
        url=view.url if is_new_page or view.url != tab.before.url else None,
        asks_password=view.password and not tab.before.password,
        invalid=view.complaint,
        values=values,
    )


def _complaint_on_socket(frame: str) -> str | None:
    with suppress(ValueError):
        return complaint_in(json.loads(frame), is_refusal=False)
    return None
