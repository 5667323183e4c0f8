"""Starts a Chromium with the extension loaded, for recording. Runs never use it."""

from __future__ import annotations

import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from alloyd.browser.launching import sandbox
from alloyd.browser.launching.launch import QUIET_FLAGS, VIEWPORT

if TYPE_CHECKING:
    from playwright.async_api import Page

LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_SETUP_MS = 15_000


def window_command(program: Path, profile: Path, extension: Path, url: str) -> list[str]:
    """Opens a window for the user, or a tab if that profile's browser is already open.

    `url` goes by way of a private file beside the profile: any account can read a command line.
    """
    doorway = profile.with_name("open-studio.html")
    with open(doorway, "w", encoding="ascii", opener=partial(os.open, mode=0o600)) as file:
        file.write(_doorway(url))
    as_root = [] if sandbox.is_on() else ["--no-sandbox"]
    own = [f"--user-data-dir={profile}", f"--load-extension={extension}"]
    return [str(program), *QUIET_FLAGS, *as_root, *own, doorway.as_uri()]


def allow_extension_updates(program: Path, profile: Path) -> None:
    """Turns on the profile's developer mode, once. If that fails, the next call tries again.

    Without it, Chromium disables an unpacked extension that reloads itself. On Windows and macOS
    the setting is signed, so only the browser can write it.
    """
    done = profile / "alloy-developer-mode"
    if done.exists():
        return
    from playwright.sync_api import Error, sync_playwright

    with suppress(Error), sync_playwright() as playwright:
        with playwright.chromium.launch_persistent_context(
            profile,
            executable_path=program,
            args=[*QUIET_FLAGS, LOOPBACK_ONLY],
            # The profile is encrypted and signed with the system's own keychain.
            ignore_default_args=["--use-mock-keychain", "--password-store=basic"],
            chromium_sandbox=sandbox.is_on(),
            env={**sandbox.browser_environment()},
            timeout=_SETUP_MS,
        ) as context:
            page = context.pages[0]
            page.goto("chrome://extensions", timeout=_SETUP_MS)
            turn_on = "chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})"
            page.evaluate(turn_on)
        done.touch()


def _doorway(url: str) -> str:
    """A page that asks for `url` until it arrives, ever more patiently.

    Chromium can drop a navigation that is under way as the extension loads, leaving a blank tab.
    """
    address = json.dumps(url).replace("<", r"\u003c")
    script = f"(function go(ms) {{ location.replace({address}); setTimeout(go, ms, ms * 2) }})(500)"
    return f"<title>Alloy</title><script>{script}</script>"


@asynccontextmanager
async def headless_page(program: Path, profile: Path, extension: Path) -> AsyncIterator[Page]:
    """A page for a scripted demonstration, which can reach only this machine."""
    from playwright.async_api import Error, async_playwright

    loading = [f"--disable-extensions-except={extension}", f"--load-extension={extension}"]
    async with async_playwright() as playwright:
        try:
            context = await playwright.chromium.launch_persistent_context(
                profile,
                executable_path=program,
                args=[*QUIET_FLAGS, LOOPBACK_ONLY, *loading],
                chromium_sandbox=sandbox.is_on(),
                env={**sandbox.browser_environment()},
                viewport=VIEWPORT,
            )
        except Error as error:
            raise sandbox.launch_failure(program, error) from error
        async with context:
            yield context.pages[0]
