"""Reads "every weekday at 8:30am" as cron lines. Every word must be accounted for."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NoReturn

from alloyd.domain.wording import quoted
from alloyd.errors import UsageError
from alloyd.parsing.words import MONTHS, NUMBERS, WEEKDAYS

USUAL_HOUR = 9
"""Of a sentence that names days and no time."""
_SPELLINGS = {
    r"\b([ap])\.m\b\.?": r"\1m",
    r"\b(each|once (an?|per|every))\b": "every",
    r"\beveryday\b|\bdaily\b": "every day",
    r"\bnightly\b": "every night",
    r"\b(every half( an)?[ -]hour|half[ -]hourly)\b": "every 30 minutes",
    r"\bevery quarter( of an)?[ -]hour\b": "every 15 minutes",
    r"\bevery (other|second) (?=hour|minute)": "every 2 ",
    r"\b(hour|week|month|quarter|year)ly\b": r"every \1",
    r"\bannually\b": "every year",
    r"\b(week|work|working|business) ?days?\b": "weekday",
    r"\bweekends\b": "weekend",
    r"\b(12 )?(noon|midday)\b": "12pm",
    r"\b(12 )?midnight\b": "00:00",
    r" ?o['’]?clock\b": "",
    r"(?<=\d)[.h](?=\d\d(?!\d))": ":",
    r"[,&]|(?<=[a-z])/(?=[a-z])": " and ",
    r"[-–]|\b(through|thru|until|till)\b": " to ",
    r"\b(?:(tue)s|(wed)s|(thu)rs?)\b": r"\1\2\3",
    r"\bsept\b": "sep",
    **{rf"\b({name}s?|{name[:3]})\b\.?": name[:3] for name in (*WEEKDAYS, *MONTHS)},
    **{rf"\b{word}\b": str(number) for word, number in reversed(NUMBERS.items())},
    **{
        rf"\b{word}\b": f"{number}th"
        for number, word in enumerate("first second third fourth fifth".split(), 1)
    },
    r"(?<=\d)(st|nd|rd)\b": "th",
    r"@ ": "at ",
    r"\.$": "",
    r"\s+": " ",
    r"\band( and)+\b": "and",
}
_DAY_NAMES = [name[:3] for name in WEEKDAYS]
_MONTH_NAMES = [name[:3] for name in MONTHS]
_DAY = f"(?:{'|'.join(_DAY_NAMES)})"
_DAYS = rf"(?:weekday|weekend|{_DAY}(?: to {_DAY})?)"
_MONTH = f"(?:{'|'.join(_MONTH_NAMES)})"
_TIME = r"\d\d?(?::\d\d)?(?: ?[ap]m)?"
_CLEAR_TIME = r"\d\d?(?::\d\d(?: ?[ap]m)?| ?[ap]m)"
_NTH = r"(?:\d\d?th|last)"
_FILLERS = {"run", "every", "on", "at", "the", "of", "in", "and"}
_EXAMPLES = 'write it like "every weekday at 8:30am" or "first Monday of the month", or as cron'


def cron_lines(sentence: str) -> tuple[str, ...]:
    """The cron lines that a phrase means. Raises UsageError unless all of it is understood."""
    words = _Words(sentence)
    rhythm = _rhythm(words)
    clock = rhythm or _clock(words)
    months = _months(words)
    days = _days(words, months)
    if left := [word for word in words.left.split() if word not in {*_FILLERS, "|"}]:
        words.refuse(f"{quoted(' '.join(left))} is not understood; {_EXAMPLES}")
    if re.search(r"\| and (on |every )?\|", words.left) and not words.has_only_commas:
        words.refuse("it seems to name two schedules; add each by itself")
    if not days and not rhythm:
        words.refuse(f"it names no day; {_EXAMPLES}")
    hours = defaultdict[int, set[int]](set)
    for minute in clock or {USUAL_HOUR * 60}:
        hours[minute % 60].add(minute // 60)
    minutes = defaultdict[str, set[int]](set)
    for minute, each in sorted(hours.items()):
        minutes[_field(each, 24)].add(minute)
    return tuple(
        f"{_field(each, 60)} {hour} {day} {months or '*'} {weekday}"
        for hour, each in minutes.items()
        for day, weekday in days or [("*", "*")]
    )


class _Words:
    """What is left of the sentence. A bar stands where something was taken out."""

    def __init__(self, sentence: str) -> None:
        self._sentence = sentence
        self.has_only_commas = not re.search(r"(?i)\band\b|&", sentence)
        self.left = sentence.lower().strip()
        for pattern, plain in _SPELLINGS.items():
            self.left = re.sub(pattern, plain, self.left)

    def take(self, pattern: str, leave: str = "|") -> re.Match[str] | None:
        if match := re.search(rf"(?<!\S)(?:{pattern})(?!\S)", self.left):
            self.left = self.left[: match.start()] + match.expand(leave) + self.left[match.end() :]
        return match

    def refuse(self, why: str) -> NoReturn:
        raise UsageError(f"{quoted(self._sentence)} is no schedule: {why}.")


def _listed(item: str) -> str:
    return rf"{item}(?: (?:and )?(?:the |at |on )?{item})*"


def _field(numbers: set[int], of: int) -> str:
    return "*" if len(numbers) == of else ",".join(map(str, sorted(numbers)))


def _rhythm(words: _Words) -> set[int]:
    """The minutes of the day that "every 15 minutes from 9am to 5pm" names."""
    if not (every := words.take(r"every (?:(\d+) ?)?(?:(m|mins?|minutes?)|h|hrs?|hours?)")):
        return set()
    step = int(every[1] or 1) * (1 if every[2] else 60)
    window = words.take(rf"(?:between|from) ({_TIME}) (?:and|to) ({_TIME})")
    if not step or (not window and 24 * 60 % step) or step >= 24 * 60:
        words.refuse("that interval does not divide a day; name the times instead")
    first, last = _minutes(words, window.groups()) if window else (0, 24 * 60 - 1)
    if last <= first:
        words.refuse("its hours pass midnight; make a schedule for each side of it")
    words.take("on the hour")
    past = r"at :(\d\d)|at (?:minute (\d\d?)|(\d\d?|half|quarter)(?: minutes)? past(?: the hour)?)"
    if not every[2] and first % 60 == 0 and (offset := words.take(past)):
        said = next(filter(None, offset.groups()))
        if (minute := int({"half": "30", "quarter": "15"}.get(said, said))) > 59:
            words.refuse("an hour has no such minute; correct it")
        first += minute
    if first > last:
        words.refuse("no time lies within its hours; widen them")
    return set(range(first, last + 1, step))


def _clock(words: _Words) -> set[int]:
    part = words.take(r"(every )?(morning|afternoon|evening|night)s?", r"\1|")
    if part and part[1]:
        words.left = words.left.replace("every |", "every day")
    said = words.take(f"at {_TIME}(?: and (?:at )?{_TIME})*") or words.take(_listed(_CLEAR_TIME))
    times = re.findall(_TIME, said[0]) if said else []
    if part and not times:
        words.refuse(f"“{part[2]}” is no exact time; add one, such as “at 8:30”")
    return set(_minutes(words, times, part[2] if part else ""))


def _minutes(words: _Words, times: Sequence[str], part: str = "") -> list[int]:
    is_open = (re.fullmatch(r"([1-9]|1[0-2])(:\d\d)?", each) for each in times)
    if any("m" in each for each in times) and any(is_open):
        words.refuse("only some of its times say am or pm; say it for each")
    return [_minute(words, each, part) for each in times]


def _minute(words: _Words, time: str, part: str) -> int:
    hour, minute = map(int, [*re.findall(r"\d+", time), "0"][:2])
    half = time[-2:] if time.endswith("m") else ""
    if hour > 23 or minute > 59 or (half and not 1 <= hour <= 12):
        words.refuse(f"there is no time {time}; correct it")
    if half:
        hour = hour % 12 + 12 * (half == "pm")
    elif part == "night":
        hour = 0 if hour == 12 else hour + 12 * (6 <= hour < 12)
    elif part in ("afternoon", "evening"):
        hour += 12 * (hour < 12)
    elif not part and time.isdigit() and time[0] != "0" and hour < 7:
        words.refuse(f"{time} can be two times of day; write {time}am or {time}pm")
    hours = {"morning": range(12), "afternoon": range(12, 19), "evening": range(16, 24)}
    if hour not in hours.get(part, range(24)):
        words.refuse(f"{time} is not in the {part}; correct it")
    return hour * 60 + minute


def _months(words: _Words) -> str:
    if words.take(r"(?:every|the) quarter"):
        days = re.findall(rf"\b(?:{_NTH}|end)\b", words.left)
        if len(days) != 1:
            words.refuse("it does not name one day of the quarter; add one, such as “on the 1st”")
        return "1,4,7,10" if days[0].endswith("th") else "3,6,9,12"
    # "3 March" and "March 3" become "3th March".
    words.take(rf"(\d\d?) ({_MONTH})", r"\1th \2")
    words.take(rf"({_MONTH}) (\d\d?)", r"\2th \1")
    if not (named := words.take(_listed(_MONTH))):
        return ""
    words.take("every year")
    return _field({_MONTH_NAMES.index(each) + 1 for each in re.findall(_MONTH, named[0])}, 12)


def _days(words: _Words, months: str) -> list[tuple[str, str]]:
    """Cron's day of the month and weekday."""
    monthly = words.take(r"(?:every|the) month|(?<=of )month")
    if nth := words.take(rf"({_listed(_NTH)}) ({_DAY}|weekday)"):
        if not (monthly or months):
            words.refuse("it can mean a week or a month; add “of the month”, or name the days")
        return [pair for each in re.findall(_NTH, nth[1]) for pair in _nth(words, each, nth[2])]
    if dates := words.take(rf"{_listed(_NTH)}(?: day)?|day \d\d?|end(?= of)"):
        if not (monthly or months or re.search(r"\bthe \|", words.left)):
            words.refuse("it can mean an interval or a date; add “of the month”")
        numbers = re.findall(r"\d+|last|end", dates[0])
        return [(",".join(each if each.isdigit() else "L" for each in numbers), "*")]
    if monthly:
        words.refuse("it does not say which day of the month; add one, such as “on the 1st”")
    days = _weekdays(words)
    if months and not days:
        words.refuse("it does not say which days; add one, such as “on the 1st”")
    return [("*", _field(days, 7))] if days else []


