"""What helps to read a date or number that its own text leaves open."""

from dataclasses import dataclass
from datetime import date

from alloyd.parsing.dates import DateOrder


@dataclass(frozen=True)
class Hints:
    """Context that settles how an ambiguous date or number is read."""

    language: str = ""
    """The demonstrated page's, such as "en-GB". It settles how the shown value reads."""
    site_order: DateOrder | None = None
    """The user's word on how the shown date reads. It goes before `language`."""
    order: DateOrder | None = None
    """How a new date such as 03/04/2026 reads."""
    decimal_mark: str = ""
    """What stands before the fraction of a new number such as 1,234."""
    today: date | None = None
    """With it, "tomorrow" is a date."""
    strict: bool = False
    """Nobody typed the value for this site, as with a sheet's cell, so less passes unread."""
