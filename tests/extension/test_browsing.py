"""What the worker reports by itself, in a real browser."""

import json

from alloyd.domain.actions import Dialog, Request


def followed(rig, field):
    return [value for action in rig.seen("effect") if (value := getattr(action.followed, field))]


def test_an_address_is_kept_as_first_requested_and_back_is_an_action(rig, page, record):
    record("")
    page.goto(rig.site.url("/old?to=/new"))
    page.reload()
    page.go_back()
    assert [(a.kind, a.value, a.followed.url) for a in rig.seen("navigate", "back")] == [
        ("navigate", rig.site.url("/old?to=/new"), rig.site.url("/new")),
        ("navigate", rig.site.url("/new"), rig.site.url("/new")),
        ("back", rig.site.url(), rig.site.url()),
    ]


def test_a_link_and_a_pushed_state_are_effects_with_no_request(rig, page, record):
    record("""<button onclick="history.pushState(0, '', '/pushed')">Push</button>
        <a href="/next">Next</a>""")
    page.click("button")
    page.click("a")
    page.wait_for_url("**/next")
    assert followed(rig, "url") == [rig.site.url("/pushed"), rig.site.url("/next")]
    assert [a.target.name for a in rig.seen("click")] == ["Push", "Next"]
    assert not followed(rig, "requests")
    assert not rig.seen("navigate")


def test_a_form_gives_its_first_status_and_neither_query_nor_body(rig, page, record):
    record("""<form method=post action="/save?to=/saved&hush=1">
        <input type=hidden name=a value=hush><button>Save</button></form>""")
    page.click("button")
    page.wait_for_url("**/saved")
    saved = Request(method="POST", url=rig.site.url("/save"), status=303, kind="page")
    assert followed(rig, "requests") == [(saved,)]
    assert "hush" not in str(followed(rig, "url"))


def test_a_slow_request_is_dated_by_its_start_and_a_flush_waits_for_it(rig, page, record):
    record("""<button id=a onclick="fetch('/slow?wait=1', {method: 'PUT'})">A</button>
        <button id=b>B</button>""")
    with page.expect_request("**/slow*"):
        page.click("#a")
    page.wait_for_timeout(200)
    page.click("#b")
    order = [a.followed.requests[0].status if a.kind == "effect" else a.kind for a in rig.seen()]
    assert order == ["click", 200, "click"]


def test_a_graphql_query_is_told_from_a_mutation(rig, page, record):
    record("")
    for source in ["query Q { me }", "mutation { pay }", "query A { a } mutation B { b }"]:
        body = json.dumps({"query": source})
        page.evaluate("body => fetch('/graphql', {method: 'POST', body}).then(() => 0)", body)
    assert [r.query for (r,) in followed(rig, "requests")] == [True, False, False]


def test_a_pop_up_names_the_tab_in_which_its_actions_happen(rig, page, record):
    rig.site.pages["/pop"] = "<button>Inside</button>"
    record("""<button onclick="window.open('/pop', '', 'width=300')">Open</button>""")
    with page.expect_popup() as opening:
        page.click("button")
    opening.value.wait_for_load_state()
    rig.seen()
    opening.value.click("button")
    opener, inside = rig.seen("click")
    assert followed(rig, "opened_tab") == [inside.tab] != [opener.tab]
    assert not rig.seen("navigate")


def test_a_download_is_named(rig, page, record):
    record("""<a id=a href="/sales.csv">Sales</a> <a id=b href="/data" download="x.txt">Data</a>
        <a id=c download="made.txt">Made</a>
        <script>c.href = URL.createObjectURL(new Blob(["made here"]))</script>""")
    for link in ("#a", "#b", "#c"):
        with page.expect_download():
            page.click(link)
    names = followed(rig, "download")
    # Playwright saves files under names of its own, which only a response header overrules.
    assert (len(names), names[0]) == (3, "sales.csv")


