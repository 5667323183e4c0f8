"""How a large workflow opens and scrubs, and how soon a live draft follows an action.

Run from the repository: PYTHONPATH=tests .venv/bin/python tests/benchmarks/large_workflow.py
"""

import asyncio
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from alloyd.editing.nodes import replaced
from alloyd.services.feed import Feed
from alloyd.services.workflows.repository import Revision, Workflows
from alloyd.store.store import Store
from support.actions import compiled, enter, go, save
from support.daemon import PASSPHRASE, Daemon, entry

SIZES = {"Small": (5, 100), "Large": (100, 2000)}
DRAFT_ACTIONS = 100
TRIES = 20


async def fill(store):
    workflows = Workflows(store, Feed())
    for name, (nodes, edits) in SIZES.items():
        tasks = ((go(f"/{n}"), enter("Note", f"Text {n}"), save()) for n in range(nodes))
        workflow = compiled(*(action for task in tasks for action in task)).but(name=name)
        assert len(workflow.nodes) == nodes + 1
        saved = await workflows.create(Revision(workflow, "Recorded"))
        revisions = []
        for number in range(edits):
            node = workflow.nodes[number % nodes]
            workflow = replaced(workflow, node.id, node.but(name=f"Name {number}"))
            revisions.append(Revision(workflow, "Renamed a node"))
        await workflows.save_all(saved, revisions)


def timed(job):
    """Milliseconds for each try."""
    found = []
    for turn in range(TRIES):
        began = time.perf_counter()
        job(turn)
        found.append((time.perf_counter() - began) * 1000)
    return found


def jobs(client, name):
    path, edits = f"/workflows/{name}", SIZES[name][1]

    def rename(turn):
        edit = {"op": "rename_node", "node": "a0", "name": f"Turn {turn}"}
        client.post(f"{path}/edits", {"edits": [edit], "base": edits})

    return {
        "open": lambda _: (client.get(path), client.get(f"{path}/history")),
        "scrub": lambda turn: client.get(f"{path}/graph", version=edits - turn * edits // TRIES),
        "edit": lambda turn: (rename(turn), client.post(f"{path}/undo")),
    }


def follow(daemon):
    daemon.client.post("/recording/start", {"name": "Live"})
    daemon.report(*(entry("shop.example", f"Text {n}", f"F{n}") for n in range(DRAFT_ACTIONS)))
    with closing(daemon.client.stream("/changes")) as feed:
        next(feed)

        def act(turn):
            daemon.report(entry("shop.example", f"More {turn}", f"G{turn}"))
            next(each for each in feed if each["topic"] == "workflow")
            daemon.client.get("/recording/draft")

        return timed(act)


def main():
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(Path(folder))
        daemon.home.mkdir()
        with closing(Store.open(daemon.home, PASSPHRASE)) as store:
            asyncio.run(fill(store))
        daemon.start()
        try:
            live = follow(daemon)
            small, large = (jobs(daemon.client, name) for name in SIZES)
            for key, job in large.items():
                times, base = timed(job), statistics.median(timed(small[key]))
                middle = statistics.median(times)
                print(f"{key}: {middle:.0f} ms, worst {max(times):.0f}, {middle / base:.1f}× small")
            print(f"action to draft: {statistics.median(live):.0f} ms, worst {max(live):.0f}")
        finally:
            daemon.stop()


if __name__ == "__main__":
    main()
