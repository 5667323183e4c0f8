"""Two loops in real applications, each shown on one row, judged by the application's database.

PYTHONPATH=tests:BEDS python tests/benchmarks/loops_in_apps.py      with `gitea` and `git` on PATH
"""

import csv
import io
import sqlite3
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import gitea_jobs

from support.chromium import paired_chromium
from support.daemon import Daemon, free_port

TICKETS = 60
INVOICES = 120


@contextmanager
def recording(daemon, name):
    def is_connected():
        return daemon.client.get("/status")["extension_connected"]

    profile = daemon.home.parent / name
    with paired_chromium(daemon.home / "extension", profile, is_connected) as context:
        daemon.call("record", "start", name)
        yield context.pages[0]
        context.pages[0].wait_for_timeout(1000)
        print(daemon.call("record", "stop").stdout)


def repeat(daemon, name):
    """Takes the loop that Alloy offers. Gives the node's number."""
    shown = daemon.json("show", name)
    ids = [node["id"] for node in shown["nodes"]]
    number = str(ids.index(shown["loopable"][-1]) + 1)
    daemon.call("node", "repeat", name, number)
    return number


def table_of_run(daemon, name):
    began = time.monotonic()
    run = daemon.json("run", name, "--yes")
    print(f"{name}: {run['status']} in {time.monotonic() - began:.1f} s")
    assert run["status"] == "succeeded", run["reason"]
    return list(csv.reader(io.StringIO(run["outputs"]["table"])))[1:]


def collect_from_gitea(daemon):
    port = free_port()
    with gitea_jobs.served("select name from issue")(None, port) as titles:
        for number in range(len(titles()), TICKETS):
            gitea_jobs.call(port, "/repos/boss/office/issues", {"title": f"Room {number} is cold"})
        with recording(daemon, "Collect") as page:
            page.goto(f"http://127.0.0.1:{port}/boss/office/issues")
            assert page.locator("#issue-list .issue-title").count() == TICKETS // 3
            title = page.locator("#issue-list .issue-title").first
            box = title.bounding_box()
            middle = box["y"] + box["height"] / 2
            page.mouse.move(box["x"] + box["width"] + 3, middle)
            page.mouse.down()
            page.mouse.move(box["x"] + 1, middle, steps=5)
            page.mouse.up()
        repeat(daemon, "Collect")
        table = table_of_run(daemon, "Collect")
        assert len(table) == TICKETS
        assert all(any(title in line for line in table) for (title,) in titles()), table
        print(f"  {len(table)} rows over 3 pages, as in the database")


def change_in_django(daemon):
    import sites

    port, recipe = free_port(), Path(sites.__file__).parent / "recipes" / "django.sh"
    with sites.application(recipe, "new", port) as data:
        add = "insert into shop_invoice(number, customer_id, due, status) values (?, ?, ?, 'sent')"
        with closing(sqlite3.connect(data / "db.sqlite3")) as database, database:
            rows = [(f"INV-{n}", n % 5 + 1, "2026-01-15") for n in range(105, 100 + INVOICES)]
            database.executemany(add, rows)

        def numbers(test):
            query = f"select number from shop_invoice where {test}"
            return set(sites.rows(data / "db.sqlite3", query))

        with recording(daemon, "Settle") as page:
            page.goto(f"http://127.0.0.1:{port}/admin/shop/invoice/")
            page.fill("#id_username", "admin")
            page.fill("#id_password", sites.PASSWORD)
            page.click("[type=submit]")
            page.click("#result_list tbody th a")
            page.locator("#id_status").press("p")
            page.click("[name=_save]")
            page.wait_for_selector(".messagelist")
        daemon.call("secret", "set", "Settle", "password", stdin=sites.PASSWORD)
        daemon.call("node", "only-if", "Settle", repeat(daemon, "Settle"), "customer is Acme Ltd")
        wanted = numbers("status = 'paid' or customer_id = 1")
        table = table_of_run(daemon, "Settle")
        assert (len(table), numbers("status = 'paid'")) == (INVOICES, wanted)
        print(f"  of {len(table)} rows, only Acme Ltd's {len(wanted) - 1} were changed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        alloy = Daemon(Path(folder))
        alloy.start()
        try:
            collect_from_gitea(alloy)
            change_in_django(alloy)
        finally:
            alloy.stop()
