import pytest

from support.actions import (
    act,
    button,
    choose,
    click,
    enter,
    field,
    go,
    link,
    request,
    row,
    save,
    sign_in,
    steps,
    tick,
)

PASSWORD = enter("Password", secret="password")


def marks(*actions):
    """A letter a step: C commits, S signs in."""
    found = steps(go("/"), *actions)[1:]
    return "".join("C" if step.commits else "S" if step.signs_in else "." for step in found)


@pytest.mark.parametrize(
    "action",
    [
        save(),
        click("Save"),
        click("Änderungen speichern"),
        click("Frobnicate", sends=["/things"]),
        click("Frobnicate", sends=["https://api.elsewhere.example/things"]),
        click("Frobnicate", sends=[request("/things/4", "DELETE")]),
        click("Star", sends=["/graphql"]),
        click(link("Delete"), sends=[request("/delete?id=4", "GET", kind="page")]),
        tick("Done", sends=[request("/todos/4", "PATCH")]),
        choose("Status", "Closed", sends=["/tickets/4"]),
        enter("Note", "Autosaved", sends=[request("/notes/4", "PUT")]),
        act("key", field("Message"), value="Enter", sends=["/messages"]),
        click("Save", sends=["/metrics/new"]),
        click("Add", sends=["/metrics/new"], says="The metric was added."),
    ],
)
def test_a_change_is_known_by_its_requests_or_its_wording(action):
    assert marks(action) == "C"


@pytest.mark.parametrize(
    "action",
    [
        click("Next", sends=[request("/page/2", "GET")]),
        click("Next", sends=[request("/graphql", query=True)]),
        click("Next", sends=[request("/calendar/", "PROPFIND")]),
        click("Next", sends=["/analytics/collect"]),
        click("Search", sends=["/results"]),
        click(button("Accept all", banner=True), sends=["/consent"]),
        click(button("Publish", opens=True)),
        click(link("Save the whales this winter"), to="/story"),
        click(link("Orders", attributes={"href": "/orders"}), to="/orders", sends=["/seen"]),
        enter("City", "Os", sends=["/api/suggest"]),
    ],
)
def test_reading_searching_and_measuring_change_nothing(action):
    assert marks(action) == "."


def test_background_traffic_makes_no_commit():
    assert marks(go("/inbox", sends=["/sync"]), click(link("Older"), sends=["/sync"])) == ".."


def test_a_button_commits_even_on_the_route_of_background_traffic():
    assert marks(go("/inbox", sends=["/rpc"]), click("Star", sends=["/rpc"])) == ".C"


def test_of_a_delete_and_its_confirmation_only_the_second_commits():
    asked = click("Delete", headings=("Are you sure?",))
    assert marks(asked, click("Yes, delete", sends=["/delete"], says="Deleted.")) == ".C"


def test_a_link_that_deletes_stays_a_commit_when_another_change_follows():
    deleting = request("/delete?id=4", "GET", kind="page").but(status=302)
    removed = click(link("Delete", within=row("Acme")), sends=[deleting], to="/list")
    assert marks(removed, go("/new"), enter("Name", "Birch"), save()) == "C..C"


def test_a_draft_saved_while_typing_is_not_the_commit():
    assert marks(enter("Body", "Hi", sends=["/draft"]), click("Send", sends=["/send"])) == ".C"


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        (sign_in(), "...S"),
        ([PASSWORD, act("key", field("Password"), value="Enter", sends=["/s"], to="/in")], ".S"),
        (
            [
                enter("Email", "a@shop.example"),
                click("Next", sends=["/who"]),
                PASSWORD,
                click("Log in", sends=["/session"]),
            ],
            ".S.S",
        ),
        ([*sign_in(), enter("Code", secret="code"), click("Verify", sends=["/2fa"])], "...S.S"),
        ([enter("Username", "new"), PASSWORD, click("Create user", sends=["/users"])], "..C"),
        ([PASSWORD, enter("Again", secret="password"), click("Submit", sends=["/pw"])], "..C"),
        ([PASSWORD, click("Delete account", sends=["/close"])], ".C"),
        ([enter("Note", "Hi"), click("Add", sends=["/notes"]), *sign_in()[2:]], ".C.S"),
    ],
)
def test_signing_in_is_no_change_but_other_forms_with_a_password_are(actions, expected):
    assert marks(*actions) == expected


def test_a_commit_expects_its_own_request_and_no_noise():
    _, step = steps(go("/"), save(sends=["/collect", "/save", request("/list", "GET")]))
    assert step.expect.requests == (request("/save"),)


def test_a_button_that_fetches_its_form_by_post_changes_nothing():
    assert marks(click("Edit", sends=["/page"]), enter("Text", "Hi"), save()) == "..C"
