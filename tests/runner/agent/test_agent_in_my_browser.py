"""An agent's limits hold in the user's browser, where the site's service worker is shared."""

import pytest
from aiohttp import web

from alloyd.browser.my_browser.pool import MyBrowserPool
from support.users_browser import UsersBrowser

from . import calls
from .test_agent_nodes import task
from .test_service_workers import WORKER

PAGE = """<h1>Seats</h1><button onclick="CLICK">Window</button><script>
const workers = navigator.serviceWorker;
workers.onmessage = ({data}) => document.body.insertAdjacentHTML('beforeend', data);</script>"""


@pytest.mark.parametrize(
    "click", ["post({seat: 7})", "workers.ready.then((it) => it.active.postMessage(7))"]
)
def test_an_agents_change_needs_approval(stage, server, person, click, tmp_path, monkeypatch):
    task(stage, "Book a seat")
    script = lambda _: web.Response(text=WORKER, content_type="text/javascript")  # noqa: E731
    stage.serve({"/": PAGE.replace("CLICK", click), "/worker.js": script})
    users = UsersBrowser(tmp_path).open()
    monkeypatch.setattr(stage, "browsers", MyBrowserPool(users.address))
    try:
        own = users.open_tab(stage.site.url())
        users.evaluate(own, "workers.register('/worker.js').then(() => workers.ready)")
        model = server.plays(calls.click("Window"))
        assert "did not show" in stage.refusal(model=model, my_browser=True, status="needs_you")
        model = server.plays(calls.click("Window"), calls.finish())
        assert stage.posted(model=model, person=person, my_browser=True) == [{"seat": "7"}]
    finally:
        stage.do(stage.browsers.close())
        users.close()
