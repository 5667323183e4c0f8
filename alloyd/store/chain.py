"""One keyed hash chain over the log's ciphertext, and the file that says where it ends.

Each event carries the link before it as well as its own. So it can be checked alone, and one
fault casts no doubt on the events after it. Forgotten events give way to a gap: one signed row
that names their positions and the links at both ends.
"""

import hmac
import struct
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from eventsourcing.persistence import StoredEvent

from alloyd.store import cipher, disk

_STAMP = struct.Struct(">Q32s32s")
_HEAD = struct.Struct(">Q32sQ")
# A gap must be far smaller than one event. Its hashes are keyed, so their starts are enough.
_LINK_SIZE = 8
_GAP = struct.Struct(f">QI{_LINK_SIZE}s{_LINK_SIZE}s")
_GAP_SIGNATURE_SIZE = 16


class Link(NamedTuple):
    """An event's or a gap's part of the chain, from position `first` to `position`."""

    first: int
    position: int
    previous: bytes
    hash: bytes
    sealed: bytes = b""

    def follows(self, previous: bytes) -> bool:
        return self.previous[:_LINK_SIZE] == previous[:_LINK_SIZE]

    def ends_in(self, last: bytes) -> bool:
        return self.hash[:_LINK_SIZE] == last[:_LINK_SIZE]


def is_gap(row: StoredEvent) -> bool:
    return row.originator_id is None


class Head(NamedTuple):
    """The position and hash of the log's last event."""

    position: int = 0
    hash: bytes = bytes(cipher.SIGNATURE_SIZE)
    lost_from: int = 0
    """If a head ever went missing, the first position that may have been cut unseen."""


class Chain:
    def __init__(self, master: bytes, head_file: Path) -> None:
        self._key = cipher.subkey(master, "chain")
        self._head_key = cipher.subkey(master, "head")
        self._gap_key = cipher.subkey(master, "gaps")
        self._head_file = head_file

    def extend(self, head: Head, event: StoredEvent) -> tuple[Head, StoredEvent]:
        position = head.position + 1
        signature = self._hash(position, head.hash, event, event.state)
        stamped = replace(event, state=_STAMP.pack(position, head.hash, signature) + event.state)
        return head._replace(position=position, hash=signature), stamped

    def link(self, event: StoredEvent) -> Link | None:
        """The event's place in the chain, or None if it has been altered."""
        if is_gap(event):
            return self._gap_link(event)
        try:
            position, previous, signature = _STAMP.unpack_from(event.state)
        except (struct.error, TypeError):
            return None
        sealed = event.state[_STAMP.size :]
        sound = hmac.compare_digest(signature, self._hash(position, previous, event, sealed))
        return Link(position, position, previous, signature, sealed) if sound else None

    def gap(self, link: Link) -> bytes:
        """The state of the row that stands for these forgotten events."""
        body = _GAP.pack(link.position, link.position - link.first, link.previous, link.hash)
        return body + cipher.sign(self._gap_key, body)[:_GAP_SIGNATURE_SIZE]

    def load_head(self) -> Head | None:
        try:
            content = self._head_file.read_bytes()
        except FileNotFoundError:
            return None
        disk.make_private(self._head_file)
        body, signature = content[: _HEAD.size], content[_HEAD.size :]
        sound = hmac.compare_digest(signature, cipher.sign(self._head_key, body))
        return Head(*_HEAD.unpack(body)) if sound else None

    def save_head(self, head: Head, *, durable: bool) -> None:
        body = _HEAD.pack(*head)
        disk.overwrite(self._head_file, body + cipher.sign(self._head_key, body), durable=durable)

    def _gap_link(self, row: StoredEvent) -> Link | None:
        try:
            last, others, *ends = _GAP.unpack_from(row.state)
        except (struct.error, TypeError):
            return None
        link = Link(last - others, last, *(end.ljust(cipher.SIGNATURE_SIZE, b"\0") for end in ends))
        return link if hmac.compare_digest(row.state, self.gap(link)) else None

    def _hash(self, position: int, previous: bytes, event: StoredEvent, sealed: bytes) -> bytes:
        identity = event.originator_id, event.originator_version, event.topic
        return cipher.sign(self._key, position, previous, *identity, sealed)
