"""Runs in a browser that is the user's: what they can do there, and what they leave alone."""

import asyncio
import time
from pathlib import Path

import pytest
from aiohttp import web
from playwright.async_api import Error

from alloyd.browser import remote_files
from alloyd.browser.guards.write_blocker import WriteBlocker
from alloyd.browser.launching.launch import BrowserPool
from alloyd.browser.my_browser import downloads
from alloyd.browser.my_browser.pool import MyBrowserPool
from alloyd.runner import hand_over
from support.daemon import eventually
from support.stage import SAVED, field, form, press, type_in
from support.users_browser import UsersBrowser

NOTE = form(field("Note"))
OWN = "<input id=draft value=mine>"
WORKER = """
oninstall = () => skipWaiting();
onactivate = (event) => event.waitUntil(clients.claim());
onfetch = (event) => event.respondWith(fetch(event.request));
onmessage = ({data}) => fetch('/save', {method: 'POST', body: `seat=${data}`});"""
TELL_WORKER = "navigator.serviceWorker.ready.then((it) => it.active.postMessage(7))"


@pytest.fixture(scope="module")
def users(tmp_path_factory, shared_stage):
    browser = UsersBrowser(tmp_path_factory.mktemp("users")).open()
    browser.pool = MyBrowserPool(browser.address)
    yield browser
    shared_stage.do(browser.pool.close())
    browser.close()


@pytest.fixture
def mine(stage, users, monkeypatch):
    """Has the stage's runs use that browser, and sees that they leave no tab and close none."""
    monkeypatch.setattr(stage, "browsers", users.pool)
    before, users.opened = users.tabs(), []

    def own_tab(pages):
        stage.serve(pages)
        users.opened.append(users.open_tab(stage.site.url("/own")))
        return users.opened[-1]

    users.own_tab = own_tab
    yield users
    eventually(lambda: users.tabs().keys() == {*before, *users.opened})
    for tab in users.opened:
        users.ask(f"close/{tab}")
    eventually(lambda: users.tabs() == before)


def write_note(page):
    type_in(page, "Note", "First")
    press(page, "Save")


def attachment(_):
    named = {"Content-Disposition": "attachment; filename=a.csv"}
    return web.Response(text="a,b\n1,2\n", content_type="text/csv", headers=named)


def test_the_users_tab_works_on_while_a_run_holds_changes_back(stage, mine):
    own = mine.own_tab({"/own": OWN, "/": NOTE, "/a.csv": attachment})
    mine.evaluate(own, "document.cookie = 'session=1'")

    async def meanwhile():
        async with mine.pool.context() as context:
            heard = []
            context.on("request", lambda request: heard.append(request.url))
            await context.add_init_script("window.touched = true")
            await WriteBlocker([]).install(context)
            page = await context.new_page()
            await page.goto(stage.site.url("/"))
            assert await page.evaluate("document.cookie") == "session=1"
            assert (context.pages, await context.cookies()) == ([page], [])
            with pytest.raises(Error, match="not possible"):
                await context.clear_cookies()

            def as_the_user():
                later = mine.open_tab(stage.site.url("/own"))
                mine.opened.append(later)
                assert [mine.evaluate(each, "window.touched") for each in (own, later)] == [
                    None
                ] * 2
                mine.evaluate(own, "post({from: 'user'})")
                mine.evaluate(own, "location = '/a.csv'")
                eventually((mine.downloads / "a.csv").exists)
                mine.evaluate(later, "setTimeout(() => location = `#${confirm('Sure?')}`)")
                time.sleep(0.5)
                assert "#" not in mine.tabs()[later]

            await asyncio.to_thread(as_the_user)
            assert [each for each in heard if "favicon" not in each] == [page.url]

    stage.do(meanwhile())
    assert stage.site.posts == [{"from": "user"}]
    assert mine.evaluate(own, "draft.value + document.cookie") == "minesession=1"
    (mine.downloads / "a.csv").unlink()


def test_a_cancel_closes_the_pop_ups_too_and_nothing_is_sent_on_leaving(stage, mine):
    leaving = "<script>onpagehide = () => navigator.sendBeacon('/save', 'left=1')</script>"
    stage.serve({"/": f"<a href=/a target=_blank>One</a> <a href=/b>Two</a>{leaving}", "/a": OWN})

    async def run():
        async with mine.pool.context() as context:
            page = await context.new_page()
            await page.goto(stage.site.url())
            for name, keys in (("One", []), ("Two", ["ControlOrMeta"])):
                async with context.expect_page():
                    await page.get_by_text(name).click(modifiers=keys)
            asyncio.current_task().cancel()
            await asyncio.sleep(60)

    async def cancelled():
        await asyncio.wait([task := asyncio.create_task(run())])
        return task.cancelled()

    assert stage.do(cancelled())
    eventually(lambda: len(mine.tabs()) == 1)
    assert stage.site.posts == []


def test_a_file_is_uploaded(stage, mine, tmp_path):
    (file := tmp_path / "list.txt").write_text("one")
    send = "onclick='f.files[0].text().then((text) => post({text}))'"
    page = f"<label>List <input type=file id=f></label><button {send}>Send</button>"
    stage.show(page, lambda it: (it.get_by_label("List").set_input_files(file), press(it, "Send")))
    file.write_text("two")
    [parameter] = stage.workflow.parameters
    assert stage.posted(values={parameter.name: str(file)}, my_browser=True) == [{"text": "two"}]


