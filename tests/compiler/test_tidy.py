import pytest

from alloyd.compiler.tidy import EFFECT_SECONDS, REQUEST_SECONDS, tidy
from alloyd.domain.actions import Dialog
from support.actions import (
    SHOP,
    act,
    button,
    choose,
    click,
    element,
    enter,
    field,
    go,
    option,
    request,
    row,
    select,
    shown,
    tick,
)

TEXT = element("p", "Total 12.50", family="text")
HIDDEN_FILE = element("input", "", family="file", box=(0, 0, 0, 0))


def tidied(*actions):
    return tidy(shown(go("/", at=0), *actions))[1:]


@pytest.mark.parametrize(
    ("actions", "kinds"),
    [
        ([click(field("City")), enter("City", "Oslo")], "enter"),
        ([enter("City", "Olso"), click(field("City")), enter("City", "Oslo")], "enter"),
        ([enter("City", "Oslo"), enter("Zip", "0150")], "enter enter"),
        ([enter("City", "Oslo", to="/next"), enter("City", "Rome")], "enter enter"),
        ([enter("Tag", "red"), act("submit"), enter("Tag", "blue")], "enter enter"),
        ([choose("Plan", "Basic"), choose("Plan", "Trade")], "choose"),
        ([click("More"), click("More")], "click click"),
        ([click("Open"), click("Open", value="double")], "click"),
        ([click(TEXT), select("Total", TEXT), select("Total 12.50", TEXT)], "select"),
        ([act("hover", option("Oslo")), click(option("Rome"))], "click"),
        ([click("Attach"), act("upload", HIDDEN_FILE, options=("a.pdf",))], "upload"),
        ([go("/list"), go("/list")], "navigate"),
        ([go("chrome://newtab/"), act("unrecordable", value="a canvas")], ""),
    ],
)
def test_only_what_the_user_meant_is_kept(actions, kinds):
    assert [each.action.kind for each in tidied(*actions)] == kinds.split()


def test_the_last_value_and_the_last_state_win():
    typed, ticked = tidied(
        enter("City", "Olso"), enter("City", "Oslo"), tick("News"), tick("News", False)
    )
    assert (typed.action.value, ticked.action.checked) == ("Oslo", False)


def test_text_added_to_an_entry_joins_it():
    (only,) = tidied(enter("Note", "Call"), enter("Note", " back", appended=True))
    assert (only.action.value, only.action.appended) == ("Call back", False)


def test_fields_that_share_an_id_in_different_rows_stay_apart():
    first, second = (
        field("Quantity", attributes={"id": "qty"}, path=f"tr:{name}", within=row(name), alike=2)
        for name in ("Nails", "Screws")
    )
    assert [each.action.value for each in tidied(enter(first, "3"), enter(second, "4"))] == [*"34"]


def test_a_late_effect_joins_the_latest_action_of_its_own_tab():
    saved, other = tidied(
        click("Save"), go("https://news.example/", tab=2), act("effect", says="Saved.")
    )
    assert [each.text for each in saved.action.followed.messages] == ["Saved."]
    assert not other.action.followed.messages


@pytest.mark.parametrize(
    ("delay", "requests", "messages"),
    [(1, 2, 1), (REQUEST_SECONDS + 1, 1, 1), (EFFECT_SECONDS + 1, 0, 0)],
)
def test_what_comes_long_after_a_click_is_the_pages_own_doing(delay, requests, messages):
    sends = ["/fetched", request("/loaded", kind="page")]
    (only,) = tidied(click("Go", at=1), act("effect", at=1 + delay, sends=sends, says="Hello"))
    followed = only.action.followed
    assert (len(followed.requests), len(followed.messages)) == (requests, messages)


def test_the_time_spent_on_a_dialog_does_not_count():
    answered = act("effect", at=100, dialogs=(Dialog(kind="confirm"),))
    (only,) = tidied(click("Delete", at=1), answered, act("effect", at=101, sends=["/delete"]))
    assert only.action.followed.requests == (request("/delete"),)


def test_an_entry_that_the_page_rewrote_is_not_read_back():
    typed, _ = tidied(enter("Phone", "5550100", id="phone"), click("Next", rewritten=("phone",)))
    assert not typed.holds


def test_a_code_in_six_boxes_is_one_entry():
    boxes = [enter(f"Digit {n}", secret="code") for n in range(6)]
    (only,) = tidied(*boxes, act("effect", to="/home"))
    assert (only.target.name, only.action.followed.url) == ("Digit 0", f"{SHOP}/home")


def test_a_tab_that_was_already_open_is_opened_first():
    start, _ = tidy(shown(click(button("Next"), url=f"{SHOP}/list")))
    assert (start.action.kind, start.action.value) == ("navigate", f"{SHOP}/list")


def test_a_tab_that_a_click_opened_is_not_opened_again():
    entries = tidied(click("Report", opened_tab=2), click("Next", tab=2))
    assert [each.action.kind for each in entries] == ["click", "click"]
