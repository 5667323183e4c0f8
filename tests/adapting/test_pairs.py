"""`--ask`: a sentence changes demonstrated values, with no model."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.adapting.reader import MAX_SENTENCE_LENGTH, adapt
from alloyd.domain.conditions.reader import condition_in
from alloyd.domain.text import render
from alloyd.domain.wording import step_words
from alloyd.errors import UsageError
from support.actions import SHOP, button, choose, click, compiled, enter, go, link, row, save

TRIP = compiled(
    go("/book?page=2"),
    enter("From", "Oslo"),
    enter("City", "Tokyo"),
    enter("Guests", "2"),
    enter("Hotel", "Smith and Sons, Ltd."),
    choose("Room", "Twin"),
    save(),
)
seeded = settings(derandomize=True, deadline=None, database=None)


def changes(sentence):
    return dict(adapt(TRIP, sentence).defaults().items() - TRIP.defaults().items())


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Paris instead of Tokyo", {"city": "Paris"}),
        ('"Paris" instead of "Tokyo"', {"city": "Paris"}),
        ("“Paris” instead of “Tokyo”.", {"city": "Paris"}),
        ("Please use Paris rather than tokyo.", {"city": "Paris"}),
        ("instead of Tokyo, use Paris", {"city": "Paris"}),
        ("replace Tokyo with New York", {"city": "New York"}),
        ("change the city to Paris", {"city": "Paris"}),
        ("Tokyo -> Paris", {"city": "Paris"}),
        ("Paris, not Tokyo", {"city": "Paris"}),
        ("L'Aquila instead of Tokyo", {"city": "L'Aquila"}),
        ("Next Day instead of Twin", {"room": "Next Day"}),
        ("Trinidad and Tobago instead of Tokyo", {"city": "Trinidad and Tobago"}),
        ('"a instead of b, c" instead of "Tokyo"', {"city": "a instead of b, c"}),
        ('"" instead of "Tokyo"', {"city": ""}),
        ("Ritz instead of Smith and Sons, Ltd.", {"hotel": "Ritz"}),
        ("Jones instead of Smith", {"hotel": "Jones and Sons, Ltd."}),
        ('"Paris" instead of "Tokyo", "3" instead of "2"', {"city": "Paris", "guests": "3"}),
        ("Paris instead of Tokyo and 3 instead of 2", {"city": "Paris", "guests": "3"}),
        ("Oslo instead of Tokyo, Tokyo instead of Oslo", {"city": "Oslo", "from": "Tokyo"}),
        ("Tokyo instead of Oslo; Rome instead of Tokyo", {"from": "Tokyo", "city": "Rome"}),
        ("set guests to 3", {"guests": "3"}),
    ],
)
def test_a_sentence_changes_the_values_that_it_names_all_at_once(sentence, expected):
    assert changes(sentence) == expected


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("", "not clear"),
        ("make it cheaper", "not clear"),
        ("Paris instead of Lima", "“Lima” does not occur"),
        ("Paris instead of Tok", "“Tok” does not occur"),
        ("Paris instead of Tokyo, 3 instead of 9", "“9” does not occur"),
        ("Paris instead of Tokyo, Rome instead of Tokyo", "two replacements"),
        ('"Paris" instead of ""', "is empty"),
        pytest.param("x" * (MAX_SENTENCE_LENGTH + 1), "longer than", id="long"),
    ],
)
def test_a_sentence_that_cannot_be_obeyed_is_refused_with_its_cause(sentence, cause):
    with pytest.raises(UsageError, match=cause):
        adapt(TRIP, sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        '"Paris" instead of "Tokyo" and do not save',
        'skip the hotel and "Paris" instead of "Tokyo"',
        "Paris instead of Tokyo and skip the hotel",
    ],
)
def test_no_part_of_a_sentence_is_silently_ignored(sentence):
    with pytest.raises(UsageError):
        adapt(TRIP, sentence)


def test_naming_a_parameter_leaves_another_with_the_same_value_alone():
    stay = compiled(enter("Adults", "2"), enter("Nights", "2"))
    assert adapt(stay, "set nights to 5").defaults() == {"adults": "2", "nights": "5"}


def test_a_quantity_is_not_a_page_number():
    assert next(adapt(TRIP, "3 instead of 2").steps()).value == (f"{SHOP}/book?page=2",)


EDIT = click(link("Edit", within=row("Acme", "Oslo", column=""), alike=3))


@pytest.mark.parametrize(
    ("action", "sentence", "words"),
    [
        (click(link("Invoices")), "Orders instead of Invoices", "Click “Orders”"),
        (click(link("March report")), "May instead of March", "Click “May report”"),
        (EDIT, "Birch instead of Acme", "Click “Edit” for “Birch”"),
        (EDIT, "Rome instead of Oslo", "Click “Edit” for “Rome”"),
        (
            click(button("Delete", within=row("Acme"), alike=3)),
            "Birch instead of Acme",
            "Click “Delete” for “Birch”",
        ),
        (go("/wiki/Tokyo"), "Paris instead of Tokyo", "Open /wiki/Paris"),
        (go("/find?q=New+York"), "Rome instead of New York", "Open /find?q=Rome"),
        (go("/find?q=Tokyo"), '"a&b=/#" instead of "Tokyo"', "Open /find?q=a%26b%3D%2F%23"),
        (go("/report/2024/12"), "2025 instead of 2024", "Open /report/2025/12"),
    ],
)
def test_it_applies_to_a_label_a_row_and_part_of_an_address(action, sentence, words):
    workflow = adapt(compiled(action), sentence)
    step = next(step for step in workflow.steps() if step.id == "a0")
    assert step_words(step, workflow.defaults()).replace(SHOP, "") == words


def test_a_record_whose_name_merely_holds_the_value_is_left_alone():
    both = compiled(enter("City", "York"), enter("Office", "New York"))
    assert adapt(both, "Leeds instead of York").defaults()["office"] == "New York"


@seeded
@given(st.text(st.characters(exclude_characters='"\0', exclude_categories=["Cs"])))
def test_any_quoted_value_arrives_as_it_was_written(value):
    workflow = adapt(TRIP, f'"{value}" instead of "Tokyo"')
    assert workflow.defaults() == TRIP.defaults() | {"city": value}
    assert render(list(workflow.steps())[2].value, workflow.defaults()) == value


PIECES = ["instead of", "Tokyo", "2", "and", ",", '"', "'", "not", "to", "set", "->", ".", "use"]


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=10).map(" ".join))
def test_any_sentence_is_obeyed_or_refused_and_never_changes_what_commits(sentence):
    workflow = TRIP
    with suppress(UsageError):
        workflow = adapt(TRIP, sentence)
    assert [step.commits for step in workflow.steps()] == [step.commits for step in TRIP.steps()]


def test_a_sentence_changes_a_value_after_an_or_in_a_condition():
    node, *others = TRIP.nodes
    when = tuple(condition_in("room is Suite or Loft").conditions())
    trip = TRIP.but(nodes=(node.but(when=when), *others))
    (condition,) = adapt(trip, "Cabin instead of Loft").nodes[0].when
    assert [each.value for each in condition.comparisons()] == ["Suite", "Cabin"]
