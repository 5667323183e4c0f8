"""A loop reads each row's own page: which may lack the value, or be wrong altogether."""

import pytest
from aiohttp import web

from support.lists import repeat, select, table_of
from support.stage import field, form

NAMES = ["Ash", "Elm", "Fir", "Oak"]
ROWS = "".join(f"<tr><td><a href=/order?id={name}>{name}</a><td>Open" for name in NAMES)
LIST = f"<table><tr><th>Order<th>State{ROWS}</table>"


def order(name, text):
    about = f"<div class=about><div class=wiki><p>{text}</p></div></div>" * (text is not None)
    note = "<div class=note><div class=wiki><p>Called twice</p></div></div>"
    head = f"<h1>Order {name}</h1><p class=author>Added by Ada</p>"
    return f"<main><div class=order>{head}{about}</div><div><h2>History</h2>{note}</div></main>"


def site(**other):
    return {
        "/": LIST,
        "/order": lambda query: other.get(name := query["id"], lambda: order(name, f"On {name}"))(),
    }


@pytest.fixture(scope="module")
def workflow(shared_stage):
    def task(page):
        page.get_by_text("Ash").click()
        select(page, "On Ash")

    shared_stage.show(site(), task)
    repeat(shared_stage)
    return shared_stage.workflow


@pytest.fixture
def run(stage, workflow):
    stage.workflow = workflow
    return stage.run


def test_the_list_is_not_opened_again_for_each_row(run):
    opened = []
    end = run(site() | {"/": lambda _: opened.append(1) or LIST})
    assert [list(line.values())[-1] for line in table_of(end)] == [f"On {n}" for n in NAMES]
    assert len(opened) == 1


def test_a_page_without_the_value_gives_an_empty_cell(run):
    end = run(site(Ash=lambda: order("Ash", None), Fir=lambda: order("Fir", "&nbsp;")))
    assert (end.status, end.reason) == ("succeeded", None)
    assert [list(line.values())[-1] for line in table_of(end)] == ["", "On Elm", "", "On Oak"]


WRONG = {
    "a status": lambda: web.Response(status=403, text="<h1>Elm</h1>", content_type="text/html"),
    "an error": lambda: "<h1>Order Elm</h1><div class=error>It cannot be shown</div>",
    "another page": lambda: "<h1>Back in five minutes</h1>",
    "a sign-in": lambda: "<h1>Elm</h1>" + form(field("Password", "type=password")),
}


@pytest.mark.parametrize("fault", WRONG)
def test_a_wrong_page_is_no_empty_cell(run, fault):
    end = run(site(Elm=WRONG[fault]))
    assert end.status == ("needs_you" if fault == "a sign-in" else "failed")
    assert [line["outcome"] == "succeeded" for line in table_of(end)[:2]] == [True, False]


def test_a_value_that_no_page_has_fails_the_run(run):
    end = run(site(**{name: lambda name=name: f"<h1>{name}</h1>" for name in NAMES}))
    assert (end.status, "none of the 4 rows’ pages has" in end.reason) == ("failed", True)
