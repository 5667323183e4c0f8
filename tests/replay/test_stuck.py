"""A run ends, and says why, whatever becomes of its page, its browser or its connection."""

import os
import signal

import psutil
import pytest
from aiohttp import web

from alloyd.browser import effects
from alloyd.browser.guards import watchdog
from alloyd.domain.runs import CommitSent
from support.stage import SAVED, field, form, press, type_in

from .test_conditions import two_memos
from .test_loops import BILLS, paged, repeat

MEMO = form(field("Memo"))
FREEZE = "for (;;);"


def write_memo(page):
    type_in(page, "Memo", "Ring Monday")
    press(page, "Save")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "FROZEN_SECONDS", 2)


def test_a_page_that_freezes_ends_the_run(stage, impatient):
    stage.show(MEMO, write_memo)
    assert "the page froze" in stage.refusal(form(field("Memo", f"oninput='{FREEZE}'")))
    end = stage.run(form(field("Memo"), f"<button onclick='{FREEZE}'>Save</button>"))
    assert end.status == "unknown"
    assert "the page froze after a change was sent" in end.reason
    assert stage.posted(MEMO) == [{"memo": "Ring Monday"}]


def test_a_loop_ends_at_the_row_where_the_page_froze(stage, impatient):
    row = "<tr><td>{0}<td>{1}<td><button onclick=\"post({{bill: '{0}'}})\">Pay</button>"
    stage.show(paged(BILLS, row), lambda page: page.get_by_text("Pay").first.click())
    repeat(stage)
    end = stage.run(paged(BILLS, row.replace("post(", FREEZE + "post(")))
    assert (end.status, "the page froze" in end.reason) == ("unknown", True)
    assert sum(isinstance(each, CommitSent) for each in stage.events) == 1


def test_a_slow_answer_is_no_frozen_page_but_a_step_has_an_end(stage, impatient, monkeypatch):
    stage.show(MEMO, write_memo)
    assert len(stage.posted(MEMO.replace("/save", "'/save?wait=3'"))) == 1
    monkeypatch.setattr(watchdog, "STEP_SECONDS", 5)
    end = stage.run(MEMO.replace("/save", "'/save?wait=8'"))
    assert (end.status, "had not ended after 5 seconds" in end.reason) == ("unknown", True)


async def browser_process(browsers):
    async with browsers.context() as context:
        session = await context.browser.new_browser_cdp_session()
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
    return psutil.Process(next(each["id"] for each in processes if each["type"] == "browser"))


@pytest.mark.parametrize("victim", ["browser", "driver"])
def test_a_browser_lost_during_a_save_is_reported_and_replaced(stage, victim):
    stage.show(MEMO, write_memo)
    process = stage.do(browser_process(stage.browsers))
    if victim == "driver":
        process = next(each for each in process.parents() if each.ppid() == os.getpid())
    stage.site.answer = lambda _: process.send_signal(signal.SIGKILL) or "<p>Wait</p>"
    end = stage.run()
    assert end.status == "unknown"
    assert "the browser was lost after a change was sent" in end.reason
    stage.site.answer = lambda _: SAVED
    assert len(stage.posted()) == 2


def test_an_answer_that_the_page_never_reads_is_judged(stage, monkeypatch):
    monkeypatch.setattr(effects, "ANSWER_SECONDS", 8)
    save = "fetch('/save', {method: 'POST'}).then(() => said.innerText = 'Saved.')"
    page = field("Memo") + f'<button onclick="{save}">Save</button><p role=status id=said></p>'
    body = {"ok": True}
    stage.site.answer = lambda _: web.json_response(body, headers={"Cache-Control": "no-store"})
    stage.show(page, write_memo)
    assert len(stage.posted()) == 1
    body["error"] = "Over quota"
    assert stage.run().status == "failed"


class HangUp(web.StreamResponse):
    async def prepare(self, request):
        request.transport.close()
        raise ConnectionResetError


def test_a_change_is_sent_once_when_its_connection_closes_with_no_answer(stage):
    stage.show(MEMO, write_memo)
    stage.site.answer = lambda _: SAVED if len(stage.site.posts) > 1 else HangUp()
    end = stage.run()
    assert (end.status, stage.site.posts) == ("unknown", [{"memo": "Ring Monday"}])


def test_a_run_that_freezes_after_a_confirmed_change_does_not_advise_another(stage, impatient):
    pages, _, _ = two_memos(stage)
    end = stage.run(pages | {"/second": form(field("Tag", f"oninput='{FREEZE}'"))})
    assert ("the page froze" in end.reason, len(stage.site.posts)) == (True, 1)
    reasons = [getattr(each, "reason", None) or "" for each in (end, *stage.events)]
    assert not [each for each in reasons if "again" in each]
