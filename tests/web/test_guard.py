import json
import re
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import make_mocked_request

from alloyd.config import API
from alloyd.services.sign_in import SignIn
from alloyd.web import guard
from alloyd.web.routes import all_routes
from support.daemon import entry

EVERY_ROUTE = [(route.method, re.sub("{.*?}", "x", route.path)) for route in all_routes()]


@pytest.fixture
def ask(shared_daemon):
    def ask(method, path, body=None, **headers):
        owner = {"Authorization": f"Bearer {shared_daemon.client.config.token_file.read_text()}"}
        sent = {name: value for name, value in (owner | headers).items() if value is not None}
        with closing(HTTPConnection("127.0.0.1", shared_daemon.port, timeout=60)) as connection:
            connection.request(method, API + path, body, sent)
            response = connection.getresponse()
            assert not response.getheader("Access-Control-Allow-Origin")
            return response.status, response.read().decode()

    return ask


@pytest.mark.parametrize(("method", "path"), EVERY_ROUTE)
def test_every_route_checks_token_host_and_origin(shared_daemon, ask, method, path):
    for token in None, "Bearer ", "Bearer wrông", f"Bearer {shared_daemon.extension_token}":
        assert ask(method, path, Authorization=token)[0] == 401
    for host in f"shop.example:{shared_daemon.port}", "127.0.0.1":
        assert ask(method, path, Host=host)[0] == 403
    for origin in "http://shop.example", "null", "http://127.0.0.1":
        assert ask(method, path, Origin=origin)[0] == 403


def test_the_extensions_socket_checks_the_host(ask):
    assert ask("GET", "/extension/socket", Host="shop.example")[0] == 403


def test_the_extension_hears_nothing_from_the_log(shared_daemon):
    shared_daemon.record("Trip", "shop.example", "Tokyo")
    heard = shared_daemon.report(entry("shop.example", "Paris"))
    assert {message["type"] for message in heard} == {"state", "stored"}
    assert not re.search("Trip|Tokyo|shop", json.dumps(heard))


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b"7", b"\xff", b'{"name": "\\ud800"}', b"[" * 50_000, b'{"hunter2": "hunter2"}'],
    ids=lambda body: repr(body[:20]),
)
def test_a_malformed_body_gets_a_sentence_that_does_not_quote_it(ask, body):
    status, text = ask("POST", "/recording/start", body)
    assert status == 400
    assert json.loads(text)["error"].endswith("; correct it.")
    assert "hunter2" not in text


def test_no_route_meets_a_fault_on_an_empty_request(ask):
    for method, path in EVERY_ROUTE:
        if path not in ("/stop", "/changes"):
            assert ask(method, path)[0] < 500, path


def test_an_oversized_body_is_refused_with_the_limit(ask):
    status, text = ask("POST", "/unlock", b" " * (guard.MAX_BODY_BYTES + 1))
    assert (status, str(guard.MAX_BODY_BYTES) in text) == (413, True)
    assert ask("GET", "/status")[0] == 200


def test_an_unknown_route_gets_a_sentence(ask):
    assert "no such route" in ask("GET", "/nowhere")[1]
    assert "no such route" in ask("GET", "/stop")[1]


async def test_the_rate_is_limited_and_strangers_use_none_of_it(monkeypatch):
    # With the clock in hand, since a slow machine cannot reach the limit.
    now = 0.0
    monkeypatch.setattr(guard, "time", SimpleNamespace(monotonic=lambda: now))
    check = guard.guard(1, "right", SignIn())

    async def answer(_):
        return web.Response()

    async def statuses(token, count):
        headers = {"Host": "localhost:1", "Authorization": f"Bearer {token}"}
        request = make_mocked_request("GET", "/", headers)
        return {(await check(request, answer)).status for _ in range(count)}

    assert await statuses("wrong", guard.MAX_REQUESTS_A_SECOND) == {401}
    assert await statuses("right", guard.MAX_REQUESTS_A_SECOND) == {200}
    assert await statuses("right", 2) == {429}
    now = 1.0
    assert await statuses("right", 1) == {200}
