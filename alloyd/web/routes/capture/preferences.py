"""Routes for consent to capture, and how long it is kept."""

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.capture.preferences import ListName, Preferences
from alloyd.services.capture.banks import Bank
from alloyd.services.container import Services
from alloyd.web.route import Nothing, Route

MAX_PAUSE_MINUTES = 7 * 24 * 60
MAX_RETENTION_DAYS = 3650
MAX_ENTRY_LENGTH = 2000


class Switch(Frozen):
    on: bool


class Pause(Frozen):
    minutes: float = Field(gt=0, le=MAX_PAUSE_MINUTES)


class ListEntryRequest(Frozen):
    list: ListName
    entry: str = Field(max_length=MAX_ENTRY_LENGTH)
    """A host, or for `patterns` a regular expression."""


class BankChoice(Frozen):
    site: str = Field(max_length=MAX_ENTRY_LENGTH)
    allowed: bool


class Retention(Frozen):
    days: int = Field(ge=1, le=MAX_RETENTION_DAYS)


async def get(services: Services, _: Nothing) -> Preferences:
    """What the user has chosen."""
    return services.choices.current


async def switch(services: Services, request: Switch) -> Preferences:
    """Turns always-on capture on or off. Answers once connected extensions have the change."""
    await services.choices.switch(request.on)
    return services.choices.current


async def pause(services: Services, request: Pause) -> Preferences:
    """Stops always-on capture for a while."""
    await services.choices.pause(request.minutes)
    return services.choices.current


async def add(services: Services, request: ListEntryRequest) -> Preferences:
    """Adds an excluded site, an "only these" site or a redaction pattern."""
    await services.choices.add(request.list, request.entry)
    return services.choices.current


async def remove(services: Services, request: ListEntryRequest) -> Preferences:
    """Takes an entry off one of those lists."""
    await services.choices.remove(request.list, request.entry)
    return services.choices.current


async def banks(services: Services, _: Nothing) -> list[Bank]:
    """The sites that were recognised as banks."""
    return services.choices.banks


async def allow_bank(services: Services, request: BankChoice) -> list[Bank]:
    """Lets always-on capture watch a bank, or has it leave the bank alone again."""
    await services.choices.allow_bank(request.site, request.allowed)
    return services.choices.banks


async def retention(services: Services, request: Retention) -> Preferences:
    """Sets how long capture and pictures are kept, and forgets what is older."""
    await services.choices.keep_for(request.days)
    await services.forgetting.sweep(request.days)
    return services.choices.current


ROUTES = (
    Route("GET", "/preferences", Nothing, Preferences, get),
    Route("POST", "/capture", Switch, Preferences, switch),
    Route("POST", "/capture/pause", Pause, Preferences, pause),
    Route("POST", "/preferences/{list}/add", ListEntryRequest, Preferences, add),
    Route("POST", "/preferences/{list}/remove", ListEntryRequest, Preferences, remove),
    Route("GET", "/banks", Nothing, list[Bank], banks),
    Route("POST", "/banks", BankChoice, list[Bank], allow_bank),
    Route("POST", "/retention", Retention, Preferences, retention),
)
