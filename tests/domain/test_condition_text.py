import pytest

from alloyd.domain.conditions.reader import condition_in, is_unparsed, written
from alloyd.domain.flow import Condition
from alloyd.errors import UsageError


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("payee is not Ash Ltd and sum above 15", "‹payee› is not “Ash Ltd” | ‹sum› is above “15”"),
        ("a is 1 OR b<=2", "‹a› is “1” or ‹b› is at most “2”"),
        ("a above 5, but below 9", "‹a› is above “5” | ‹a› is below “9”"),
        ("a is Open or Late and b > 1", "‹a› is “Open” or ‹a› is “Late” | ‹b› is above “1”"),
        ("a is not Ash or Yew", "‹a› is not “Ash” | ‹a› is not “Yew”"),
        ("a is neither Ash nor Yew", "‹a› is not “Ash” | ‹a› is not “Yew”"),
        ("(a is 1 or b is 2) and c is 3", "‹a› is “1” or ‹b› is “2” | ‹c› is “3”"),
        ('a is "Smith and Sons"', "‹a› is “Smith and Sons”"),
        ("a is 'Bob's or Al's' and b is O'Neil", "‹a› is “Bob's or Al's” | ‹b› is “O'Neil”"),
        ("“Paid or not” is Ash (UK)", "‹Paid or not› is “Ash (UK)”"),
        ("a is not above 5", "‹a› is at most “5”"),
        ('a is not ""', "‹a› is not “”"),
        ("only if the page shows Sold out", "the page contains “Sold out”"),
    ],
)
def test_a_sentence_gives_its_conditions(sentence, expected):
    conditions = condition_in(sentence).conditions()
    assert " | ".join(each.words() for each in conditions) == expected
    assert not any(map(is_unparsed, conditions))


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("a is 1 and b is 2 or c is 3", "brackets"),
        ("(a is 1 and b is 2) or c is 3", "brackets"),
        ("a is not Smith and Sons", "“Sons” is no condition.*quotes"),
        ("a is not Ash, Elm or Yew", "two ways"),
        ("a is not Ash, b above 5", "not one value"),
        ('a is not "Ash and b above 5', "not closed"),
        ("a is 1 and", "no condition"),
        ("a is not Ash b above 5", "not one value"),
        ("cheap", "no condition"),
    ],
)
def test_a_sentence_that_is_unclear_is_refused(sentence, reason):
    with pytest.raises(UsageError, match=reason):
        condition_in(sentence)


@pytest.mark.parametrize(
    ("test", "value", "expected"),
    [
        ("is not", "Ash Ltd and amount above 1500", True),
        ("is not", "Ash and Yew", True),
        ("is", "Open or Late", True),
        ("is", "Open and amount above 5", True),
        ("is", "Smith and Sons", False),
        ("is not", "Portland Oregon", False),
    ],
)
def test_several_conditions_that_were_stored_as_one_text_are_noticed(test, value, expected):
    stored = Condition(subject="payee", test=test, value=value)
    assert is_unparsed(stored) is expected
    assert condition_in(written(stored)).words() == stored.words()
