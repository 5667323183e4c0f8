"""The extension and the daemon give the same answers where both apply a rule."""

import json
from pathlib import Path

import pytest

from alloyd.browser.graphql import is_graphql_query
from alloyd.domain.consent import Consent, canonical
from support.chromium import browser
from support.scripts import bundled


@pytest.fixture(scope="module")
def script():
    with browser() as chromium:
        page = chromium.new_page()
        page.add_script_tag(content=bundled(Path(__file__).with_name("twins.js")))
        yield page


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://shop.test/bank.shop.test", True),
        ("https://eu.shop.test:8443/", True),
        ("https://riverbank.shop.test/", True),
        ("https://xn--bcher-kva.test/", True),
        ("https://WWW.Bank.shop.test./", False),
        ("https://shop.test@other.test/", False),
        ("https://workshop.test/", False),
        ("file://shop.test/", False),
        ("https://[broken/", False),
    ],
)
def test_a_host_stands_for_its_subdomains_and_exclusion_wins(script, url, allowed):
    consent = Consent(only=("shop.test", "Bücher.test"), excluded=("bank.shop.test",))
    assert consent.allows(url) is allowed
    rules = {name: list(map(canonical, getattr(consent, name))) for name in ("only", "excluded")}
    # A plain page has nowhere to save the rules, which are in force by then.
    script.evaluate("it => consent.set(true, it).catch(() => {})", rules | {"redaction": {}})
    assert script.evaluate("url => consent.coversAddress(url)", url) is allowed


@pytest.mark.parametrize(
    ("sent", "reads"),
    [
        ({"query": "query Q { me }"}, True),
        ({"query": "# Who\n{ me }"}, True),
        ([{"query": "{ a }"}, {"query": "fragment F on T { b } query { ...F }"}], True),
        ([{"query": "{ a }"}, {"query": "mutation { pay }"}], False),
        ({"query": "query A { a } mutation B { b }"}, False),
        ({"query": '{ search(text: "mutation") }'}, False),
        ({"query": "query about my order"}, False),
        ({"query": '{"name": "Ada"}'}, False),
        ({"query": "{ me }" + " " * 300_000}, False),
        ({"query": ["{ me }"]}, False),
        ({"id": "persisted"}, False),
        ([], False),
        (None, False),
        ("query { me }", False),
    ],
)
def test_only_a_plain_graphql_query_counts_as_reading(script, sent, reads):
    body = sent if isinstance(sent, str) else json.dumps(sent)
    assert is_graphql_query(body.encode()) is reads
    in_script = "body => isGraphqlQuery({raw: [{bytes: new TextEncoder().encode(body)}]})"
    assert script.evaluate(in_script, body) is reads
