"""Plants secrets wherever a page can hold one, then looks in all that Alloy writes or says."""

import base64
import json
from contextlib import closing
from pathlib import Path
from urllib.parse import quote, quote_plus

import pytest

from support.capturing import Servers, Site
from support.chromium import paired_chromium, until
from support.daemon import PASSPHRASE, Daemon

NAME = "Pay"
SECRETS = {
    "password": "tawny Owl+réed 47",
    "revealed": "marsh-harrier-glides",
    "by_get": "quiet/plover&wades",
    "prompted": "bittern-booms-twice",
    "code": "73920418",
    "boxed": "qzjxvkwy",
    "card": "4532 0151 1283 0366",
    "pasted": "5425 2334 3010 9903",
    "titled": "3742 454554 00126",
    "chosen": "6011 0009 9013 9424",
    "iban": "DE89 3704 0044 0532 0130 00",
    "ssn": "536-90-4399",
    "key": "ghp_" + "q7Zp2LmXv9KdTR4wYb8NcHs3JfUe6GaQ",
    "token": "7c1e9b40d2f85a63e0b7",
    "own": "EMP-004211",
    "offline": "4916 3385 0608 2832",
    "cookie": "session-of-the-nightjar",
    "stored": "stored-for-the-curlew",
    "given": "given-once-to-the-snipe",
    "backup": "a passphrase for the backup",
    "passphrase": PASSPHRASE,
}
ORDINARY = "Leave it with Mrs Okonkwo"
PAGES = {
    "/": """<title>Sign in</title><h1>Sign in</h1>
        <form method=post action="/session?to=/pay%3Faccess_token%3D{token}">
        <label>Password <input id=password type=password></label>
        <button type=button id=check onclick="said.textContent = password.value + ' is weak'"
        >Check</button><p id=said role=alert></p>
        <label>Second <input id=revealed type=password></label>
        <button type=button id=show onclick="revealed.type = 'text'">Show</button>
        <label>Bestätigungscode <input id=code></label><div id=boxes>
        <input maxlength=2><input maxlength=2><input maxlength=2><input maxlength=2></div>
        <button id=go>Sign in</button></form><script>document.cookie = "s={cookie}"</script>""",
    "/pay": """<title>Card {titled}</title><h1>Account of {own}</h1>
        <table><tr><td>{iban}<td><button id=use>Use {iban}</button></table><p id=ssn>{ssn}</p>
        <label>Numéro de carte <input id=card></label>
        <label>Saved <select id=chosen><option>None<option>{chosen}</select></label>
        <label>Remark <textarea id=pasted></textarea></label><label>Tag <input id=key></label>
        <label>Delivery <input id=ordinary></label>
        <button id=ask onclick="prompt('Your password?')">Approve</button>
        <form action=/done><input id=by_get name=w type=password>
        <button id=pay>Pay</button></form>""",
    "/done": "<h1>Paid</h1><p role=status>Charged to {card}</p><button>Keep {offline}</button>",
}


