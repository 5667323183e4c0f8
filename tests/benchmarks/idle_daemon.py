"""What the daemon costs while nothing happens, beside a bare Python that sleeps in asyncio.

    python tests/benchmarks/idle_daemon.py [SECONDS]

Capture is on, a workflow is stored, an extension is connected and pings as the real one does, and
a client follows changes as the tray does. Both processes are read from /proc over the same
seconds, so it needs Linux. Exits with 1 if the daemon misses a target.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import aiohttp

sys.path.insert(0, str(Path(__file__).parents[1]))

from alloyd.config import API
from support.daemon import Daemon, entry

TARGET_MB = 80
TARGET_PERCENT = 0.5
PING_SECONDS = 20
BARE = "import asyncio; asyncio.run(asyncio.Event().wait())"


def megabytes(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def cpu_seconds(pid: int) -> float:
    """Of all its threads, in nanoseconds: clock ticks are too coarse for an idle process."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9


async def idle(daemon: Daemon, pids: list[int], seconds: float) -> list[tuple[float, float]]:
    """Each process's resident megabytes and percent of a core."""
    api = f"http://127.0.0.1:{daemon.port}{API}"
    owner = {"Authorization": f"Bearer {daemon.client.config.token_file.read_text()}"}
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as session,
        session.ws_connect(f"{api}/extension/socket") as link,
        session.get(f"{api}/changes", headers=owner),
    ):
        await link.send_json({"type": "hello", "token": daemon.extension_token})
        await link.receive_json()
        began, before = time.monotonic(), [cpu_seconds(pid) for pid in pids]
        while (left := began + seconds - time.monotonic()) > 0:
            await link.send_json({"type": "ping"})
            await asyncio.sleep(min(left, PING_SECONDS))
        took = time.monotonic() - began
        return [
            (megabytes(pid), 100 * (cpu_seconds(pid) - used) / took)
            for pid, used in zip(pids, before, strict=True)
        ]


def main(seconds: float) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(Path(folder))
        bare = subprocess.Popen([sys.executable, "-c", BARE])
        try:
            daemon.start()
            daemon.record("Trip", "shop.example", "Tokyo")
            daemon.call("capture", "on")
            # As after logging in: recording has loaded the browser's driver, which stays loaded.
            daemon.stop()
            daemon.start()
            daemon.report(*(entry("shop.example", f"City {number}") for number in range(100)))
            ours, baseline = asyncio.run(idle(daemon, [daemon.process.pid, bare.pid], seconds))
        finally:
            daemon.stop()
            bare.kill()
            bare.wait()
    print(f"Idle for {seconds:.0f} s    resident    of a core")
    rows = {"Daemon": ours, "Bare Python": baseline, "Target": (TARGET_MB, TARGET_PERCENT)}
    for name, (memory, percent) in rows.items():
        print(f"{name:<15} {memory:6.1f} MB    {percent:7.3f} %")
    print(f"The daemon holds {ours[0] / baseline[0]:.1f} times the memory of bare Python.")
    return ours[0] < TARGET_MB and ours[1] < TARGET_PERCENT


if __name__ == "__main__":
    sys.exit(not main(float(sys.argv[1]) if sys.argv[1:] else 60))
