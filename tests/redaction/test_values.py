"""Secrets found by their shape, by the daemon and by the page alike."""

import hmac
import json
import random
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import Page

from alloyd.domain.actions import Action
from alloyd.redaction import checks
from alloyd.redaction.prefilter import Prefilter
from alloyd.redaction.redactor import MARKER, Redactor
from alloyd.redaction.rules import TOPICS, VALUES
from alloyd.redaction.values import secrets_in

KEY = bytes(range(32))
PATTERNS = [r"EMP-\d{6}", "Bluebird"]
CARD = "4111 1111 1111 1111"
RANDOM = "q7Zp2LmXv9KdTR4wYb8NcHs3JfUe6GaQ"

# Each is a text with {} for the secret, the secret, and its kind.
SECRETS = [
    ("Pay with {} today", CARD, "card"),
    ("{} 12/28 123", "5555-5555-5555-4444", "card"),
    ("2026 {}", "3782 822463 10005", "card"),
    ("{}", "4111\u00a01111\u00a01111\u00a01111", "card"),
    ("カード{}です", "".join(chr(0xFF10 + int(n)) for n in "4111111111111111"), "card"),
    ("/pay?note={}&x=1", "4111%201111%201111%201111", "card"),
    ("/pay?note=card+{}", "4111+1111+1111+1111", "card"),
    ("/in?next=%2Fpay%3Fn%3D{}", "4111%25201111%25201111%25201111", "card"),
    ("CVV: {}", "737", "card"),
    ("To {} by Friday", "DE89 3704 0044 0532 0130 00", "identifier"),
    ("flat ab12 {}.", "gb82west12345698765432", "identifier"),
    ("Mine is {}.", "536-90-4399", "identifier"),
    ("{}", "AB 12 34 56 C", "identifier"),
    ("{}", "12345678Z", "identifier"),
    ("{}", "X1234567L", "identifier"),
    ("{}", "2 95 10 99 126 111 93", "identifier"),
    ("{}", "11010519491231002X", "identifier"),
    ("{}", "880320-0016", "identifier"),
    ("{}", "131052-308T", "identifier"),
    ("{}", "RSSMRA85T10A562S", "identifier"),
    ("{}", "390.533.447-05", "identifier"),
    ("Passport number: {}", "X1234599", "identifier"),
    ("Badge {}", "EMP-004211", "identifier"),
    ("Project {}", "Bluebird", "identifier"),
    ("Use {} now", f"sk-proj-{RANDOM}", "key"),
    ("{}", f"ghp_{RANDOM}", "key"),
    ("{}", "AKIA" + "Q7ZP2LMXV9KDTR4W", "key"),
    ("Copy {}", RANDOM, "key"),
    ("{}", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln", "key"),
    ("a {} b", "-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----", "key"),
    ("Authorization: Bearer {}", "0a1b2c3d4e5f6a7b8c9d", "key"),
    ("https://a.example/#access_token={}&state=1", "abc", "key"),
    ("https://a.example/password-reset/{}", "0a1b2c3d4e5f6a7b8c9d0e1f", "key"),
    ("https://a.example/back?code={}", "4/0AX4XfWh-x", "code"),
    ("https://{}@a.example/", "ann:hunter2", "password"),
    ("/in?user=ann&user%5Bpassword%5D={}&go=1", "a%26b+c", "password"),
    ("/in?next=%2Fin%3Fpwd%3D{}", "hunter", "password"),
    ("/in?next=/again?to=/in?token={}&go=1", "abc", "key"),
    ("/in?user=ann;pwd={}", "hunter?pwd=2", "password"),
    ("Your password is {}", "hunter2!", "password"),
    ("Your verification code is {}.", "482913", "code"),
    ("{} is your Acme code", "482913", "code"),
]
ORDINARY = [
    "Zoë O'Neill <zoe.oneill+news@example.org>",
    "+44 7700 900123, +4915112345678, (415) 555-0132, 415-555-0132",
    "2026-03-04 12:20:39, 04/03/2026, 1772626839000",
    "$1,234,567.89, 1 234,50 € and 0.4111111111111111",
    "Order 112-4111111-1111111, INV-2026-000123, 1Z999AA10123456784",
    "4111 1111 1111 1112",
    "SW1A 1AA, 94103-1234, K1A 0B1",
    "https://a.example/o/41111111-1111-1111-8111-111111111111",
    "https://a.example/commit/9fceb02d0ae598e95dc970b74767f19372d61af8",
    f"https://docs.example/d/{RANDOM}/edit",
    "/cart?code=SUMMER10&promo_code=X9K2&zip_code=94103&key=PROJ-12&pageToken=Cg9&q=password",
    "/blog/how-to-reset/sk-learn-in-ten-easy-steps-for-2026",
    "Password is required. Password: 8-20 characters",
    "QuarterlyReport2026FinalVersionForReview.pdf",
]


@pytest.fixture
def redactor() -> Redactor:
    return Redactor(KEY, PATTERNS)


def action(**fields: Any) -> dict[str, Any]:
    return {"id": "a", "at": 1, "kind": "click", "tab": 1, "url": "https://a.example/"} | fields


@pytest.fixture(params=["daemon", "page"])
def redact(request: pytest.FixtureRequest, redactor: Redactor, page: Page) -> Any:
    def through(fields: dict[str, Any]) -> Action:
        if request.param == "daemon":
            return redactor.action(Action.model_validate(fields))
        page.evaluate("s => configureRedaction(s)", {"key": KEY.hex(), "patterns": PATTERNS})
        return Action.model_validate(page.evaluate("a => redactAction(a)", fields))

    return through


@pytest.mark.parametrize(("text", "secret", "kind"), SECRETS)
def test_only_the_secret_is_replaced(redactor: Redactor, text: str, secret: str, kind: str) -> None:
    redacted = redactor.text(text.format(secret))
    assert MARKER.sub("{}", redacted) == text
    assert f"⟦{kind}:" in redacted


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_survives(redactor: Redactor, text: str) -> None:
    assert redactor.text(text) == text


def test_a_marker_follows_the_number_and_the_key_but_not_the_spacing(redactor: Redactor) -> None:
    assert redactor.text(CARD) == redactor.text(CARD.replace(" ", "%20"))
    assert redactor.text(CARD) == redactor.text(CARD.replace(" ", ""))
    assert redactor.text(CARD) != redactor.text("5555 5555 5555 4444")
    assert redactor.text(CARD) != Redactor(b"another").text(CARD)


def test_a_marker_cannot_be_used_to_guess_a_password(redactor: Redactor) -> None:
    assert redactor.text("?password=one") == redactor.text("?password=two")


PIECES = [*(each[1] for each in SECRETS), *(each[0] for each in SECRETS), *ORDINARY]
GLUE = ["", " ", "-", "&", "?pin=", "%20", "%", "\n", "⟦", "⟦card:01234567⟧", "é", "😀", "7"]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES + GLUE) | st.text(max_size=4), max_size=6).map("".join))
def test_a_second_pass_changes_nothing(text: str) -> None:
    once = Redactor(KEY, [r"\d{3}", "card"]).text(text)
    assert Redactor(KEY, [r"\d{3}", "card"]).text(once) == once


