"""Gives back the space of forgotten streams: their pictures, their events, and the free pages.

The work is cut into short steps, each a transaction, so that appends go on between them and a
crash at any point only leaves some of it for the next time.
"""

import shutil
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from eventsourcing.persistence import Notification

from alloyd.store.chain import Chain, Link, is_gap
from alloyd.store.database import transaction
from alloyd.store.picture_files import PictureFiles
from alloyd.store.recorder import INSERT, ChainedRecorder
from alloyd.store.streams import Streams

STEP_STREAMS = 50
STEP_PAGES = 500
_INCREMENTAL = 2


class Compactor:
    """It blocks: take each step on the writer's thread."""

    def __init__(
        self,
        folder: Path,
        recorder: ChainedRecorder,
        chain: Chain,
        streams: Streams,
        pictures: PictureFiles,
    ) -> None:
        self._folder = folder
        self._recorder = recorder
        self._database = recorder.connection
        self._chain = chain
        self._streams = streams
        self._pictures = pictures

    def steps(self, stream_ids: Sequence[str] | None) -> Iterator[bool]:
        """Clears those forgotten streams or, with None, all. Yields True after each step."""
        ids = self._streams.all_forgotten() if stream_ids is None else stream_ids
        for start in range(0, len(ids), STEP_STREAMS):
            batch = list(filter(self._streams.forgotten, ids[start : start + STEP_STREAMS]))
            self._pictures.release(batch)
            yield True
            for stream_id in batch:
                yield from self._remove_events(stream_id)
            self._finish(batch)
        if stream_ids is None:
            self._convert()
        while self._can_shrink() and self._pragma("freelist_count"):
            self._database.executescript(f"PRAGMA incremental_vacuum({STEP_PAGES})")
            yield True
        self._pragma("wal_checkpoint(TRUNCATE)")

    def _remove_events(self, stream_id: str) -> Iterator[bool]:
        version = 0
        while row := self._database.execute(
            "SELECT originator_version, rowid FROM stored_events WHERE originator_id = ?"
            " AND originator_version > ? AND typeof(originator_version) = 'integer'"
            " ORDER BY originator_version LIMIT 1",
            (stream_id, version),
        ).fetchone():
            version, position = row
            page, end = self._recorder.page, max(position, self._recorder.head.position)
            self._rewrite([*page(position - 2, position - 1), *page(position - 1, end)])
            yield True

    def _rewrite(self, rows: Sequence[Notification]) -> None:
        """Puts gaps in place of the forgotten events among these neighbouring rows.

        A damaged row is left as it is, so that `verify` goes on reporting it.
        """
        forgotten = cache(self._streams.forgotten)
        gaps: list[Link] = []
        removed: list[int] = []
        kept: list[Notification] = []
        for row in rows:
            link = self._chain.link(row)
            if link is None or link.position != row.id:
                continue
            if is_gap(row) or forgotten(str(row.originator_id)):
                removed.append(row.id)
                if gaps and link.first == gaps[-1].position + 1 and link.follows(gaps[-1].hash):
                    gaps[-1] = gaps[-1]._replace(position=link.position, hash=link.hash)
                else:
                    gaps.append(link)
            elif removed:
                kept.append(row)
        # SQLite leaves a page half empty, so the rows between the gaps are packed again.
        between = [row for row in kept if row.id < removed[-1]]
        new = [(e.id, e.originator_id, e.originator_version, e.topic, e.state) for e in between]
        marks = [(gap.position, None, None, None, self._chain.gap(gap)) for gap in gaps]
        with transaction(self._database):
            self._database.executemany(
                "DELETE FROM stored_events WHERE rowid = ?",
                [(position,) for position in (*removed, *(row.id for row in between))],
            )
            self._database.executemany(INSERT, sorted([*new, *marks], key=lambda row: row[0]))

    def _finish(self, stream_ids: Sequence[str]) -> None:
        """Drops the streams' snapshots, and the record of each that left no damaged event."""
        query = "SELECT 1 FROM stored_events WHERE originator_id = ? LIMIT 1"
        with transaction(self._database):
            if self._database.execute("PRAGMA table_info(snapshots)").fetchall():
                self._database.executemany(
                    "DELETE FROM snapshots WHERE originator_id = ?", [(e,) for e in stream_ids]
                )
            gone = [e for e in stream_ids if not self._database.execute(query, (e,)).fetchall()]
        self._streams.drop_forgotten(gone)

    def _convert(self) -> None:
        """Copies a log of format 1, which cannot shrink until then, if the disk has room."""
        used = (self._pragma("page_count") - self._pragma("freelist_count")) * self._pragma(
            "page_size"
        )
        if not self._can_shrink() and shutil.disk_usage(self._folder).free > 3 * used:
            self._database.executescript("PRAGMA auto_vacuum = INCREMENTAL; VACUUM")

    def _can_shrink(self) -> bool:
        return self._pragma("auto_vacuum") == _INCREMENTAL

    def _pragma(self, name: str) -> int:
        return int(self._database.execute(f"PRAGMA {name}").fetchall()[0][0])
