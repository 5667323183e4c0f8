"""Whether a site made a change, judged against what the demonstration showed. Pure.

Evidence is what changed: the last answer, the landing page, new messages, and whether the page now
shows the values. No colour and no single word decides by itself.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from alloyd.browser.outage import is_outage, site_down
from alloyd.domain.actions import Message, Request
from alloyd.domain.steps import Expect
from alloyd.domain.traffic import kind_of, may_change, route
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import affirms, is_same_message, refusing_words, without, words
from alloyd.remedies import advise

_LOST = (0, 502, 503, 504)
_RETRIED = (*_LOST, 401, 403, 408, 409, 419, 425, 429, 500)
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
    """Those that are new."""
    repeated: Sequence[Message] = ()
    """Those that stood there before, and have been drawn again."""
    headings: Sequence[str] = ()
    earlier_headings: Sequence[str] = ()
    """Those that stood there before, such as the site's name, and so prove nothing."""
    url: str | None = None
    """The new address, if the tab moved."""
    asks_password: bool = False
    invalid: str = ""
    values: Sequence[str] = ()
    """Those of the demonstration and of this run, which say nothing of the outcome."""
    button: str = ""
    """The wording of what was pressed. After Reject, "rejected" is no refusal."""
    is_reworded: bool = False
    """That is another button than the demonstrated one, so the site answers in another way."""
    shows_values: bool = False
    """The page shows what was entered more often than before, outside its fields and messages."""
    form_is_gone: bool = False
    """What was filled in and pressed is no longer there, or has been emptied."""
    socket: Literal["unused", "sent", "answered"] = "unused"


@dataclass(frozen=True)
class Verdict:
    status: Literal["succeeded", "failed", "needs_you", "unknown"]
    reason: str = ""
    """With a success, something else that the site said."""
    certainty: Literal["now", "once quiet", "at the end"] = "now"
    """How long to wait for evidence that would overturn it."""


def relevant(expect: Expect, requests: Sequence[Request]) -> list[Request]:
    """The requests that carry the change. Of one that the page tried again, only the last."""
    kinds = {kind_of(each) for each in expect.requests if each.url}
    same = [each for each in requests if kind_of(each) in kinds and not each.query]
    sent = same or [each for each in requests if may_change(each) and each.kind != "beacon"]
    return [
        each
        for place, each in enumerate(sent, 1)
        if each.status not in _RETRIED
        or not any((each.method, each.url) == (then.method, then.url) for then in sent[place:])
    ]


def judge(expect: Expect, seen: Evidence) -> Verdict:
    sent = relevant(expect, seen.requests)
    return (
        _by_answers(expect, seen, sent)
        or _by_words(expect, seen, sent)
        or _by_effects(expect, seen, sent)
    )


def _by_answers(expect: Expect, seen: Evidence, sent: list[Request]) -> Verdict | None:
    """What the statuses and bodies settle by themselves. They never prove success."""
    if seen.was_resent:
        reason = "the connection seems to have broken, so the change may have arrived twice"
        return Verdict("unknown", f"{reason}; {_LOOK}")
    lost = next((each for each in sent if each.status in _LOST), None)
    if lost and (lost.status or not _says_as_shown(expect, seen, seen.messages)):
        answer = f"answered {lost.status}" if lost.status else "gave no answer"
        made = "may have made the change" + ("" if lost.status else ", even twice")
        return Verdict("unknown", f"the site {answer}, and {made}; {_LOOK}", "once quiet")
    if seen.asks_password and route(seen.url or "") != route(expect.url or "/-"):
        return Verdict("needs_you")
    shown = {each.status for each in expect.requests}
    if bad := next((e for e in sent if e.status >= 400 and e.status not in shown), None):
        said = seen.complaint or next(iter(_refusals(expect, seen)), "")
        cause = f"the site answered {bad.status}{said and f': {quoted(said, 200)}'}"
        if bad.status == 401:
            return Verdict("needs_you", cause, "once quiet")
        reason = site_down(cause) if is_outage(bad.status) else _refused(cause)
        return Verdict("failed", reason, "once quiet")
    if seen.complaint is not None:
        said = " ".join(_refusals(expect, seen)[:3]) or seen.complaint or "no"
        return Verdict("failed", _refused(f"the site said {quoted(said, 300)}"), "once quiet")
    return None


