import pytest

from alloyd.browser.choice import choose
from alloyd.browser.probe import Candidate
from alloyd.browser.query import ExactText, TargetQuery
from alloyd.browser.verdict import Evidence, judge
from alloyd.domain.actions import Message, Request
from alloyd.domain.steps import Expect
from alloyd.domain.targets import Record
from alloyd.exchange.recorder.commits import MAY_SEND, SENDS
from alloyd.exchange.recorder.selectors import described

CSS = ("li:nth-child(2) > *",)
FORM, DONE = "https://shop.example/new", "https://shop.example/orders/8"
ROW = {"within": Record(key="Order 7"), "column": "Actions"}


def seen(name, *, pointed=False, **more):
    return Candidate(tag="button", role="button", name=name, selectors=(CSS,) * pointed).but(**more)


@pytest.mark.parametrize(
    ("name", "commits", "page", "taken"),
    [
        ("SAVE", True, [seen("Delete", pointed=True), seen("Save")], 1),
        ("Save", True, [seen("Save and publish", pointed=True)], None),
        ("Save", True, [seen("Save changes", pointed=True)], 0),
        ("Save", True, [seen("Save"), seen("Save", pointed=True)], 1),
        ("Save", True, [seen("Save"), seen("Save")], None),
        ("Ann Lee", False, [seen("Ann Leeds", pointed=True, role="link")], None),
        ("Delete", True, [seen("Delete", pointed=True, alike=3, **ROW)], None),
        ("Delete", True, [seen("Delete", pointed=True, **ROW)], None),
        ("", True, [seen("Other"), seen("Save", pointed=True)], 1),
        ("", False, [seen("Delete", pointed=True, role="link")], None),
        ("", False, [seen("Order 7", pointed=True, role="link", **ROW)], None),
    ],
)
def test_a_selector_never_outweighs_wording_or_picks_a_record(name, commits, page, taken):
    target = described([(f"aria/{name}",), CSS] if name else [CSS])
    found = choose(TargetQuery(target, commits=commits), page).seen
    assert found is (None if taken is None else page[taken])


def test_a_selector_never_outweighs_a_pin():
    sought = TargetQuery(described([("aria/Ann",), CSS]), name=ExactText("Bo", "Ann", fixed=False))
    ann, bo = seen("Ann", pointed=True), seen("Bo")
    assert (choose(sought, [ann, bo]).seen, choose(sought, [ann]).seen) == (bo, None)


def posted(status, **more):
    return Evidence([Request(method="POST", url=FORM, status=status, kind="page")], **more)


@pytest.mark.parametrize(
    ("request_", "landing", "evidence", "status"),
    [
        (SENDS, None, posted(200, messages=[Message(text="Saved")]), "succeeded"),
        (SENDS, DONE, posted(303, url=DONE + "1"), "succeeded"),
        (SENDS, None, posted(200), "unknown"),
        (SENDS, FORM, posted(200, url=FORM), "unknown"),
        (SENDS, DONE, posted(303, url=FORM), "unknown"),
        (SENDS, DONE, posted(303, url=DONE, messages=[Message(text="Out of stock")]), "unknown"),
        (SENDS, DONE, posted(422), "failed"),
        (SENDS, None, Evidence(), "failed"),
        (MAY_SEND, None, Evidence(), "succeeded"),
        (MAY_SEND, DONE, Evidence(), "failed"),
        (MAY_SEND, None, Evidence(invalid="Fill in this field"), "failed"),
        (MAY_SEND, None, posted(200), "unknown"),
    ],
)
def test_an_imported_commit_succeeds_only_on_evidence(request_, landing, evidence, status):
    assert judge(Expect(requests=(request_,), url=landing), evidence).status == status
