"""A change under way: how the page stood before it, what it sends, and how the site took it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from playwright.async_api import Error

from alloyd.browser import effects, probe
from alloyd.browser.errors import StopError
from alloyd.browser.my_browser.connections import use_up_idle_connections
from alloyd.browser.sending import SendingCheck
from alloyd.browser.tab import Tab
from alloyd.browser.verdict import Evidence
from alloyd.domain.literals import is_action_button
from alloyd.domain.steps import Step
from alloyd.domain.text import references, render
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import words
from alloyd.remedies import advise
from alloyd.runner.context import RunContext
from alloyd.runner.entries import Entry, read_back

_MAX_COUNTED = 8


class NotSentError(StopError):
    """The commit's request was stopped, and nothing else left the browser."""


@dataclass(frozen=True)
class Commit:
    sending: effects.Sending
    check: SendingCheck = field(default_factory=lambda: SendingCheck(()))

    async def confirmation(self, tab: Tab, step: Step) -> tuple[Evidence, str]:
        """The evidence that the change was made, and what else the site said. Raises StopError."""
        try:
            confirmed = await effects.confirmation(tab, step, self.sending)
        except StopError:
            if self.check.missing is None:
                raise
        if (missing := self.check.missing) is None:
            # Only now: a page that still waits for its answer would never finish this call.
            # After a stop the hold stays until the next commit, as the page may try again.
            await tab.hold.end()
            return confirmed
        reason = f"the page was about to send it without {quoted(missing)}, so Alloy stopped that"
        if self.check.has_let_through or tab.has_sent_frame:
            raise StopError(f"{reason}, but something else was sent; look at the site", "unknown")
        raise NotSentError(reason)


async def begin_commit(tab: Tab, scope: RunContext, form: Sequence[Entry], act: Entry) -> Commit:
    """Notes how the page stands, and starts to check what it sends. `act` is to send `form`."""
    texts = [each.value for each in (*form, act) if each.step.value and not each.is_secret]
    entered = [each for each in texts if len(each) > 2 and "\n" not in each][:_MAX_COUNTED]
    if scope.inputs.my_browser and not scope.inputs.rehearse:
        await use_up_idle_connections(act.found.frame, act.step)
    counts = await effects.occurrences(tab, entered)
    wanted = [
        (carry, render(carry.value, scope.values))
        for carry in act.step.expect.carries
        if all(ref.name in scope.values for ref in references(carry.value))
    ]
    check = SendingCheck(wanted)
    await check.begin(tab.hold)
    is_form_gone = partial(_is_form_gone, tab, form, act)
    sending = effects.Sending(scope.own_words(), entered, counts, is_form_gone, _other_button(act))
    return Commit(sending, check)


async def check_form(act: Entry) -> None:
    """Raises StopError if the browser would refuse the form. A rehearsal never gets to see that."""
    is_enter = act.step.kind == "key" and act.value == "Enter"
    if act.step.kind != "click" and not is_enter:
        return
    with suppress(Error):
        if complaint := await probe.ask_about(act.found.element, "formComplaint", is_enter):
            cause = f"the form would not be accepted: {quoted(complaint, 200)}"
            raise StopError(advise(cause, "correct_refused", end=""))


def _other_button(act: Entry) -> str:
    """The wording of what is clicked, if an edit or a value has put it in another's place."""
    aim, name = act.step.aim, act.found.seen.name
    if act.step.kind != "click" or not (aim and aim.name and is_action_button(aim.target)):
        return ""
    return "" if words(name) == words(aim.target.name) else name


async def _is_form_gone(tab: Tab, form: Sequence[Entry], act: Entry) -> bool:
    filled = [each for each in form if each.step.kind == "enter" and each.value]
    with suppress(Error):
        if filled and (shown := await read_back(tab, filled[-1])):
            return not shown.is_right or not await filled[-1].found.element.is_visible()
        return bool(filled) or not await act.found.element.is_visible()
    return True
