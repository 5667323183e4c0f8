"""Rehearsing, resuming, and the things that a run asks a person for."""

from aiohttp import web

from alloyd.domain.runs import NodeFinished
from alloyd.runner.inputs import EarlierProgress
from support.stage import SAVED, field, form, press, type_in

MEMO = form(field("Memo"))
SIGN_IN = "<h1>Log in</h1>" + form(field("User") + field("Password", "type=password"))


def write_memo(page):
    type_in(page, "Memo", "Ring Monday")
    press(page, "Save")


def two_changes(stage):
    def task(page):
        write_memo(page)
        page.get_by_text("was saved").wait_for()
        page.wait_for_timeout(200)
        page.goto(stage.site.url("/next"))
        type_in(page, "Tag", "calls")
        press(page, "Save")

    stage.show({"/": MEMO, "/next": form(field("Tag"))}, task)


def test_a_rehearsal_changes_nothing_even_where_typing_saves(stage):
    two_changes(stage)
    end = stage.run(form(field("Memo", "oninput='post({draft: value})'")), rehearse=True)
    assert (end.status, stage.site.posts) == ("rehearsed", [])
    assert "Enter “Ring Monday” in “Memo”\n  Click “Save” (ready)" in end.result
    assert "not tried" in end.result
    assert end.notes == (f"Held back: POST {stage.site.url('/save')}.",)


def test_a_resumed_run_does_not_repeat_what_it_changed(stage):
    two_changes(stage)
    assert stage.run({"/": MEMO}).status == "failed"
    ends = [each for each in stage.events if isinstance(each, NodeFinished)]
    earlier = EarlierProgress(
        {each.node: each.outputs for each in ends if each.status == "succeeded"}
    )
    posts = stage.posted({"/": MEMO, "/next": form(field("Tag"))}, earlier=earlier)
    assert posts == [{"memo": "Ring Monday"}, {"tag": "calls"}]


def test_a_run_goes_on_once_a_person_has_signed_in(stage):
    stage.show(MEMO, write_memo)

    async def person(question):
        assert question.kind == "sign_in"
        stage.serve(MEMO)
        return ""

    stage.serve(SIGN_IN)
    assert stage.run(person=person).status == "succeeded"
    assert stage.site.posts == [{"memo": "Ring Monday"}]


def test_a_captcha_is_left_to_a_person(stage):
    stage.show(MEMO, write_memo)
    guarded = form(field("Memo") + "<iframe title=Captcha></iframe>")
    assert "captcha" in stage.refusal(guarded, status="needs_you")


def test_a_one_time_code_is_asked_for_after_the_password_has_been_sent(stage):
    def task(page):
        type_in(page, "User", "kim")
        type_in(page, "Password", "open sesame")
        page.keyboard.press("Enter")
        type_in(page, "Code", "135790")
        page.keyboard.press("Enter")
        page.get_by_text("Welcome").wait_for()

    async def person(question):
        assert (question.kind, len(stage.site.posts)) == ("code", 1)
        return "246801"

    code = "<h1>Verify</h1>" + form(field("Code", "autocomplete=one-time-code"))
    stage.site.answer = lambda fields: "<h1>Welcome</h1>" if "code" in fields else code
    stage.show(SIGN_IN, task)
    end = stage.run(secrets={"password": "open sesame"}, person=person)
    assert (end.status, stage.site.posts[1]) == ("succeeded", {"code": "246801"})


def test_signing_in_is_passed_when_a_shared_login_makes_it_needless(stage):
    def task(page):
        type_in(page, "User", "kim")
        type_in(page, "Password", "open sesame")
        page.keyboard.press("Enter")
        write_memo(page)

    onward = web.Response(status=303, headers={"Location": "/memo"})
    stage.site.answer = lambda fields: SAVED if "memo" in fields else onward
    stage.show({"/": SIGN_IN, "/memo": MEMO}, task)
    shared = {"cookies": [], "origins": []}
    assert stage.posted(MEMO, secrets={"password": "x"}, sign_ins=shared) == [
        {"memo": "Ring Monday"}
    ]
