"""When and where a real browser watches, and what it gives away."""

import time

import pytest

from alloyd.browser.launching.storage import for_playwright
from alloyd.domain.consent import Consent
from alloyd.errors import AlloyError
from support.capturing import SOCKET_PATH
from support.chromium import until

BUTTON = "<button>Press</button>"
CARD = "4111111111111111"
BANK = "www.vault.localhost"


@pytest.fixture
def consent(rig, page):
    rig.site.pages["/"] = BUTTON
    yield lambda **fields: rig.do(rig.capture.configure(Consent(**fields)))
    rig.do(rig.capture.configure(Consent()))


@pytest.fixture
def sent(rig, monkeypatch):
    """All that leaves the browser, before the daemon has judged it."""
    arrived, receive = [], rig.capture.receive

    async def overhear(actions, port):
        arrived.extend(actions)
        await receive(actions, port)

    def text():
        rig.seen()
        return "".join(action.model_dump_json() for action in arrived)

    monkeypatch.setattr(rig.capture, "receive", overhear)
    return text


def visit(rig, page, url):
    page.goto(url)
    rig.seen()


def listening(chromium, frame_url):
    """Whether the extension's script in the frame at that address has its listeners on."""
    return chromium.service_workers[0].evaluate(
        """async (url) => {
            for (const {id} of await chrome.tabs.query({url: "http://*/*"})) {
                const target = {tabId: id, allFrames: true};
                // This runs in the script's own world, so its listeners get this very object.
                const func = () => {
                    let isHeard = false;
                    const composedPath = () => (isHeard = true, []);
                    dispatchEvent(Object.assign(new Event("click"), {composedPath}));
                    return [location.href, isHeard];
                };
                for (const {result} of await chrome.scripting.executeScript({target, func})) {
                    if (result[0] === url) return result[1];
                }
            }
        }""",
        frame_url,
    )


def test_capture_is_off_in_the_page_until_turned_on(rig, chromium, page, consent, sent):
    visit(rig, page, rig.site.url())
    page.click("button")
    assert (listening(chromium, page.url), sent()) == (False, "")
    consent(on=True)
    page.click("button")
    assert listening(chromium, page.url) is True
    consent(on=False)
    page.click("button")
    assert listening(chromium, page.url) is False
    assert [action.kind for action in rig.seen()] == ["click"]


def test_a_pause_ends_by_itself(rig, chromium, page, consent):
    visit(rig, page, rig.site.url())
    consent(on=True, paused_until=time.time() + 3600)
    page.click("button")
    assert not rig.seen()
    consent(on=True, paused_until=time.time() + 0.3)
    until(page, lambda: listening(chromium, page.url))
    page.click("button")
    assert len(rig.seen("click")) == 1


def test_nothing_of_an_excluded_site_leaves_the_browser(rig, chromium, page, consent, sent):
    bank, inner = rig.site.url("/bank", BANK), rig.site.url("/inner", "pay.localhost")
    rig.site.pages["/inner"] = "<button>Inner</button>"
    rig.site.pages["/bank"] = f"""<h1>Balance</h1><iframe src="{inner}"></iframe>
        <button onclick="fetch('{rig.site.url("/leak")}', {{method: 'POST', mode: 'no-cors'}})"
        >Transfer</button>"""
    rig.site.pages["/"] = f"""<iframe src="{bank}" width=600 height=400></iframe>
        <button onclick="fetch('{bank}', {{method: 'POST', mode: 'no-cors'}})
            .then(() => location = '{bank}')">Go</button>"""
    consent(on=True, excluded=("vault.localhost",))
    visit(rig, page, rig.site.url())
    assert [listening(chromium, url) for url in (page.url, bank, inner)] == [True, False, False]
    page.frame_locator("iframe").frame_locator("iframe").locator("button").click()
    page.frame_locator("iframe").locator("button").click()
    page.click("button")
    page.wait_for_url(bank)
    page.click("button")
    page.reload()
    visit(rig, page, rig.site.url("/after"))
    assert [
        word
        for word in ("vault", "/bank", "Balance", "Transfer", "Inner", "leak")
        if word in sent()
    ] == []
    assert [action.kind for action in rig.seen()] == ["navigate", "click", "navigate"]


def test_excluding_a_site_stops_a_tab_that_is_open(rig, chromium, page, consent):
    consent(on=True)
    visit(rig, page, rig.site.url("/", BANK))
    consent(on=True, excluded=("Vault.localhost.",))
    assert listening(chromium, page.url) is False


@pytest.mark.parametrize(("host", "clicks"), [("shop.localhost", 1), (BANK, 0)])
def test_a_blank_pop_up_counts_as_the_site_that_wrote_it(rig, page, consent, host, clicks):
    consent(on=True, excluded=("vault.localhost",))
    visit(rig, page, rig.site.url("/", host))
    with page.expect_popup() as opening:
        page.evaluate("html => { window.open().document.body.innerHTML = html }", BUTTON)
    rig.seen()
    opening.value.click("button")
    assert len(rig.seen("click")) == clicks


