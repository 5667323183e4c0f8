"""Checks a destination, and writes files there. Each is written whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from alloyd.domain.destinations import PLACEHOLDER, Destination
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, UsageError
from alloyd.sheets.collected import FORMATS, Table


def checked(destination: Destination) -> Destination:
    """The destination as a file's full path. A folder gets the usual file name."""
    path = Path(os.path.expanduser(destination.path))  # noqa: PTH111 - it never raises
    shown = quoted(str(path), 200)
    if not path.is_absolute():
        raise UsageError(f"{shown} is no full path; give one such as ~/Reports.")
    try:
        if path.is_dir() or not path.suffix:
            path /= "{name}.csv" if destination.existing == "append" else "{name} {date}.csv"
        nearest = next(each for each in path.parents if each.exists())
    except OSError as error:
        raise UsageError(f"{shown} cannot be used ({error.strerror}); give another.") from None
    if path.suffix.lower() not in FORMATS:
        raise UsageError(
            f"{shown} does not end in .csv, .xlsx or .json; rename it. "
            "A download keeps its own ending anyway."
        )
    if {"{", "}"} & set(PLACEHOLDER.sub("", str(path.relative_to(nearest)))):
        raise UsageError(f"{shown} has an unknown placeholder; use {{name}}, {{date}} or {{time}}.")
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise UsageError(f"{shown} cannot be written; give a place in a folder of yours.")
    return destination.but(path=str(path))


def save_table(table: Table, path: Path, destination: Destination) -> Path:
    form = FORMATS[path.suffix.lower()]
    with _explained(path):
        appends = destination.existing == "append" and path.exists()
        content = table.appended_to(path.read_bytes(), form) if appends else table.file(form)
        with _draft_beside(path) as draft:
            draft.write_bytes(content)
            return _put(draft, path, replaces=appends or destination.existing == "replace")


def save_download(file: Path, destination: Destination, moment: datetime, replaces: bool) -> Path:
    path = destination.filled(file.stem, moment).with_suffix(file.suffix)
    with _explained(path), _draft_beside(path) as draft:
        shutil.copyfile(file, draft)
        return _put(draft, path, replaces)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, AlloyError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise AlloyError(f"{path} could not be written ({cause})") from None


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".alloy-", dir=path.resolve().parent) as folder:
        yield Path(folder) / "draft"


def _put(draft: Path, path: Path, replaces: bool) -> Path:
    """Moves the draft to the path or, if a file there must stay, to the next free number."""
    free, number = path, 1
    while free.exists() and not replaces:
        number += 1
        free = path.with_stem(f"{path.stem} ({number})")
    if free.exists():
        if not os.access(free, os.W_OK):
            raise AlloyError("it is read-only")
        shutil.copymode(free, draft)
    draft.replace(free.resolve())
    return free
