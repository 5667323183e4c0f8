"""What is held back from a page is held back from its service worker too."""

import pytest
from aiohttp import web

from support.stage import press

from . import calls
from .test_agent_nodes import task

WORKER = """
oninstall = () => skipWaiting();
onactivate = (event) => event.waitUntil(clients.claim());
onfetch = (event) => event.respondWith(fetch(event.request));
onmessage = async ({source}) => {
  const answer = await fetch('/save', {method: 'POST', body: 'seat=7'});
  source.postMessage(await answer.text());
};"""
# The button's wording announces no change.
PAGE = """<h1>Seats</h1><button hidden id=go onclick="CLICK">Window</button><p class=spinner>…</p>
<script>const workers = navigator.serviceWorker;
workers.onmessage = ({data}) => document.body.insertAdjacentHTML('beforeend', data);
workers.oncontrollerchange = () => { go.hidden = false; clearTimeout(waiting); };
const waiting = setTimeout(() => {}, 1000);
document.querySelector('.spinner').remove();
if (workers.controller) workers.oncontrollerchange();
workers.register('/worker.js');</script>"""


def site(click):
    script = lambda _: web.Response(text=WORKER, content_type="text/javascript")  # noqa: E731
    return {"/": PAGE.replace("CLICK", click), "/worker.js": script}


@pytest.mark.parametrize("click", ["post({seat: 7})", "workers.controller.postMessage(7)"])
def test_an_agents_change_needs_approval_through_a_service_worker(stage, server, person, click):
    task(stage, "Book a seat")
    model = server.plays(calls.click("Window"))
    assert "did not show" in stage.refusal(site(click), model=model, status="needs_you")
    model = server.plays(calls.click("Window"), calls.finish())
    assert stage.posted(model=model, person=person) == [{"seat": "7"}]


def test_a_rehearsal_holds_back_what_a_service_worker_sends(stage):
    plain = "<h1>Seats</h1><button id=go onclick=\"this.after('Aisle is full')\">Window</button>"
    stage.show(plain, lambda page: press(page, "Window"))
    end = stage.run(site("post({seat: 7})"), rehearse=True)
    assert stage.site.posts == []
    assert any(note.startswith("Held back: POST") for note in end.notes)
