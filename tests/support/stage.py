"""Show a task through the real extension, compile it, and run it on a site that keeps score."""

import asyncio
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl

from aiohttp import web

from alloyd.adapting.reader import adapt
from alloyd.browser.launching.launch import BrowserPool
from alloyd.compiler.draft import draft
from alloyd.runner.graph import execute
from alloyd.runner.inputs import Inputs
from support.capturing import Servers, capturing
from support.chromium import paired_chromium
from support.daemon import free_port

# `post` sends fields as a script would, and shows the answer.
HEAD = """<!doctype html><html lang=en><meta charset=utf-8><title>Office</title><script>
async function post(fields) {
  const answer = await fetch('/save', {method: 'POST', body: new URLSearchParams(fields)});
  document.body.insertAdjacentHTML('beforeend', await answer.text());
}</script><body>"""
SAVED = "<p role=status>The entry was saved.</p>"


def form(fields, button="<button>Save</button>"):
    return f"<form method=post action=/save>{fields}{button}</form>"


def field(label, more=""):
    return f"<p><label>{label} <input name={label.split()[0].lower()} {more}></label></p>"


class Office:
    """`pages` are by path: HTML, or a function of the query. `answer` makes a POST's response."""

    def __init__(self, servers):
        self.port = free_port()
        self.reset()
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self._handle)
        servers.serve(app, self.port)

    def reset(self):
        self.pages, self.posts, self.answer = {}, [], lambda fields: SAVED

    def url(self, path="/", host="127.0.0.1"):
        return f"http://{host}:{self.port}{path}"

    async def _handle(self, request):
        await asyncio.sleep(float(request.query.get("wait", 0)))
        if request.method == "POST":
            self.posts.append(dict(parse_qsl(await request.text(), keep_blank_values=True)))
            page = self.answer(self.posts[-1])
        else:
            page = self.pages.get(request.path, web.Response(status=404))
            page = page(request.query) if callable(page) else page
        if isinstance(page, web.StreamResponse):
            return page
        is_fetch = request.headers.get("Sec-Fetch-Dest") == "empty"
        html = page.replace("ELSEWHERE", self.url("", "localhost"))
        return web.Response(text=html if is_fetch else HEAD + html, content_type="text/html")


class Stage:
    def __init__(self, rig, chromium, servers, folder):
        self.site = Office(servers)
        self.folder = folder
        self.browsers = BrowserPool(None)
        self.do = servers.do
        self._rig, self._chromium = rig, chromium

    def show(self, pages, task):
        """`task` is given a page at "/". Its posts are dropped afterwards."""
        self.serve(pages)
        self._rig.since = time.time()
        self._rig.do(self._rig.capture.set_recording(True))
        page = self._chromium.new_page()
        try:
            page.goto(self.site.url())
            page.wait_for_timeout(150)
            task(page)
            # A person looks at the outcome before stopping.
            self._chromium.pages[0].wait_for_timeout(500)
            self.actions = self._rig.seen()
        finally:
            for opened in self._chromium.pages[1:]:
                opened.close()
            self._rig.do(self._rig.capture.set_recording(False))
        self.workflow = draft("Task", self.actions)
        self.site.posts.clear()
        return self.workflow

    def serve(self, pages):
        self.site.pages = pages if isinstance(pages, dict) else {"/": pages}

    def run(self, pages=None, ask=None, values=None, secrets=None, **more):
        if pages is not None:
            self.serve(pages)
        self.events = []

        async def report(event):
            self.events.append(event)

        workflow = adapt(self.workflow, ask) if ask else self.workflow
        inputs = Inputs(values or {}, secrets or {}, self.folder / "downloads", **more)
        return self.do(execute(workflow, inputs, self.browsers, report))

    def posted(self, *given, **named):
        """What the site received in a run that must succeed."""
        end = self.run(*given, **named)
        assert end.status == "succeeded", end.reason
        return self.site.posts

    def refusal(self, *given, status="failed", **named):
        """The reason of a run that must stop, having sent nothing."""
        end = self.run(*given, **named)
        assert (end.status, self.site.posts) == (status, []), end.reason
        return end.reason


@contextmanager
def staged(folder):
    servers = Servers()
    with (
        capturing(folder / "home") as rig,
        paired_chromium(
            rig.pairing.folder, folder / "profile", lambda: rig.capture.connected
        ) as chromium,
    ):
        stage = Stage(rig, chromium, servers, folder)
        try:
            yield stage
        finally:
            servers.do(stage.browsers.close())
            servers.close()


def type_in(page, label, text):
    page.get_by_label(label, exact=True).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(text)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
