"""The user's capture preferences, and the events that change them."""

from typing import Literal

from alloyd.domain.base import Frozen
from alloyd.domain.consent import Consent

ListName = Literal["excluded", "only", "patterns"]

EXCLUDED_BY_DEFAULT = (
    # Password managers, whose pages are nothing but secrets.
    "1password.com",
    "1password.eu",
    "bitwarden.com",
    "bitwarden.eu",
    "dashlane.com",
    "keepersecurity.com",
    "lastpass.com",
    "nordpass.com",
    "pass.proton.me",
    "passwords.google.com",
    # Money and identity. Only banks can register a name under .bank.
    "bank",
    "id.me",
    "login.gov",
    "paypal.com",
    "revolut.com",
    "venmo.com",
    "wise.com",
)


class RunLifetimes(Frozen):
    detail_days: int = 90
    outcome_days: int = 730
    chosen: bool = False
    """The user has set them, so they also cover the runs of 0.1.0."""


class Preferences(Frozen):
    consent: Consent = Consent(excluded=EXCLUDED_BY_DEFAULT)
    retention_days: int = 30
    """How long capture and the pictures of runs are kept."""
    runs: RunLifetimes = RunLifetimes()


class CaptureSwitched(Frozen):
    on: bool
    paused_until: float | None = None


class ListEdited(Frozen):
    list: ListName
    entry: str
    present: bool


class BankAllowed(Frozen):
    site: str
    allowed: bool


class RetentionSet(Frozen):
    days: int


class RunRetentionSet(Frozen):
    detail_days: int
    outcome_days: int


EVENTS = (CaptureSwitched, ListEdited, BankAllowed, RetentionSet, RunRetentionSet)


def apply(preferences: Preferences, event: Frozen) -> Preferences:
    """The preferences after one event."""
    consent = preferences.consent
    match event:
        case CaptureSwitched(on=on, paused_until=until):
            return preferences.but(consent=consent.but(on=on, paused_until=until))
        case ListEdited(list=name, entry=entry, present=present):
            others = tuple(each for each in getattr(consent, name) if each != entry)
            entries = (*others, entry) if present else others
            return preferences.but(consent=consent.model_copy(update={name: entries}))
        case BankAllowed(site=site, allowed=allowed):
            others = tuple(each for each in consent.allowed_banks if each != site)
            sites = (*others, site) if allowed else others
            return preferences.but(consent=consent.but(allowed_banks=sites))
        case RetentionSet(days=days):
            return preferences.but(retention_days=days)
        case RunRetentionSet():
            return preferences.but(runs=RunLifetimes(**dict(event), chosen=True))
    return preferences
