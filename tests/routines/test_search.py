from datetime import datetime

import pytest

from alloyd.domain.scheduling.timetable import timetable
from alloyd.domain.wording import step_words
from alloyd.routines.habit import habit_of, summary
from alloyd.routines.pieces import chains_in
from alloyd.routines.proposal import proposal, samples
from alloyd.routines.search import routines_in
from support.actions import (
    act,
    button,
    click,
    element,
    enter,
    go,
    link,
    row,
    save,
    select,
    shown,
    sign_in,
)
from support.working_days import generate, score

KEY = b"k" * 32
NAMES = ("Alder Mill", "Birch Yard", "Cedar Dock")


def found(actions):
    return routines_in(chains_in(actions, KEY), KEY)


def thrice(task):
    return shown(*(action for name in NAMES for action in task(name)))


def offered(actions):
    [routine] = found(actions)
    return proposal([(each, actions) for each in samples(routine)]).workflow


def add(name):
    return [go("/new"), enter("Company", name), save()]


def browse(name):
    return [go("/"), click(link(name, rank=1), to=f"/news/{len(name)}"), select(name)]


def search(name):
    box = element("input", "Search", family="field", role="searchbox")
    return [go("/"), enter(box, name), click("Search", sends=["/search"], to="/results")]


def sign_in_and_out(_):
    return [*sign_in(), click("Sign out", sends=["/logout"], to="/login")]


def abandon(name):
    return add(name)[:-1]


@pytest.mark.parametrize("task", [browse, search, sign_in_and_out, abandon])
def test_browsing_and_signing_in_are_no_routines(task):
    assert found(thrice(task)) == []


def test_twice_is_no_routine_and_three_times_is():
    assert found(shown(*add("Alder Mill"), *add("Birch Yard"))) == []
    assert [len(each.occurrences) for each in found(thrice(add))] == [3]


def test_a_detour_and_a_stray_click_are_left_out():
    def wayward(name):
        opening, entry, saving = add(name)
        away = [click(link(name), to=f"/{name[:3]}"), act("back", value="/new", to="/new")]
        return [opening, *away, entry, click(element("div", name, family="text")), saving]

    words = [[step_words(step) for step in offered(thrice(t)).steps()] for t in (wayward, add)]
    assert words[0] == words[1]


def test_the_row_that_varied_becomes_a_parameter():
    def approve(name):
        target = button("Approve", alike=5, within=row(name, "Open"))
        return [go("/claims"), click(target, sends=["/approve"], says="Approved.")]

    assert [each.default for each in offered(thrice(approve)).parameters] == ["Cedar Dock"]


def test_a_routine_does_not_begin_on_the_page_that_other_work_left():
    def task(name):
        section = click(link("New", region="nav"), to="/new")
        return [go("/posts"), click("Like", sends=["/like"]), section, *add(name)[1:]]

    assert step_words(offered(thrice(task)).nodes[0].steps[0]) == "Open https://shop.example/new"


def test_a_value_carried_to_another_site_makes_one_routine_of_both_parts():
    def carry(name):
        total = f"{1000 + ord(name[0])}.50"
        figure = select(total, element("dd", total, family="text", label="Total"))
        there = [go("https://books.example/new"), enter("Amount", total)]
        return [go("/today"), figure, *there, save(sends=["https://books.example/save"])]

    workflow = offered(thrice(carry))
    assert (len(workflow.sites()), workflow.parameters) == (2, ())


def test_planted_routines_are_found_among_other_work():
    log = generate(seed=1, size=3000, routines=8)
    assert score(log, found(log.actions)) == (8, 0, 8)


@pytest.mark.parametrize(
    ("days", "usually", "schedule"),
    [
        ("03-03 03-10 03-17 03-25", "on Mondays", "every Monday at 09:15"),
        ("03-06 03-07 03-10 03-11", "on weekdays", "every weekday at 09:15"),
        ("03-07 03-08 03-09", "every day", "every day at 09:15"),
        ("03-02 04-02 05-03", "once a month", "on the 2nd of every month at 09:15"),
    ],
)
def test_a_rhythm_gives_a_schedule_that_can_be_added(days, usually, schedule):
    habit = habit_of([datetime.fromisoformat(f"2031-{day} 09:20") for day in days.split()])
    assert habit == (usually, schedule)
    assert summary(4, 170, habit) == f"Done 4 times, about 3 minutes each, usually {usually}"
    timetable(schedule, "UTC")


@pytest.mark.parametrize("days", ["03-03 03-03 03-03", "03-03 03-12 03-29"])
def test_no_rhythm_gives_no_schedule(days):
    assert habit_of([datetime.fromisoformat(f"2031-{day}") for day in days.split()]) is None


@pytest.mark.parametrize(
    ("masked", "secrets"),
    [
        ((None, None, "Memo"), []),
        (("Memo", "Order", "Street"), []),
        (("Memo", "Memo", "Memo"), ["memo"]),
    ],
    ids=["in the latest", "another field each time", "every time"],
)
def test_a_field_is_a_secret_only_if_its_values_usually_are(masked, secrets):
    def task(name):
        entries = [
            enter(label, secret="card")
            if label == masked[NAMES.index(name)]
            else enter(label, f"{label} of {name}")
            for label in ("Memo", "Order", "Street")
        ]
        return [go("/new"), *entries, save()]

    parameters = offered(thrice(task)).parameters
    assert [each.name for each in parameters if each.kind == "secret"] == secrets
    assert [each.name for each in parameters if not each.default] == secrets
    assert len(parameters) == 3
