"""The backup file's encryption: numbered chunks under a passphrase, so any change or cut shows."""

import hashlib
import itertools
import os
import struct
from collections.abc import Iterator
from typing import BinaryIO

from alloyd.errors import AlloyError
from alloyd.store import cipher, disk
from alloyd.store.database import FORMAT
from alloyd.store.master import WrongPassphraseError

CHUNK = 2**18
# Not read from the file, where a bad figure could ask for any amount of memory.
SCRYPT_COST = {"n": 2**15, "r": 8, "p": 3}
_MAGIC = b"ALLOYBAK"
_HEADER = struct.Struct(f">8sH16s{cipher.OVERHEAD}s")
"""The magic, the format, the salt, and a seal of nothing, which tests the passphrase."""


class SealedWriter:
    def __init__(self, file: BinaryIO, passphrase: str) -> None:
        salt = os.urandom(16)
        self._key = cipher.stretch(passphrase, salt, **SCRYPT_COST)
        self._file = file
        self._pending = bytearray()
        self._numbers = itertools.count()
        header = _HEADER.pack(_MAGIC, FORMAT, salt, cipher.seal(self._key, b"", FORMAT))
        file.write(header + hashlib.sha256(header).digest())

    def write(self, content: bytes) -> None:
        self._pending += content
        while len(self._pending) >= CHUNK:
            self._write_chunk()

    def finish(self) -> None:
        """Writes the last chunk, whose shortness marks the end, and syncs the file."""
        self._write_chunk()
        self._file.flush()
        disk.sync(self._file.fileno())

    def _write_chunk(self) -> None:
        chunk = bytes(self._pending[:CHUNK])
        del self._pending[:CHUNK]
        self._file.write(cipher.seal(self._key, chunk, "chunk", next(self._numbers)))


def read_lines(file: BinaryIO, passphrase: str) -> Iterator[bytes]:
    """Yields the decrypted lines. Only reading to the end shows that the file is whole."""
    key, rest = _key(file, passphrase), b""
    for number in itertools.count():
        try:
            chunk = cipher.unseal(key, file.read(CHUNK + cipher.OVERHEAD), "chunk", number)
        except cipher.BrokenSealError:
            raise _damaged(file) from None
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
        if len(chunk) < CHUNK:
            return


def _key(file: BinaryIO, passphrase: str) -> bytes:
    header, checksum = file.read(_HEADER.size), file.read(32)
    if not header.startswith(_MAGIC):
        raise AlloyError(f"{file.name} is not an Alloy backup: name one made by `alloyd backup`.")
    # Without the checksum, a damaged salt would pass for a wrong passphrase.
    if checksum != hashlib.sha256(header).digest():
        raise _damaged(file)
    _, version, salt, proof = _HEADER.unpack(header)
    if version > FORMAT:
        raise AlloyError(f"{file.name} was written by a newer Alloy: upgrade Alloy to restore it.")
    key = cipher.stretch(passphrase, salt, **SCRYPT_COST)
    try:
        cipher.unseal(key, proof, version)
    except cipher.BrokenSealError:
        raise WrongPassphraseError(
            f"That passphrase does not open {file.name}: give the one that it was made with."
        ) from None
    return key


def _damaged(file: BinaryIO) -> AlloyError:
    return AlloyError(f"The backup {file.name} is damaged or cut short: use another copy of it.")
