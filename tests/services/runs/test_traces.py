"""What a real run leaves: its detail, pictures, files and repairs."""

import asyncio
import base64
import io
import time
from contextlib import closing
from pathlib import Path

import pytest
from aiohttp import web
from PIL import Image, ImageChops

from alloyd.domain.pictures import PictureTaken
from alloyd.errors import NotFoundError, UsageError
from alloyd.store.store import Store
from support.capturing import Servers
from support.chromium import paired_chromium
from support.daemon import PASSPHRASE, eventually, free_port

PAY = """<h1>Pay</h1><style>input {font: 24px monospace; caret-color: transparent}</style>
<p><label>Note <input name=note></label><p><label>Card number <input name=card></label>
<p><label>Password <input type=password id=word></label>
<button onclick="word.type = 'text'; this.textContent = 'Hide'">Show</button>"""
FILES = """<h1>Files</h1><form method=post enctype=multipart/form-data>
<label>Receipt <input type=file name=receipt></label><button>Send receipt</button></form>"""
SENT = "<h1>Sent</h1><p role=status>Receipt saved</p><a href=/copy.csv>Download copy</a>"
MENU = """<h1>Menu</h1><nav><a id=stock class=item href=/stock title="{title}">{name}</a>
<a href=/help>Help</a></nav>"""
CARDS = "4539 1488 0343 6467", "5555 5555 5555 4444"


class Shop:
    def __init__(self):
        self.port = free_port()
        self.pages = {"/pay": PAY, "/files": FILES, "/stock": "<h1>Stock</h1><p>Seven boxes</p>"}
        self.pages["/menu"] = MENU.format(name="Stock list", title="")
        self.received = None
        app = web.Application(client_max_size=2**23)
        app.router.add_route("*", "/{path:.*}", self._answer)
        self.servers = Servers()
        self.servers.serve(app, self.port)

    async def _answer(self, request):
        html = self.pages.get(request.path, "")
        if request.method == "POST":
            file = (await request.post())["receipt"]
            self.received, html = (file.filename, file.file.read()), SENT
        if request.path == "/copy.csv":
            headers = {"Content-Disposition": "attachment", "Content-Type": "text/csv"}
            return web.Response(body=self.received[1], headers=headers)
        return web.Response(text=f"<!doctype html>{html}", content_type="text/html")


@pytest.fixture(scope="module")
def shop(shared_daemon, tmp_path_factory):
    shop, client, folder = Shop(), shared_daemon.client, tmp_path_factory.mktemp("shown")
    (folder / "old.txt").write_text("old")
    with paired_chromium(
        shared_daemon.home / "extension",
        folder / "profile",
        lambda: client.get("/status")["extension_connected"],
    ) as context:
        page = context.pages[0]

        def begin(name):
            client.post("/recording/start", {"name": name})
            page.goto(f"http://127.0.0.1:{shop.port}/{name}")

        begin("pay")
        for label, text in {"Note": "Rent", "Card": CARDS[0], "Password": "plum-Orchard"}.items():
            page.get_by_label(label).press_sequentially(text)
        page.get_by_role("button").click()
        client.post("/recording/stop")
        begin("files")
        page.get_by_label("Receipt").set_input_files(folder / "old.txt")
        page.get_by_text("Send receipt").click()
        with page.expect_download():
            page.get_by_role("link").click()
        client.post("/recording/stop")
        begin("menu")
        page.get_by_text("Stock list").click()
        page.get_by_text("Seven").click(click_count=3, position={"x": 20, "y": 8})
        client.post("/recording/stop")
    yield shop
    shop.servers.close()


@pytest.fixture
def client(shared_daemon, shop):
    return shared_daemon.client


def run(client, name, *values, **more):
    """`values` are in the order of the parameters."""
    names = [each["name"] for each in client.get(f"/workflows/{name}")["parameters"]]
    request = {"values": dict(zip(names, values, strict=False)), "approved": True} | more
    started = client.post(f"/workflows/{name}/runs", request)
    list(client.stream(f"/runs/{started['id']}/events"))
    return client.get(f"/runs/{started['id']}/detail")


def last_picture(client, ended):
    assert ended["status"] == "succeeded", ended["reason"]
    node, step = [(n["id"], s["id"]) for n in ended["nodes"] for s in n["steps"]][-1]
    return client.get(f"/runs/{ended['id']}/pictures/{node}/{step}")["jpeg"]


def differ(*pictures):
    images = [Image.open(io.BytesIO(base64.b64decode(each))).convert("L") for each in pictures]
    return ImageChops.difference(*images).getextrema()[1] > 100


