"""The studio, freshly built and signed in, in headless Chromium.

with browser() as chromium, studio(chromium, daemon, "/settings", PANEL) as page:
    assert serious_faults(page) == []
"""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext, Page, expect

from support.chromium import GIVE_UP_SECONDS
from support.daemon import Daemon

UI = Path(__file__).parents[2] / "alloyd" / "ui"
PANEL = {"width": 360, "height": 760}
TAB = {"width": 1280, "height": 800}

expect.set_options(timeout=GIVE_UP_SECONDS * 1000)


@cache
def build() -> None:
    done = subprocess.run(
        ["node", UI / "scripts" / "build.js"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr


def address(daemon: Daemon, path: str = "/") -> str:
    """Signs in once, and leads to that page."""
    build()
    entrance = daemon.client.post("/studio/ticket")["path"]
    return f"http://127.0.0.1:{daemon.port}{entrance}&page={path}"


@contextmanager
def studio(
    chromium: Browser | BrowserContext,
    daemon: Daemon,
    path: str = "/",
    size: dict[str, int] = TAB,
    theme: str = "light",
) -> Iterator[Page]:
    """Fails if the page throws, or breaks its content security policy."""
    page = chromium.new_page()
    faults: list[str] = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    page.set_default_timeout(GIVE_UP_SECONDS * 1000)
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    try:
        page.goto(address(daemon, path))
        yield page
        assert faults == []
    finally:
        page.close()


def serious_faults(page: Page) -> list[str]:
    """What axe finds serious or critical, and whether the page is wider than its window."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((UI / "node_modules" / "axe-core" / "axe.min.js").read_text() + ";0")
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    faults = [
        f"{fault['id']}: {node['html']}"
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"]
    ]
    too_wide = """[document.documentElement, ...document.querySelectorAll(".page-scroll, dialog")]
        .some((box) => box.scrollWidth > box.clientWidth)"""
    return faults + ["The page scrolls sideways."] * page.evaluate(too_wide)


def faults_in_every_look(page: Page) -> list[str]:
    """`serious_faults` as a dark panel and as a light tab, which is how the page is left."""
    faults = []
    for size, theme in ((PANEL, "dark"), (TAB, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=theme)
        faults += serious_faults(page)
    return faults
