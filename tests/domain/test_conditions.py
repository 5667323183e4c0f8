from datetime import date
from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.domain.conditions.evaluate import UndecidedError, is_met
from alloyd.domain.conditions.reader import condition_in
from alloyd.parsing.dates import dates_in
from alloyd.parsing.numbers import numbers_in
from alloyd.sheets.safe_csv import inert

TODAY = date(2031, 6, 15)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("$1,099", "en", ["1099"]),
        ("1.099 €", "en", ["1099"]),
        ("1.099,50 €", "", ["1099.50"]),
        ("CHF 1’099.50", "", ["1099.50"]),
        ("1\u202f099,5", "fr", ["1099.5"]),
        ("12,34,567", "", ["1234567"]),
        ("1,099", "de", ["1.099"]),
        ("1,099", "", ["1099", "1.099"]),
        ("0.125", "de", ["0.125"]),
        ("\u2212$5", "", ["-5"]),
        ("($5.00)", "", ["-5"]),
        ("INV-12", "", ["12"]),
        ("Was 999, now 849", "", []),
        ("Sold out", "", []),
    ],
)
def test_a_number_is_read_as_the_site_writes_it(text, language, expected):
    assert numbers_in(text, language) == set(map(Decimal, expected))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.decimals(-(10**7), 10**7, places=2),
    st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "pt_BR", "sv_SE", "en_IN"]),
)
def test_any_price_is_read_back_without_knowing_its_language(amount, locale):
    assert numbers_in(format_currency(amount, "EUR", locale=locale)) == {amount}


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Due 2031-03-04", "", [(3, 4)]),
        ("March 4, 2031, 10 a.m.", "en", [(3, 4)]),
        ("4. März 2031", "de", [(3, 4)]),
        ("04.03.2031", "", [(3, 4)]),
        ("03/04/2031", "en-US", [(3, 4)]),
        ("03/04/2031", "en", [(3, 4), (4, 3)]),
        ("Yesterday", "", [(6, 14)]),
        ("2031", "", []),
    ],
)
def test_a_date_is_read_as_the_site_writes_it(text, language, expected):
    assert dates_in(text, TODAY, language) == {date(2031, *each) for each in expected}


@pytest.mark.parametrize(
    ("sentence", "text", "holds"),
    [
        ("price below 900", "$849", True),
        ("price is below 900", "1.099 €", False),
        ("price<=900", "900.00", True),
        ("stock is not 0", "0.0", False),
        ("status is Paid", " paid ", True),
        ("status is Paid", "Unpaid", False),
        ("order is 12", "INV-12", False),
        ("status contains paid", "Unpaid", False),
        ("the page does not show Sold out", "In stock", True),
        ("due date before today", "03/04/2031", True),
    ],
)
def test_a_condition_in_a_few_words_is_tested(sentence, text, holds):
    assert is_met(condition_in(sentence), text, TODAY) is holds


@pytest.mark.parametrize(
    ("sentence", "text"),
    [("count below 900", "1.099"), ("price below 9", "Call us"), ("due after today", "01/12/2031")],
)
def test_a_text_that_leaves_the_answer_open_is_never_guessed_at(sentence, text):
    with pytest.raises(UndecidedError):
        is_met(condition_in(sentence), text, TODAY)


def test_no_cell_becomes_a_formula_and_numbers_stay_numbers():
    assert list(map(inert, ["=1+1", " @x", "-2+3", "-2.5"])) == ["'=1+1", "' @x", "'-2+3", "-2.5"]
