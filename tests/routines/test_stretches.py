import pytest

from alloyd.routines.stretches import PAUSE_SECONDS, stretches, within
from support.actions import act, click, enter, go, link, save, select, shown, sign_in

NEWS, BOOKS = "https://news.example", "https://books.example"
TASK = [go("/new"), enter("Company", "Alder Mill"), save()]
SECTION = click(link("Orders", region="nav"), to="/orders")


@pytest.mark.parametrize(
    ("actions", "lengths"),
    [
        pytest.param([*TASK, *TASK], [3, 3], id="a new address after a change"),
        pytest.param([go("/"), click("More", at=PAUSE_SECONDS + 2)], [1, 1], id="a pause"),
        pytest.param([*TASK, SECTION, *TASK[1:]], [3, 3], id="another section and change"),
        pytest.param([*TASK, SECTION, go(NEWS)], [4, 1], id="a look at the result"),
        pytest.param([*sign_in(), *TASK], [7], id="its sign-in"),
        pytest.param([go(NEWS), click(link("Tides")), *TASK], [2, 3], id="browsing before"),
        pytest.param([go(NEWS), click(link("Shop"), to="/new"), *TASK[1:]], [4], id="a link to it"),
        pytest.param(
            [*TASK, select("INV-2041"), go(BOOKS), enter("Invoice", "INV-2041")],
            [6],
            id="a value carried over",
        ),
    ],
)
def test_boundaries_are_suggested_where_a_task_ends(actions, lengths):
    assert [len(each.actions) for each in stretches(shown(*actions))] == lengths


def test_reading_afterwards_is_not_taken_for_the_task():
    actions = shown(*TASK, go(NEWS), click(link("Tides")))
    assert [each.does_something for each in stretches(actions)] == [True, False]


def test_a_stretch_keeps_what_followed_its_last_action_and_no_more():
    actions = shown(*TASK, act("effect", says="Saved."), go("/"), act("effect", says="Hello."))
    assert within(actions, actions[1].at, actions[2].at) == actions[1:4]
