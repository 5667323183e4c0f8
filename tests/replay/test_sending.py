"""What a commit sends is checked before it leaves, and its answer is judged however it comes."""

import json

import pytest
from aiohttp import web

from alloyd.domain.runs import commits
from support.daemon import free_port
from support.stage import SAVED, field, form, press, type_in

NEW = {"memo": "Ring Friday"}
SEND = """<script>const memo = document.querySelector('input');
const send = (body, path = '/save') => fetch(path, {method: 'POST', body: JSON.stringify(body)});
const say = (text) => document.body.insertAdjacentHTML('beforeend', `<p role=status>${text}</p>`);
const saved = () => say('The entry was saved.');</script>"""


def scripted(on_click):
    return field("Memo") + f'<button onclick="{on_click}">Save</button>' + SEND


def write_memo(page):
    type_in(page, "Memo", "Ring Monday")
    press(page, "Save")


def test_a_request_without_the_value_is_stopped_and_leaves_no_doubt(stage):
    stage.show(scripted("send({kind: 1, memo: memo.value}).then(saved)"), write_memo)
    for script in (
        "send({kind: 1, memo: 'Ring Monday'}).then(saved)",
        "send({kind: 1}).then(saved)",
        "send({}).catch(() => send({})).finally(saved)",
    ):
        assert "without “Ring Friday”" in stage.refusal(scripted(script), values=NEW)
        assert commits(stage.events) == (set(), [])
    assert len(stage.posted(scripted("send({text: memo.value}).then(saved)"), values=NEW)) == 1


def test_a_form_without_the_value_is_stopped(stage):
    stage.show(form(field("Memo")), write_memo)
    unnamed = form("<label>Memo <input></label><input type=hidden name=token value=x>")
    assert "without “Ring Friday”" in stage.refusal(unnamed, values=NEW)
    assert commits(stage.events) == (set(), [])


def test_a_request_from_another_sites_frame_is_checked_too(stage):
    def framed(on_click):
        return {"/": "<iframe title=Memo src=ELSEWHERE/memo></iframe>", "/memo": scripted(on_click)}

    stage.show(
        framed("send({memo: memo.value}).then(saved)"),
        lambda page: (
            page.frame_locator("iframe").get_by_label("Memo").press_sequentially("Ring Monday"),
            page.frame_locator("iframe").get_by_role("button").click(),
        ),
    )
    stale = framed("send({memo: 'Ring Monday'}).then(saved)")
    assert "without “Ring Friday”" in stage.refusal(stale, values=NEW)


def test_a_stopped_request_after_another_change_stays_in_doubt(stage):
    stage.show(scripted("send({memo: memo.value}).then(saved)"), write_memo)
    end = stage.run(scripted("send({}, '/open').then(() => send({}))"), values=NEW)
    assert (end.status, len(stage.site.posts), len(commits(stage.events)[1])) == ("unknown", 1, 1)


def test_other_calls_to_the_same_route_go_through(stage):
    calls = "send({lock: 1}).then(() => send({memo: memo.value})).then(() => send({})).then(saved)"
    stage.show(scripted(calls), write_memo)
    assert len(stage.posted(values=NEW)) == 3


def test_a_first_answer_that_the_page_retried_is_no_failure(stage):
    again = "const go = () => send({memo: memo.value}).then((r) => r.ok ? saved() : go()); go()"
    stage.show(scripted(again), write_memo)
    stage.site.answer = lambda _: SAVED if stage.site.posts[1:] else web.Response(status=503)
    assert len(stage.posted(values=NEW)) == 2


@pytest.fixture
def socket_site(stage):
    """A page that saves over a socket, and the memos that were kept. It refuses any for Sunday."""
    kept, port = [], free_port()

    async def talk(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for frame in socket:
            memo = json.loads(frame.data)["memo"]
            is_refused = "Sunday" in memo
            kept.extend([] if is_refused else [memo])
            await socket.send_json({"error": "Shut that day"} if is_refused else {"ok": True})
        return socket

    app = web.Application()
    app.router.add_get("/", talk)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    stage.do(runner.setup())
    stage.do(web.TCPSite(runner, "127.0.0.1", port).start())
    page = scripted("line.send(JSON.stringify({memo: memo.value}))")
    page += f"""<script>const line = new WebSocket('ws://127.0.0.1:{port}');
    line.onmessage = ({{data}}) => JSON.parse(data).ok && saved();</script>"""
    yield page, kept
    stage.do(runner.cleanup())


def test_a_save_over_a_socket_is_accepted_or_refused(stage, socket_site):
    page, kept = socket_site
    stage.show(page, write_memo)
    assert stage.run(values=NEW).status == "succeeded"
    end = stage.run(values={"memo": "Ring Sunday"})
    assert (end.status, kept) == ("failed", ["Ring Monday", "Ring Friday"])
    assert "Shut that day" in end.reason


def test_a_filter_by_post_and_a_form_that_redraws_itself_are_no_commits(stage):
    kinds = "<option>Letter<option>Parcel"
    redraws = (
        f"<label>Kind <select name=kind onchange=\"send({{}}, '/form')\">{kinds}</select></label>"
    )
    filters = "<form method=post action=/>" + field("Town") + "<button>Filter</button></form>"
    page = filters + form(redraws + field("Memo")) + SEND
    stage.site.answer = lambda fields: page if "town" in fields else SAVED

    def task(page):
        type_in(page, "Town", "Ghent")
        press(page, "Filter")
        page.wait_for_timeout(300)
        page.get_by_label("Kind").focus()
        page.keyboard.press("ArrowDown")
        write_memo(page)

    workflow = stage.show(page, task)
    assert [step.aim.target.name for step in workflow.steps() if step.commits] == ["Save"]
    assert stage.posted(values=NEW)[-1] == {"kind": "Parcel"} | NEW


def test_a_run_has_the_language_zone_and_window_of_its_demonstration(stage):
    seen = "[navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, innerWidth]"
    page = field("Memo") + f'<button onclick="post({{seen: {seen}}})">Save</button>'

    def task(page):
        devtools = page.context.new_cdp_session(page)
        devtools.send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
        devtools.send(
            "Emulation.setUserAgentOverride", {"userAgent": "x", "acceptLanguage": "de-CH"}
        )
        page.set_viewport_size({"width": 910, "height": 640})
        page.reload()
        page.wait_for_timeout(150)
        write_memo(page)

    stage.show(page, task)
    assert stage.posted() == [{"seen": "de-CH,Asia/Tokyo,910"}]


def test_two_sites_are_never_one_node(stage):
    def task(page):
        page.get_by_text("Partner").click()
        page.wait_for_timeout(300)
        write_memo(page)

    pages = {"/": "<a href=ELSEWHERE/memo>Partner</a>", "/memo": form(field("Memo"))}
    nodes = [node for node in stage.show(pages, task).nodes if node.steps]
    assert [len({step.site for step in node.steps}) for node in nodes] == [1, 1]
    assert stage.posted(values=NEW) == [NEW]
