"""Whether a change was made, judged from what followed it."""

import pytest

from alloyd.browser.verdict import Evidence, judge
from alloyd.domain.actions import Message
from alloyd.domain.steps import Expect
from support.actions import SHOP, request


def answers(*statuses):
    return tuple(request("/save").but(status=each) for each in statuses)


def said(text, tone="plain"):
    return (Message(text=text, tone=tone),)


def after(**evidence):
    return Evidence(**{"requests": answers(200), "button": "Save"} | evidence)


SAVED = said("The entry was saved.", "good")
SAVES = Expect(requests=answers(200), messages=SAVED)
DELETES = Expect(requests=answers(200), messages=said("3 rows deleted"))
LANDS = Expect(requests=answers(302), url=f"{SHOP}/wiki/spring-plan")
SOCKET = Expect(messages=SAVED)
PLANS = ("Spring plan", "Autumn budget")

CASES = {
    "an unrelated warning": (
        SAVES,
        after(messages=SAVED + said("Your licence has expired.", "bad")),
        "succeeded",
    ),
    "a warning about the change": (
        SAVES,
        after(messages=SAVED + said("The attachment could not be saved.", "bad")),
        "unknown",
    ),
    "a retried answer": (SAVES, after(requests=answers(503, 200), messages=SAVED), "succeeded"),
    "a renewed token": (SAVES, after(requests=answers(401, 200), messages=SAVED), "succeeded"),
    "a retry that failed too": (SAVES, after(requests=answers(500, 500)), "failed"),
    "an address with the new value": (
        LANDS,
        after(requests=answers(302), url=f"{SHOP}/wiki/autumn-budget", values=PLANS),
        "succeeded",
    ),
    "an address with a number in the new value": (
        LANDS,
        after(requests=answers(302), url=f"{SHOP}/wiki/q3-plan", values=(PLANS[0], "Q3 plan")),
        "succeeded",
    ),
    "another address": (
        LANDS,
        after(requests=answers(302), url=f"{SHOP}/wiki/locked", values=PLANS),
        "unknown",
    ),
    "rejected after Reject": (
        Expect(requests=answers(200)),
        after(messages=said("It was rejected successfully."), button="Reject", form_is_gone=True),
        "succeeded",
    ),
    "rejected after Save": (SAVES, after(messages=said("It was rejected.")), "failed"),
    "a value that reads like a refusal": (
        SAVES,
        after(messages=said("The entry Error Ltd was saved."), values=("Error Ltd",)),
        "succeeded",
    ),
    "a save over a socket": (
        SOCKET,
        after(requests=(), messages=SAVED, socket="answered"),
        "succeeded",
    ),
    "a refusal over a socket": (
        SOCKET,
        after(requests=(), complaint="Shut", socket="answered"),
        "failed",
    ),
    "a silent socket": (SOCKET, after(requests=(), socket="sent", form_is_gone=True), "unknown"),
    "an old Saved": (SAVES, after(), "unknown"),
    "an old Saved, drawn again": (SAVES, after(repeated=SAVED), "unknown"),
    "a Saved with nothing sent": (SAVES, after(requests=(), messages=SAVED), "unknown"),
    "other rows deleted": (DELETES, after(messages=said("12 rows deleted")), "succeeded"),
    "0 rows deleted": (
        DELETES,
        after(messages=said("0 rows deleted"), form_is_gone=True),
        "unknown",
    ),
    "deleted 0 rows": (
        DELETES,
        after(messages=said("Successfully deleted 0 rows."), form_is_gone=True),
        "unknown",
    ),
    "no rows deleted": (
        DELETES,
        after(messages=said("No rows were deleted."), form_is_gone=True),
        "unknown",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_verdict_follows_the_evidence(case):
    expect, seen, status = CASES[case]
    assert judge(expect, seen).status == status
