"""Credentials met in ordinary browsing, and the ordinary text that looks like them."""

import html
import json
from urllib.parse import quote, quote_plus

import pytest

from alloyd.browser.guards.masking import hidden_pieces
from alloyd.redaction.redactor import MARKER, Redactor
from alloyd.redaction.scrubber import Scrubber

KEY = bytes(range(32))
PHRASE = "gravity machine north sort system female filter attitude volume fold club stay"
UNLISTED = "otter walnut ember quill harbor meadow lantern pebble thistle copper fern yak"
HEX = "9b74c9897bac770ffc029102a200c5de"
UUID = "7c9e6679-7425-40de-944b-e07fc1f90ae7"

# A text with {} for the secret, and the secret.
SECRETS = [
    ("Notes: {}.", PHRASE),
    ("1. {}", " ".join(f"{n}. {w}" for n, w in enumerate(PHRASE.split(), 1))[3:]),
    ("Wiederherstellungsphrase\n{}", UNLISTED),
    ("Backup codes\n{}\nPrint", "1234 5678\n8765 4321"),
    ("Codes de secours : {}", "a1b2c3d4e5, f6g7h8i9j0"),
    ("Your recovery code is {}", "8F3K-29DK-3M7H"),
    ("Can't scan the QR code? Enter {} instead", "KRSXG5CTMVRXEZLU"),
    ("Zwei-Faktor\n{}", "krsx g5ct mvrx ezlu"),
    ("Your Acme code: {}", "771 204"),
    ("Your code for Acme is {}", "771204"),
    ("{} is your Acme verification code", "G-771204"),
    ("{} - your login code", "771204"),
    ("Use {} to sign in", "771204"),
    ("Sign in to Acme with {}", "771204"),
    ("Acme confirmation code: {}", "QXP-ZRT"),
    ("Your sign-in code is {}", "X7K9QP"),
    ("Dein Code lautet {}", "771204"),
    ("{} ist dein Acme-Code", "771204"),
    ("Votre code de connexion : {}", "771204"),
    ("Tu código es {}", "771204"),
    ("Ваш код: {}", "771204"),
    ("認証コードは{}です", "771204"),
    ("Enter this code\n{}\nThanks", "771204"),
    ("Your new password for Acme is {}", "Maple-Stone-Four"),
    ("Ihr Passwort lautet {}", "apfel-birne-kirsche"),
    ("Temporary password: {}", "marigold"),
    ("Temporary password\n{}", "Zk4!pwQ9"),
    ("Security answer: {}", "Biscuit"),
    ("https://a.example/account/recover?u=5&h={}", HEX),
    ("https://a.example/reset/MQ/{}/", f"c3k2ab-{HEX}"),
    ("https://a.example/#/invitations/{}/accept", UUID),
    ("https://a.example/passwort-vergessen/{}", HEX),
    ("https://a.example/login/email?k={}", "aB3xK9pQ"),
    ("https://a.example/?mode=signIn&t={}", HEX),
    ("https://a.example/verify-email?c={}", "771204"),
]
ORDINARY = [
    "please bring seven green apples before lunch today since mother wants pie",
    "Your promo code is 771204",
    "Your booking confirmation code is 771204",
    "Votre code postal est 75011",
    "Cost code: 4410, error code 50012",
    "Your code review: 4521",
    "Your verification code\nYour order 771204 has shipped",
    "Backup codes were made on 2026-03-04\nINV-2026001\nYour order 771204 has shipped",
    "Your password is incorrect",
    "Your temporary password is ready",
    "The password is case-sensitive",
    f"https://a.example/orders/confirm/{UUID}",
    f"https://a.example/presets/{HEX}",
    f"https://a.example/authors/{UUID}",
    f"https://a.example/login?client_id={HEX}&next=/orders/{UUID}",
    f"https://login.example/{UUID}/home",
]
# A page, and a piece of it that an action may quote.
PRINTED = [
    ("<h2>Secret phrase</h2><ol><li>" + "<li>".join(UNLISTED.split()), "yak"),
    (
        "<p>Write down these words</p>"
        + "".join(f"<div><b>{n}</b><i>{w}</i></div>" for n, w in enumerate(UNLISTED.split(), 1)),
        "otter",
    ),
    ("<h1>Recovery codes</h1><table><tr><td>48201937<td>Unused<tr><td>90173345", "90173345"),
    ("<h1>Authenticator</h1><span>KRSX</span><span>G5CT</span><b>MVRX</b><b>EZLU</b>", "G5CT"),
    ("<h1>Two-step verification</h1><input readonly value=KRSXG5CTMVRXEZLU>", "KRSXG5CTMVRXEZLU"),
    ("<p>Here is your sign-in code</p><h2>771204</h2>", "771204"),
]


@pytest.fixture(params=["daemon", "page"])
def redact(request, page):
    def through(text, patterns=()):
        if request.param == "daemon":
            return Redactor(KEY, patterns).text(text)
        page.evaluate("s => configureRedaction(s)", {"key": KEY.hex(), "patterns": patterns})
        return page.evaluate("text => redactText(text)", text)

    return through


@pytest.mark.parametrize(("text", "secret"), SECRETS)
def test_only_the_credential_is_replaced(redact, text, secret):
    assert MARKER.sub("{}", redact(text.format(secret))) == text


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_kept(redact, text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("pattern", "left"),
    [(r"EMP-\d+ ", "a {}"), (r" EMP-\d+", "a {}"), (" ", "a EMP-12"), (r"a\ ", "{}EMP-12")],
)
def test_spaces_around_a_pattern_do_not_count(redact, pattern, left):
    assert MARKER.sub("{}", redact("a EMP-12", [pattern])) == left


@pytest.mark.parametrize(("markup", "piece"), PRINTED)
def test_an_action_quotes_no_piece_of_a_printed_secret(page, markup, piece):
    page.evaluate("html => { secretsShown.clear(); document.body.innerHTML = html }", markup)
    click = {"kind": "click", "target": {"name": "Copy", "near": f"{piece} Done"}}
    target = page.evaluate("a => redactAction(a, typedSecrets())", click)["target"]
    assert (target["name"], MARKER.sub("{}", target["near"])) == ("Copy", "{} Done")


@pytest.mark.parametrize(
    "spell",
    [
        *(str, str.upper, html.escape, quote, quote_plus),
        lambda text: quote(quote_plus(text)),
        lambda text: html.escape(text).replace("&#x27;", "&#039;").replace("é", "&eacute;"),
        lambda text: json.dumps(text)[1:-1].replace("/", "\\/").replace("<", "\\u003c"),
        lambda text: repr(text)[1:-1],
    ],
)
def test_the_scrubber_knows_every_encoding(spell):
    secret = "a&b <é>/'\"+😀\\9"
    assert Scrubber([secret])(f"was {spell(secret)}!") == "was •••!"


def test_the_scrubber_hides_a_short_secret_only_as_a_word():
    assert Scrubber(["123", " "])("123 of 41234") == "••• of 41234"


def test_finds_the_pieces_that_a_mask_took_out():
    text = "•••• 12 Pay 4111 1111 1111 1111 5555 5555 5555 4444 by hunter2"
    pieces = hidden_pieces(text, lambda t: Redactor(KEY).text(Scrubber(["hunter2"])(t)))
    assert pieces[-2:] == ["4111 1111 1111 1111 5555 5555 5555 4444", "hunter2"]
