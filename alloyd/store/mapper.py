"""Encrypts events for storage, and decrypts them when they are read.

The library's own mapper imports whatever a topic names, and binds no event to its place.
"""

import json
import struct
import zlib
from dataclasses import dataclass
from typing import Any

from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent
from pydantic import ValidationError
from pydantic_core import PydanticSerializationError

from alloyd.domain.base import Frozen
from alloyd.errors import NotFoundError
from alloyd.store import cipher, registry
from alloyd.store.chain import Chain
from alloyd.store.streams import Streams

_TIME = struct.Struct(">d")


class UnreadableError(Exception):
    """A stored event cannot be read. The message is the reason, and never quotes the event."""


@dataclass(frozen=True)
class Envelope:
    """An event with the fields that `eventsourcing` needs. Its position is 0 until it is stored."""

    originator_id: str
    originator_version: int
    at: float
    event: Frozen
    position: int = 0


class SealingMapper(Mapper[str]):
    def __init__(self, streams: Streams, chain: Chain) -> None:
        super().__init__(JSONTranscoder())
        self._streams = streams
        self._chain = chain

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        envelope: Envelope = domain_event
        key = self._streams.key(envelope.originator_id)
        if key is None:
            raise NotFoundError(
                "That was forgotten or never stored, so nothing can be added to it."
            )
        topic = registry.NAMES.get(type(envelope.event))
        if topic is None:
            raise TypeError(f"{type(envelope.event).__name__} is not in {registry.__name__}.")
        plain = _TIME.pack(envelope.at) + zlib.compress(_json(envelope.event), level=1)
        place = envelope.originator_id, envelope.originator_version, topic
        return StoredEvent(*place, state=cipher.seal(key, plain, *place))

    def to_domain_event(self, stored_event: StoredEvent) -> Envelope:
        stream_id, version = str(stored_event.originator_id), stored_event.originator_version
        link = self._chain.link(stored_event)
        if link is None:
            raise UnreadableError("It was altered.")
        key = self._streams.key(stream_id)
        if key is None:
            raise UnreadableError("Its key is damaged or missing.")
        try:
            plain = cipher.unseal(key, link.sealed, stream_id, version, stored_event.topic)
            model = registry.EVENTS[stored_event.topic]
            event = model.model_validate_json(zlib.decompress(plain[_TIME.size :]))
        except cipher.BrokenSealError:
            raise UnreadableError("It was altered.") from None
        except (KeyError, ValidationError):
            raise UnreadableError("It was written by a newer Alloy.") from None
        return Envelope(stream_id, version, _TIME.unpack_from(plain)[0], event, link.position)


def _json(event: Frozen) -> bytes:
    try:
        text = event.model_dump_json(warnings=False).encode()
    except PydanticSerializationError:
        # A lone surrogate is not text, and is no reason to lose the rest of the event.
        fields = event.model_dump(warnings=False)
        text = json.dumps(fields, ensure_ascii=False).encode(errors="replace")
    # `Frozen.but` does not validate, and the log can never be corrected.
    try:
        type(event).model_validate_json(text)
    except ValidationError as error:
        places = [".".join(map(str, each["loc"])) for each in error.errors()]
        raise ValueError(f"{type(event).__name__} is not valid at {', '.join(places)}.") from None
    return text
