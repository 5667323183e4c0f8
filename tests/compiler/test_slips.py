"""What had no lasting effect is dropped from a demonstration, and nothing else is."""

import pytest

from alloyd.domain.actions import Dialog
from support.actions import (
    SHOP,
    act,
    button,
    click,
    compiled,
    element,
    enter,
    field,
    go,
    link,
    request,
    save,
    shown,
    steps,
    tick,
)

MEMO = enter("Memo", "Ring Monday")
SEARCH = field("Search", role="searchbox")


def follow(name, path, **more):
    return click(link(name, attributes={"href": path}, **more), to=path)


def answered(status, **more):
    return request("/save", **more).but(status=status)


def search(text):
    return [enter(SEARCH, text), act("key", SEARCH, value="Enter", to=f"/?q={text}")]


def outline(actions):
    """Each step after the first, as its element's name or else its kind."""
    return [
        step.aim.target.name if step.aim else step.kind for step in steps(go("/"), *actions)[1:]
    ]


SLIPS = {
    "a save refused in words": [
        enter("Memo", "Old"),
        save(says="It already exists."),
        MEMO,
        save(),
    ],
    "a save refused by its status": [
        enter("Memo", "Old"),
        click("Save", sends=[answered(422)]),
        MEMO,
        save(),
    ],
    "a save that met a server fault": [MEMO, click("Save", sends=[answered(500)]), save()],
    "a form that came back": [
        enter("Memo", "Old"),
        click("Save", sends=[answered(200, kind="page")]),
        MEMO,
        click("Save", sends=[answered(302, kind="page")], to="/list"),
    ],
    "a forgotten field": [click("Save", says="Memo is required."), MEMO, save()],
    "a field that the browser asked for": [click("Save"), MEMO, save()],
    "a declined question": [
        click("Delete", dialogs=(Dialog(kind="confirm", text="Sure?", accepted=False),)),
        MEMO,
        save(),
    ],
    "a cancelled dialog": [
        click("Share", widget="w"),
        enter("Email", "kim@shop.example", popups=("w",)),
        click("Cancel", popups=("w",)),
        MEMO,
        save(),
    ],
    "a menu closed with Escape": [
        click(button("More", opens=True), widget="w"),
        act("key", button("More"), value="Escape"),
        MEMO,
        save(),
    ],
    "a wrong turn": [follow("Help", "/help"), act("back", value=f"{SHOP}/"), MEMO, save()],
    "a wrong turn left by a link": [follow("Help", "/help"), follow("Home", "/"), MEMO, save()],
    "a reload": [enter("Town", "Ghent"), go("/"), MEMO, save()],
    "a stray click": [MEMO, click(element("p", "Welcome", family="text"), inert=True), save()],
    "a tick put back": [tick("Urgent"), MEMO, tick("Urgent", checked=False), save()],
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_leaves_no_step_and_no_parameter(slip):
    assert outline(SLIPS[slip]) == ["Memo", "Save"]
    assert compiled(go("/"), *SLIPS[slip]).defaults() == {"memo": "Ring Monday"}


def test_a_mistyped_password_is_entered_once():
    password = enter("Password", secret="password")
    wrong = click("Sign in", sends=["/login"], says="Wrong password.")
    right = click("Sign in", sends=["/login"], to="/home")
    actions = [enter("User", "kim"), password, wrong, password, right]
    assert outline(actions) == ["User", "Password", "Sign in"]
    assert steps(go("/"), *actions)[-1].signs_in


def test_of_two_searches_only_the_one_that_was_used_stays():
    actions = [*search("bolts"), *search("nuts"), MEMO, save()]
    assert outline(actions) == ["Search", "Search", "Memo", "Save"]
    assert compiled(go("/"), *actions).defaults()["search"] == "nuts"


NO_SLIPS = {
    "two good saves": [MEMO, save(), enter("Memo", "Ring Friday"), save()],
    "two silent saves": [MEMO, save(says=None), enter("Memo", "Ring Friday"), save(says=None)],
    "a save that quotes alarming words": [
        enter("Memo", "Printer fails"),
        save(says="“Printer fails” was saved."),
        MEMO,
        save(),
    ],
    "two rejections": [
        click("Reject", sends=["/claims/1"], says="The claim was rejected.", to="/claims/2"),
        click("Reject", sends=["/claims/2"], says="The last claim was rejected."),
    ],
    "a save with a warning": [
        MEMO,
        save(says="Saved, but the customer could not be notified."),
        enter("Memo", "Ring Friday"),
        save(),
    ],
    "a wizard's two Nexts": [MEMO, click("Next"), enter("Town", "Ghent"), click("Next"), save()],
    "a wizard whose last page redirects": [
        MEMO,
        click("Next", sends=[answered(200, kind="page")], headings=("Step 2",)),
        enter("Town", "Ghent"),
        click("Next", sends=[answered(302, kind="page")], to="/done"),
    ],
    "pages visited to be read": [
        follow("News", "/news"),
        act("back", value=f"{SHOP}/"),
        follow("Sport", "/sport"),
    ],
    "two searches that are read": [*search("bolts"), *search("nuts")],
    "a dialog closed after its save": [
        click("Share", widget="w"),
        save(popups=("w",)),
        click("Close", popups=("w",)),
    ],
}


@pytest.mark.parametrize("case", NO_SLIPS)
def test_what_lasted_or_was_read_is_kept(case):
    actions = [go("/"), *NO_SLIPS[case]]
    assert [step.id for step in steps(*actions)] == [action.id for action in shown(*actions)]
