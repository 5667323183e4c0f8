from datetime import date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.domain.scheduling.timetable import timetable
from alloyd.errors import UsageError
from alloyd.parsing.date_formats import formats_of
from alloyd.parsing.relative_dates import period_of


def coming(when, zone, after, count):
    table = timetable(when, zone)
    start = datetime.fromisoformat(after).replace(tzinfo=ZoneInfo(zone)).timestamp()
    return [table.local(each).isoformat() for each in islice(table.since(start), count)]


@pytest.mark.parametrize(
    ("when", "days"),
    [
        ("0 9 * * 0", [2, 9, 16]),
        ("0 9 * * 7", [2, 9, 16]),
        ("0 9 * mar SUN", [2, 9, 16]),
        ("0 9 * * 5-7", [1, 2, 7]),
        ("0 9 4 * fri", [4, 7, 14]),
        ("@daily", [2, 3, 4]),
        ("@weekly", [2, 9, 16]),
        ("first business day of the month", [3, 1, 1, 2]),
    ],
)
def test_days_are_those_of_real_cron(when, days):
    assert [int(each[8:10]) for each in coming(when, "UTC", "2031-03-01", len(days))] == days


@pytest.mark.parametrize(
    ("sentence", "lines"),
    [
        ("every weekday at 8:30am", "30 8 * * 1,2,3,4,5"),
        ("Weekdays at 8.30 A.M.", "30 8 * * 1,2,3,4,5"),
        ("at 17:05, Mon-Fri", "5 17 * * 1,2,3,4,5"),
        ("Mondays, Weds & Friday 6pm", "0 18 * * 1,3,5"),
        ("every week on Tuesday at noon", "0 12 * * 2"),
        ("daily at midnight", "0 0 * * *"),
        ("every day at 12am", "0 0 * * *"),
        ("every day at 9am and 5:30pm", "0 9 * * *|30 17 * * *"),
        ("every evening at seven", "0 19 * * *"),
        ("Sunday mornings at 6 o'clock", "0 6 * * 0"),
        ("every day except weekends at 7", "0 7 * * 1,2,3,4,5"),
        ("Friday through Monday at 23:00", "0 23 * * 0,1,5,6"),
        ("first Monday of the month", "0 9 * * 1#1"),
        ("the 2nd and last Friday of each month at 4pm", "0 16 * * 5#2|0 16 * * 5L"),
        ("monthly on the 1st and 15th at 6am", "0 6 1,15 * *"),
        ("last day of every month at 23:30", "30 23 L * *"),
        ("last working day of the month", "0 9 LW * *"),
        ("last day of the quarter", "0 9 L 3,6,9,12 *"),
        ("every year on March 3 at 10:00", "0 10 3 3 *"),
        ("every Monday in June and July", "0 9 * 6,7 1"),
        ("Mon/Thu at 07:00", "0 7 * * 1,4"),
        ("quarterly on the 5th", "0 9 5 1,4,7,10 *"),
        ("every minute", "* * * * *"),
        ("every 15 mins", "0,15,30,45 * * * *"),
        ("hourly", "0 * * * *"),
        ("every hour at quarter past", "15 * * * *"),
        ("every six hours", "0 0,6,12,18 * * *"),
        ("every half hour from 9am to 11am on Saturdays", "0 9,10,11 * * 6|30 9,10 * * 6"),
    ],
)
def test_english_is_read_in_many_spellings(sentence, lines):
    assert "|".join(timetable(sentence, "UTC").lines) == lines


@pytest.mark.parametrize(
    "when",
    [
        *"|every|weekly|monthly|@reboot|every morning|every day at 5|every day at 13pm".split("|"),
        *"every other Monday|every second Tuesday|every 2 weeks|every 3rd day".split("|"),
        *"every 7 minutes|every 0 hours|every 30 seconds|tomorrow at 9am|next Monday".split("|"),
        *"61 * * * *|* * * *|* * * * * *|0 0 30 2 *|0 0 * * 8|every 30th of February".split("|"),
        "every weekday at 9am except holidays",
        "every day at 9am EST",
        "Monday at 9am and Friday at 5pm",
        "Monday and Friday at 7 and 9pm",
        "Friday the 13th",
        "every hour at 9am",
        "every morning at 9pm",
        "every day at 9am until March",
        "the 1st of March and the 2nd of June",
        "Monday at 9am and Friday",
        "every hour on Monday and every day",
        "at 9am",
        "every day at eight fifteen",
        "every day at 7:30 and 9pm",
        "every hour between 9 and 11pm",
        "every Monday of the quarter",
        "every 3 months on the 5th",
        "x" * 500,
    ],
)
def test_what_is_not_fully_understood_is_refused(when):
    with pytest.raises(UsageError):
        timetable(when, "UTC")