def _nth(words: _Words, nth: str, name: str) -> list[tuple[str, str]]:
    if name != "weekday":
        day = _DAY_NAMES.index(name)
        return [("*", f"{day}L" if nth == "last" else f"{day}#{nth.removesuffix('th')}")]
    if nth not in ("1th", "last"):
        words.refuse("only the first and the last weekday of a month can be named; choose one")
    # Cron wants both day and weekday when one of them starts with a star. */31 is the 1st.
    return [("LW", "*")] if nth == "last" else [("*/31", "1-5"), ("*/31,2,3", "1")]


def _weekdays(words: _Words) -> set[int]:
    but = words.take(rf"(?:except|but not|but|excluding) (?:on |for )?({_listed(_DAYS)})")
    named = words.take(_listed(_DAYS))
    if named:
        words.take("every week")
    daily = words.take("every day")
    days = _named_days(named[0]) if named else set(range(7)) if daily or but else set()
    if but and not (days := days - _named_days(but[1])):
        words.refuse("no day is left; name one")
    if not days and words.take("every week"):
        words.refuse("it does not say which day of the week; add one, such as “on Monday”")
    return days


def _named_days(text: str) -> set[int]:
    days: set[int] = set()
    for each in re.findall(_DAYS, text):
        ends = {"weekday": "mon to fri", "weekend": "sat to sun"}.get(each, each).split(" to ")
        first, last = _DAY_NAMES.index(ends[0]), _DAY_NAMES.index(ends[-1])
        days |= {(first + step) % 7 for step in range((last - first) % 7 + 1)}
    return days
