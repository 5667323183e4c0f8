"""What capture costs, each figure beside its baseline. Linux only, as it reads /proc.

    PYTHONPATH=tests .venv/bin/python tests/benchmarks/capture_cost.py [--profile]

A page's cost is its main thread's processor time for one input, so other load matters little.
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import aiohttp
from playwright.sync_api import CDPSession, Page

from support.capturing import SOCKET_PATH, Servers, Site
from support.chromium import paired_chromium
from support.daemon import Daemon

ROWS = 1250  # of 8 elements each
CLICKS = 100
KEYS = 200
IDLE_SECONDS = 20
BATCHES, BATCH = 40, 500
LARGE_PAGE = "<h1>Orders</h1><input aria-label=Note><table>{}</table>".format(
    "".join(
        f"<tr><td><a href=#{n}>Order {n}</a><td><span>Customer {n}</span><td>{n}.00"
        f"<td><button id=b{n} onclick=\"this.classList.toggle('on')\">Mark</button>"
        for n in range(ROWS)
    )
)
IDLE_SERVER = "from aiohttp import web; web.run_app(web.Application(), host='127.0.0.1', port=0)"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(Path(folder))
        daemon.start()
        try:
            in_browser(daemon, Path(folder) / "profile")
            daemon.call("capture", "on")
            asyncio.run(ingest(daemon))
        finally:
            daemon.stop()


def in_browser(daemon: Daemon, profile: Path) -> None:
    def connected() -> bool:
        return daemon.client.get("/status")["extension_connected"]

    with (
        closing(Servers()) as servers,
        paired_chromium(daemon.home / "extension", profile, connected) as chromium,
    ):
        site = Site(servers)
        site.pages["/"] = LARGE_PAGE
        page = chromium.new_page()
        page.goto(site.url())
        devtools = chromium.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        costs = {}
        for switch in ("off", "on"):
            daemon.call("capture", switch)
            costs[switch] = inputs(page, devtools)
        print(f"Page of {page.evaluate('document.all.length')} elements")
        for index, (name, figure, target) in enumerate(
            [("Click, p95", p95, 5), ("Keystroke, mean", statistics.mean, 0.2)]
        ):
            off, on = figure(costs["off"][index]), figure(costs["on"][index])
            print(f"{name}: {on:.2f} ms, {off:.2f} off; added {on - off:.2f} (under {target})")
        if "--profile" in sys.argv:
            hot_spots(page, devtools)
        idle(daemon)


def inputs(page: Page, devtools: CDPSession) -> tuple[list[float], list[float]]:
    """Milliseconds of script for each click and key, with what they leave to timers."""

    def spent() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ScriptDuration")

    def cost(act: Callable[[], None], settle_ms: int) -> float:
        before = spent()
        act()
        page.wait_for_timeout(settle_ms)
        return (spent() - before) * 1000

    boxes = [page.locator(f"#b{n}").bounding_box() for n in range(10)]
    clicks = [
        cost(lambda box=boxes[n % 10]: page.mouse.click(box["x"] + 5, box["y"] + 5), 150)
        for n in range(CLICKS)
    ]
    page.fill("input", "")
    keys = [cost(lambda: page.keyboard.press("a"), 0) for _ in range(KEYS)]
    return clicks, keys


def hot_spots(page: Page, devtools: CDPSession) -> None:
    devtools.send("Profiler.enable")
    devtools.send("Profiler.start")
    inputs(page, devtools)
    nodes = {node["id"]: node for node in devtools.send("Profiler.stop")["profile"]["nodes"]}
    samples: Counter[str] = Counter()

    def total(node: dict) -> int:
        hits = node.get("hitCount", 0) + sum(total(nodes[n]) for n in node.get("children", ()))
        frame = node["callFrame"]
        if frame["url"].startswith("chrome-extension:") and frame["functionName"]:
            samples[f"{frame['url'].rpartition('/')[2]} {frame['functionName']}"] += hits
        return hits

    total(nodes[min(nodes)])
    for name, hits in samples.most_common(15):
        print(f"  {hits:6} samples in and under {name}")


def p95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20)[-1]


def idle(daemon: Daemon) -> None:
    """With capture on and a browser connected, after a few hundred actions."""
    with subprocess.Popen([sys.executable, "-c", IDLE_SERVER], stdout=subprocess.DEVNULL) as bare:
        time.sleep(5)
        before = {pid: usage(pid)[1] for pid in (daemon.process.pid, bare.pid)}
        time.sleep(IDLE_SECONDS)
        figures = [
            f"{usage(pid)[0]:.0f} MB and {(usage(pid)[1] - cpu) / IDLE_SECONDS:.2%} of a core"
            for pid, cpu in before.items()
        ]
        bare.terminate()
    print(f"Idle daemon: {figures[0]}; bare aiohttp {figures[1]} (under 80 MB and 0.5%)")


def usage(pid: int) -> tuple[float, float]:
    """Resident megabytes, and seconds of processor time."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6, seconds


def click(n: int) -> dict:
    row = {"cells": [f"Order {n}", f"Customer {n % 97}", f"{n % 500}.00"], "key": f"Order {n}"}
    target = {"tag": "button", "role": "button", "name": "Mark", "section": "Orders", "within": row}
    page = {"url": f"https://shop.test/orders?page={n // 50}", "title": "Orders"}
    return {
        "id": f"bench{n}",
        "at": time.time(),
        "kind": "click",
        "tab": 1,
        "target": target,
    } | page


async def ingest(daemon: Daemon) -> None:
    """The baseline is the same batches again, which are checked but not written."""
    token = json.loads((daemon.home / "extension" / "pairing.json").read_text())["token"]
    messages = [
        json.dumps({"type": "actions", "actions": [click(n) for n in range(first, first + BATCH)]})
        for first in range(0, BATCHES * BATCH, BATCH)
    ]
    address = f"http://127.0.0.1:{daemon.port}{SOCKET_PATH}"
    async with aiohttp.ClientSession() as session, session.ws_connect(address) as socket:
        await socket.send_json({"type": "hello", "token": token})
        for name in ("Ingest (at least 5,000)", "Sent again, so not written"):
            began, cpu = time.perf_counter(), usage(daemon.process.pid)[1]
            for message in messages:
                await socket.send_str(message)
                while (await socket.receive_json())["type"] != "stored":
                    pass
            rate = BATCHES * BATCH / (time.perf_counter() - began)
            alone = BATCHES * BATCH / (usage(daemon.process.pid)[1] - cpu)
            print(f"{name}: {rate:,.0f} actions/s; {alone:,.0f} a second of processor time")
    assert daemon.call("events", "--json").stdout.count('"bench') == BATCHES * BATCH


if __name__ == "__main__":
    main()
