"""What capture costs, each figure beside its baseline. Linux only, as it reads /proc.

    PYTHONPATH=tests .venv/bin/python tests/benchmarks/capture_cost.py [--profile]

A page's cost is its main thread's processor time in script, style and layout, so other load
matters little. Capture goes off and on by turns in one page. A click's own handlers delay the
page's answer. Its total adds what is prepared while the pointer rests, and the look afterwards.
"""

import asyncio
import json
import os
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import aiohttp
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from playwright.sync_api import CDPSession, Page

from support.capturing import SOCKET_PATH, Servers, Site
from support.chromium import paired_chromium
from support.daemon import Daemon

ROWS = 1250  # of 8 elements each
TURNS, CLICKS, FEW_CLICKS, KEYS = 3, 16, 5, 100
REST_MS, SETTLE_MS = 250, 140
DURATIONS = {"ScriptDuration", "RecalcStyleDuration", "LayoutDuration"}
BATCHES, BATCH = 20, 500
LARGE_PAGE = "<h1>Orders</h1><input aria-label=Note><table>{}</table>".format(
    "".join(
        f"<tr><td><a href=#{n}>Order {n}</a><td><span>Customer {n}</span><td>{n}.00"
        f"<td><button id=b{n} onclick=\"this.classList.toggle('on')\">Mark</button>"
        for n in range(ROWS)
    )
)
CLICK, TOTAL, SUDDEN = "Click", "Click in total", "Click with no rest before it"
TOPIC, TOPIC_TOTAL = "Click on a page that names secrets", "The same in total"
KEY, KEY_TOTAL = "Keystroke", "Keystroke in total, with entering and leaving the field"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(Path(folder))
        daemon.start()
        try:
            in_browser(daemon, Path(folder) / "profile")
            ingest(daemon, Path(folder) / "bare.db")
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
        costs = {"off": defaultdict(list), "on": defaultdict(list)}
        for switch in ("off", "on") * TURNS:
            daemon.call("capture", switch)
            for name, samples in inputs(page, devtools).items():
                costs[switch][name] += samples
        if "--profile" in sys.argv:
            hot_spots(page, devtools)
        page.evaluate("document.querySelector('h1').textContent = 'Recovery codes'")
        for switch in ("off", "on"):
            daemon.call("capture", switch)
            rested = clicks(page, devtools, FEW_CLICKS, REST_MS)
            costs[switch] |= {TOPIC: rested[CLICK], TOPIC_TOTAL: rested[TOTAL]}
        print(f"Page of {page.evaluate('document.all.length'):,} elements")
        for name, figure, target in [
            (CLICK, p95, 3),
            (CLICK, statistics.median, None),
            (TOTAL, p95, None),
            (SUDDEN, p95, None),
            (TOPIC, statistics.median, None),
            (TOPIC_TOTAL, statistics.median, None),
            (KEY, statistics.mean, 1.3),
            (KEY_TOTAL, statistics.mean, None),
        ]:
            off, on = figure(costs["off"][name]), figure(costs["on"][name])
            aim = f" (target: {target})" if target else ""
            ratio = f"{on / off:.2f} times{aim}"
            print(f"{name}, {figure.__name__}: {on:.2f} ms on, {off:.2f} off: {ratio}")
        kinds = Counter(action["kind"] for action in stored(daemon))
        turns = TURNS + ("--profile" in sys.argv)
        assert kinds["click"] == turns * (CLICKS + FEW_CLICKS) + FEW_CLICKS
        assert kinds["enter"] == turns


def spent(devtools: CDPSession) -> float:
    """Milliseconds so far."""
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return 1000 * sum(metric["value"] for metric in metrics if metric["name"] in DURATIONS)


