"""How the time and the daemon's peak memory grow with a collected list's length. Linux only.

PYTHONPATH=tests python tests/benchmarks/long_list.py [pages | more]

The list comes 100 rows at a time: on pages of their own, or added below the others.
"""

import re
import sys
import tempfile
import time
from pathlib import Path

from support.capturing import Servers
from support.daemon import Daemon
from support.lists import StockList

SIZES = (500, 1000, 5000)


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def measure(daemon, stock):
    for size in (200, *SIZES):
        stock.rows = [(f"Crate {n}", f"Dock {n % 7}", f"{n * 3}.50") for n in range(size)]
        began = time.monotonic()
        run = daemon.json("run", "Stock", "--yes")
        took = time.monotonic() - began
        assert run["outputs"]["table"].splitlines()[1:] == list(map(",".join, stock.rows))
        if size in SIZES:
            peak = peak_megabytes(daemon.process.pid)
            print(f"{size:5} rows: {took:5.1f} s, {took / size * 1000:.1f} ms a row, {peak:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        alloy, servers = Daemon(Path(folder)), Servers()
        alloy.start()
        try:
            listed = StockList(servers, alloy, page_size=100)
            listed.grows = sys.argv[1:] == ["more"]
            alloy.call("node", "repeat", "Stock", "1")
            measure(alloy, listed)
        finally:
            alloy.stop()
            servers.close()
