"""A small site with two forms and a sign-in, and workflows recorded on it by the real extension."""

import asyncio
import json
import subprocess
import threading
from html import escape

from aiohttp import web

from support.capturing import Servers
from support.chromium import paired_chromium
from support.daemon import ALLOYD, eventually, free_port

PASSWORD = "plum-Orchard-41"
SIGN_IN = """<h1>Log in</h1><form method=post action=/in><label>User <input name=user></label>
<label>Password <input name=password type=password autofocus></label>
<button>Log in</button></form>"""
CODE = """<h1>Verify</h1><form method=post action=/in><label>Code
<input name=code autocomplete=one-time-code></label><button>Verify</button></form>"""


def form(label):
    field = f"<label>{label} <input name={label.lower()}></label>"
    return f"<h1>New {label}</h1><form method=post>{field}<button>Save {label}</button></form>"


class Office:
    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.released = threading.Event()
        self.reset()
        app = web.Application()
        app.router.add_route("*", "/{page:city|tag|in|hook}", self._answer)
        self.servers = Servers()
        self.servers.serve(app, self.port)

    def reset(self):
        self.released.set()
        self.released = threading.Event()
        self.posts, self.hooked = [], []
        self.down = self.stalls = None
        self.locked = self.captcha = False

    def close(self):
        self.reset()
        self.servers.close()

    async def _answer(self, request):
        page = request.match_info["page"]
        if page == "hook":
            self.hooked.append(await request.json())
            return web.Response(status=int(request.query["status"]), headers={"Location": "/city"})
        if page == self.down:
            return web.Response(status=503)
        fields = dict(await request.post())
        self.posts += [fields] if fields else []
        if fields and page == self.stalls:
            await asyncio.to_thread(self.released.wait)
        answer = web.Response(text=self._html(request, page, fields), content_type="text/html")
        if fields.get("password") == PASSWORD:
            answer.set_cookie("who", "kim")
        return answer

    def _html(self, request, page, fields):
        if page == "in":
            return "<h1>Welcome</h1>" if "code" in fields else CODE if fields else SIGN_IN
        if self.locked and "who" not in request.cookies:
            return SIGN_IN
        if fields:
            return f"<h1>Kept</h1><p role=status>Saved {escape(fields[page])}</p>"
        return form(page.title()) + "<iframe title=Captcha></iframe>" * self.captcha

    def teach(self, daemon, profile):
        """“File” saves a city and then a tag. “Enter” signs in with a password and a code."""
        client = daemon.client
        with paired_chromium(
            daemon.home / "extension", profile, lambda: client.get("/status")["extension_connected"]
        ) as context:
            page = context.pages[0]
            client.post("/recording/start", {"name": "File"})
            for name, text in (("city", "Tokyo"), ("tag", "calls")):
                page.goto(f"{self.url}/{name}")
                page.get_by_label(name).press_sequentially(text)
                page.get_by_role("button").click()
                page.get_by_role("status").click(click_count=3, position={"x": 20, "y": 8})
            client.post("/recording/stop")
            client.post("/recording/start", {"name": "Enter"})
            page.goto(f"{self.url}/in")
            for label, text in (("User", "kim"), ("Password", PASSWORD), ("Code", "135790")):
                page.get_by_label(label).press_sequentially(text)
                if label != "User":
                    page.get_by_role("button").click()
            page.get_by_text("Welcome").click(click_count=3, position={"x": 20, "y": 8})
            client.post("/recording/stop")
        daemon.call("secret", "set", "Enter", "password", stdin=PASSWORD)
        self.reset()


def begin(daemon, *words):
    """Starts the command. Gives a function that waits for its JSON."""
    command = subprocess.Popen([ALLOYD, *words, "--json"], env=daemon.env, stdout=subprocess.PIPE)
    return lambda: json.loads(command.communicate(timeout=120)[0])


def waiting(daemon):
    """The latest run, once it asks something."""
    eventually(lambda: any(run["question"] for run in daemon.client.get("/runs", limit=1)))
    return daemon.client.get("/runs", limit=1)[0]
