"""Which requests carry a run's values, and so may leave."""

import json

import pytest

from alloyd.browser.sending import SendingCheck
from alloyd.domain.steps import Carry
from support.actions import request

PARTS = b'--b\r\nContent-Disposition: form-data; name="memo"\r\n\r\nRing Friday\r\n--b--\r\n'


def carry(name="memo", **more):
    return Carry(method="POST", route="/save", fields=(name,), value=(), was="Old", **more)


def passes(wanted, *bodies):
    check = SendingCheck(wanted)
    sent = (each if isinstance(each, bytes) else json.dumps(each).encode() for each in bodies)
    return [check.lets_go(request("/save"), each) for each in sent]


@pytest.mark.parametrize(
    ("shown", "value", "body", "may_go"),
    [
        (carry(), "Ring Friday", b"memo=Ring+Friday&token=1", True),
        (carry(), "Ring Friday", b"memo=Old&token=1", False),
        (carry(), "Ring Friday", {"memo": "Old", "draft": "Ring Friday"}, False),
        (carry(), "Ring Friday", {"renamed": "Ring Friday"}, True),
        (carry(), "Ring Friday", {"other": 1}, False),
        (carry(), "Ring Friday", {}, False),
        (carry(), "", {}, True),
        (carry(), "", {"memo": "Old"}, False),
        (carry(), "Ring Friday", b"", True),
        (carry(), "Tom & Jo", {"memo": "<p>Tom &amp; <b>Jo</b></p>"}, True),
        (carry(), "Ann", {"memo": "Joanna"}, False),
        (carry(), "Room 1", {"memo": "Room 12"}, False),
        (carry("a.b"), "Ring", {"a": [{"b": "Old"}, {"b": "Ring"}]}, True),
        (carry(), "1,250.00", {"memo": 1250}, True),
        (carry(), "125", {"memo": 1250}, False),
        (carry(), "12.5", {"memo": 125}, False),
        (carry(), "-40", {"memo": 40}, False),
        (carry(spelling="dmy"), "2/9/2031", {"memo": "2031-09-02T00:00"}, True),
        (carry(spelling="dmy"), "2/9/2031", {"memo": "2031-02-09"}, False),
        (carry(typed=False), "Parcel", {"memo": "p2"}, True),
        (carry(typed=False), "Parcel", {"memo": "Old"}, False),
        (carry(typed=False), "Parcel", {"memo": None}, False),
        (carry(typed=False), "Parcel", {"other": 1}, False),
    ],
)
def test_a_request_leaves_only_with_the_value(shown, value, body, may_go):
    assert passes([(shown, value)], body) == [may_go]


@pytest.mark.parametrize(("value", "may_go"), [("Ring Friday", True), ("Ring Sunday", False)])
def test_a_form_in_parts_is_read(value, may_go):
    check = SendingCheck([(carry(), value)])
    assert check.lets_go(request("/save"), PARTS, "multipart/form-data; boundary=b") == may_go


def test_values_that_go_in_separate_requests_may_go_in_any_order():
    wanted = [(carry(), "Ring"), (carry("town", turn=1), "Ghent")]
    assert passes(wanted, {"town": "Ghent"}, {"memo": "Ring"}, {"done": 1}) == [True] * 3


def test_only_as_many_other_calls_go_first_as_were_shown():
    assert passes([(carry(turn=1), "Ring")], {"lock": 1}, {"save": 1}) == [True, False]


def test_queries_and_other_routes_are_left_alone():
    check = SendingCheck([(carry(), "Ring")])
    assert check.lets_go(request("/save", query=True), b"{}")
    assert not check.has_let_through
    assert check.lets_go(request("/other"), b"{}")
