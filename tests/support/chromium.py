"""Headless Chromium, with or without the extension, able to reach nothing but this machine."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright

from alloyd.browser.launching.executable import for_recording, for_running_unseen

CHOSEN = os.environ.get("ALLOY_BROWSER")
GIVE_UP_SECONDS = 60
LOOPBACK_ONLY = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE *localhost",
)
# The address bar's pop-ups are pages, and take a quarter of the browser's start. This switch
# replaces Playwright's own, so it repeats the features that Playwright relies on being off.
LEAN = "--disable-features=" + ",".join(
    (
        "WebUIOmniboxPopup",
        "WebUIOmniboxAimPopup",
        "AvoidUnnecessaryBeforeUnloadCheckSync",
        "DestroyProfileOnBrowserClose",
        "HttpsUpgrades",
        "HttpsFirstBalancedModeAutoEnable",
        "PaintHolding",
        "OptimizationHints",
        "MediaRouter",
    )
)


@contextmanager
def browser() -> Iterator[Browser]:
    """With no extension."""
    with sync_playwright() as playwright:
        program = for_running_unseen(CHOSEN)
        chromium = playwright.chromium.launch(executable_path=program, args=LOOPBACK_ONLY)
        with closing(chromium):
            yield chromium


@contextmanager
def paired_chromium(
    extension: Path, profile: Path, connected: Callable[[], bool]
) -> Iterator[BrowserContext]:
    """Yields once `connected` says that the daemon has the extension's socket."""
    loading = (f"--disable-extensions-except={extension}", f"--load-extension={extension}")
    with sync_playwright() as playwright:
        # Playwright's default for headless use is a shell that cannot load extensions.
        executable = for_recording(CHOSEN)
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=executable, args=(*LOOPBACK_ONLY, LEAN, *loading)
        )
        try:
            until(context.pages[0], connected)
            yield context
        finally:
            context.close()


def until(page: Page, holds: Callable[[], object]) -> None:
    """Waits through the page, so that Playwright goes on handling the browser's events."""
    deadline = time.monotonic() + GIVE_UP_SECONDS
    while not holds():
        assert time.monotonic() < deadline, "The extension did not get there."
        page.wait_for_timeout(50)
