"""Files that the studio gives for file parameters. Each is kept only until its run has ended."""

import secrets
import shutil
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from alloyd.domain.base import Frozen
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, NotFoundError, UsageError

MAX_FILE_MB = 50
MAX_WAITING = 20
UNUSED_SECONDS = 3600
_MAX_NAME_BYTES = 200


class Upload(Frozen):
    id: str
    path: str
    """The value to give for the file parameter."""
    size: int


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._waiting: dict[str, tuple[Path, float]] = {}
        self._users: Counter[str] = Counter()
        # Whatever is there was left by a crash.
        shutil.rmtree(folder, ignore_errors=True)

    def add(self, name: str, content: bytes, id_: str | None, offset: int) -> Upload:
        """Begins a file, or with `id_` continues one."""
        id_ = id_ or self._begin(name)
        if id_ not in self._waiting or self._users[id_]:
            raise NotFoundError("That file is no longer being received; choose it again.")
        path, size = self._waiting[id_][0], offset + len(content)
        if size > MAX_FILE_MB * 2**20:
            self.remove(id_)
            raise UsageError(
                f"{quoted(name)} is over {MAX_FILE_MB} MB; give its path on this machine instead."
            )
        try:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with path.open("ab") as file:
                is_next = file.tell() == offset
                file.write(content if is_next else b"")
        except OSError as error:
            self.remove(id_)
            raise AlloyError(
                f"{quoted(name)} could not be kept ({error.strerror}); make room, or rename it."
            ) from None
        if not is_next:
            self.remove(id_)
            raise UsageError(f"A part of {quoted(name)} came out of turn; choose the file again.")
        return Upload(id=id_, path=str(path), size=size)

    def remove(self, id_: str) -> None:
        """One that a run is using goes when that run ends."""
        if id_ in self._waiting and not self._users[id_]:
            del self._waiting[id_]
            shutil.rmtree(self._folder / id_, ignore_errors=True)

    @contextmanager
    def used(self, values: Iterable[str]) -> Iterator[None]:
        """Removes those that the values name, once the last run that uses them is over."""
        paths = {line for value in values for line in value.split("\n")}
        ids = [id_ for id_, (path, _) in self._waiting.items() if str(path) in paths]
        self._users += Counter(ids)
        try:
            yield
        finally:
            self._users -= Counter(ids)
            for id_ in ids:
                self.remove(id_)

    def sweep(self, age: float = UNUSED_SECONDS) -> None:
        for id_, (_, since) in list(self._waiting.items()):
            if time.time() - since >= age:
                self.remove(id_)

    def _begin(self, name: str) -> str:
        is_plain = name.isprintable() and name.strip(". ") and not set(name) & set("/\\")
        if not is_plain or Path(name).name != name or len(name.encode()) > _MAX_NAME_BYTES:
            raise UsageError(f"{quoted(name)} cannot be the name of a file; rename it.")
        self.sweep()
        if len(self._waiting) >= MAX_WAITING:
            raise UsageError(f"{MAX_WAITING} files are waiting for a run; run or remove them.")
        id_ = secrets.token_hex(4)
        self._waiting[id_] = self._folder / id_ / name, time.time()
        return id_
