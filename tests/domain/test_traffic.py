import pytest

from alloyd.domain.consent import Consent, admitted
from alloyd.domain.traffic import may_change, origin, registrable_domain, route
from support.actions import SHOP, click, field, request


@pytest.mark.parametrize(
    ("url", "its_origin", "its_site"),
    [
        ("https://me:pw@App.Shop.example:8/a?b#c", "https://app.shop.example:8", "shop.example"),
        ("https://www.shop.co.uk/", "https://www.shop.co.uk", "shop.co.uk"),
        ("https://www.ann.github.io/", "https://www.ann.github.io", "ann.github.io"),
        ("https://a.shop.gob.mx./", "https://a.shop.gob.mx.", "shop.gob.mx"),
        ("https://www.net.de/", "https://www.net.de", "net.de"),
        ("http://intranet/", "http://intranet", "intranet"),
        ("http://127.0.0.1:8000/", "http://127.0.0.1:8000", "127.0.0.1"),
        ("http://[::1]:8000/", "http://[::1]:8000", "::1"),
        ("javascript:go()", "", ""),
        ("http://[broken", "", ""),
    ],
)
def test_an_address_belongs_to_an_origin_and_a_site(url, its_origin, its_site):
    assert (origin(url), registrable_domain(url)) == (its_origin, its_site)


@pytest.mark.parametrize(
    ("path", "expected"),
    [("/orders/12/edit/?a=1", "/orders/*/edit"), ("/#/orders/12?a", "/orders/*"), ("/#top", "/")],
)
def test_a_route_is_the_same_for_every_record(path, expected):
    assert route(SHOP + path) == expected


@pytest.mark.parametrize(
    ("sent", "changes"),
    [
        (request("/orders"), True),
        (request("/collections/4"), True),
        (request("/search/saved"), True),
        (request("/filter", "DELETE"), True),
        (request("/metrics/4", "DELETE"), True),
        (request("/orders", "get"), False),
        (request("/graphql", query=True), False),
        (request("/api/search"), False),
        (request("https://telemetry.shop.example/v1"), False),
    ],
)
def test_a_request_may_change_something_unless_it_reads_asks_or_measures(sent, changes):
    assert may_change(sent) is changes


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://www.shop.example/", True),
        ("https://pay.shop.example/", False),
        ("https://a.PAY.shop.example.:8443/", False),
        ("https://shop.example@other.example/", False),
        ("https://myshop.example/", False),
        ("https://xn--bcher-kva.example/", True),
        ("file:///shop.example", False),
    ],
)
def test_an_excluded_site_wins_over_the_only_sites(url, allowed):
    consent = Consent(only=("shop.example", "bücher.example"), excluded=("pay.shop.example",))
    assert consent.allows(url) is allowed


def test_capture_is_off_until_turned_on_and_resumes_after_a_pause():
    paused = Consent(on=True, paused_until=10)
    assert (Consent().capturing(0), paused.capturing(9), paused.capturing(10)) == (0, 0, 1)


def test_nothing_of_an_excluded_site_is_admitted():
    allows, bank = Consent(excluded=("bank.example",)).allows, "https://bank.example/"
    assert admitted(click(field("Card", frame={"url": bank}), url=SHOP), allows) is None
    kept = admitted(click("Pay", url=SHOP, to=bank, sends=["/pay", bank]), allows)
    assert (kept.followed.url, kept.followed.requests) == (None, (request("/pay"),))