def _by_words(expect: Expect, seen: Evidence, sent: list[Request]) -> Verdict | None:
    refusals = _refusals(expect, seen)
    said = quoted(" ".join(refusals[:3]), 300)
    is_answered = bool(sent) or not expect.requests
    is_backed = _is_answered_as_shown(expect, sent) and (
        _has_landed(expect, seen) or seen.form_is_gone
    )
    as_shown = _says_as_shown(expect, seen, seen.messages)
    in_other_words = any(_affirms(each.text, seen) for each in seen.messages)
    if not refusals:
        # A page may say "Saved" before it sends anything, and then never send it.
        if not sent and seen.socket == "unused" and any(each.url for each in expect.requests):
            return None
        is_led_on = is_backed or (seen.form_is_gone and any(300 <= e.status < 400 for e in sent))
        if as_shown or (in_other_words and (is_led_on or seen.shows_values)):
            return Verdict("succeeded", "", "now" if is_answered else "at the end")
        return None
    is_unrelated = not any(_is_about_the_change(each, seen) for each in refusals)
    is_proven = as_shown or (seen.shows_values and seen.form_is_gone and _has_landed(expect, seen))
    if is_unrelated and is_proven and is_answered and _is_answered_as_shown(expect, sent):
        return Verdict("succeeded", f"the site also said {said}", "once quiet")
    if as_shown or in_other_words:
        return Verdict(
            "unknown", f"the site confirmed it, but also said {said}; {_LOOK}", "once quiet"
        )
    return Verdict("failed", _refused(f"the site said {said}"), "once quiet")


def _by_effects(expect: Expect, seen: Evidence, sent: list[Request]) -> Verdict:
    is_unseen = any(not each.url for each in expect.requests)
    if is_unseen and _went_as_imported(expect, seen, sent):
        return Verdict("succeeded", "", "once quiet")
    if seen.invalid and not sent:
        return Verdict(
            "failed", _refused(f"the form was not accepted: {quoted(seen.invalid, 200)}")
        )
    if expect.requests and not sent:
        if not (seen.url or seen.headings or seen.messages or seen.socket != "unused"):
            return Verdict("failed", "the page sent nothing, so nothing was changed", "at the end")
    elif not is_unseen and _went_as_shown(expect, seen, sent):
        # A confirmation that was shown may yet come, and so may a refusal in its place.
        is_early = not sent or (_signs(expect) and not seen.repeated)
        return Verdict("succeeded", "", "at the end" if is_early and not seen.url else "once quiet")
    if seen.is_reworded and _went_its_own_way(seen, sent):
        return Verdict("succeeded", "", "once quiet")
    other = next((e.text for e in seen.messages if not _was_shown(e.text, expect, seen)), None)
    said = f"the site said {quoted(other, 200)}, and " if other else ""
    return Verdict(
        "unknown", f"{said}nothing shows whether the change was made; {_LOOK}", "at the end"
    )


def _refused(cause: str) -> str:
    return advise(cause, "correct_refused", end="")


def _signs(expect: Expect) -> list[str]:
    """The demonstrated messages that spoke of success."""
    texts = [each.text for each in expect.messages if each.tone == "good" or affirms(each.text)]
    return texts + [each.text for each in expect.dialogs if each.kind == "alert"]


def _says_as_shown(expect: Expect, seen: Evidence, messages: Sequence[Message]) -> bool:
    passing = ("…", "...")
    plain = [
        e.text
        for e in expect.messages
        if not e.text.endswith(passing) and not refusing_words(e.text)
    ]
    signs = _signs(expect) or (plain if not expect.url else [])
    return any(is_same_message(sign, each.text, seen.values) for sign in signs for each in messages)


def _was_shown(text: str, expect: Expect, seen: Evidence) -> bool:
    shown = [
        *(e.text for e in expect.messages),
        *(e.text for e in expect.dialogs),
        *expect.headings,
    ]
    return any(is_same_message(each, text, seen.values) for each in shown)


def _refusing(text: str, seen: Evidence) -> bool:
    pressed = tuple(word[:4] for word in words(seen.button) if len(word) > 3)
    return any(not word.startswith(pressed) for word in refusing_words(without(text, seen.values)))


def _affirms(text: str, seen: Evidence) -> bool:
    return affirms(without(text, seen.values)) and not _refusing(text, seen)


def _refusals(expect: Expect, seen: Evidence) -> list[str]:
    def refuses(text: str, is_bad: bool) -> bool:
        said_no = _refusing(text, seen) or (is_bad and not _affirms(text, seen))
        return said_no and not _was_shown(text, expect, seen)

    found = [each.text for each in seen.messages if refuses(each.text, each.tone == "bad")]
    # After a redirect, headings may be other people's words: a ticket called "Login fails".
    is_answer = not any(300 <= each.status < 400 for each in seen.requests)
    return found or [text for text in seen.headings[:1] if is_answer and refuses(text, False)]


