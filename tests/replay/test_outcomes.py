"""A run succeeds on evidence alone, and sends a change once."""

import pytest
from aiohttp import web

from support.editing import after
from support.stage import SAVED, field, form, press, type_in

MEMO = form(field("Memo"))
FETCHED = field("Memo") + "<button onclick='post({memo: document.forms.length})'>Save</button>"
SIGN_IN = "<h1>Log in</h1>" + form(field("User") + field("Password", "type=password"))


def write_memo(page):
    type_in(page, "Memo", "Ring Monday")
    press(page, "Save")


def redirect(path):
    return web.Response(status=303, headers={"Location": path})


def outcomes(stage, answers):
    for answer, status, words in answers:
        stage.site.posts.clear()
        stage.site.answer = lambda _, answer=answer: answer
        end = stage.run()
        assert (end.status, len(stage.site.posts)) == (status, 1), (words, end.reason)
        assert words in (end.reason or "")


def test_each_answer_to_a_form_is_judged_for_what_it_is(stage):
    stage.show({"/": MEMO, "/login": SIGN_IN}, write_memo)
    outcomes(
        stage,
        [
            ("<p class=error>The books are shut.</p>", "failed", "shut.”; correct what it refused"),
            ("<p role=status>The entry was not saved.</p>", "failed", "was not saved"),
            (web.Response(status=500), "failed", "500; wait until"),
            (web.Response(status=504), "unknown", "may have made the change"),
            ("<h1>Hello</h1>", "unknown", "nothing shows"),
            (redirect("/login"), "needs_you", "sign-in"),
            ("<div class=toast>Saved successfully</div>", "succeeded", ""),
        ],
    )


def test_without_a_message_the_landing_page_is_the_evidence(stage):
    stage.site.answer = lambda _: redirect("/list")
    stage.show({"/": MEMO, "/list": "<h1>Memos</h1>"}, write_memo)
    outcomes(stage, [(redirect("/list"), "succeeded", ""), (MEMO, "unknown", "nothing shows")])


def test_the_sites_name_above_every_page_is_no_evidence(stage):
    stage.site.answer = lambda _: "<h1>Office</h1><h2>All set</h2>"
    stage.show("<h1>Office</h1>" + MEMO, write_memo)
    outcomes(stage, [("<h1>Office</h1><p>Shut today</p>" + MEMO, "unknown", "nothing shows")])


def test_a_refusal_inside_a_json_answer_fails_the_run(stage):
    stage.site.answer = lambda _: web.json_response({"ok": True})
    stage.show(FETCHED, write_memo)
    refused = web.json_response({"ok": False, "error": "Over quota"})
    outcomes(
        stage,
        [(web.json_response({"ok": True}), "succeeded", ""), (refused, "failed", "Over quota")],
    )


def test_a_message_that_was_there_before_is_no_evidence(stage):
    stage.show(FETCHED, write_memo)
    stage.serve(FETCHED + SAVED)
    outcomes(stage, [("", "unknown", "nothing shows")])


@pytest.mark.parametrize(
    ("page", "words"),
    [
        (form(field("Memo", "maxlength=4")), "the page shows “Ring”"),
        (form(field("Memo") + field("Owner", "required")), "Owner"),
        (
            form(field("Memo"), "<button onclick=\"return confirm('Bill them?')\">Save</button>"),
            "Bill them?",
        ),
    ],
)
def test_what_the_page_did_not_accept_is_never_sent(stage, page, words):
    stage.show(MEMO, write_memo)
    assert words in stage.refusal(page)


def test_a_field_that_the_page_clears_late_is_entered_again(stage):
    stage.show(MEMO, write_memo)
    wipes = "oninput=\"this.oninput = null; setTimeout(() => this.value = '', 400)\""
    assert stage.posted(form(field("Memo", wipes))) == [{"memo": "Ring Monday"}]


def test_nothing_is_typed_into_an_unexpected_sign_in_page(stage):
    stage.show(MEMO, write_memo)
    assert "login share" in stage.refusal(SIGN_IN, status="needs_you")


