"""A batch signs in once and keeps its session, unless that would spoil a row."""

import csv
from html import escape

import pytest
from aiohttp import web

from support.capturing import Servers
from support.chromium import paired_chromium
from support.daemon import free_port

from .desk import FORM, PASSWORD, written

SIGN_IN = """<h1>Sign in</h1><form method=post action=/in><label>User <input name=user></label>
<label>Password <input name=password type=password></label><button>Sign in</button></form>"""


class Agency:
    """Its sign-in page always shows the form. A refusal locks the session that met it."""

    def __init__(self):
        self.port = free_port()
        self.reset()
        app = web.Application()
        app.router.add_route("*", "/{page:(in|book)}", self._answer)
        self.servers = Servers()
        self.servers.serve(app, self.port)

    def reset(self):
        self.users, self.bookings, self.locked, self.ended = [], [], set(), set()
        self.locks_after_booking = self.ends_after_booking = False

    async def _answer(self, request):
        form, session = await request.post(), request.cookies.get("session")
        if request.path == "/in" and form:
            self.users.append(form["user"])
            onward = web.HTTPSeeOther("/book")
            onward.set_cookie("session", str(len(self.users) - 1))
            raise onward
        if request.path == "/in":
            html = SIGN_IN
        elif session is None or session in self.ended:
            raise web.HTTPSeeOther("/in")
        elif session in self.locked:
            html = "<h1>Finish your other booking first</h1>"
        elif form.get("city") == "Atlantis":
            self.locked.add(session)
            html = f"{FORM}<p role=alert>Error: there is no such city</p>"
        elif form:
            self.bookings.append((self.users[int(session)], form["city"]))
            self.locked.update([session] * self.locks_after_booking)
            self.ended.update([session] * self.ends_after_booking)
            html = f"<h1>Booked</h1><p role=status>Saved a trip to {escape(form['city'])}</p>"
        else:
            html = FORM
        return web.Response(text=f"<!doctype html>{html}", content_type="text/html")


@pytest.fixture(scope="module")
def recorded(shared_daemon, tmp_path_factory):
    agency, client = Agency(), shared_daemon.client

    def is_connected():
        return client.get("/status")["extension_connected"]

    profile = tmp_path_factory.mktemp("profile")
    with paired_chromium(shared_daemon.home / "extension", profile, is_connected) as context:
        page = context.pages[0]
        client.post("/recording/start", {"name": "Book"})
        page.goto(f"http://127.0.0.1:{agency.port}/in")
        page.get_by_label("User").press_sequentially("clerk")
        page.get_by_label("Password").press_sequentially(PASSWORD)
        page.get_by_role("button").click()
        page.get_by_label("City").press_sequentially("Tokyo")
        page.get_by_role("button").click()
        page.get_by_role("status").click(click_count=3, position={"x": 20, "y": 8})
        client.post("/recording/stop")
    shared_daemon.call("secret", "set", "Book", "password", stdin=PASSWORD)
    yield agency
    agency.servers.close()


@pytest.fixture
def agency(recorded):
    recorded.reset()
    return recorded


@pytest.fixture
def book(shared_daemon, tmp_path):
    """Runs a sheet of (user, city), and gives each row's status."""

    def run(*rows):
        sheet, out = tmp_path / "rows.csv", tmp_path / "out.csv"
        with sheet.open("w", newline="") as file:
            csv.writer(file).writerows([("user", "city"), *rows])
        shared_daemon.json("run", "Book", "--each", str(sheet), "--out", str(out), "--yes")
        return [row["status"] for row in written(out)]

    return run


def test_signs_in_once_for_each_user(agency, book):
    rows = [("clerk", "Rome"), ("clerk", "Oslo"), ("clerk", "Bern"), ("boss", "Lima")]
    assert book(*rows) == ["succeeded"] * 4
    assert (agency.users, agency.bookings) == (["clerk", "boss"], rows)


def test_a_failed_row_does_not_hand_its_session_on(agency, book):
    statuses = book(("clerk", "Riga"), ("clerk", "Atlantis"), ("clerk", "Kyiv"))
    assert statuses == ["succeeded", "failed", "succeeded"]
    assert (len(agency.users), len(agency.bookings)) == (2, 2)


def test_signs_in_again_when_the_session_has_ended(agency, book):
    agency.ends_after_booking = True
    rows = [("clerk", "Doha"), ("clerk", "Pune")]
    assert book(*rows) == ["succeeded"] * 2
    assert (len(agency.users), agency.bookings) == (2, rows)


def test_a_row_that_the_kept_session_stops_is_done_in_a_fresh_one(agency, book):
    agency.locks_after_booking = True
    rows = [("clerk", "Cork"), ("clerk", "Graz")]
    assert book(*rows) == ["succeeded"] * 2
    assert agency.bookings == rows