def _is_about_the_change(refusal: str, seen: Evidence) -> bool:
    """It names one of the values, or speaks of saving, sending or what was pressed."""
    stems = {
        word[:4]
        for word in words(f"{seen.button} save send store change update create")
        if len(word) > 3
    }
    names_a_value = without(refusal, [each for each in seen.values if len(each) > 2]) != refusal
    return names_a_value or affirms(refusal) or any(word[:4] in stems for word in words(refusal))


def _is_answered_as_shown(expect: Expect, sent: list[Request]) -> bool:
    shown = {each.status // 100 for each in expect.requests if each.status}
    return shown <= {each.status // 100 for each in sent}


def _has_landed(expect: Expect, seen: Evidence) -> bool:
    """It is on the demonstrated page, but for the parts of the address that name the record."""
    if not (expect.url and seen.url):
        return not expect.url
    said = {word for value in seen.values for word in words(value)}

    def parts(url: str) -> list[str]:
        pieces = map(unquote, route(url).split("/"))
        return [
            "*" if each and said & set(words(each)) and _is_a_slug(each, seen) else each
            for each in pieces
        ]

    ours, theirs = parts(expect.url), parts(seen.url)
    return ours == theirs or route(expect.url) == route(seen.url)


def _is_a_slug(piece: str, seen: Evidence) -> bool:
    own = "".join(words(re.sub(r"\.\w{2,4}$", "", piece)))
    slugs = ("".join(words(value)) for value in seen.values)
    return any(len(slug) > 2 and (slug in own or (len(own) > 8 and own in slug)) for slug in slugs)


def _went_as_imported(expect: Expect, seen: Evidence, sent: list[Request]) -> bool:
    """An imported step's request has no address, and no method if it may well send nothing.

    Nobody saw how the site answers it, so a plain 200 proves nothing.
    """
    has_landed = bool(expect.url) and _has_landed(expect, seen)
    if not sent:
        may_be_silent = not any(each.method for each in expect.requests)
        return not seen.invalid and (has_landed or not expect.url) and may_be_silent
    # A form that comes back at its own address may as well have been refused.
    is_back = any(route(each.url) == route(seen.url or "") for each in sent if each.kind == "page")
    is_created = all(each.status == 201 for each in sent)
    return not seen.messages and (is_created or (has_landed and not is_back))


def _went_its_own_way(seen: Evidence, sent: list[Request]) -> bool:
    """Nobody saw what this button does, so the site itself has to say or show that it did it."""
    if not sent or any(each.status >= 400 for each in sent):
        return False
    pressed = tuple(word[:4] for word in words(seen.button) if len(word) > 2)
    texts = [*(each.text for each in seen.messages), *seen.headings[:1]]
    said = words(" ".join(without(text, seen.values) for text in texts if "?" not in text))
    return (
        any(word.startswith(pressed) and word.endswith("ed") for word in said)
        or any(each.tone == "good" or _affirms(each.text, seen) for each in seen.messages)
        or any(each.status == 201 for each in sent)
        or (seen.shows_values and seen.form_is_gone and not seen.messages)
    )


def _went_as_shown(expect: Expect, seen: Evidence, sent: list[Request]) -> bool:
    """With no new confirmation, everything else has to be as it was shown."""
    is_shown_now = seen.shows_values and seen.form_is_gone
    if any(not _was_shown(each.text, expect, seen) for each in seen.messages) and not is_shown_now:
        return False
    if (
        not (_is_answered_as_shown(expect, sent) and _has_landed(expect, seen))
        or seen.socket == "sent"
    ):
        return any(each.status == 201 for each in sent)
    is_redirected = any(300 <= each.status < 400 for each in sent)
    if _signs(expect):
        is_said_again = _says_as_shown(expect, seen, seen.repeated) and (
            is_redirected or seen.form_is_gone
        )
        return is_said_again or is_shown_now or any(each.status == 201 for each in sent)
    awaited = [
        text
        for text in expect.headings
        if not any(is_same_message(text, each, seen.values) for each in seen.earlier_headings)
    ]
    if awaited and not is_redirected and not is_shown_now:
        return any(is_same_message(a, text, seen.values) for a in awaited for text in seen.headings)
    return (
        bool(sent or expect.url)
        or is_shown_now
        or (seen.socket == "answered" and (seen.shows_values or seen.form_is_gone))
    )
