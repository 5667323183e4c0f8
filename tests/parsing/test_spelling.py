"""A new value is written as the demonstrated one was, left alone, or refused with its cause."""

from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.parsing.dates import dates_in
from alloyd.parsing.errors import UnclearError
from alloyd.parsing.hints import Hints
from alloyd.parsing.spelling import respell

TODAY = Hints(today=date(2031, 6, 15))
REWRITTEN = [
    ("2026-03-25", "3 April 2026", "2026-04-03"),
    ("2026-03-25", "Friday, April 3rd, 2026", "2026-04-03"),
    ("2026-03-25", "17/09/2026", "2026-09-17"),
    ("2026-03-25", "3.4.2026", "2026-04-03"),
    ("2026-03-25", "2026-4-3", "2026-04-03"),
    ("2026-03-25", "1er août 2026", "2026-08-01"),
    ("2026-03-25", "2026年4月3日", "2026-04-03"),
    ("2026-03-25", "tomorrow", "2031-06-16"),
    ("25/03/2026", "2026-04-03", "03/04/2026"),
    ("25/03/2026", "3/4/2026", "03/04/2026"),
    ("25/03/2026", "09/17/2026", "17/09/2026"),
    ("1/15/26", "17 Sept 2027", "9/17/27"),
    ("25. März 2026", "2026-10-04", "4. Oktober 2026"),
    ("20260115", "2026-04-03", "20260403"),
    ("2026-03", "April 2027", "2027-04"),
    ("2026-03", "4/2027", "2027-04"),
    ("2026-03", "next month", "2031-07"),
    ("March 4", "5 April", "April 5"),
    ("14:30", "9am", "09:00"),
    ("14:30", "2.15 p.m.", "14:15"),
    ("14:30", "9:05:07", "09:05:07"),
    ("2:30 PM", "00:05", "12:05 AM"),
    ("2026-03-25T14:30", "3 April 2026 at noon", "2026-04-03T12:00"),
    ("49,90", "1,234.567", "1234,567"),
    ("49.90", "12,5", "12.5"),
    ("49.90", "$1,250", "1250"),
    ("1.049,90 €", "-2500.75", "-2.500,75 €"),
    ("$1,049.90", "2500", "$2,500"),
    ("49,90", "12345678901234567890123456789012.5", "12345678901234567890123456789012,5"),
    ("20", "1,250,000", "1250000"),
]
KEPT = [
    ("10/11/2011", "09/17/2013"),
    ("10/11/2011", "03/04/2013"),
    ("1/15/26", "3/25/65"),
    ("May 5, 2026", "Apr 6, 2026"),
    ("2026-03-25", "as soon as possible"),
    ("2026-03-25", ""),
    ("Tokyo", "1,5"),
    ("10115", "01067"),
    ("10115", "110 001"),
    ("612 345 678", "5551234567"),
    ("+49 30 1234567", "030 7654321"),
    ("3.10", "3.9"),
    ("3.10", "3.10.1"),
    ("2", "3.0"),
    ("1.2.10", "1.3.11"),
    ("20-03-45", "12-25-45"),
    ("20260115", "20269999"),
    ("2026-03", "2026-117"),
    ("49.90", "1.234"),
    ("1:30", "45:00"),
]


@pytest.mark.parametrize(("shown", "new", "written"), [*REWRITTEN, *((s, n, n) for s, n in KEPT)])
def test_a_value_is_written_as_shown_and_stays_so_when_given_again(shown, new, written):
    assert respell(new, shown, TODAY) == written
    assert respell(written, shown, TODAY) == written


@pytest.mark.parametrize(
    ("shown", "new", "cause"),
    [
        ("2026-03-25", "03/04/2026", "day or the month first"),
        ("10/11/2011", "2013-09-17", "09/17/2013 or 17/09/2013"),
        ("2026-03-25", "25/03/65", "1965 or 2065"),
        ("2026-03-25", "3 April", "day, month and year"),
        ("2026-03-25", "2026-02-30", "not a date"),
        ("2026-03-25", "Monday 3 April 2026", "not a date"),
        ("2026-03-25", "2026-04-03 14:30", "lose its time"),
        ("2026-03-25", "next week", "longer than a day"),
        ("2026-03", "2026-04-03", "lose its day"),
        ("1/15/26", "1950-03-04", "lose its century"),
        ("2026-03-25T14:30", "2026-04-03", "no time"),
        ("2:30 PM", "3:15", "am or pm"),
        ("49.90", "1,234", "1234 or 1.234"),
        ("1,234", "2.5", "decimal mark"),
        ("$49.90", "€5", "not a plain number"),
    ],
)
def test_what_would_be_a_guess_is_refused_with_its_cause(shown, new, cause):
    with pytest.raises(UnclearError, match=cause):
        respell(new, shown, TODAY)


@pytest.mark.parametrize(
    ("language", "shown", "new", "written"),
    [
        ("en-US", "10/11/2011", "2013-09-17", "09/17/2013"),
        ("en-GB", "10/11/2011", "2013-09-17", "17/09/2013"),
        ("en-US", "25/11/2011", "2013-09-07", "07/09/2013"),
        ("de", "1,234", "2.5", "2,5"),
    ],
)
def test_the_language_settles_what_the_shown_value_leaves_open(language, shown, new, written):
    assert respell(new, shown, Hints(language=language)) == written


@pytest.mark.parametrize(
    "text", ["Order 12 March 14, 2031", "2031-03-14T10:00", "Fri 14 Mar, 10:30", "14-MAR-31"]
)
def test_a_date_is_found_among_other_numbers(text):
    assert dates_in(text, TODAY.today) == {date(2031, 3, 14)}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("0123,.-/: $", max_size=12), st.sampled_from([each[0] for each in REWRITTEN]))
def test_writing_a_value_twice_changes_nothing(new, shown):
    written = shown
    with suppress(UnclearError):
        written = respell(new, shown)
    assert respell(written, shown) == written
