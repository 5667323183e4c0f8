"""Three jobs on Redmine's list of issues, each shown on one row, judged by Redmine's database.

PYTHONPATH=tests:BEDS python tests/benchmarks/lists_in_redmine.py [notes] [collect]
"""

import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from loops_in_apps import recording, repeat
from openpyxl import load_workbook

from support.daemon import ALLOYD, Daemon, free_port

ISSUES = "/projects/office/issues"
ADD = """insert into issues(tracker_id, project_id, subject, description, status_id, priority_id,
    author_id, lock_version, created_on, updated_on, root_id, lft, rgt)
    select tracker_id, project_id, ?, ?, status_id, priority_id, author_id, 0, created_on,
    updated_on, (select max(id) + 1 from issues), 1, 2 from issues limit 1"""
NOTE = """insert into journals(journalized_id, journalized_type, user_id, notes, created_on)
    select id, 'Issue', author_id, 'No description', created_on from issues where id = ?"""


def change(database, statement, *values):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(statement, values)


def show(daemon, name, address, task):
    import sites
    from person import Person

    with recording(daemon, name) as page:
        page.goto(address)
        page.fill("#username", "admin")
        page.fill("#password", sites.PASSWORD)
        page.click("#login-submit")
        page.click("td.subject a")
        task(Person(page))
    secret = next(
        e["name"] for e in daemon.json("show", name)["parameters"] if e["kind"] == "secret"
    )
    daemon.call("secret", "set", name, secret, stdin=sites.PASSWORD)
    return repeat(daemon, name)


def notes(daemon, site, database):
    import sites

    def task(person):
        person.click("#content > .contextual a.icon-edit >> visible=true >> nth=0")
        person.type("#issue_notes", "Checked this week")
        person.click("#issue-form [name=commit]")
        person.find("#flash_notice").wait_for()

    show(daemon, "Notes", f"{site}{ISSUES}?set_filter=1&subject=~printer", task)
    change(database, "delete from journals")
    daemon.call("run", "Notes", "--yes")
    noted = "select subject from journals j join issues i on i.id = journalized_id where notes > ''"
    wanted = sites.rows(database, "select subject from issues where subject like '%printer'")
    assert sorted(sites.rows(database, noted)) == sorted(wanted)
    print(f"a filter of {len(wanted)} issues got {len(wanted)} notes")


def collect(daemon, site, database):
    import sites

    def saved(name):
        path = daemon.home.parent / name
        # Without `call`, whose patience is too short for 32 visits on a busy machine.
        began = time.monotonic()
        subprocess.run([ALLOYD, "run", "Issues", "--out", path], env=daemon.env, check=True)
        print(f"  {time.monotonic() - began:.0f} s")
        headings, *lines = load_workbook(path).active.values
        assert {"#", "Tracker", "Status", "Priority", "Assignee", "Subject link"} <= set(headings)
        return sorted((line[headings.index("Subject")], line[-1] or "") for line in lines)

    change(database, "update issues set description = 'All about ' || lower(subject)")
    change(database, "update issues set description = '' where id in (3, 20)")
    change(database, NOTE, 20)
    node = show(daemon, "Issues", site + ISSUES, lambda it: it.highlight(".description .wiki p"))
    assert saved("all.xlsx") == sorted(
        sites.rows(database, "select subject, description from issues")
    )
    print("all 32 issues are in the xlsx, with their columns and descriptions")
    added = [("Order chairs", "Six of them"), ("Paint the hall", "In white")]
    for each in added:
        change(database, ADD, *each)
    daemon.call("node", "repeat", "Issues", node, "--only-new")
    assert saved("new.xlsx") == added
    print("--only-new took the two that were added")


if __name__ == "__main__":
    import sites

    port, recipe = free_port(), Path(sites.__file__).parent / "recipes" / "redmine.sh"
    with tempfile.TemporaryDirectory() as folder, sites.application(recipe, "now", port) as data:
        alloy = Daemon(Path(folder))
        alloy.start()
        try:
            for job in sys.argv[1:] or ("notes", "collect"):
                {"notes": notes, "collect": collect}[job](
                    alloy, f"http://127.0.0.1:{port}", data / "db.sqlite3"
                )
        finally:
            alloy.stop()
