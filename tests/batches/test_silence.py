import asyncio

from alloyd.services import batch_browsers

from .browser_server import BrowserServer


async def test_a_server_that_falls_silent_counts_as_lost_and_is_let_go(monkeypatch):
    with BrowserServer() as server:
        remote = batch_browsers.Remote(server.address)
        async with asyncio.timeout(120):
            async with remote.context():
                assert not remote.lost.is_set()
                monkeypatch.setattr(batch_browsers, "SILENT_SECONDS", 0.5)
                server.freeze()
                await remote.lost.wait()
            monkeypatch.setattr(batch_browsers, "SILENT_SECONDS", 600)
            await remote.close()
