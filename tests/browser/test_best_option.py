"""Which option of a popup a value means."""

import pytest

from alloyd.browser.errors import AmbiguousError
from alloyd.browser.widgets.options import Option, best_option
from alloyd.domain.steps import Gesture
from alloyd.domain.targets import Target


def picked(text, name, **more):
    return Gesture(kind="pick", text=text, target=Target(tag="li", name=name, **more))


def options(*names):
    return [Option(name=name) for name in names]


@pytest.mark.parametrize(
    ("text", "shown", "names", "index"),
    [
        ("Porto", picked("Oslo", "Oslo"), ["Porto Alegre", "Porto"], 1),
        ("Porto", picked("Oslo", "Oslo"), ["Porto Alegre"], None),
        ("porto", picked("Oslo", "Oslo"), ["Porto"], 0),
        ("IT", picked("HR", "HR"), ["It", "IT"], 1),
        ("Porto", picked("Oslo", "Oslo, Norway"), ["Porto Alegre, Brazil", "Porto, Portugal"], 1),
        ("Porto", picked("Oslo", "Oslo, Norway"), ["Porto Alegre, Brazil"], None),
        ("Ott", picked("Ek", "Bo Ek"), ["Cy Otter", "Cy Ott"], 1),
        ("Ek", picked("Ek", "Bo Ek"), ["An Ek", "Bo Ek"], 1),
        ("Porto", Gesture(kind="pick", text="Oslo"), ["Porto, Portugal"], None),
        ("Porto", picked("Oslo", "Oslo"), [], None),
    ],
)
def test_an_option_fits_no_more_loosely_than_the_shown_one(text, shown, names, index):
    assert best_option(text, shown, options(*names)) == index


def test_two_options_that_fit_alike_are_refused():
    with pytest.raises(AmbiguousError, match=r"Cy Ott.*Di Ott"):
        best_option("Ott", picked("Ek", "Bo Ek"), options("Cy Ott", "Di Ott"))


def test_a_hidden_option_is_passed_over():
    assert best_option("Red", picked("Tan", "Tan"), [Option(name="Red", shown=False)]) is None


def test_the_same_number_in_two_lists_is_taken_from_the_shown_list():
    both = [Option(name="10", path=f"/ul[{place}]/li[11]") for place in (1, 2)]
    assert best_option("10", picked("30", "30", path="/ul[2]/li[31]"), both) == 1
