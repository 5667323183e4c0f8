"""Rows into Django admin, with a kill -9 half-way, and then on one and two Playwright servers.

    PYTHONPATH=tests:BEDS python tests/benchmarks/batch_django.py [ROWS [ROWS_FOR_SERVERS]]

BEDS is the folder of the acceptance beds, which install and start Django. The customers' table has
no unique column, so a doubled row would show in it. Each row adds one, with a shared login.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import psutil

from services.batches.browser_server import BrowserServer
from support.chromium import paired_chromium
from support.daemon import ALLOYD, Daemon, free_port

MAX_RESUMES = 20


def demonstrate(daemon, folder, url):
    import sites

    def is_connected():
        return daemon.client.get("/status")["extension_connected"]

    with paired_chromium(daemon.home / "extension", folder / "profile", is_connected) as context:
        page = context.pages[0]
        page.goto(f"{url}/admin/")
        page.fill("#id_username", "admin")
        page.fill("#id_password", sites.PASSWORD)
        page.click("[type=submit]")
        page.wait_for_selector("#user-tools")
        daemon.call("record", "start", "Add")
        page.goto(f"{url}/admin/shop/customer/add/")
        page.locator("#id_name").press_sequentially("Juniper Gate")
        page.click("[name=_addanother]")
        page.wait_for_selector(".messagelist")
        daemon.call("record", "stop")
        daemon.call("login", "share", url.removeprefix("http://"))


def command(folder, label, count):
    sheet = folder / f"{label}.csv"
    sheet.write_text("name\n" + "".join(f"{label} {n:04}\n" for n in range(count)))
    return ["batch", "start", "Add", str(sheet), "--out", str(folder / "out.csv"), "--yes"]


def watch(daemon, words, added, until=None):
    """Prints the daemon's memory every 25 rows. Gives the command, and rows a minute."""
    process = subprocess.Popen([ALLOYD, *words], env=daemon.env)
    before = seen = added().total()
    times, resumes = [], 0
    while until is None or seen < until:
        time.sleep(0.25)
        if process.poll() is not None:
            # On a busy machine a row can time out before it has sent anything.
            batch = daemon.client.get("/batches")[0]
            if not batch["tally"]["resumable"] or (resumes := resumes + 1) > MAX_RESUMES:
                break
            again = ["batch", "resume", batch["id"], "--out", words[words.index("--out") + 1]]
            process = subprocess.Popen([ALLOYD, *again], env=daemon.env)
        if (now := added().total()) > seen:
            times.append((time.monotonic(), now))
            if now // 25 > seen // 25 or seen == before:
                memory = psutil.Process(daemon.process.pid).memory_info().rss / 2**20
                print(f"  {time.strftime('%X')} row {now}: daemon {memory:.0f} MB", end="")
                print(f", load {os.getloadavg()[0]:.1f}")
            seen = now
    (start, first), (end, last) = times[0], times[-1]
    return process, 60 * (last - first) / (end - start)


def account(folder, added):
    with (folder / "out.csv").open() as file:
        rows, held = list(csv.DictReader(file)), added()
    found = Counter((row["status"], held[row["name"]]) for row in rows)
    print(f"  (status, copies on the site): {dict(found)}")
    allowed = {("succeeded", 1), ("unknown", 0), ("unknown", 1), ("failed", 0)}
    assert found.keys() <= allowed, "a row was doubled, lost or misreported"


def measure(daemon, folder, data, count, count_for_servers):
    import sites

    def counter(label):
        query = "select name from shop_customer"
        return lambda: Counter(
            name for (name,) in sites.rows(data / "db.sqlite3", query) if name.startswith(label)
        )

    print(f"{count} rows, two at a time, in the daemon's own browser")
    words, added = [*command(folder, "Local", count), "--at-once", "2"], counter("Local")
    process, early = watch(daemon, words, added, until=count // 2)
    daemon.kill()
    process.wait()
    print(f"  kill -9 with {added().total()} rows on the site; the same command again")
    daemon.start()
    _, late = watch(daemon, words, added)
    print(f"  {early:.0f} and {late:.0f} rows a minute")
    account(folder, added)
    daemon.call("verify")
    for number in (1, 2):
        print(f"{count_for_servers} rows on {number} Playwright server(s)")
        words, added = command(folder, f"On{number}", count_for_servers), counter(f"On{number}")
        with ExitStack() as held:
            for _ in range(number):
                words += ["--browser", held.enter_context(BrowserServer()).address]
            _, rate = watch(daemon, words, added)
        print(f"  {rate:.0f} rows a minute, load {os.getloadavg()[0]:.1f}, {os.cpu_count()} cores")
        account(folder, added)


def main(count=500, count_for_servers=40):
    import sites

    port, recipe = free_port(), Path(sites.__file__).parent / "recipes" / "django.sh"
    with tempfile.TemporaryDirectory() as name, sites.application(recipe, "new", port) as data:
        daemon = Daemon(folder := Path(name))
        daemon.start()
        try:
            demonstrate(daemon, folder, f"http://127.0.0.1:{port}")
            measure(daemon, folder, data, count, count_for_servers)
        finally:
            daemon.stop()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