def test_a_picture_shows_a_note_but_no_card_number_or_revealed_password(client, shared_daemon):
    first = last_picture(client, run(client, "pay", "Rent", CARDS[0], "plum-Orchard"))
    secrets = last_picture(client, run(client, "pay", "Rent", CARDS[1], "WWWW-mmmmmmm"))
    note = last_picture(client, run(client, "pay", "Wood", CARDS[0], "plum-Orchard"))
    assert (differ(first, secrets), differ(first, note)) == (False, True)
    disk = shared_daemon.on_disk()
    assert first[:60].encode() not in disk
    assert base64.b64decode(first)[:60] not in disk


def test_progress_names_a_node_with_the_values_of_the_run(client):
    started = client.post("/workflows/pay/runs", {"values": {"note": "Wood"}})
    assert any("Wood" in name for name in started["nodes"].values()), started["nodes"]


def test_pictures_go_after_thirty_days(stopped_daemon):
    async def plant(store, days):
        stream = await store.create("pictures", created=time.time() - days * 86400)
        await store.append(stream.id, PictureTaken(node="n", step=f"aged {days}", jpeg=""))

    with closing(Store.open(stopped_daemon.home, PASSPHRASE)) as store:
        for days in (29, 31):
            asyncio.run(plant(store, days))
    stopped_daemon.start()
    eventually(lambda: "aged 31" not in stopped_daemon.events())
    assert "aged 29" in stopped_daemon.events()


def test_a_given_file_reaches_the_site_and_is_removed(client, shop):
    content, part, given = bytes(range(256)) * 5000, 2**19, {"id": None}
    for offset in range(0, len(content), part):
        body = {"name": "März 1.txt", "id": given["id"], "offset": offset}
        encoded = base64.b64encode(content[offset : offset + part]).decode()
        given = client.post("/uploads", body | {"content": encoded})
    assert run(client, "files", given["path"], approved=False)["status"] == "needs_you"
    ended = run(client, "files", given["path"])
    assert (ended["status"], shop.received) == ("succeeded", ("März 1.txt", content))
    assert not Path(given["path"]).parent.exists()
    assert ended["downloads"] == [{"name": "copy.csv", "size": len(content)}]
    parts = client.stream(f"/runs/{ended['id']}/downloads/copy.csv")
    assert b"".join(base64.b64decode(each["content"]) for each in parts) == content
    with pytest.raises(NotFoundError):
        client.get(f"/runs/{ended['id']}/downloads/..%2F..%2Fapi-token")
    with pytest.raises(UsageError, match="base64"):
        client.post("/uploads", {"name": "a.txt", "content": "é"})


def test_a_failure_points_at_its_step(client, shop, monkeypatch):
    monkeypatch.setitem(shop.pages, "/menu", "<h1>Closed for today</h1>")
    ended = run(client, "menu")
    steps = [step for node in ended["nodes"] for step in node["steps"]]
    assert [step["status"] for step in steps] == ["done", "stopped", "not_reached"]
    assert ended["stopped_at"]["step"] == steps[1]["id"]
    assert (steps[1]["picture"], steps[2]["picture"]) == (True, False)
    assert (ended["status"], ended["nodes"][-1]["status"]) == ("failed", "not_reached")


def test_a_repair_is_saved_once_redacted_and_only_from_a_plain_run(client, shop, shared_daemon):
    def version():
        return client.get("/workflows/menu")["version"]

    shop.pages["/menu"] = MENU.format(name="Stock lists", title=f"Paid by {CARDS[1]}")
    asked = run(client, "menu", ask='"/menu?x" instead of "/menu"')
    assert (asked["status"], version()) == ("succeeded", 1)
    assert (run(client, "menu")["status"], version()) == ("succeeded", 2)
    assert '"author": "repair"' in shared_daemon.events()
    assert CARDS[1] not in shared_daemon.events()
    assert (run(client, "menu")["notes"], version()) == ([], 2)
    shop.pages["/menu"] = MENU.format(name="Stocks list", title="")
    earlier = shared_daemon.json("run", "menu", "--at", "1")
    assert (earlier["status"], earlier["version"], version()) == ("succeeded", 1, 2)


@pytest.mark.parametrize("scope", ["time", "workflow", "site"])
def test_pictures_are_forgotten_with_their_run(client, shared_daemon, scope):
    since = time.time()
    ended = run(client, "pay" if scope != "site" else "menu", "Rent", CARDS[0], "plum-Orchard")
    (first, *_) = client.get(f"/runs/{ended['id']}/pictures")
    before = shared_daemon.events().count("PictureTaken")
    scopes = {"time": {"since": since}, "workflow": {"workflow": "pay"}}
    client.post("/forget", scopes.get(scope, {"site": "127.0.0.1"}))
    assert shared_daemon.events().count("PictureTaken") < (1 if scope == "site" else before)
    with pytest.raises(NotFoundError):
        client.get(f"/runs/{ended['id']}/pictures/{first['node']}/{first['step']}")
