"""What a real browser keeps to itself across a pause, and at a bank."""

import re
import time

import pytest

from alloyd.domain.consent import Consent
from support.chromium import until

FORM = """<h1>Notes</h1><p role=status id=said></p>
<input id=a aria-label=A><input id=b aria-label=B>
<input id=c aria-label=C><input id=d aria-label=D value=Old>
<div contenteditable id=e aria-label=E></div>
<button>Press</button>"""


@pytest.fixture(params=["capture", "recording"])
def watch(request, rig, page):
    def switch(on):
        if request.param == "recording":
            rig.do(rig.capture.set_recording(on, paused=not on))
        else:
            until = None if on else time.time() + 3600
            rig.do(rig.capture.configure(Consent(on=True, paused_until=until)))

    yield switch
    rig.do(rig.capture.configure(Consent()))


def test_nothing_shown_or_typed_during_a_pause_is_stored_after_it(rig, page, watch):
    rig.site.pages["/"] = FORM
    watch(True)
    page.goto(rig.site.url())
    rig.seen()
    watch(False)
    page.evaluate("said.textContent = document.querySelector('h1').textContent = 'Hidden result'")
    for field in "abce":
        page.fill(f"#{field}", "Hidden")
    watch(True)
    for field, key in {"a": "End", "b": "Home", "d": "End", "e": "End"}.items():
        page.click(f"#{field}")
        page.keyboard.press(key)
        page.keyboard.type("er")
    page.fill("#c", "Fresh")
    page.click("button")
    assert not re.findall(".{40}Hidden", "".join(each.model_dump_json() for each in rig.seen()))
    entries = [(action.value, action.appended) for action in rig.seen("enter")]
    assert entries == [("er", True), ("er", True), ("er", True), ("Fresh", False)]
    assert len(rig.seen("unrecordable")) == 1


def test_a_sign_in_page_with_a_notice_of_insured_deposits_is_a_bank(rig, page):
    rig.site.pages["/in"] = "<h1>Hello</h1><input type=password><footer>Member FDIC</footer>"
    rig.site.pages["/"] = FORM
    rig.do(rig.capture.configure(Consent(on=True)))
    page.goto(rig.site.url("/in", "www.elm.localhost"))
    until(page, lambda: "elm.localhost" in rig.capture.banks.sites)
    page.goto(rig.site.url("/", "my.elm.localhost"))
    page.click("button")
    assert not rig.seen()
    rig.do(rig.capture.set_recording(True))
    page.click("button")
    assert len(rig.seen("click")) == 1
    rig.do(rig.capture.configure(Consent()))
