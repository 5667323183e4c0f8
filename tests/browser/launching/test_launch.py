import asyncio
import os
import signal
import socket
from collections.abc import AsyncIterator

import pytest
from playwright.async_api import BrowserContext, async_playwright

from alloyd.browser.launching import executable
from alloyd.browser.launching.launch import QUIET_FLAGS, BrowserPool
from alloyd.errors import AlloyError

CHOSEN = os.environ.get("ALLOY_BROWSER")
COOKIE = {"name": "visit", "value": "1", "domain": "127.0.0.1", "path": "/"}


@pytest.fixture
async def browsers() -> AsyncIterator[BrowserPool]:
    browsers = BrowserPool(CHOSEN)
    yield browsers
    await browsers.close()


async def works(context: BrowserContext) -> bool:
    page = context.pages[0] if context.pages else await context.new_page()
    return await page.evaluate("[innerWidth, innerHeight]") == [1280, 720]


async def test_warming_readies_a_blank_page(browsers):
    await browsers.warm()
    async with browsers.context() as context:
        assert [page.url for page in context.pages] == ["about:blank"]
        assert await works(context)


async def test_nothing_passes_from_one_context_to_the_next(browsers):
    async with browsers.context() as first:
        await first.add_cookies([COOKIE])
    async with browsers.context() as second, browsers.context() as third:
        assert len({first, second, third}) == 3
        assert first.browser is second.browser
        assert await second.cookies() == []


async def test_a_used_context_is_closed_and_the_spare_renewed(browsers):
    closed = asyncio.Event()
    async with browsers.context() as used:
        used.on("close", lambda _: closed.set())
    await closed.wait()
    while not used.browser.contexts:  # noqa: ASYNC110 - Playwright has no event for this
        await asyncio.sleep(0.01)
    async with browsers.context() as context:
        assert len(context.pages) == 1


async def test_a_context_starts_from_the_given_sign_in(browsers):
    await browsers.warm()
    async with browsers.context({"cookies": [COOKIE], "origins": []}) as context:
        assert [cookie["name"] for cookie in await context.cookies()] == ["visit"]


async def test_a_browser_that_died_is_started_again(browsers):
    async with browsers.context() as context:
        session = await context.browser.new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
    await browsers.warm()
    os.kill(next(p["id"] for p in processes if p["type"] == "browser"), signal.SIGKILL)
    async with browsers.context() as context:
        assert await works(context)


async def test_an_idle_browser_closes_but_never_under_a_caller():
    browsers, gone = BrowserPool(CHOSEN, idle_seconds=0), asyncio.Event()
    try:
        async with browsers.context() as context:
            context.browser.on("disconnected", lambda _: gone.set())
            await browsers.warm()
            assert await works(context)
        await gone.wait()
        async with browsers.context() as context:
            assert await works(context)
    finally:
        await browsers.close()


async def test_a_remote_browser_is_used_and_left_running(unused_tcp_port):
    async with async_playwright() as playwright:
        remote = await playwright.chromium.launch(
            executable_path=executable.for_running(CHOSEN),
            args=[*QUIET_FLAGS, f"--remote-debugging-port={unused_tcp_port}"],
        )
        browsers = BrowserPool(f"http://127.0.0.1:{unused_tcp_port}")
        async with browsers.context() as context:
            assert await works(context)
        await browsers.close()
        assert await works(await remote.new_context())


async def refusal(address: str) -> str:
    browsers = BrowserPool(address)
    try:
        with pytest.raises(AlloyError) as caught:
            await browsers.warm()
    finally:
        await browsers.close()
    return str(caught.value)


async def test_a_remote_that_is_down_is_named_without_its_token():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{deaf.getsockname()[1]}"
        sentence = await refusal(f"ws://{host}/?token=hush")
    assert host in sentence
    assert "hush" not in sentence


async def test_a_program_that_is_no_browser_is_explained(tmp_path):
    program = tmp_path / "browser"
    program.write_text("#!/bin/sh\nexit 1\n")
    program.chmod(0o700)
    assert "did not start" in await refusal(str(program))


async def test_a_run_has_the_user_agent_of_a_browser_with_a_window(browsers):
    async with browsers.context() as context:
        agent = await (await context.new_page()).evaluate("navigator.userAgent")
    assert " Chrome/" in agent
    assert "Headless" not in agent
