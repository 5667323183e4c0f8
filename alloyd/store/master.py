"""The master key, stored only encrypted ("wrapped") by a passphrase, keychain or key file.

Any one wrapping opens the store, so a new way in is a new row and nothing is encrypted again.
"""

import base64
import json
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, get_args

from alloyd.errors import AlloyError, NeedsYouError, UsageError
from alloyd.remedies import advise
from alloyd.store import cipher, disk, keychain
from alloyd.store.database import KeyDatabase
from alloyd.store.records import KeySource

# Three passes over 32 MB, not one over 128 MB, to keep the daemon's peak memory low.
# No less, though: glibc may keep a smaller block resident once it is freed.
SCRYPT_COST = {"n": 2**15, "r": 8, "p": 3}
KEY_FILE = "store.key"
_RECOVERY = "recovery"
_LOOK_ALIKES = str.maketrans("018", "OIB")

Settings = dict[str, Any]


class LockedError(NeedsYouError):
    """The key is not available now. Opening can be tried again."""


class WrongPassphraseError(AlloyError):
    pass


class MasterKey(NamedTuple):
    key: bytes
    source: KeySource


def create(keys: KeyDatabase, home: Path, passphrase: str | None) -> MasterKey:
    source, settings, wrapper = _new_wrapper(home, passphrase)
    master = MasterKey(cipher.new_key(), source)
    with keys.creating():
        _insert(keys, master.key, source, settings, wrapper)
    return master


def unlock(keys: KeyDatabase, home: Path, passphrase: str | None) -> MasterKey:
    """The master key, with the store's usual key source even if the recovery key opened it."""
    wrappings = keys.execute("SELECT source, settings, sealed FROM wrappings")
    sources = {source for source, _, _ in wrappings}
    usual: KeySource = next((s for s in get_args(KeySource) if s in sources), "passphrase")
    for source, settings, sealed in wrappings:
        # A damaged wrapping must not stand in the way of a sound one.
        with suppress(cipher.BrokenSealError, KeyError, TypeError, ValueError):
            if wrapper := _wrapper(source, json.loads(settings), home, passphrase):
                return MasterKey(cipher.unseal(wrapper, sealed, "master", source), usual)
    raise _refusal(sources, home, passphrase)


def rewrap(keys: KeyDatabase, home: Path, key: bytes, passphrase: str | None) -> None:
    """Replaces the passphrase, keychain or key file wrapping. The recovery key stays."""
    source, settings, wrapper = _new_wrapper(home, passphrase)
    # These few rows never move between pages, so `secure_delete` leaves no copy of them.
    with keys.transaction():
        keys.execute("DELETE FROM wrappings WHERE source IS NOT ?", _RECOVERY)
        _insert(keys, key, source, settings, wrapper)


def change_passphrase(keys: KeyDatabase, home: Path, key: bytes, new: str) -> None:
    if not new:
        raise UsageError("The new passphrase is empty: give one that is not.")
    earlier = keys.execute("SELECT source, settings FROM wrappings")
    rewrap(keys, home, key, new)
    for source, settings in earlier:
        # The change is made and the old key opens nothing, so no failure here may deny it.
        with suppress(OSError, KeyError, TypeError, ValueError):
            if source == "keychain":
                keychain.discard(json.loads(settings)["account"])
            elif source == "file":
                disk.overwrite(home / KEY_FILE, bytes(2 * cipher.KEY_SIZE), durable=True)
                (home / KEY_FILE).unlink()


def new_recovery_key(keys: KeyDatabase, key: bytes) -> str:
    letters = base64.b32encode(secrets.token_bytes(20)).decode()
    with keys.transaction():
        keys.execute("DELETE FROM wrappings WHERE source = ?", _RECOVERY)
        _insert(keys, key, _RECOVERY, {}, _recovery_wrapper(letters))
    return "-".join(re.findall("....", letters))


def _insert(keys: KeyDatabase, key: bytes, source: str, settings: Settings, wrapper: bytes) -> None:
    sealed = cipher.seal(wrapper, key, "master", source)
    keys.execute("INSERT INTO wrappings VALUES (?, ?, ?)", source, json.dumps(settings), sealed)


def _recovery_wrapper(typed: str) -> bytes:
    """The wrapping key for a typed recovery key. Its 160 random bits need no stretching."""
    letters = "".join(filter(str.isalnum, typed)).upper().translate(_LOOK_ALIKES)
    return cipher.sign(b"recovery key", letters)


def _new_wrapper(home: Path, passphrase: str | None) -> tuple[KeySource, Settings, bytes]:
    if passphrase:
        settings = {"salt": secrets.token_hex(16), **SCRYPT_COST}
        return "passphrase", settings, _stretched(passphrase, settings)
    account, wrapper = secrets.token_hex(16), cipher.new_key()
    if keychain.keep(account, wrapper):
        return "keychain", {"account": account}, wrapper
    # A key file that is already there may be the only way into a store that was moved aside.
    if existing := _from_file(home):
        return "file", {}, existing
    disk.overwrite(home / KEY_FILE, wrapper.hex().encode(), durable=True)
    disk.sync_folder(home)
    return "file", {}, wrapper


def _wrapper(source: str, settings: Settings, home: Path, passphrase: str | None) -> bytes | None:
    if passphrase and source == _RECOVERY:
        return _recovery_wrapper(passphrase)
    if passphrase:
        return _stretched(passphrase, settings) if source == "passphrase" else None
    if source == "keychain":
        return keychain.fetch(settings["account"])
    return _from_file(home) if source == "file" else None


def _refusal(sources: set[str], home: Path, passphrase: str | None) -> AlloyError:
    if passphrase and "passphrase" in sources:
        return WrongPassphraseError(
            "That passphrase does not open the store: give the right one, or the recovery key."
        )
    if passphrase:
        # Ignoring it would let the user believe that it protects the store.
        return WrongPassphraseError(
            advise(
                "This store was made without a passphrase, and that is not its recovery key",
                "omit_passphrase",
            )
        )
    if "keychain" in sources:
        return LockedError(
            "The system keychain did not give the store's key: unlock the keychain and try again."
        )
    if "file" in sources:
        return LockedError(
            f"The key file {home / KEY_FILE} is missing or is not this store's: put it back."
        )
    return LockedError(advise("The store is locked with a passphrase", "give_passphrase"))


def _stretched(passphrase: str, settings: Settings) -> bytes:
    salt = bytes.fromhex(settings["salt"])
    return cipher.stretch(passphrase, salt, settings["n"], settings["r"], settings["p"])


def _from_file(home: Path) -> bytes | None:
    try:
        key = bytes.fromhex((home / KEY_FILE).read_text())
    except (FileNotFoundError, ValueError):
        return None
    disk.make_private(home / KEY_FILE)
    return key if len(key) == cipher.KEY_SIZE else None
