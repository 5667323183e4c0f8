"""Keeps a key in the system's keychain. Any error from a backend counts as "not available"."""

from contextlib import suppress

from alloyd.operating_system import has_keychain

_SERVICE = "alloyd"


def keep(account: str, key: bytes) -> bool:
    """Stores the key. Returns whether a real keychain took it and gives it back."""
    import keyring

    with suppress(Exception):
        if has_keychain():
            keyring.set_password(_SERVICE, account, key.hex())
            return fetch(account) == key
    return False


def fetch(account: str) -> bytes | None:
    import keyring

    with suppress(Exception):
        return bytes.fromhex(keyring.get_password(_SERVICE, account) or "")
    return None


def discard(account: str) -> None:
    import keyring

    with suppress(Exception):
        keyring.delete_password(_SERVICE, account)
