"""The copy of the extension that a browser loads, with the port and token of this daemon in it."""

import hashlib
import json
import os
import secrets
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path

from alloyd.errors import AlloyError

PAIRING_FILE = "pairing.json"
EXTENSION_SUFFIXES = (".js", ".json", ".html", ".css", ".png")
TOKEN_BYTES = 32
_MANIFEST_FILE = "manifest.json"
_VERSION_PLACEHOLDER = b"__ALLOY_VERSION__"


@dataclass(frozen=True)
class Pairing:
    folder: Path
    token: str = field(repr=False)


def pair(home: Path, port: int) -> Pairing:
    """Writes the paired extension, in place, because a browser may have it loaded."""
    folder = home / "extension"
    token = _saved_token(folder) or secrets.token_urlsafe(TOKEN_BYTES)
    version = extension_version()
    contents = {
        folder / name: content.replace(_VERSION_PLACEHOLDER, version.encode())
        for name, content in _bundled().items()
    }
    # A browser that starts drops its copy of the worker only if the manifest's version changed.
    manifest = json.loads(contents[folder / _MANIFEST_FILE]) | {"version": version}
    contents[folder / _MANIFEST_FILE] = json.dumps(manifest, indent=2).encode()
    # Written last, since the extension reloads itself when it finds another version in it.
    paired = {"port": port, "token": token, "version": version}
    contents[folder / PAIRING_FILE] = json.dumps(paired).encode()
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


@cache
def extension_version() -> str:
    """The version of this daemon's extension: its release, and a number made from its files."""
    built = _bundled()
    digest = hashlib.sha256(b"".join(built[name] for name in sorted(built))).digest()
    return f"{json.loads(built[_MANIFEST_FILE])['version']}.{int.from_bytes(digest[:2])}"


def _bundled() -> dict[str, bytes]:
    folder = files("alloyd") / "bundles" / "extension"
    built = (file for file in folder.iterdir() if file.name.endswith(EXTENSION_SUFFIXES))
    return {file.name: file.read_bytes() for file in built}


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
