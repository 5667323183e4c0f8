"""Keeps a key in the system's keychain. Any error from a backend counts as "not available"."""

from contextlib import suppress

_SERVICE = "alloyd"


def keep(account: str, key: bytes) -> bool:
    """Stores the key. Returns whether a real keychain took it and gives it back."""
    import keyring

    with suppress(Exception):
        # Backends below 1 are not keychains: they discard the key, or write it to a plain file.
        if keyring.get_keyring().priority >= 1:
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