@pytest.mark.parametrize(
    ("when", "zone", "after", "times"),
    [
        ("30 2 * * *", "America/New_York", "2031-03-09", "09T03:00-04:00 10T02:30-04:00"),
        ("30 1 * * *", "America/New_York", "2031-11-02", "02T01:30-04:00 03T01:30-05:00"),
        ("30 * * * *", "America/New_York", "2031-11-02T01:00", "02T01:30-04:00 02T01:30-05:00"),
        ("30 * * * *", "America/New_York", "2031-03-09T01:00", "09T01:30-05:00 09T03:30-04:00"),
        ("0 */2 * * *", "Europe/Berlin", "2031-10-26T01:00", "26T02:00+02:00 26T04:00+01:00"),
        ("@daily", "America/Havana", "2024-03-09T12:00", "10T01:00-04:00 11T00:00-04:00"),
        ("@daily", "America/Havana", "2024-11-02T12:00", "03T00:00-04:00 04T00:00-05:00"),
        ("15 2 * * *", "Australia/Lord_Howe", "2024-10-06", "06T02:30+11:00 07T02:15+11:00"),
        ("45 1 * * *", "Australia/Lord_Howe", "2024-04-07", "07T01:45+11:00 08T01:45+10:30"),
        ("@hourly", "Australia/Lord_Howe", "2024-10-06T01:10", "06T02:30+11:00 06T03:00+11:00"),
    ],
)
def test_a_change_of_the_clocks_neither_skips_nor_doubles(when, zone, after, times):
    assert [each[8:16] + each[19:] for each in coming(when, zone, after, 2)] == times.split()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.sampled_from(["Europe/London", "America/Santiago", "Australia/Lord_Howe", "Africa/Cairo"]),
    st.sampled_from([0, 1, 2, 3, 23]),
    st.integers(0, 59),
)
def test_a_daily_time_comes_once_on_every_day_of_a_year(zone, hour, minute):
    days = coming(f"{minute} {hour} * * *", zone, "2024-12-31T23:59:30", 365)
    assert [each[:10] for each in days] == [
        str(date(2025, 1, 1) + timedelta(n)) for n in range(365)
    ]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.sampled_from(["*/20 * * * *", "30 1 * * *"]), st.integers(0, 9000), st.integers(0, 9000))
def test_the_latest_time_is_the_one_that_walking_forward_ends_on(when, start, length):
    table, start = timetable(when, "America/New_York"), 1730610000 - 600 + start
    walked = [each for each in islice(table.since(start), 9) if each <= start + length]
    assert table.latest(start, start + length) == (walked[-1] if walked else None)


@pytest.mark.parametrize(
    ("phrase", "day"),
    {
        "Yesterday": "2032-03-30",
        "1 month ago": "2032-02-29",
        "in two weeks": "2032-04-14",
        "last month": "2032-02-01",
        "the last day of last month": "2032-02-29",
        "start of last quarter": "2031-10-01",
        "end of the week": "2032-04-04",
        "last Wednesday": "2032-03-24",
        "next working day": "2032-04-01",
    }.items(),
)
def test_relative_dates_count_from_the_given_day(phrase, day):
    assert str(period_of(phrase, date(2032, 3, 31)).first) == day


@pytest.mark.parametrize(
    ("shown", "written"),
    {
        "2031-03-04": ["2032-02-01"],
        "20310304": ["20320201"],
        "25/12/2031": ["01/02/2032"],
        "3/25/2031": ["2/1/2032"],
        "03.04.2031": ["01.02.2032"],
        "03/04/2031": ["01/02/2032", "02/01/2032"],
        "03/03/2031": ["01/02/2032", "02/01/2032"],
        "March 4th, 2031": ["February 1st, 2032"],
        "Tue, 4 Mar 2031": ["Sun, 1 Feb 2032"],
        "04-MAR-31": ["01-FEB-32"],
        "4. Dezember 2031": ["1. Februar 2032"],
        "4 de enero de 2031": ["1 de febrero de 2032"],
        "May 2031": ["February 2032", "Feb 2032"],
        "2031-03": ["2032-02"],
        "Tokyo": [],
        "12.50": [],
        "3": [],
        "": [],
    }.items(),
)
def test_a_date_is_written_in_each_format_that_the_demonstration_allows(shown, written):
    assert [each.write(date(2032, 2, 1)) for each in formats_of(shown)] == written