def test_an_action_in_a_frame_has_the_address_and_title_of_its_tab(rig, page, record):
    rig.site.pages["/inner"] = "<title>Inner</title><button>Pay</button>"
    record(f"<title>Outer</title><iframe src='{rig.site.url('/inner', 'pay.localhost')}'></iframe>")
    page.frame_locator("iframe").locator("button").click()
    (click,) = rig.seen("click")
    assert (click.url, click.title, click.target.name) == (rig.site.url(), "Outer", "Pay")


def test_dialogs_are_reported_and_the_page_gets_its_answers(rig, page, record):
    rig.site.pages["/ask"] = """<button onclick="
        window.got = [alert('Hi'), confirm('Sure?'), confirm('Really?'), prompt('Name?')];
        location.hash = 'asked'">Ask</button>"""
    record("")
    page.goto(rig.site.url("/ask"))
    rig.seen()
    page.on("dialog", lambda d: d.dismiss() if d.message == "Really?" else d.accept("Ada"))
    page.click("button")
    assert page.evaluate("got") == [None, True, False, "Ada"]
    assert followed(rig, "dialogs") == [
        (Dialog(kind="alert", text="Hi"),),
        (Dialog(kind="confirm", text="Sure?"),),
        (Dialog(kind="confirm", text="Really?", accepted=False),),
        (Dialog(kind="prompt", text="Name?", answer="Ada"),),
    ]


def test_a_confirm_is_reported_though_the_page_leaves_at_once(rig, page, record):
    record("""<form method=post action=/gone onsubmit="return confirm('Delete?')">
        <button>Delete</button></form>""")
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("button")
    page.wait_for_url("**/gone")
    assert followed(rig, "dialogs") == [(Dialog(kind="confirm", text="Delete?"),)]


def test_dialogs_are_wrapped_only_while_watching(rig, page, record):
    record("<script>const native = confirm</script>")
    assert page.evaluate("[confirm === native, confirm.name]") == [False, "confirm"]
    rig.do(rig.capture.set_recording(False))
    assert page.evaluate("confirm === native")


def test_a_page_that_learns_the_dialog_channel_cannot_forge_an_action(rig, page, record):
    record("""<script>
        const send = dispatchEvent.bind(window);
        window.dispatchEvent = (event) => send(event) || void (window.channel = event.type);
        </script>""")
    page.evaluate("""() => {
        const forged = {id: "x", kind: "click", at: 1, told: {kind: "click"}};
        send(new CustomEvent(channel, {detail: forged}));
        for (let n = 0; n < 500; n++) {
            send(new CustomEvent(channel, {detail: {...forged, told: ["alert", "Hi", forged]}}));
        }
    }""")
    seen = rig.seen()
    assert {(a.kind, a.followed.dialogs) for a in seen} == {
        ("effect", (Dialog(kind="alert", text="Hi"),))
    }
    assert len(seen) < 10


def test_a_message_is_seen_however_it_comes_to_be_one(rig, page, record):
    record("""<h1>Orders</h1><p id=classed>By class</p><p id=roled>By role</p>
        <button onclick="classed.className = 'toast'">A</button>
        <button onclick="roled.role = 'status'">B</button>
        <button onclick="this.insertAdjacentHTML('afterend', '<p><b class=flash>Added')">
        C</button><button onclick="this.className = 'on'">D</button><p class=notice>By style</p>
        <style>button:not(.on) + .notice { display: none }</style>""")
    for button in page.locator("button").all():
        button.click()
    texts = [message.text for seen in followed(rig, "messages") for message in seen]
    assert texts == ["By class", "By role", "Added", "By style"]


def test_a_button_far_down_a_long_list_is_known_by_its_card(rig, page, record):
    record("".join(f"<div><b>Order {n}</b> <button>Mark</button></div>" for n in range(120)))
    for n in (0, 49, 50, 119):
        page.locator("button").nth(n).click()
    clicked = [(action.target.within.key, action.target.alike) for action in rig.seen("click")]
    assert clicked == [(f"Order {n}", 50) for n in (0, 49, 50, 119)]
