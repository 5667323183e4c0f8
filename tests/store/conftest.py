import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import null

from alloyd.store import master, sealed_file
from alloyd.store.store import Store


class Keychain(KeyringBackend):
    priority = 1
    viable = False  # so that `keyring` never picks it by itself

    def __init__(self) -> None:
        self.entries: dict[tuple[str, str], str] = {}
        self.locked = False

    def get_password(self, service, username):
        if self.locked:
            raise keyring.errors.KeyringLocked
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


@pytest.fixture(autouse=True)
def quick_and_away_from_the_real_keychain(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(keyring.core, "_keyring_backend", null.Keyring())
    for module in master, sealed_file:
        monkeypatch.setattr(module, "SCRYPT_COST", {"n": 16, "r": 8, "p": 1})


@pytest.fixture
def keychain() -> Keychain:
    keyring.set_keyring(backend := Keychain())
    return backend


@pytest.fixture
def home(tmp_path: Path) -> Path:
    return tmp_path / "a home?#%"


@pytest.fixture
def reopen(home: Path) -> Iterator[Callable[..., Store]]:
    """Opens the store as a restart would, closing the one before."""
    opened: list[Store] = []

    def reopen(passphrase: str | None = None, at: Path = home) -> Store:
        if opened:
            opened[-1].close()
        opened.append(Store.open(at, passphrase))
        return opened[-1]

    yield reopen
    if opened:
        opened[-1].close()


@pytest.fixture
def store(reopen: Callable[..., Store]) -> Store:
    return reopen()


@pytest.fixture
def sql(home: Path) -> Callable[..., list]:
    """Reaches one of the store's databases from outside."""

    def sql(name: str, statement: str, *values: object) -> list:
        with closing(sqlite3.connect(home / "store" / name, isolation_level=None)) as database:
            return database.execute(statement, values).fetchall()

    return sql


@pytest.fixture
def on_disk(home: Path) -> Callable[[], bytes]:
    return lambda: b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