def spellings(secret):
    texts = {secret, secret.replace(" ", "").replace("-", ""), quote(secret), quote_plus(secret)}
    texts |= {json.dumps(secret)[1:-1], secret.encode().hex()}
    # The last characters of base64 depend on what follows.
    texts.add(base64.b64encode(secret.encode()).decode()[:-4])
    return [text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16-le")]


def leaks(places, secrets=SECRETS):
    return [
        (name, place)
        for name, secret in secrets.items()
        for place, content in places.items()
        if any(spelling in content for spelling in spellings(secret))
    ]


def files_in(*folders):
    found = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {str(path): str(path).encode() + path.read_bytes() for path in found}


def demonstrate(page, url):
    page.on("dialog", lambda dialog: dialog.accept(SECRETS["prompted"]))
    page.goto(url)
    page.type("#password", SECRETS["password"])
    page.click("#check")
    page.click("#show")
    page.type("#revealed", SECRETS["revealed"])
    page.type("#code", SECRETS["code"])
    for place, box in enumerate(page.locator("#boxes input").all()):
        box.press_sequentially(SECRETS["boxed"][place * 2 :][:2])
    page.click("#go")
    page.click("#use")
    page.click("#ssn", click_count=3, position={"x": 5, "y": 5})
    page.type("#card", SECRETS["card"])
    page.press("#chosen", "ArrowDown")
    page.fill("#pasted", f"Or use {SECRETS['pasted']}, please")
    page.fill("#key", SECRETS["key"])
    page.fill("#ordinary", ORDINARY)
    page.click("#ask")
    page.type("#by_get", SECRETS["by_get"])
    page.click("#pay")
    page.wait_for_url("**/done?*")


class Witness:
    """Keeps all that each command printed, and the files as they were while Alloy ran."""

    def __init__(self, folder):
        self.daemon = Daemon(folder / "alloy")
        self.daemon.log.parent.mkdir()
        self.printed = {}
        self.files = {}

    def call(self, *words, stdin="", check=True):
        done = self.daemon.call(*words, stdin=stdin, check=check)
        self.printed[f"{len(self.printed)}: {words[0]}"] = (done.stdout + done.stderr).encode()
        return done

    def connected(self):
        return self.daemon.client.get("/status")["extension_connected"]


def capture(witness, profile, url):
    folder = Path(witness.call("extension").stdout.strip())
    witness.call("pattern", "add", r"EMP-\d{6}")
    with paired_chromium(folder, profile, witness.connected) as chromium:
        page = chromium.new_page()
        witness.call("capture", "on")
        witness.call("record", "start", NAME)
        demonstrate(page, url)
        witness.call("record", "stop")
        witness.daemon.kill()
        witness.files |= {f"{k}, killed": v for k, v in files_in(witness.daemon.home).items()}
        page.click("button")
        worker = chromium.service_workers[-1]
        until(page, lambda: "Keep" in str(worker.evaluate("chrome.storage.local.get()")))
        outbox = files_in(profile / "Default" / "Local Extension Settings")
        assert b"Keep" in b"".join(outbox.values())
        witness.files |= outbox
        witness.daemon.start()
        until(page, witness.connected)
        witness.call("capture", "off")


def use(witness):
    """Commands that take a secret, rightly and wrongly."""
    parameters = witness.daemon.json("show", NAME)["parameters"]
    first, *others = (each["name"] for each in parameters if each["kind"] == "secret")
    witness.call("secret", "set", NAME, first, stdin=SECRETS["stored"])
    for wrong in ((NAME, "unknown"), ("Unknown", first)):
        assert witness.call("secret", "set", *wrong, stdin=SECRETS["given"], check=False).returncode
    values = [f"--set={name}={SECRETS['given']}" for name in others]
    for words in ([*values, "--yes"], [f"--set=unknown={SECRETS['given']}"]):
        witness.call("run", NAME, *words, check=False)
    witness.call("backup", str(witness.daemon.log.with_name("backup")), stdin=SECRETS["backup"])
    for words in (["show", NAME], ["show", NAME, "--json"], ["runs", "--json"], ["events"]):
        witness.call(*words)
    witness.call("export", NAME)


@pytest.fixture(scope="module")
def witness(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    seen = Witness(folder)
    seen.daemon.start()
    try:
        with closing(Servers()) as servers:
            site = Site(servers)
            site.pages |= {path: html.format(**SECRETS) for path, html in PAGES.items()}
            capture(seen, folder / "profile", site.url())
            use(seen)
        seen.log = seen.call("events", "--json").stdout
    finally:
        seen.daemon.stop()
    seen.files |= files_in(seen.daemon.log.parent)
    return seen


def test_no_command_prints_a_secret(witness):
    assert leaks(witness.printed) == []


def test_no_file_or_log_holds_a_secret(witness):
    assert {"events.db", "keys.db", "daemon.log", "backup"} <= {Path(f).name for f in witness.files}
    assert leaks(witness.files) == []


def test_what_is_ordinary_is_captured_and_no_file_shows_it(witness):
    ordinary = {"entry": ORDINARY, "site": "shop.localhost"}
    assert len(leaks({"events": witness.log.encode()}, ordinary)) == len(ordinary)
    own = {path: content for path, content in witness.files.items() if "/profile/" not in path}
    assert leaks(own, ordinary) == []


def test_every_planted_secret_was_seen_and_withheld(witness):
    events = [json.loads(line)["event"] for line in witness.log.splitlines()]
    actions = {each["id"]: each for event in events for each in event.get("actions", ())}
    entries = [each.get("secret") for each in actions.values() if each["kind"] == "enter"]
    assert entries == [*["password"] * 2, *["code"] * 5, "card", "card", "key", None, "password"]
    for marked in ("⟧ is weak", "token=⟦", "Card ⟦", "of ⟦", "Use ⟦", "w=⟦", "to ⟦", "Keep ⟦"):
        assert marked in json.dumps(actions, ensure_ascii=False)
