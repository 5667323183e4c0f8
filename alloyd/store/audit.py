"""`alloyd verify`: checks the hash chain a page at a time, and reports each fault's position."""

from contextlib import suppress
from functools import lru_cache

from eventsourcing.persistence import Notification

from alloyd.domain.pictures import PictureStored
from alloyd.store.chain import Chain, Head, is_gap
from alloyd.store.log import Log
from alloyd.store.mapper import UnreadableError
from alloyd.store.picture_files import PictureFiles
from alloyd.store.records import AuditReport, Fault, FaultKind
from alloyd.store.streams import Streams


class Audit:
    """One check of the log as it was when the check began. Appends may go on meanwhile."""

    def __init__(self, log: Log, chain: Chain, streams: Streams, pictures: PictureFiles) -> None:
        self._log = log
        self._chain = chain
        self._streams = streams
        self._is_sound = lru_cache(1024)(lambda key: pictures.get(key) is not None)
        self._head = log.recorder.head
        self._end = log.end()
        self._after: int | None = None
        self._previous: bytes | None = Head().hash
        self._checked = 0
        self._faults: list[Fault] = []
        streams.key.cache_clear()

    def step(self) -> bool:
        """Checks the next page. Returns whether there may be more."""
        rows = self._log.page(self._after, self._end)
        for row in rows:
            self._check(row)
        return bool(rows)

    def report(self) -> AuditReport:
        if self._end < self._head.position:
            self._note("cut", self._end + 1, self._head.position)
        if self._head.lost_from:
            self._note("head_lost", self._head.lost_from)
        return AuditReport(events=self._checked, faults=tuple(self._faults))

    def _check(self, row: Notification) -> None:
        expected = max(self._after or 0, 0) + 1
        previous, self._previous = self._previous, None
        self._after = row.id
        link = self._chain.link(row)
        first = link.first if link and link.position == row.id else row.id
        self._checked += row.id - first + 1
        if first > expected:
            self._note("removed", expected, first - 1)
            previous = None
        if link is None:
            self._note("altered", row.id)
        elif link.position != row.id:
            self._note("reordered", row.id)
        elif previous is not None and not link.follows(previous):
            # Sound by itself, but from a copy of this store that went another way.
            self._note("altered", first)
        elif row.id == self._head.position and not link.ends_in(self._head.hash):
            self._note("altered", row.id)
        else:
            self._previous = link.hash
            if not is_gap(row):
                self._check_contents(row)

    def _check_contents(self, row: Notification) -> None:
        stream_id = str(row.originator_id)
        if self._streams.key(stream_id) is None:
            if not self._streams.forgotten(stream_id):
                self._note("key_lost", row.id)
        elif row.topic == PictureStored.__name__:
            with suppress(UnreadableError):
                picture = self._log.mapper.to_domain_event(row).event
                assert isinstance(picture, PictureStored)
                if not all(map(self._is_sound, picture.layers)):
                    self._note("picture_lost", row.id)

    def _note(self, kind: FaultKind, first: int, last: int | None = None) -> None:
        last = first if last is None else last
        if self._faults and (self._faults[-1].kind, self._faults[-1].last) == (kind, first - 1):
            first = self._faults.pop().first
        self._faults.append(Fault(kind=kind, first=first, last=last))
