"""What a large store costs to open, and how fast it takes events.

    python tests/benchmarks/store_scale.py [EVENTS]

Each event is one captured click. Streams hold 100 events, and each is filled by one append.
Opening is timed in fresh processes, with a key file, so that no passphrase stretching hides a
difference. Exits with 1 if opening the large store costs over 1.5 times the empty one.
"""

import asyncio
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from alloyd.domain.actions import Action
from alloyd.domain.capture.events import Captured
from alloyd.domain.targets import Target
from alloyd.store.store import Store

BATCH = 100
OPENINGS = 9
TARGET = 1.5
EVENT = Captured(
    actions=(
        Action(
            id="0f8fad5b-d9cb-469f-a165-70867728950e",
            at=1_700_000_000,
            kind="click",
            tab=1,
            url="https://shop.example/customers?page=2",
            title="Customers",
            target=Target(tag="button", role="button", name="Add a customer", region="main"),
        ),
    )
)
OPEN = """
import pathlib, sys, time
from alloyd.store.store import Store
began = time.perf_counter()
store = Store.open(pathlib.Path(sys.argv[1]), None)
print((time.perf_counter() - began) * 1000, flush=True)
sys.stdin.read()
store.close()
"""


async def fill(home: Path, batches: int) -> tuple[float, float]:
    """Seconds spent appending by the store, and by bare SQLite. They take turns, for equal load."""
    cipher, ours, theirs = AESGCM(os.urandom(32)), 0.0, 0.0
    with (
        closing(Store.open(home, None)) as store,
        closing(sqlite3.connect(home / "bare.db")) as bare,
    ):
        bare.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = EXTRA;"
            "CREATE TABLE events (stream TEXT, version INTEGER, state BLOB,"
            " UNIQUE (stream, version))"
        )
        for _ in range(batches):
            stream = await store.create("capture", {"site": "shop.example"})
            began = time.perf_counter()
            await store.append(stream.id, *[EVENT] * BATCH)
            between = time.perf_counter()
            with bare:
                rows = [(stream.id, version, sealed(cipher)) for version in range(BATCH)]
                bare.executemany("INSERT INTO events VALUES (?, ?, ?)", rows)
            ours += between - began
            theirs += time.perf_counter() - between
    return ours, theirs


def sealed(cipher: AESGCM) -> bytes:
    nonce = os.urandom(12)
    return nonce + cipher.encrypt(nonce, EVENT.model_dump_json().encode(), None)


def opening(home: Path) -> tuple[float, float]:
    """Milliseconds in `Store.open`, and the megabytes then resident."""
    command = [sys.executable, "-c", OPEN, home]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        took = float(process.stdout.readline())
        return took, int(subprocess.check_output(["ps", "-orss=", "-p", str(process.pid)])) / 1024


def main(events: int) -> int:
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"
    batches = max(events // BATCH, 1)
    events = batches * BATCH
    with tempfile.TemporaryDirectory() as folder:
        empty, large = Path(folder, "empty"), Path(folder, "large")
        Store.open(empty, None).close()
        ours, theirs = asyncio.run(fill(large, batches))
        size = sum(path.stat().st_size for path in (large / "store").iterdir())
        samples = [(*opening(empty), *opening(large)) for _ in range(OPENINGS)]
    empty_ms, empty_mb, large_ms, large_mb = map(statistics.median, zip(*samples, strict=True))
    slower, larger = large_ms / empty_ms, large_mb / empty_mb
    print(f"{events:,} events in {size / 2**20:,.0f} MB")
    print(f"append  {events / ours:,.0f}/s, bare {events / theirs:,.0f}/s: {theirs / ours:.2f}x")
    print(f"open    {large_ms:.1f} ms, empty {empty_ms:.1f} ms: {slower:.2f}x")
    print(f"memory  {large_mb:.1f} MB, empty {empty_mb:.1f} MB: {larger:.2f}x")
    return int(max(slower, larger) > TARGET)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
