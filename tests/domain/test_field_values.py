"""Splitting a widget's value into its items, and telling whether the widget shows them."""

import pytest

from alloyd.domain.field_values import items_of, joined, shows


@pytest.mark.parametrize(
    ("value", "shown", "shown_items", "items"),
    [
        ("Red, Blue,Grey", "Pink, Tan", ["Pink", "Tan"], ["Red", "Blue", "Grey"]),
        ("Red", "Pink, Tan", ["Pink", "Tan"], ["Red"]),
        ("Ek, Bo", "Ott", ["Ott"], ["Ek, Bo"]),
        ("Red\nBlue", "Pink", ["Pink"], ["Red", "Blue"]),
        ("Ek, Bo", "Ott, Cy\nLi, An", ["Ott, Cy", "Li, An"], ["Ek, Bo"]),
        ("2 May to 9 May", "1 June to 3 June", ["3 June", "1 June"], ["9 May", "2 May"]),
        ("2 May", "1 June to 3 June", ["1 June", "3 June"], None),
        ("2 May 14:00", "1 June 09:30", ["1 June"], None),
        ("2 May 14:45", "1 June 10:10", ["1 June", "10", "10"], ["2 May", "14", "45"]),
        ("12 May 14:45", "10 June 10:30", ["10 June", "10", "30"], ["12 May", "14", "45"]),
        ("2 May 14:45", "11 June 1:30", ["11 June", "1", "30"], ["2 May", "14", "45"]),
    ],
)
def test_a_value_is_split_as_the_shown_one_was(value, shown, shown_items, items):
    assert items_of(value, shown, shown_items) == items


@pytest.mark.parametrize("items", [["Red"], ["Red", "Blue"], ["Ek, Bo", "Ott"]])
def test_joined_items_are_split_again(items):
    assert items_of(joined(items), joined(items), items) == items


@pytest.mark.parametrize(
    ("content", "texts", "value", "items", "is_shown"),
    [
        ("05 / 11 / 1984", [], "05/11/1984", [], True),
        ("", ["Team", "support"], "Support", ["Support"], True),
        ("", ["Support desk"], "Support", ["Support"], False),
        ("", ["Blue", "x", "Red", "x"], "Red, Blue", ["Red", "Blue"], True),
        ("Blue; Red", [], "Red, Blue", ["Red", "Blue"], True),
        ("", ["Red", "x"], "Red, Blue", ["Red", "Blue"], False),
        ("Ek, Bo", [], "Ek", ["Ek"], False),
        ("17", ["17"], "7", [], False),
    ],
)
def test_a_widget_shows_a_value_only_if_all_of_it_is_there(content, texts, value, items, is_shown):
    assert shows(content, texts, value, items) is is_shown