def test_the_page_and_the_daemon_give_the_same_text(redactor: Redactor, page: Page) -> None:
    chance = random.Random(3)
    texts = [text.format(secret) for text, secret, _ in SECRETS] + ORDINARY
    texts += [
        "".join(chance.choice(PIECES) + chance.choice(GLUE) for _ in range(3)) for _ in range(1500)
    ]
    page.evaluate("s => configureRedaction(s)", {"key": KEY.hex(), "patterns": PATTERNS})
    in_page = page.evaluate("all => JSON.parse(all).map((it) => redactText(it))", json.dumps(texts))
    assert in_page == [redactor.text(text) for text in texts]


def test_the_daemon_finds_just_what_trying_every_rule_would(monkeypatch) -> None:
    chance = random.Random(5)
    cases = [text.format(secret) for text, secret, _ in SECRETS]
    texts = [spell(case) for case in cases for spell in (str, str.upper, str.lower, str.title)]
    texts += [
        "".join(chance.choice(PIECES) + chance.choice(GLUE) for _ in range(3)) for _ in range(1500)
    ]
    found = [secrets_in(text, ()) for text in texts]
    monkeypatch.setattr(Prefilter, "rules_for", lambda *_: VALUES | TOPICS)
    assert found == [secrets_in(text, ()) for text in texts]


def test_the_pages_hash_is_hmac_sha256_at_every_length(page: Page) -> None:
    cases = [(bytes(range(size % 100)), "é" + "x" * size) for size in range(140)]
    given_ = [[key.hex(), text] for key, text in cases]
    found = page.evaluate("all => all.map((each) => digest(...each))", given_)
    assert found == [hmac.digest(key, text.encode(), "sha256").hex() for key, text in cases]


def test_an_entry_that_holds_a_secret_keeps_no_value(redact: Any) -> None:
    entry = redact(action(kind="enter", value=f"Please use {CARD}", appended=True))
    assert (entry.secret, entry.value) == ("card", None)
    assert redact(action(kind="enter", value="Please call")).value == "Please call"


def test_every_text_of_an_action_is_redacted(redact: Any) -> None:
    target = {
        **dict.fromkeys(("name", "label", "near", "section"), CARD),
        "tag": "a",
        "attributes": {"id": CARD, "href": f"/c/{CARD}"},
        "parts": CARD.split(),
        "within": {"cells": [CARD], "key": CARD},
        "frame": {"url": CARD, "title": CARD},
    }
    followed = {
        "requests": [{"method": "GET", "url": CARD}],
        "messages": [{"text": CARD}],
        "dialogs": [{"kind": "prompt", "text": "Your password?", "answer": "1111"}],
        "download": CARD,
    }
    fields = action(url=CARD, title=CARD, options=[CARD], target=target, followed=followed)
    redacted = redact(fields | {"destination": target})
    assert "1111" not in redacted.model_dump_json()
    assert MARKER.fullmatch(redacted.target.within.key)


def test_selecting_part_of_a_card_keeps_none_of_it(redact: Any) -> None:
    selected = redact(action(kind="select", value="1111 1111", around=["Card 4111 ", " 1111 ok"]))
    assert "111" not in selected.model_dump_json()
    assert selected.around[0].startswith("Card ")


def test_the_daemon_drops_a_value_when_a_rule_fails(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(checks.BY_RULE, "identifier_spain", None.__format__)
    entry = Redactor(KEY).action(
        Action(**action(kind="enter", value="12345678A", title="12345678A"))
    )
    assert entry.secret
    assert "12345678" not in entry.model_dump_json()


def test_the_page_drops_a_value_when_a_rule_fails(page: Page) -> None:
    entry = page.evaluate(
        """(action) => {
          const { reverse } = Array.prototype;
          Array.prototype.reverse = null; // which the card's check digit needs
          const redacted = redactAction(action);
          Array.prototype.reverse = reverse;
          return redacted;
        }""",
        action(kind="enter", value="4111111111111112"),
    )
    assert entry["secret"]
    assert "value" not in entry