def test_a_wrong_password_needs_the_user_and_is_not_repeated_in_the_reason(stage):
    def task(page):
        type_in(page, "User", "kim")
        type_in(page, "Password", "open sesame")
        page.keyboard.press("Enter")
        page.get_by_text("Balance").wait_for()

    stage.site.answer = lambda fields: (
        redirect("/home")
        if fields["password"] == "open sesame"
        else f"<p role=alert>{fields['password']} is wrong</p>{SIGN_IN}"
    )
    stage.show({"/": SIGN_IN, "/home": "<h1>Balance</h1><p>12 units</p>"}, task)
    assert "12 units" in stage.run(secrets={"password": "open sesame"}).result
    end = stage.run(secrets={"password": "hunter22"})
    assert end.status == "needs_you"
    assert "is wrong" in end.reason
    assert "hunter22" not in repr(stage.events) + end.reason


def test_an_id_that_the_site_made_up_is_read_again(stage):
    numbers = iter([4711, 5822])
    stage.site.answer = lambda f: (
        SAVED if "note" in f else f"<p role=status>Order {next(numbers)} was created.</p>"
    )

    def task(page):
        write_memo(page)
        page.get_by_text("was created").wait_for()
        page.wait_for_timeout(200)
        page.goto(stage.site.url("/order?id=4711"))
        type_in(page, "Note", "Urgent")
        press(page, "Save")

    order = lambda q: form(field("Note") + f"<input type=hidden name=id value={q['id']}>")  # noqa: E731
    stage.show({"/": MEMO, "/order": order}, task)
    assert stage.posted()[1] == {"note": "Urgent", "id": "5822"}


def test_a_site_that_is_down_is_named(stage):
    stage.show(MEMO, write_memo)
    assert "answered 404; check that the page" in stage.refusal({})
    assert "answered 503; wait until" in stage.refusal(lambda _: web.Response(status=503))


def test_an_outage_on_the_way_is_not_taken_for_a_changed_page(stage):
    def task(page):
        page.get_by_role("link").click()
        write_memo(page)

    def down(**body):
        return lambda _: web.Response(status=503, **body)

    start = {"/": "<a href=/new>New memo</a>"}
    stage.show(start | {"/new": MEMO}, task)
    for pages in (
        {"/new": down()},
        {"/new": down(text="<h1>Back soon</h1>", content_type="text/html")},
        {"/new": "<script>fetch('/form')</script>", "/form": down()},
    ):
        end = stage.run(start | pages)
        assert "the site answered 503" in end.reason
        assert (end.status, [each.code for each in end.remedies]) == ("failed", ["wait_for_site"])


def test_a_reworded_button_is_judged_by_what_the_site_says_of_it(stage):
    buttons = "".join(f"<button name=do value={n}>{n}</button>" for n in ("Approve", "Reject"))
    pages = {"/": form(field("Memo"), buttons), "/approved": "<p role=status>Claim approved.</p>"}
    pages["/other"] = "<p role=status>The claim has been rejected.</p>"
    stage.site.answer = lambda _: redirect("/approved")
    shown = stage.show(pages, lambda page: (type_in(page, "Memo", "Fine"), press(page, "Approve")))
    commit = next(step for step in shown.steps() if step.commits)
    stage.workflow = after(shown, "change_step", step=commit.id, target="Reject")
    outcomes(
        stage,
        [
            (redirect("/other"), "succeeded", ""),
            ("<h1>Claim rejected</h1>", "succeeded", ""),
            ("<p role=status>It could not be rejected.</p>", "failed", "could not"),
            ("<h1>Should it really be rejected?</h1>", "unknown", "nothing shows"),
        ],
    )
    assert stage.site.posts == [{"memo": "Fine", "do": "Reject"}]


def test_a_rehearsal_says_so_if_the_browser_would_refuse_the_form(stage):
    stage.show(MEMO, write_memo)
    owner = field("Memo") + field("Owner", "required")
    assert "Owner" in stage.refusal(form(owner), rehearse=True)
    assert "Memo" in stage.refusal(form(field("Memo", "type=url")), rehearse=True)
    for page in (MEMO, form(owner, "<button formnovalidate>Save</button>")):
        stage.refusal(page, status="rehearsed", rehearse=True)