def test_only_the_chosen_sites_are_captured_and_never_alloys_own(rig, page, consent, sent):
    consent(on=True, only=("shop.localhost", "127.0.0.1"))
    allowed = [rig.site.url("/", "eu.shop.localhost"), rig.site.url("/", "127.0.0.1")]
    for url in (*allowed, rig.site.url("/", "workshop.localhost"), f"http://127.0.0.1:{rig.port}/"):
        visit(rig, page, url)
        page.click("button")
    assert [action.url for action in rig.seen("click")] == allowed
    assert "workshop" not in sent()
    assert "Studio" not in sent()


def test_what_the_worker_adds_is_redacted_before_it_leaves(rig, page, consent, sent):
    rig.site.pages["/inner"] = """<button onclick="prompt('Your password?')">Ask</button>"""
    rig.site.pages["/"] = f"<title>Card {CARD} of EMP-1234</title><iframe src=/inner></iframe>"
    consent(on=True, patterns=(r"EMP-\d+",))
    page.on("dialog", lambda dialog: dialog.accept("hunter2"))
    visit(rig, page, rig.site.url(f"/?number={CARD}"))
    page.frame_locator("iframe").locator("button").click()
    assert [secret for secret in (CARD, "EMP-1234", "hunter2") if secret in sent()] == []
    assert "Your password?" in sent()
    assert rig.seen("click")[0].title == rig.capture.redactor.text(page.title())


def test_no_piece_of_a_secret_leaves_with_an_edit_or_a_widget(rig, page, record, sent):
    note = "Ring the bank on Monday morning and ask about card 5555 5555 5555 4444"
    chips = "<b>4012</b> <b>8888</b> <b>8888</b> <b>1881</b>"
    record(f"""<p><textarea id=a aria-label=Note>{note}</textarea>
        <p><textarea id=b aria-label=Task>{note} and then call me</textarea>
        <p><input id=c type=password value="plum orchard gate">
        <p><input id=d aria-label=Account onclick="e.innerHTML = '{chips}'"><span id=e></span>""")
    for field, start, end, text in (
        ("#a", len(note) - 4, len(note), "4445"),
        ("#b", len(note) + 9, len(note) + 9, " please"),
        ("#c", 5, 12, "meadow"),
    ):
        page.focus(field)
        page.locator(field).evaluate("(it, span) => it.setSelectionRange(...span)", [start, end])
        page.keyboard.insert_text(text)
    page.click("#d")
    pieces = ('"4444"', "5555 4444", "plum", "orchard", "meadow", '"8888"')
    assert [piece for piece in pieces if piece in sent()] == []
    assert [(a.value.strip(), a.appended) for a in rig.seen("enter")[1:2]] == [("please", True)]
    assert '"added":["⟦card:' in sent()


def test_forgetting_takes_an_entry_that_was_still_being_typed(rig, page, consent):
    rig.site.pages["/"] = "<input aria-label=Note>"
    consent(on=True)
    visit(rig, page, rig.site.url("/", BANK))
    page.type("input", "regret")
    assert rig.do(rig.capture.forget(site="vault.localhost")) >= 1
    page.keyboard.press("Tab")
    assert not rig.seen()


def test_a_page_can_neither_forge_an_action_nor_open_the_socket(rig, page, consent):
    rig.site.pages["/"] = """<form onsubmit="return false"><input id=t><input id=c type=checkbox>
        <select id=s><option>A<option>B</select><button id=b>Pay</button></form>"""
    consent(on=True)
    visit(rig, page, rig.site.url())
    rig.since = time.time()
    outcome = page.evaluate(
        """async ([address, token]) => {
            t.value = "forged"; s.value = "B"; c.checked = true;
            for (const element of [t, c, s, b]) {
                for (const type of ["pointerdown", "pointerup", "click", "dblclick", "keydown",
                        "beforeinput", "input", "change", "focusout", "submit", "copy"]) {
                    const event = new Event(type, {bubbles: true, cancelable: true});
                    element.dispatchEvent(Object.assign(event, {key: "Enter"}));
                }
            }
            postMessage({type: "actions", actions: [{id: "x", kind: "click", at: 1}]}, "*");
            const socket = new WebSocket(address);
            return new Promise((resolve) => {
                socket.onopen = socket.onerror = (event) => resolve(event.type);
            });
        }""",
        [f"ws://127.0.0.1:{rig.port}{SOCKET_PATH}", rig.pairing.token],
    )
    assert (outcome, rig.seen()) == ("error", [])


