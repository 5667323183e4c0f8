"""The system's keychain. Each backend raises errors of its own, and all mean "not now"."""

from contextlib import suppress

_SERVICE = "alloyd"


def keep(account: str, key: bytes) -> bool:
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
