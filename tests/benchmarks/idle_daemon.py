"""What the daemon costs while nothing happens, beside a bare Python that sleeps in asyncio.

    python tests/benchmarks/idle_daemon.py [SECONDS]

Capture is on, a workflow is stored, an extension is connected and pings as the real one does, and
a client follows changes as the tray does. A second daemon has just run that workflow, and so has
loaded Playwright; its browser, which closes after five idle minutes, is not counted. All are read
from /proc over the same seconds, so it needs Linux. Exits with 1 if a daemon misses a target.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import aiohttp

sys.path.insert(0, str(Path(__file__).parents[1]))

from alloyd.config import API
from support.capturing import Servers, Site
from support.daemon import Daemon, entry

TARGET_MB = 80
TARGET_PERCENT = 0.5
PING_SECONDS = 20
SETTLING_SECONDS = 10
FORM = "<form><label>City <input name=city></label></form>"
BARE = "import asyncio; asyncio.run(asyncio.Event().wait())"


def megabytes(pid: int) -> tuple[float, float]:
    """Resident, and how much of that is its own and not the libraries' files."""
    resident, shared = map(int, Path(f"/proc/{pid}/statm").read_text().split()[1:3])
    page = os.sysconf("SC_PAGE_SIZE") / 1e6
    return resident * page, (resident - shared) * page


def cpu_seconds(pid: int) -> float:
    """Of all its threads, in nanoseconds: clock ticks are too coarse for an idle process."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9


async def cost(pid: int, seconds: float) -> tuple[float, ...]:
    """Resident and own megabytes, and percent of a core."""
    began, used = time.monotonic(), cpu_seconds(pid)
    await asyncio.sleep(seconds)
    return *megabytes(pid), 100 * (cpu_seconds(pid) - used) / (time.monotonic() - began)


async def keep_company(daemon: Daemon) -> None:
    api = f"http://127.0.0.1:{daemon.port}{API}"
    owner = {"Authorization": f"Bearer {daemon.client.config.token_file.read_text()}"}
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as session,
        session.ws_connect(f"{api}/extension/socket") as link,
        session.get(f"{api}/changes", headers=owner),
    ):
        await link.send_json({"type": "hello", "token": daemon.extension_token})
        while True:
            await link.send_json({"type": "ping"})
            await asyncio.sleep(PING_SECONDS)


async def idle(daemons: list[Daemon], bare: int, seconds: float) -> list[tuple[float, ...]]:
    async with asyncio.TaskGroup() as group:
        company = [group.create_task(keep_company(each)) for each in daemons]
        await asyncio.sleep(SETTLING_SECONDS)
        pids = [*(each.process.pid for each in daemons), bare]
        costs = await asyncio.gather(*(cost(pid, seconds) for pid in pids))
        for task in company:
            task.cancel()
    return costs


def main(seconds: float) -> bool:
    with ExitStack() as held:
        bare = held.enter_context(subprocess.Popen([sys.executable, "-c", BARE]))
        held.callback(bare.kill)
        site = Site(held.enter_context(closing(Servers())))
        site.pages["/"] = FORM
        daemons = [Daemon(Path(held.enter_context(tempfile.TemporaryDirectory()))) for _ in (1, 2)]
        for daemon in daemons:
            held.callback(daemon.stop)
            daemon.start()
            daemon.call("record", "start", "Trip")
            daemon.report(entry(f"127.0.0.1:{site.port}", "Tokyo"))
            daemon.call("record", "stop")
            daemon.call("capture", "on")
        daemons[0].stop()
        daemons[0].start()
        daemons[1].call("run", "Trip")
        for daemon in daemons:
            daemon.report(*(entry("shop.example", f"City {number}") for number in range(100)))
        *ours, baseline = asyncio.run(idle(daemons, bare.pid, seconds))
    names = "Daemon, just started", "Daemon, after a run", "Bare Python"
    print(f"{f'Idle for {seconds:.0f} s':<24} resident  × bare   its own  of a core")
    for name, (memory, own, percent) in zip(names, (*ours, baseline), strict=True):
        print(f"{name:<24}{memory:6.1f} MB{memory / baseline[0]:8.1f}{own:7.1f} MB{percent:9.3f} %")
    print(f"Target: {TARGET_MB} MB resident, {TARGET_PERCENT}% of a core")
    return all(memory < TARGET_MB and percent < TARGET_PERCENT for memory, _, percent in ours)


if __name__ == "__main__":
    sys.exit(not main(float(sys.argv[1]) if sys.argv[1:] else 60))