@pytest.mark.parametrize("is_elsewhere", [False, True])
def test_a_download_goes_to_the_run(stage, mine, monkeypatch, is_elsewhere):
    if is_elsewhere:
        monkeypatch.setattr(downloads, "_moved", lambda *_: False)
        monkeypatch.setattr(remote_files, "PART_BYTES", 3)
    pages = {"/": "<a href=/a.csv>Export</a>", "/a.csv": attachment}
    stage.show(pages, lambda page: page.get_by_text("Export").click())
    end = stage.run(my_browser=True)
    assert Path(end.outputs["download"]).read_text() == "a,b\n1,2\n", end.reason
    assert len(list(mine.downloads.iterdir())) == is_elsewhere


def test_a_remote_browsers_download_is_fetched_from_its_machine(stage, tmp_path, monkeypatch):
    pages = {"/": "<a href=/a.csv>Export</a>", "/a.csv": attachment}
    stage.show(pages, lambda page: page.get_by_text("Export").click())
    # That folder is another one for the browser than for Playwright, as on two machines.
    monkeypatch.chdir(tmp_path)
    remote = UsersBrowser(tmp_path / "remote").open()
    monkeypatch.chdir(remote.downloads)
    monkeypatch.setenv("TMPDIR", "/proc/self/cwd")
    monkeypatch.setattr(stage, "browsers", BrowserPool(remote.address))
    try:
        end = stage.run()
        assert Path(end.outputs["download"]).read_text() == "a,b\n1,2\n", end.reason
        assert list(tmp_path.glob("playwright-artifacts-*/*"))
    finally:
        stage.do(stage.browsers.close())
        remote.close()


def test_a_change_is_not_sent_again_over_a_connection_of_the_users(stage, mine):
    stage.show(NOTE, write_note)
    own = mine.own_tab({"/own": OWN, "/": NOTE})
    mine.evaluate(own, "Promise.all([1, 2, 3, 4, 5, 6].map((n) => fetch(`/own?wait=0.2&${n}`)))")

    class HangUp(web.Response):
        async def prepare(self, request):
            request.transport.close()
            raise ConnectionResetError

    stage.site.answer = lambda _: HangUp()
    assert stage.run(my_browser=True).status == "unknown"
    assert stage.site.posts == [{"note": "First"}]


@pytest.fixture
def worker(stage, mine):
    """The pages of a site whose service worker the user's own tab has started."""
    script = lambda _: web.Response(text=WORKER, content_type="text/javascript")  # noqa: E731
    pages = {"/own": OWN, "/worker.js": script}
    own = mine.own_tab(pages)
    mine.evaluate(own, "navigator.serviceWorker.register('/worker.js')")
    eventually(lambda: mine.evaluate(own, "!!navigator.serviceWorker.controller"))
    yield pages
    mine.evaluate(own, "navigator.serviceWorker.ready.then((it) => it.unregister())")


@pytest.mark.parametrize("click", ["post({seat: 7})", TELL_WORKER])
def test_a_rehearsal_sends_nothing_through_a_service_worker(stage, mine, worker, click):
    button = "<h1>Seats</h1><button onclick=\"this.after('Aisle is full'); CLICK\">Window</button>"
    stage.show(button.replace("CLICK", ""), lambda page: press(page, "Window"))
    pages = worker | {"/": button.replace("CLICK", click) + "<p>Free"}
    stage.workflow = _with_a_pause(stage.workflow)
    end = stage.run(pages, rehearse=True, my_browser=True)
    assert any(note.startswith("Held back: POST") for note in end.notes), end
    assert stage.site.posts == []
    stage.run(my_browser=True)
    eventually(lambda: stage.site.posts == [{"seat": "7"}])


def _with_a_pause(workflow):
    """Reads the page at the end, by which time what the click set off has happened."""
    node, *rest = workflow.nodes
    read = node.steps[-1].but(id="read", kind="read", aim=None, saves="page")
    return workflow.but(nodes=(node.but(steps=(*node.steps, read)), *rest))


def test_a_request_without_its_value_is_stopped_despite_a_service_worker(stage, mine, worker):
    page = field("Note", "id=note") + "<button onclick='post({note: SENT})'>Save</button>"
    stage.show(page.replace("SENT", "note.value"), write_note)
    pages = worker | {"/": page.replace("SENT", '"Other"')}
    assert "Alloy stopped that" in stage.refusal(pages, my_browser=True)


SIGN_IN = field("Password", "type=password")
WALLS = {
    "password": ("sign_in", lambda: SIGN_IN),
    "name first": ("sign_in", lambda: "<script>location = 'ELSEWHERE/sso/start'</script>"),
    "bot check": (
        "captcha",
        lambda: web.Response(status=429, text="Checking your browser", content_type="text/html"),
    ),
}


@pytest.mark.parametrize("wall", WALLS)
def test_the_tab_comes_forward_and_the_run_goes_on_once_the_user_is_through(
    stage, mine, monkeypatch, wall
):
    monkeypatch.setattr(hand_over, "LOOK_SECONDS", 0.1)
    stage.show(NOTE, write_note)
    (kind, shown), is_through = WALLS[wall], []
    pages = {"/own": OWN, "/": lambda _: NOTE if is_through else shown(), "/done": SAVED}
    own = mine.own_tab(
        pages | {"/sso/start": field("Email"), "/next": field("Code", "autocomplete=one-time-code")}
    )

    async def person(question, through):
        front = next(iter(await asyncio.to_thread(mine.tabs)))
        assert (question.kind, front != own) == (kind, True)
        watch = asyncio.create_task(through())
        if kind == "sign_in":
            await asyncio.to_thread(mine.evaluate, front, f"location = '{stage.site.url('/next')}'")
        assert not (await asyncio.wait([watch], timeout=1))[0]
        is_through.append(True)
        await asyncio.to_thread(mine.evaluate, front, f"location = '{stage.site.url()}'")
        await watch
        return ""

    assert stage.posted(my_browser=True, hand_over=person) == [{"note": "First"}]
