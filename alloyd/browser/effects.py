"""Waits for what the demonstration showed after a step, and gathers the evidence of a change."""

from collections.abc import Sequence

from alloyd.browser.errors import BEFORE_REPEATING, SignedOutError, StopError
from alloyd.browser.probe import PageState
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
    if step.kind in ("enter", "hover"):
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
        words = f" ({quoted(said[0], 200)})" if said else ""
        raise StopError(
            advise(f"the site refused the sign-in{words}", "check_secret", end=""),
            "needs_you",
        )


async def confirmation(tab: Tab, step: Step, values: Sequence[str]) -> Evidence:
    """After a commit. Raises StopError unless the site shows that it made the change."""
    verdict = Verdict("unknown", "the site did not answer; look at it before running this again")
    seen = Evidence()
    async for moment in tab.moments(ANSWER_SECONDS):
        if not moment.view.ready or _is_unanswered(tab, step):
            continue
        if not any(may_change(each.request) for each in tab.flights()):
            _check_declined(tab)
        seen = await _evidence(tab, step, moment.view, seen, values)
        verdict = judge(step.expect, seen)
        if _is_final(verdict, moment):
            break
    if verdict.status == "needs_you":
        raise SignedOutError(host(step.site))
    if verdict.status != "succeeded":
        raise StopError(Message(verdict.reason, *BEFORE_REPEATING), verdict.status)
    return seen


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
    resent = [await each.was_resent() for each in flights if each.request in sent]
    is_new_page = view.document != tab.before.document
    standing = {each.text for each in tab.before.messages} if is_new_page else set()
    fresh = [e for e in view.fresh if e.text not in standing or e.tone == "good" or affirms(e.text)]
    # A toast may be gone before the page is quiet. "Saving…" is no outcome once it has gone.
    kept = [e for e in earlier.messages if e.tone != "plain" or affirms(e.text)]
    return Evidence(
        requests=[each.request for each in flights],
        complaint=next((each for each in complaints if each is not None), earlier.complaint),
        was_resent=any(resent),
        messages=list(dict.fromkeys((*kept, *fresh, *tab.alerts))),
        headings=[text for text in view.headings if text not in tab.before.headings],
        earlier_headings=tab.before.headings,
        url=view.url if is_new_page or view.url != tab.before.url else None,
        asks_password=view.password and not tab.before.password,
        invalid=view.complaint,
        values=values,
    )
