"""Routes for verifying and backing up the store, and for its passphrase and recovery key."""

from pathlib import Path

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.errors import UsageError
from alloyd.services.container import Services
from alloyd.web.route import Nothing, Route


class VerifyResult(Frozen):
    ok: bool
    events: int
    faults: list[str]


class Passphrase(Frozen):
    passphrase: str = Field(repr=False)


class Backup(Passphrase):
    path: Path
    """Absolute. An existing file is never overwritten."""


class RecoveryKey(Frozen):
    key: str = Field(repr=False)


async def verify(services: Services, _: Nothing) -> VerifyResult:
    """Checks that no event was altered, removed or reordered."""
    report = await services.store.verify()
    return VerifyResult(ok=report.ok, events=report.events, faults=list(map(str, report.faults)))


async def backup(services: Services, request: Backup) -> Nothing:
    """Writes the whole store to one file, encrypted with the passphrase."""
    if not request.path.is_absolute() or "\0" in str(request.path):
        raise UsageError("The backup's path is not a full path; give one from the root.")
    await services.store.backup(request.path, request.passphrase)
    return Nothing()


async def recovery_key(services: Services, _: Nothing) -> RecoveryKey:
    """Makes a recovery key, shown only this once. The earlier one stops working."""
    return RecoveryKey(key=await services.store.new_recovery_key())


async def passphrase(services: Services, request: Passphrase) -> Nothing:
    """Replaces the passphrase, keychain entry or key file with this passphrase."""
    await services.store.change_passphrase(request.passphrase)
    services.feed.publish("status")
    return Nothing()


ROUTES = (
    Route("POST", "/verify", Nothing, VerifyResult, verify),
    Route("POST", "/backup", Backup, Nothing, backup),
    Route("POST", "/recovery-key", Nothing, RecoveryKey, recovery_key),
    Route("POST", "/passphrase", Passphrase, Nothing, passphrase),
)
