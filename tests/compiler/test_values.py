"""What becomes a parameter or an output, and where it is linked."""

import pytest

from alloyd.domain.text import outline
from alloyd.domain.wording import step_words
from support.actions import (
    SHOP,
    act,
    button,
    choose,
    click,
    compiled,
    element,
    enter,
    field,
    go,
    link,
    option,
    row,
    save,
    select,
    sign_in,
    steps,
)


def last_words(*actions):
    return step_words(steps(*actions)[-1]).replace(SHOP, "")


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (enter("City", "Tokyo"), ("city", "text", "Tokyo")),
        (enter("Please enter your first name *", "Ada"), ("first_name", "text", "Ada")),
        (enter(field("", attributes={"name": "zipCode"}), "0150"), ("zip_code", "text", "0150")),
        (enter("Note", "{now} $x"), ("note", "text", "{now} $x")),
        (choose("Plan", "Trade"), ("plan", "choice", "Trade")),
        (click(option("Large", section="Size")), ("size", "choice", "Large")),
        (enter("Password", secret="password"), ("password", "secret", None)),
        (act("upload", field("", family="file"), options=("a.pdf",)), ("file", "file", None)),
    ],
)
def test_what_was_entered_or_chosen_is_a_named_parameter(action, expected):
    (parameter,) = compiled(action).parameters
    assert (parameter.name, parameter.kind, parameter.default) == expected


def test_a_secret_belongs_to_the_origin_of_its_frame():
    card = field("Card", frame={"url": "https://pay.example/frame"})
    assert compiled(enter(card, secret="card")).parameters[0].site == "https://pay.example"


def test_a_value_typed_twice_is_one_parameter_unless_it_could_be_chance():
    email = "ada@shop.example"
    typed = [enter("Email", email), enter("Again", email), enter("Adults", "2"), enter("Beds", "2")]
    assert compiled(*typed).defaults() == {"email": email, "adults": "2", "beds": "2"}


def test_fields_with_one_label_get_names_of_their_own():
    both = compiled(enter("Name", "Ada"), enter(field("Name", path="second"), "Grace"))
    assert both.defaults() == {"name": "Ada", "name_2": "Grace"}


@pytest.mark.parametrize(
    ("typed", "then", "words"),
    [
        ("Tokyo", click(link("Tokyo", rank=0)), "Click “‹query›”"),
        ("Tokyo", click(link("Tokyo, Japan", rank=0), to="/1"), "Click “‹query›”"),
        ("Tokyo", go("/city/Tokyo?tab=map"), "Open /city/‹query›?tab=map"),
        ("New York", go("/find?q=New+York"), "Open /find?q=‹query›"),
        ("New York", go("/city/New%20York"), "Open /city/‹query›"),
        ("Acme", click(button("Edit", within=row("Acme"), alike=3)), "Click “Edit” for “‹query›”"),
        ("2", go("/list?page=2"), "Open /list?page=2"),
        ("2", click(link("2", rank=1), to="/list?page=2"), "Click “2”"),
        ("100", go("/list?size=100"), "Open /list?size=100"),
        ("Ann", click(link("Annual report", rank=0), to="/1"), "Click “‹query›”"),
        ("port", go("/reports/port-fees"), "Open /reports/port-fees"),
        ("shop", go("/"), "Open /"),
        ("Next", click("Next"), "Click “Next”"),
        ("Orders", click(link("Orders", region="nav")), "Click “Orders”"),
    ],
)
def test_an_entry_is_linked_only_where_it_comes_back_whole(typed, then, words):
    assert last_words(enter("Query", typed), then) == words


def test_a_part_of_the_address_that_was_there_before_the_entry_is_not_its_result():
    actions = [go("/orders/new"), enter("Tag", "orders"), save(), go("/orders/all")]
    assert last_words(*actions) == "Open /orders/all"


def test_the_user_name_is_not_linked_to_where_it_shows_up():
    assert last_words(*sign_in(), go("/admin/users")) == "Open /admin/users"


def test_a_suggestion_gives_the_parameter_its_whole_value():
    actions = [enter("City", "Tok"), click(option("Tokyo"))]
    typed, picked = steps(*actions)
    assert compiled(*actions).defaults() == {"city": "Tokyo"}
    assert typed.leads
    assert picked.aim.name.text == typed.value


def test_the_row_that_was_acted_on_is_pinned_and_can_be_changed():
    deleted = click(button("Delete", within=row("Acme", "Oslo"), alike=5), sends=["/delete"])
    assert compiled(deleted).defaults() == {"name": "Acme"}
    assert last_words(deleted) == "Click “Delete” for “‹name›”"


