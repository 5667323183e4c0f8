"""Secrets known by the field that they are typed in."""

import pytest
from playwright.sync_api import Page

from alloyd.domain.actions import Action
from alloyd.redaction.redactor import Redactor

BY_FINGERPRINT = [
    ("<input type=password>", "password"),
    ("<input autocomplete=current-password>", "password"),
    ("<input name=user[password]>", "password"),
    ("<input id=txtPwd>", "password"),
    ("<label>Contraseña <input></label>", "password"),
    ("<label>Пароль <input></label>", "password"),
    ("<label>パスワード <input></label>", "password"),
    ("<label>비밀번호 <input></label>", "password"),
    ("<p>PIN</p><input>", "password"),
    ("<input autocomplete='billing cc-number'>", "card"),
    ("<input placeholder='Numéro de carte'>", "card"),
    ("<label>Prüfziffer <input type=password></label>", "card"),
    ("<input name=cardCvv2>", "card"),
    ("<input autocomplete=one-time-code>", "code"),
    ("<label>Email verification code <input></label>", "code"),
    ("<label>Enter the 6-digit code sent to your phone <input></label>", "code"),
    ("<label>Bestätigungscode <input></label>", "code"),
    ("<label>验证码 <input></label>", "code"),
    ("<input name=code>", "code"),
    ("<label>Social Security number <input></label>", "identifier"),
    ("<label>API key <textarea></textarea></label>", "key"),
    ("<h2>Import a wallet</h2><label>Word #7 <input></label>", "key"),
    ("<h2>Phrase de récupération</h2><label>3. <input></label>", "key"),
    ("<label>Wiederherstellungsphrase <textarea></textarea></label>", "key"),
    ("<label>In what city were you born? <input></label>", "password"),
    ("<label>Name Ihres ersten Haustiers <input></label>", "password"),
    ("<h2>Security questions</h2><label>Your favourite film? <input></label>", "password"),
    ("<h2>Import a wallet</h2><label>Wallet name <input></label>", None),
    ("<h2>Spelling test</h2><label>Word 1 <input></label>", None),
    ("<h2>Survey</h2><label>Your favourite film? <input></label>", None),
    ("<label>Pet's name <input></label>", None),
    ("<label>Email <input id=password_reset_email></label>", None),
    ("<p>Enter your email address to reset your password</p><input>", None),
    ("<label>Password hint <input></label>", None),
    ("<label>Name on card <input name=card></label>", None),
    ("<label>Promo code <input name=code></label>", None),
    ("<label>Post code <input autocomplete=new-password></label>", None),
    ("<label>API key name <input></label>", None),
    ("<label>Passengers <input name=passengers></label>", None),
    ("<input type=search placeholder='Search passwords'>", None),
]
BY_CONTEXT = [
    ("<p>What was your first car?</p><label>Answer <input></label>", "password"),
    ("<p>Amex</p><input value=3782><input value=822463><input value=10005>", "card"),
    ("<p>Pay with</p>" + "<input size=4 value=5105> - " * 4, "card"),
    ("<p>Tracking</p>" + "<input size=4 value=5105>" * 4, None),
    ("<p>Enter the 12 words</p><div>" + "<div><input placeholder=Word></div>" * 12, "key"),
    ("<div><input maxlength=1></div>" * 6, "code"),
    ("<input style='width:30px;height:30px'>" * 6, "code"),
    ("<p>Card</p>" + "<input maxlength=4>" * 4, "card"),
    ("<input style='-webkit-text-security:disc'>", "password"),
    ("<div><input><button aria-label='Hide password'></button></div>", "password"),
    ("<input placeholder='1234 5678 9012 3456'>", "card"),
    ("<div><p>We sent a code to ann@example.org</p><input></div>", "code"),
    ("<p>Phone</p><input maxlength=3><input maxlength=3><input maxlength=4>", None),
    ("".join(f"<input maxlength=2 name={name}>" for name in ("day", "month", "year")), None),
]
LAST_FIELD = "[...document.querySelectorAll('input,textarea')].at(-1)"


def show(page: Page, html: str) -> None:
    page.evaluate("html => document.body.innerHTML = `<form>${html}</form>`", html)


@pytest.mark.parametrize(("html", "kind"), BY_FINGERPRINT + BY_CONTEXT)
def test_the_page_knows_a_secret_field(page: Page, html: str, kind: str | None) -> None:
    show(page, html)
    assert page.evaluate(f"secretKindOf({LAST_FIELD})") == kind


@pytest.mark.parametrize(("html", "kind"), BY_FINGERPRINT)
def test_the_daemon_withholds_what_a_page_let_through(
    page: Page, html: str, kind: str | None
) -> None:
    show(page, html)
    target = page.evaluate(f"describeTarget({LAST_FIELD})")
    sent = Action(id="a", at=1, kind="enter", tab=1, url="", target=target, value="plain")
    stored = Redactor(b"key").action(sent)
    assert (stored.secret, stored.value) == (kind, None if kind else "plain")


def test_a_password_revealed_before_it_has_the_focus_stays_one(page: Page) -> None:
    show(page, "<input type=password>")
    assert page.evaluate(f"{LAST_FIELD}.type = 'text', secretKindOf({LAST_FIELD})") == "password"


def typed_then_redacted(page: Page, html: str, secret: str, action: dict[str, object]) -> object:
    show(page, html)
    page.evaluate(f"secretKindOf({LAST_FIELD})")
    page.fill("input", secret)
    page.fill("input", "")
    return page.evaluate("action => redactAction(action, typedSecrets())", action)


def test_a_typed_secret_does_not_come_back_after_its_field_is_emptied(page: Page) -> None:
    said = {"kind": "effect", "url": "/?x=open+s%C3%A9same", "title": "open sésame is wrong"}
    redacted = str(typed_then_redacted(page, "<input type=password>", "open sésame", said))
    assert "open" not in redacted
    assert "is wrong" in redacted


def test_a_cards_code_does_not_hide_a_house_number(page: Page) -> None:
    entry = {"kind": "enter", "value": "123 Main Street"}
    assert typed_then_redacted(page, "<input name=cvc>", "123", entry) == entry


def test_a_password_that_is_its_fields_name_leaves_the_target_usable(page: Page) -> None:
    click = {"kind": "click", "target": {"attributes": {"name": "password"}}}
    html = "<input type=password name=password>"
    assert typed_then_redacted(page, html, "password", click) == click
