"""Reads the time of day at the end of a text, and writes another in the same way."""

import re
from dataclasses import dataclass
from datetime import time

_CLOCK = re.compile(
    r"(?P<day>.*?)(?P<joint>^|,? (?:at |um |à )?|(?<=\d)T)(?P<hour>\d\d?)"
    r"(?:(?P<mark>[:.h])(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.0+)?)?)?"
    r"(?P<half> ?[ap]\.?m\.?)?(?P<unit> ?(?:uhr|h))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clock:
    """A time of day, and how it was written."""

    value: time
    joint: str
    """What stood between the date and the time."""
    hour: str
    mark: str
    has_seconds: bool
    half: str
    """The "am" or "pm" as written, with its space."""
    unit: str

    def write(self, new: time) -> str:
        is_padded = self.hour.startswith("0") or (len(self.hour) == 2 and not self.half)
        hour = (new.hour % 12 or 12) if self.half else new.hour
        seconds = f":{new.second:02}" if self.has_seconds or new.second else ""
        half = self.half.translate(
            str.maketrans("pP", "aA") if new.hour < 12 else str.maketrans("aA", "pP")
        )
        return f"{hour:0{1 + is_padded}}{self.mark or ':'}{new.minute:02}{seconds}{half}{self.unit}"


def split_time(text: str) -> tuple[str, Clock | None]:
    """What comes before the time, and the time. The whole text and None if it ends in none."""
    spelt = re.sub(r"(?i)\bmidnight$", "12am", re.sub(r"(?i)\b(noon|midday)$", "12pm", text))
    if not (found := _CLOCK.fullmatch(spelt)):
        return text, None
    part = found.groupdict("")
    hour, half = int(part["hour"]), part["half"]
    is_time = half or part["unit"] or part["mark"] in (":", "h")
    if not is_time or hour not in (range(1, 13) if half else range(24)):
        return text, None
    hour = hour % 12 + 12 * ("p" in half.lower()) if half else hour
    read = time(hour, int(part["minute"] or 0), int(part["second"] or 0))
    return part["day"], Clock(
        read, part["joint"], part["hour"], part["mark"], bool(part["second"]), half, part["unit"]
    )
