"""A site that keeps what it is sent, and a workflow for it that the real extension recorded."""

import asyncio
import csv
import subprocess
import threading
from html import escape

from aiohttp import web

from support.capturing import Servers
from support.chromium import paired_chromium
from support.daemon import ALLOYD, eventually, free_port

PASSWORD = "plum-Orchard-41"
SIGN_IN = """<h1>Sign in</h1><form method=post action=/in>
<label>Password <input name=password type=password></label><button>Sign in</button></form>"""
FORM = """<h1>Bookings</h1><form method=post action=/book><label>City <input name=city></label>
<button>Save booking</button></form>"""


class Desk:
    """`hold` keeps back its answer to one request until `release`."""

    def __init__(self):
        self.port = free_port()
        self.released = threading.Event()
        self.reset()
        app = web.Application()
        app.router.add_route("*", "/{page:(in|book)}", self._answer)
        self.servers = Servers()
        self.servers.serve(app, self.port)

    def reset(self):
        self.release()
        self.cities, self.passwords, self._holds = [], [], None
        self.held, self.released = threading.Event(), threading.Event()

    def hold(self, method, after):
        """The first such request for the form, once that many bookings were made."""
        self._holds = (method, after)

    def release(self):
        self.released.set()

    async def _answer(self, request):
        form, html, before = await request.post(), FORM, len(self.cities)
        if request.path == "/in":
            self.passwords += form.getall("password", [])
            if form.get("password") == PASSWORD:
                raise web.HTTPSeeOther("/book")
            html = SIGN_IN + "<p role=alert>Wrong password</p>" * bool(form)
        elif form.get("city", "").startswith("Atlantis"):
            html = f"{FORM}<p role=alert>Error: there is no such city</p>"
        elif form:
            self.cities.append(form["city"])
            html = f"<h1>Booked</h1><p role=status>Saved a trip to {escape(form['city'])}</p>"
        if request.path == "/book" and self._holds == (request.method, before):
            self._holds = None
            self.held.set()
            await asyncio.to_thread(self.released.wait)
        return web.Response(text=f"<!doctype html>{html}", content_type="text/html")

    def demonstrate(self, daemon, profile, signing_in=True):
        """“Book” saves a city. “Sign in and book” signs in first."""

        def is_connected():
            return daemon.client.get("/status")["extension_connected"]

        with paired_chromium(daemon.home / "extension", profile, is_connected) as context:
            page = context.pages[0]
            for name, path in (("Book", "book"), ("Sign in and book", "in"))[: 1 + signing_in]:
                daemon.client.post("/recording/start", {"name": name})
                page.goto(f"http://127.0.0.1:{self.port}/{path}")
                if path == "in":
                    page.get_by_label("Password").press_sequentially(PASSWORD)
                    page.get_by_role("button").click()
                page.get_by_label("City").press_sequentially("Tokyo")
                page.get_by_role("button").click()
                page.get_by_role("status").click(click_count=3, position={"x": 20, "y": 8})
                daemon.client.post("/recording/stop")

    def until_held(self, daemon, *words):
        """The command, still going."""
        command = subprocess.Popen(
            [ALLOYD, *words], env=daemon.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        eventually(lambda: self.held.is_set() or command.poll() is not None)
        assert self.held.is_set(), command.communicate()
        return command


def written(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
