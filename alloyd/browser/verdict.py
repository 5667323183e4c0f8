"""Whether a site made a change, judged against what the demonstration showed. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from alloyd.domain.actions import Message, Request
from alloyd.domain.steps import Expect
from alloyd.domain.traffic import kind_of, may_change, route
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import affirms, is_same_message, refusing_words, without

_LOST = (0, 502, 503, 504)
_LOOK = "look at the site before running it again"


@dataclass(frozen=True)
class Evidence:
    """What followed the step, so far."""

    requests: Sequence[Request] = ()
    """Those that are over. One that got no answer has status 0."""
    complaint: str | None = None
    """A refusal in the body of an answer."""
    was_resent: bool = False
    """The browser itself seems to have sent the change a second time."""
    messages: Sequence[Message] = ()
    headings: Sequence[str] = ()
    earlier_headings: Sequence[str] = ()
    """Those that stood there before, such as the site's name, and so prove nothing."""
    url: str | None = None
    """The new address, if the tab moved."""
    asks_password: bool = False
    invalid: str = ""
    values: Sequence[str] = ()
    """Those of the demonstration and of this run, which say nothing of the outcome."""


@dataclass(frozen=True)
class Verdict:
    status: Literal["succeeded", "failed", "needs_you", "unknown"]
    reason: str = ""
    certainty: Literal["now", "once quiet", "at the end"] = "now"
    """How long to wait for evidence that would overturn it."""


def relevant(expect: Expect, requests: Sequence[Request]) -> list[Request]:
    kinds = {kind_of(each) for each in expect.requests if each.url}
    same = [each for each in requests if kind_of(each) in kinds and not each.query]
    return same or [each for each in requests if may_change(each) and each.kind != "beacon"]


def judge(expect: Expect, seen: Evidence) -> Verdict:
    sent = relevant(expect, seen.requests)
    shown = {each.status for each in expect.requests}
    refusals = _refusals(expect, seen)
    if seen.was_resent:
        reason = "the connection seems to have broken, so the change may have arrived twice"
        return Verdict("unknown", f"{reason}; {_LOOK}")
    if lost := next((each for each in sent if each.status in _LOST), None):
        answer = f"answered {lost.status}" if lost.status else "gave no answer"
        if lost.status or not _confirms(expect, seen):
            made = "may have made the change" + ("" if lost.status else ", even twice")
            return Verdict("unknown", f"the site {answer}, and {made}; {_LOOK}")
    if seen.asks_password and route(seen.url or "") != route(expect.url or "/-"):
        return Verdict("needs_you")
    if bad := next((e for e in sent if e.status >= 400 and e.status not in shown), None):
        said = seen.complaint or next(iter(refusals), "")
        words = f": {quoted(said, 200)}" if said else ""
        status: Literal["needs_you", "failed"] = "needs_you" if bad.status == 401 else "failed"
        return Verdict(status, f"the site answered {bad.status}{words}", "once quiet")
    if refusals or seen.complaint is not None:
        said = quoted(" ".join(refusals[:3]) or seen.complaint or "no", 300)
        if _confirms(expect, seen) and seen.complaint is None:
            return Verdict("unknown", f"the site confirmed it, but also said {said}; {_LOOK}")
        return Verdict("failed", f"the site said {said}", "once quiet")
    if _confirms(expect, seen):
        return Verdict("succeeded", "", "now" if sent or not expect.requests else "at the end")
    return _without_words(expect, seen, sent)


def _signs(expect: Expect) -> list[str]:
    """The demonstrated messages that spoke of success. Others stand on that page anyway."""
    texts = [each.text for each in expect.messages if each.tone == "good" or affirms(each.text)]
    texts += [each.text for each in expect.dialogs if each.kind == "alert"]
    passing = ("…", "...")
    plain = [e.text for e in expect.messages if e.tone == "plain" and not e.text.endswith(passing)]
    return texts or plain


def _was_shown(text: str, expect: Expect, seen: Evidence) -> bool:
    shown = [
        *(e.text for e in expect.messages),
        *(e.text for e in expect.dialogs),
        *expect.headings,
    ]
    return any(is_same_message(each, text, seen.values) for each in shown)


def _refusals(expect: Expect, seen: Evidence) -> list[str]:
    def refuses(text: str, is_bad: bool) -> bool:
        own = without(text, seen.values)
        said_no = bool(refusing_words(own)) or (is_bad and not affirms(own))
        return said_no and not _was_shown(text, expect, seen)

    found = [each.text for each in seen.messages if refuses(each.text, each.tone == "bad")]
    # After a redirect, headings may be other people's words: a ticket called "Login fails".
    is_answer = not any(300 <= each.status < 400 for each in seen.requests)
    return found or [text for text in seen.headings[:1] if is_answer and refuses(text, False)]


def _confirms(expect: Expect, seen: Evidence) -> bool:
    for message in seen.messages:
        own = without(message.text, seen.values)
        if any(is_same_message(sign, message.text, seen.values) for sign in _signs(expect)):
            return True
        if affirms(own) and not refusing_words(own):
            return True
    return False


def _without_words(expect: Expect, seen: Evidence, sent: list[Request]) -> Verdict:
    is_unseen = any(not each.url for each in expect.requests)
    if is_unseen and _went_as_imported(expect, seen, sent):
        return Verdict("succeeded", "", "once quiet")
    if expect.requests and not sent:
        if seen.invalid:
            return Verdict("failed", f"the form was not accepted: {quoted(seen.invalid, 200)}")
        if not (seen.url or seen.headings or seen.messages):
            return Verdict("failed", "the page sent nothing, so nothing was changed", "at the end")
    elif not (is_unseen or _signs(expect)) and _went_as_shown(expect, seen, sent):
        return Verdict("succeeded", "", "once quiet")
    other = next((e.text for e in seen.messages if not _was_shown(e.text, expect, seen)), None)
    said = f"the site said {quoted(other, 200)}, and " if other else ""
    reason = f"{said}nothing shows whether the change was made; {_LOOK}"
    return Verdict("unknown", reason, "at the end")


def _went_as_imported(expect: Expect, seen: Evidence, sent: list[Request]) -> bool:
    """An imported step's request has no address, and no method if it may well send nothing.

    Nobody saw how the site answers it, so a plain 200 proves nothing.
    """
    page = route(without(expect.url or "", seen.values))
    has_landed = bool(expect.url and seen.url) and page == route(
        without(seen.url or "", seen.values)
    )
    if not sent:
        may_be_silent = not any(each.method for each in expect.requests)
        return not seen.invalid and (has_landed or not expect.url) and may_be_silent
    # A form that comes back at its own address may as well have been refused.
    is_back = any(route(each.url) == route(seen.url or "") for each in sent if each.kind == "page")
    is_created = all(each.status == 201 for each in sent)
    return not seen.messages and (is_created or (has_landed and not is_back))


def _went_as_shown(expect: Expect, seen: Evidence, sent: list[Request]) -> bool:
    if any(not _was_shown(each.text, expect, seen) for each in seen.messages):
        return False
    if any(each.status == 201 for each in sent):
        return True
    classes = {each.status // 100 for each in sent}
    if not {each.status // 100 for each in expect.requests if each.status} <= classes:
        return False
    if expect.url and route(without(seen.url or "/-", seen.values)) != route(
        without(expect.url, seen.values)
    ):
        return False
    awaited = [
        text
        for text in expect.headings
        if not any(is_same_message(text, each, seen.values) for each in seen.earlier_headings)
    ]
    if awaited and 3 not in classes:
        return any(is_same_message(a, text, seen.values) for a in awaited for text in seen.headings)
    return bool(sent or expect.url)
