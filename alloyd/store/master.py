"""The master key. It is random and never changes; only wrappings of it are stored.

Any one wrapping opens the store, so a new way in is a new row and nothing is encrypted again.
"""

import json
import secrets
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from alloyd.errors import AlloyError, NeedsYouError
from alloyd.store import cipher, disk
from alloyd.store.database import KeyDatabase
from alloyd.store.records import KeySource

# Three passes over 32 MB, not one over 128 MB, to keep the daemon's peak memory low.
SCRYPT_COST = {"n": 2**15, "r": 8, "p": 3}
KEY_FILE = "store.key"
_SERVICE = "alloyd"

Settings = dict[str, Any]


class LockedError(NeedsYouError):
    """The key is not available now. Opening can be tried again."""


class WrongPassphraseError(AlloyError):
    pass


class Master(NamedTuple):
    key: bytes
    source: KeySource


def create(keys: KeyDatabase, home: Path, passphrase: str | None) -> Master:
    source, settings, wrapper = _new_wrapper(home, passphrase)
    master = Master(cipher.new_key(), source)
    with keys.creating():
        sealed = cipher.seal(wrapper, master.key, "master", source)
        keys.execute("INSERT INTO wrappings VALUES (?, ?, ?)", source, json.dumps(settings), sealed)
    return master


def unlock(keys: KeyDatabase, home: Path, passphrase: str | None) -> Master:
    wrappings = keys.execute("SELECT source, settings, sealed FROM wrappings")
    for source, settings, sealed in wrappings:
        # A damaged wrapping must not stand in the way of a sound one.
        with suppress(cipher.BrokenSealError, KeyError, TypeError, ValueError):
            if wrapper := _wrapper(source, json.loads(settings), home, passphrase):
                return Master(cipher.unseal(wrapper, sealed, "master", source), source)
    raise _refusal({source for source, _, _ in wrappings}, home, passphrase)


def _new_wrapper(home: Path, passphrase: str | None) -> tuple[KeySource, Settings, bytes]:
    if passphrase:
        settings = {"salt": secrets.token_hex(16), **SCRYPT_COST}
        return "passphrase", settings, _stretched(passphrase, settings)
    account, wrapper = secrets.token_hex(16), cipher.new_key()
    if _keep_in_keychain(account, wrapper):
        return "keychain", {"account": account}, wrapper
    # A key file that is already there may be the only way into a store that was moved aside.
    if existing := _from_file(home):
        return "file", {}, existing
    disk.overwrite(home / KEY_FILE, wrapper.hex().encode(), durable=True)
    disk.sync_folder(home)
    return "file", {}, wrapper


def _wrapper(source: str, settings: Settings, home: Path, passphrase: str | None) -> bytes | None:
    if passphrase:
        return _stretched(passphrase, settings) if source == "passphrase" else None
    if source == "keychain":
        return _from_keychain(settings["account"])
    return _from_file(home) if source == "file" else None


def _refusal(sources: set[str], home: Path, passphrase: str | None) -> AlloyError:
    if passphrase and "passphrase" in sources:
        return WrongPassphraseError(
            "That passphrase does not open the store: set ALLOY_PASSPHRASE to the right one."
        )
    if passphrase:
        # Ignoring it would let the user believe that it protects the store.
        return WrongPassphraseError(
            "This store was made without a passphrase: unset ALLOY_PASSPHRASE to open it."
        )
    if "keychain" in sources:
        return LockedError(
            "The system keychain did not give the store's key: unlock the keychain and try again."
        )
    if "file" in sources:
        return LockedError(
            f"The key file {home / KEY_FILE} is missing or is not this store's: put it back."
        )
    return LockedError("The store is locked with a passphrase: set ALLOY_PASSPHRASE to it.")


def _stretched(passphrase: str, settings: Settings) -> bytes:
    salt = bytes.fromhex(settings["salt"])
    scrypt = Scrypt(salt, cipher.KEY_SIZE, settings["n"], settings["r"], settings["p"])
    # Systems differ in how they spell an accented letter.
    return scrypt.derive(cipher.encoded(unicodedata.normalize("NFKC", passphrase)))


def _from_file(home: Path) -> bytes | None:
    try:
        key = bytes.fromhex((home / KEY_FILE).read_text())
    except (FileNotFoundError, ValueError):
        return None
    disk.make_private(home / KEY_FILE)
    return key if len(key) == cipher.KEY_SIZE else None


def _keep_in_keychain(account: str, key: bytes) -> bool:
    import keyring

    with suppress(Exception):  # each backend raises errors of its own
        # Backends below 1 are not keychains: they discard the key, or write it to a plain file.
        if keyring.get_keyring().priority >= 1:
            keyring.set_password(_SERVICE, account, key.hex())
            return _from_keychain(account) == key
    return False


def _from_keychain(account: str) -> bytes | None:
    import keyring

    with suppress(Exception):  # each backend raises errors of its own
        return bytes.fromhex(keyring.get_password(_SERVICE, account) or "")
    return None
