"""A run's time and a batch's time a row, each against a hand-written Playwright script.

    PYTHONPATH=BEDS python tests/benchmarks/replay_speed.py [ROWS]

BEDS is the folder of the acceptance beds. The job signs in to Django admin and adds an invoice.
Both sides have a warm browser. For the rows, the script signs in once and stays on one page.
"""

import csv
import runpy
import statistics
import sys
import time
from pathlib import Path

RUNS = 3


def run_ratio(alloy, case, port):
    from players import Script
    from score import attempt

    ours, theirs = [], []
    for _ in range(RUNS):
        result = attempt(alloy, case, case.trials[0], port)
        assert result.outcome == "correct", result.reason
        ours.append(result.seconds)
        with (script := Script()).open():
            theirs.append(attempt(script, case, case.trials[0], port).seconds)
    return statistics.median(ours), statistics.median(theirs)


def batch_seconds(alloy, case, rows):
    daemon = alloy.daemon
    names = {str(e["default"]): e["name"] for e in daemon.json("show", case.name)["parameters"]}
    keys = [key for key, shown in case.shown.values.items() if shown in names]
    sheet = daemon.scratch / "rows.csv"
    with sheet.open("w", newline="") as file:
        heading = [names[case.shown.values[key]] for key in keys]
        csv.writer(file).writerows([heading, *([row[key] for key in keys] for row in rows)])
    began = time.monotonic()
    daemon.call("batch", "start", case.name, str(sheet), "--yes")
    return time.monotonic() - began


def script_seconds(suite, url, rows):
    from person import Person
    from players import Script

    with (script := Script()).open():
        person = Person(script.browser.new_page(), hurried=True)
        began = time.monotonic()
        for row in rows:
            person.page.goto(url)
            suite["add_invoice"](person, row, "old")
            person.page.wait_for_selector(".messagelist .success")
            suite["add_invoice"].__globals__["log_in"] = lambda *_: None
        return time.monotonic() - began


def main(count=20):
    import sites
    from players import Alloy

    suite = runpy.run_path(str(Path(sites.__file__).parent / "suites" / "apps.py"))
    case, port, alloy = suite["CASES"][0], sites.free_port(), Alloy()
    url = f"http://127.0.0.1:{port}{case.path}"
    rows = [case.trials[0].values | {"number": f"INV-{500 + n}"} for n in range(count)]
    with alloy.open():
        with case.serve("old", port):
            alloy.learn(case, url)
        ours, theirs = run_ratio(alloy, case, port)
        print(f"a run: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f} times")
        with case.serve("old", port) as records:
            before = len(records())
            ours = batch_seconds(alloy, case, rows) / count
            assert len(records()) == before + count
    with case.serve("old", port):
        theirs = script_seconds(suite, url, rows) / count
    print(f"a row of {count}: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f} times")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
