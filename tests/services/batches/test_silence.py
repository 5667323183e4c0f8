import asyncio

from alloyd.services.batches import browsers

from .browser_server import BrowserServer


async def test_a_server_that_falls_silent_counts_as_lost_and_is_let_go(monkeypatch):
    with BrowserServer() as server:
        remote = browsers.RemoteBrowserPool(server.address)
        async with asyncio.timeout(120):
            async with remote.context():
                assert not remote.lost.is_set()
                monkeypatch.setattr(browsers, "SILENT_SECONDS", 0.5)
                server.freeze()
                await remote.lost.wait()
            monkeypatch.setattr(browsers, "SILENT_SECONDS", 600)
            await remote.close()
