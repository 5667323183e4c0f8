"""The copy of the extension that a browser loads, with the port and token of this daemon in it."""

import json
import os
import secrets
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

from alloyd.errors import AlloyError

PAIRING_FILE = "pairing.json"
EXTENSION_SUFFIXES = (".js", ".json", ".html", ".css")
TOKEN_BYTES = 32


@dataclass(frozen=True)
class Pairing:
    folder: Path
    token: str = field(repr=False)


def pair(home: Path, port: int) -> Pairing:
    """Writes the paired extension, in place, because a browser may have it loaded."""
    folder = home / "extension"
    token = _saved_token(folder) or secrets.token_urlsafe(TOKEN_BYTES)
    bundle = files("alloyd") / "bundles" / "extension"
    built = (file for file in bundle.iterdir() if file.name.endswith(EXTENSION_SUFFIXES))
    contents = {folder / file.name: file.read_bytes() for file in built}
    contents[folder / PAIRING_FILE] = json.dumps({"port": port, "token": token}).encode()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
        for path, content in contents.items():
            _write(path, content)
        for path in list(folder.rglob("*")):
            if path.is_file() and path not in contents:
                path.unlink()
    except OSError as error:
        raise AlloyError(
            f"The extension could not be written to {folder} ({error.strerror}); "
            "make that folder writable, or set ALLOY_HOME to another."
        ) from error
    return Pairing(folder, token)


def _saved_token(folder: Path) -> str | None:
    try:
        token = json.loads((folder / PAIRING_FILE).read_bytes())["token"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return token if isinstance(token, str) and len(token) >= TOKEN_BYTES else None


def _write(path: Path, content: bytes) -> None:
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.new")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
    draft.replace(path)