@pytest.mark.parametrize(
    ("effect", "then", "words"),
    [
        ({"to": "/orders/48213"}, go("/orders/48213/print"), "Open /orders/‹new_id›/print"),
        (
            {"to": "/orders/7"},
            go("/orders/7/print?copies=7"),
            "Open /orders/‹new_id›/print?copies=7",
        ),
        ({"to": "/view?id=7"}, go("/edit?id=7"), "Open /edit?id=‹new_id›"),
        ({"to": "/o/3f2a-77bc"}, go("/pay/3f2a-77bc"), "Open /pay/‹new_id›"),
        ({"says": "Order A-1042 saved"}, click(link("A-1042", rank=0)), "Click “‹new_id›”"),
        (
            {"says": "Order A-1042 saved"},
            enter("Note", "Re A-1042"),
            "Enter “Re ‹new_id›” in “Note”",
        ),
        ({"to": "/orders/7"}, click(link("Order #7", rank=0)), "Click “Order #‹new_id›”"),
        ({"says": "Order 731 saved"}, go("/orders/731"), "Open /orders/‹new_id›"),
        ({"to": "/orders/731"}, go("/print/731"), "Open /print/‹new_id›"),
        ({"to": "/orders/48213"}, go("/files/48213.pdf"), "Open /files/‹new_id›.pdf"),
        ({"to": "/orders/7"}, go("/list?page=7"), "Open /list?page=7"),
    ],
)
def test_an_id_that_the_site_made_up_is_never_a_literal(effect, then, words):
    assert last_words(go("/new"), save(**effect), then) == words


def test_a_task_starts_on_the_new_records_page_and_not_on_the_demonstrated_one():
    workflow = compiled(go("/new"), save(to="/orders/48213"), enter("Note", "Urgent"), save())
    assert "48213" not in outline(workflow.nodes[1].start)


def test_a_new_record_is_found_by_what_was_entered_and_not_by_its_number():
    numbered = link("1042", within=row("1042", "Birch Ltd", column="Id"), rank=0)
    words = last_words(enter("Company", "Birch Ltd"), save(to="/list"), click(numbered))
    assert words == "Click the link for “‹company›”"


def test_an_id_that_was_there_before_the_commit_stays():
    actions = [go("/orders/48213/edit"), save(to="/orders/48213"), go("/orders/48213/print")]
    assert last_words(*actions) == "Open /orders/48213/print"


def test_selected_text_is_an_output_found_by_its_label_and_used_afresh():
    total = element("dd", "12.50", family="text", label="Total")
    actions = [select("12.50", total), go("https://books.example/"), enter("Amount", "12.50")]
    read, _, typed = steps(*actions)
    assert (read.kind, read.saves, read.aim.name) == ("read", "total", None)
    assert read.aim.label.text == ("Total",)
    assert [(ref.kind, ref.name) for ref in typed.value] == [("output", "total")]
    assert not compiled(*actions).parameters


def test_a_cell_is_read_from_the_row_that_was_searched_for():
    price = element("td", "4.20", family="text", column="Price", within=row("Nails", "4.20"))
    words = last_words(enter("Item", "Nails"), select("4.20", price))
    assert words == "Read “Price” for “‹item›” as ‹price›"


def test_the_edit_link_of_the_only_hit_belongs_to_the_row_that_was_searched_for():
    edit = link("edit", within=row("edit", "Acme", "Oslo"), column="Modify", rank=0)
    assert last_words(enter("Find", "Acme"), click(edit)) == "Click “edit” for “‹find›”"


def test_a_cell_that_is_edited_in_place_is_known_by_row_and_column():
    cell = link("500", within=row("Poster", "500"), column="Budget", rank=0)
    editor = field("", path="editor")
    actions = [click(cell, widget="w"), enter(editor, "740", popups=("w",)), save()]
    workflow = compiled(*actions)
    assert workflow.defaults() == {"name": "Poster", "budget": "740"}
    assert workflow.nodes[0].name == "Set the budget of ‹name›"


def test_a_word_that_confirms_is_no_parameter():
    assert not compiled(enter('Type "DELETE" to confirm', "DELETE"), save()).parameters


@pytest.mark.parametrize(
    ("actions", "name"),
    [
        ([click(link("New issue"), to="/new"), enter("Subject", "Toner"), save()], "Add an issue"),
        ([click(button("Archive", within=row("Acme"), alike=3), sends=["/a"])], "Archive ‹name›"),
        ([click(link("New user"), to="/new"), enter("Name", "Ada"), save()], "Add a user"),
        ([enter("Motto", "Onward"), save()], "Set the motto"),
        ([act("upload", field("", family="file"), options=("a.pdf",)), save()], "Upload ‹file›"),
        ([go("http://127.0.0.1:8000/")], "Read the page"),
    ],
)
def test_a_node_is_named_by_its_task(actions, name):
    assert compiled(*actions).nodes[0].name == name
