"""The settings that the daemon and its clients share, read from the environment."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from alloyd.environment import secret_variable
from alloyd.errors import UsageError

HOST = "127.0.0.1"
API = "/api/v1"
DEFAULT_PORT = 7455


@dataclass(frozen=True)
class Config:
    """Where Alloy keeps its data, its port, and the passphrase and browser if given."""

    home: Path
    port: int = DEFAULT_PORT
    passphrase: str | None = field(default=None, repr=False)
    browser: str | None = None
    """A browser's executable, or the address of a remote one."""

    @classmethod
    def from_env(cls) -> "Config":
        """Reads the ALLOY_ variables. One that is empty counts as unset."""
        return cls(
            home=_home(os.environ.get("ALLOY_HOME")),
            port=_port(os.environ.get("ALLOY_PORT")),
            passphrase=secret_variable("ALLOY_PASSPHRASE") or None,
            browser=os.environ.get("ALLOY_BROWSER") or None,
        )

    @property
    def token_file(self) -> Path:
        """The file that holds the API's token while a daemon runs on this home."""
        return self.home / "api-token"

    @property
    def lock_file(self) -> Path:
        """The file that a running daemon keeps locked."""
        return self.home / "daemon.lock"


def _home(setting: str | None) -> Path:
    if setting:
        return Path(setting).expanduser().absolute()
    # Imported only when needed, since every command pays for it.
    from platformdirs import user_data_path

    return user_data_path("alloyd", appauthor=False)


def _port(setting: str | None) -> int:
    if not setting:
        return DEFAULT_PORT
    if not (setting.isdecimal() and 0 < int(setting) < 65536):
        raise UsageError(f"ALLOY_PORT is “{setting}”; set it to a number from 1 to 65535.")
    return int(setting)
