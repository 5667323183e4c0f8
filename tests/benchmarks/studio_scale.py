"""How fast the studio opens and scrubs a workflow of 100 nodes and 2,000 edits.

    PYTHONPATH=tests python tests/benchmarks/studio_scale.py

It is timed beside a workflow of 5 nodes and 100 edits, by turns. Opening is from the start of a
page load until every node is painted. A scrub is from moving the slider until that version is
painted. Exits with 1 if opening or scrubbing the large one costs over 4 times the small one.
"""

import asyncio
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser

from support.chromium import browser
from support.daemon import Daemon
from support.studio import studio
from ui.test_large import EDITS, NODES, save_workflow

SIZES = {"Small": (5, 100), "Large": (NODES, EDITS)}
ROUNDS = 5
TARGET = 4

_PAINTED = """window.painted = async (holds) => {
    const frame = () => new Promise(requestAnimationFrame);
    while (!holds()) await frame();
    await frame();
    return performance.now();
}; window.opened = painted(() => document.querySelectorAll(".wf-node").length === %d);"""
_SCRUB = """async (edits) => {
    const slider = document.querySelector("[type=range]");
    const { set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
    const changed = () => document.querySelector(".wf-node[data-changed] strong")?.textContent;
    const times = [];
    for (let edit = 1; edit < edits; edit += edits / 20 + 1) {
        const start = performance.now();
        set.call(slider, edit + 1);
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        times.push((await painted(() => changed() === `Edit ${edit}`)) - start);
    }
    return times;
}"""


def timed(chromium: Browser, daemon: Daemon, name: str) -> tuple[float, float]:
    nodes, edits = SIZES[name]
    with studio(chromium, daemon, f"/workflows/{name}") as page:
        page.locator(".wf-node").first.wait_for()
        page.add_init_script(_PAINTED % nodes)
        page.reload()
        opening = page.evaluate("opened")
        page.get_by_role("tab", name="History").click()
        page.get_by_role("list", name="Versions").wait_for()
        return opening, statistics.median(page.evaluate(_SCRUB, edits))


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(Path(folder))
        for name, size in SIZES.items():
            asyncio.run(save_workflow(daemon.home, name, *size))
        daemon.start()
        try:
            with browser() as chromium:
                rounds = [[timed(chromium, daemon, name) for name in SIZES] for _ in range(ROUNDS)]
        finally:
            daemon.stop()
    ratios = []
    for place, deed in enumerate(("open", "scrub")):
        small, large = (statistics.median(each[side][place] for each in rounds) for side in (0, 1))
        ratios.append(large / small)
        print(f"{deed}: {large:.0f} ms large, {small:.0f} ms small, {ratios[-1]:.1f} times")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
