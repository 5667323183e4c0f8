"""`tests/benchmarks/studio_scale.py` times the same workflow."""

import asyncio
from contextlib import closing

from playwright.sync_api import expect

from alloyd.domain.history import BLANK, Changed, difference
from alloyd.domain.steps import Step
from alloyd.domain.workflows import SUMMARY, Node, Workflow
from alloyd.store.store import Store
from support.chromium import browser
from support.daemon import PASSPHRASE
from support.studio import faults_in_every_look, studio

NODES = 100
EDITS = 2000
LANES = 4


async def save_workflow(home, name, size, edits):
    """Version n + 1 renames node n, counting round, to “Edit n”."""
    site = "http://shop.localhost"
    nodes = [
        Node(
            id=f"n{n}",
            name=f"Task {n}",
            after=(f"n{n - LANES}",) if n >= LANES else (),
            steps=tuple(
                Step(id=f"n{n}-{each}", kind="navigate", site=site, value=(f"{site}/{each}",))
                for each in range(5)
            ),
        )
        for n in range(size - 1)
    ]
    last = tuple(node.id for node in nodes[-LANES:])
    summary = Node(id=SUMMARY, name="Summarize", mode="think", after=last)
    first = difference(BLANK, Workflow(name=name, nodes=(*nodes, summary)), "user", "Made")
    renamed = (nodes[n % len(nodes)].but(name=f"Edit {n}") for n in range(1, edits + 1))
    changes = (Changed(author="user", summary=node.name, nodes=(node,)) for node in renamed)
    home.mkdir(exist_ok=True)
    with closing(Store.open(home, PASSPHRASE)) as store:
        stream = await store.create("workflow", {"name": name})
        await store.append(stream.id, first, *changes)


def test_a_workflow_of_100_nodes_and_2000_edits_opens_and_scrubs(stopped_daemon):
    asyncio.run(save_workflow(stopped_daemon.home, "Large", NODES, EDITS))
    stopped_daemon.start()
    with browser() as chromium, studio(chromium, stopped_daemon, "/workflows/Large") as page:
        expect(page.locator(".wf-node")).to_have_count(NODES)
        page.get_by_role("tab", name="History").click()
        slider, changed = page.get_by_role("slider"), page.locator(".wf-node[data-changed] strong")
        for version in (1500, 3, 1999, 700):
            slider.fill(str(version))
        expect(changed).to_have_text("Edit 699")
        expect(changed).to_be_in_viewport()
        expect(page.locator(".wf-entry[aria-current=true]")).to_contain_text("v700")
        assert page.locator(".wf-entry").count() <= 25
        assert faults_in_every_look(page) == []
        slider.press("End")
        expect(page.locator(".wf-node", has_text=f"Edit {EDITS}")).to_be_attached()