def clicks(page: Page, devtools: CDPSession, count: int, rest_ms: int) -> dict[str, list[float]]:
    """Milliseconds for each click, with the pointer at rest on its button for a time before."""
    costs = defaultdict(list)
    boxes = page.evaluate(
        "[...document.all].slice(0, 99).filter(it => it.id).map(it => it.getBoundingClientRect())"
    )
    page.mouse.move(0, 0)
    for n in range(count):
        box = boxes[n % len(boxes)]
        start = spent(devtools)
        # So that each click meets a text which has not been searched for secrets yet.
        page.evaluate("document.title = `Orders ${Date.now() % 1000}`")
        if rest_ms:
            page.mouse.move(box["x"] + 5, box["y"] + 5)
            page.wait_for_timeout(rest_ms)
        before = spent(devtools)
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        costs[CLICK].append(spent(devtools) - before)
        page.wait_for_timeout(SETTLE_MS)
        costs[TOTAL].append(spent(devtools) - start)
    return costs


def inputs(page: Page, devtools: CDPSession) -> dict[str, list[float]]:
    """Milliseconds for each click and key."""
    costs = clicks(page, devtools, CLICKS, REST_MS)
    costs[SUDDEN] = clicks(page, devtools, FEW_CLICKS, 0)[CLICK]
    start = spent(devtools)
    page.eval_on_selector("input", "field => { field.value = ''; field.focus() }")
    page.wait_for_timeout(REST_MS)
    before = spent(devtools)
    for _ in range(KEYS):
        page.keyboard.press("a")
    costs[KEY].append((spent(devtools) - before) / KEYS)
    page.keyboard.press("Tab")
    page.wait_for_timeout(SETTLE_MS)
    costs[KEY_TOTAL].append((spent(devtools) - start) / KEYS)
    return costs


def stored(daemon: Daemon) -> list[dict]:
    # This returns once the extension has delivered everything.
    daemon.call("capture", "on")
    events = map(json.loads, daemon.call("events", "--json").stdout.splitlines())
    return [action for event in events for action in event["event"].get("actions", ())]


def hot_spots(page: Page, devtools: CDPSession) -> None:
    devtools.send("Profiler.enable")
    devtools.send("Profiler.setSamplingInterval", {"interval": 200})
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
    for name, hits in samples.most_common(30):
        print(f"  {hits:6} samples in and under {name}")


def p95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20)[-1]


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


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


def ingest(daemon: Daemon, bare_file: Path) -> None:
    messages = [
        json.dumps({"type": "actions", "actions": [click(n) for n in range(first, first + BATCH)]})
        for first in range(0, BATCHES * BATCH, BATCH)
    ]
    count, before = BATCHES * BATCH, processor_seconds(daemon.process.pid)
    seconds = asyncio.run(deliver(daemon, messages))
    busy = processor_seconds(daemon.process.pid) - before
    bare = write_bare(bare_file, messages)
    print(
        f"Ingest: {count / seconds:,.0f} actions/s ({count / busy:,.0f} a second of processor "
        f"time); bare SQLite {count / bare:,.0f}: {bare / seconds:.2f} times (target: 0.2)"
    )
    assert sum(action["id"].startswith("bench") for action in stored(daemon)) == count


async def deliver(daemon: Daemon, messages: list[str]) -> float:
    """Seconds until the last is acknowledged, sent one at a time as the extension does."""
    token = json.loads((daemon.home / "extension" / "pairing.json").read_text())["token"]
    address = f"http://127.0.0.1:{daemon.port}{SOCKET_PATH}"
    async with aiohttp.ClientSession() as session, session.ws_connect(address) as socket:
        await socket.send_json({"type": "hello", "token": token})
        began = time.perf_counter()
        for message in messages:
            await socket.send_str(message)
            while (await socket.receive_json())["type"] != "stored":
                pass
        return time.perf_counter() - began


def write_bare(file: Path, messages: list[str]) -> float:
    """Seconds to parse, encrypt and commit each batch, with no socket, check or redaction."""
    cipher = AESGCM(os.urandom(32))
    with closing(sqlite3.connect(file)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE batches (state BLOB)")
        began = time.perf_counter()
        for message in messages:
            plain = json.dumps(json.loads(message)["actions"]).encode()
            state = cipher.encrypt(os.urandom(12), plain, None)
            with database:
                database.execute("INSERT INTO batches VALUES (?)", (state,))
        return time.perf_counter() - began


if __name__ == "__main__":
    main()