@pytest.mark.parametrize(
    "script",
    [
        "c.click()",
        "l.click()",
        "t.focus(); document.execCommand('insertText', false, 'forged'); t.blur()",
        "t.focus(); document.execCommand('insertHTML', false, 'forged'); t.blur()",
        "f.requestSubmit()",
    ],
)
def test_a_page_cannot_have_the_browser_forge_an_action(rig, page, consent, script):
    rig.site.pages["/"] = f"""<form id=f onsubmit="return false"><input id=t>
        <label id=l><input id=c type=checkbox></label></form>
        <script>setInterval(() => {{ {script} }}, 50)</script>"""
    consent(on=True)
    visit(rig, page, rig.site.url())
    time.sleep(0.3)
    assert [action.kind for action in rig.seen()] == ["navigate"]


def test_a_person_ticks_by_mouse_label_key_or_a_scripted_stand_in(rig, page, record):
    record("""<input id=a type=checkbox><label><input type=checkbox>B</label>
        <input id=c type=checkbox><p onclick="d.click()">D</p><input id=d type=checkbox>""")
    page.click("#a")
    page.click("label")
    page.press("#c", "Space")
    page.click("p")
    assert [action.checked for action in rig.seen("tick")] == [True] * 4


def test_a_person_enters_by_key_picker_or_editor(rig, page, record):
    record("""<input id=a><input id=b type=date><input id=c type=number value=1>
        <input id=d type=range><div id=e contenteditable><p>Old</p></div>""")
    page.fill("#a", "pasted")
    page.type("#b", "01012030")
    page.press("#c", "ArrowUp")
    page.press("#d", "End")
    page.fill("#e", "New")
    assert [a.value for a in rig.seen("enter")] == ["pasted", "2030-01-01", "2", "100", "New"]


def test_private_windows_are_closed_to_the_extension(chromium):
    worker = chromium.service_workers[0]
    assert worker.evaluate("chrome.runtime.getManifest().incognito") == "not_allowed"
    assert worker.evaluate("chrome.extension.isAllowedIncognitoAccess()") is False


def test_the_badge_shows_the_state_and_never_hides_watching(rig, chromium, consent):
    def badge(state):
        rig.do(rig.capture.show(state))
        rig.do(rig.capture.configure(rig.capture.consent))
        return chromium.service_workers[0].evaluate("chrome.action.getBadgeText({})")

    assert [badge(s) for s in ("running", "needs_you", "locked", "off")] == ["RUN", "!", "LOCK", ""]
    consent(on=True)
    assert [badge(state) for state in ("running", "off")] == ["•RUN", "ON"]
    rig.do(rig.capture.set_recording(True))
    assert badge("recording") == "REC"


def test_a_sign_in_holds_what_the_host_would_be_sent_and_no_more(rig, chromium, page):
    domains = {"own": "app.shop.test", "parent": ".shop.test", "apex": "shop.test"}
    domains |= {"sibling": "mail.shop.test", "child": "x.app.shop.test", "alike": ".hop.test"}
    chromium.add_cookies(
        [
            {"name": name, "value": "1", "domain": domain, "path": "/in", "httpOnly": True}
            for name, domain in domains.items()
        ]
    )
    chromium.new_page().goto(rig.site.url("/", BANK))
    chromium.pages[-1].evaluate("localStorage.other = 'no'")
    page.goto(rig.site.url())
    page.evaluate("localStorage.token = 'abc'; localStorage.cache = 'x'.repeat(2e6)")
    page.evaluate(
        """async () => {
          const hmac = {name: "HMAC", hash: "SHA-256"};
          const key = await crypto.subtle.generateKey(hmac, false, ["sign"]);
          const [long, large] = [Array(1001).fill(1), ["x".repeat(6e5)]];
          for (const [name, values] of Object.entries({small: [1], long, large, bound: [1, key]})) {
            const opening = indexedDB.open(name);
            opening.onupgradeneeded = () => {
              const store = opening.result.createObjectStore("all");
              values.forEach((value, at) => store.put(value, at));
            };
            await new Promise((done) => { opening.onsuccess = done });
          }
        }"""
    )
    state = rig.do(rig.capture.sign_in(["app.shop.test", f"Shop.localhost:{rig.site.port}"]))
    assert {(c["name"], c["httpOnly"]) for c in state["cookies"]} == {
        ("own", True),
        ("parent", True),
    }
    (stored,) = state["origins"]
    assert stored["origin"] == rig.site.url("")
    assert stored["localStorage"] == [{"name": "token", "value": "abc"}]
    assert [each["name"] for each in stored["databases"]] == ["small"]
    run = chromium.browser.new_context(storage_state=for_playwright(state))
    assert len(run.cookies("http://app.shop.test/in")) == 2
    run.close()


def test_an_order_that_fails_is_not_called_done(rig, chromium):
    with pytest.raises(AlloyError, match="could not do that"):
        rig.do(rig.capture.ask_all({"type": "dance"}))
