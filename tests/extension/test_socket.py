"""The daemon's end of the socket, which takes no client's word."""

import hmac
import json
import time
import uuid
from contextlib import asynccontextmanager, suppress

import aiohttp
import pytest
from aiohttp import WSCloseCode

from alloyd.domain.consent import Consent
from alloyd.web import extension_socket as limits
from support.capturing import SOCKET_PATH


def click(url="https://shop.test/", **fields):
    return {
        "id": uuid.uuid4().hex,
        "at": time.time(),
        "kind": "click",
        "tab": 1,
        "url": url,
    } | fields


@pytest.fixture(autouse=True)
def _capturing(rig):
    rig.do(rig.capture.configure(Consent(on=True, excluded=("bank.test",))))
    rig.since = time.time()


@asynccontextmanager
async def connection(rig, **options):
    address = f"http://127.0.0.1:{rig.port}{SOCKET_PATH}"
    async with aiohttp.ClientSession() as session, session.ws_connect(address, **options) as socket:
        yield socket


@asynccontextmanager
async def paired(rig):
    async with connection(rig) as socket:
        await socket.send_json({"type": "hello", "token": rig.pairing.token})
        assert (await socket.receive_json())["type"] == "state"
        yield socket


async def deliver(rig, *actions):
    async with paired(rig) as socket:
        await socket.send_json({"type": "actions", "actions": actions})
        assert await socket.receive_json() == {"type": "stored", "ids": [a["id"] for a in actions]}
    return rig.do(rig.capture.between(rig.since))


@pytest.mark.parametrize("origin", ["https://shop.test", "null", "http://127.0.0.1"])
async def test_a_web_origin_is_refused(rig, origin):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        async with connection(rig, origin=origin):
            pass


@pytest.mark.parametrize(
    "first", [{"type": "hello", "token": "wrong é"}, {"type": "actions", "actions": []}]
)
async def test_nothing_is_said_to_a_client_without_the_token(rig, first):
    async with connection(rig) as socket:
        await socket.send_json(first)
        assert (await socket.receive()).data == WSCloseCode.POLICY_VIOLATION


async def test_the_daemon_proves_that_it_knows_the_token(rig):
    address = f"http://127.0.0.1:{rig.port}{SOCKET_PATH}?challenge=abc"
    async with aiohttp.request("GET", address) as answer:
        proof = answer.headers["Alloy-Proof"]
    assert proof == hmac.digest(rig.pairing.token.encode(), b"abc", "sha256").hex()


@pytest.mark.parametrize(
    "message",
    [
        "not JSON",
        '{"type": "events"}',
        '{"type": "actions", "actions": ' + "[" * 5000 + "]" * 5000 + "}",
        json.dumps({"type": "actions", "actions": [0] * (limits.MAX_ACTIONS_A_MESSAGE + 1)}),
    ],
    ids=["garbage", "a wish to read", "too deep", "too many"],
)
async def test_a_bad_message_is_refused_with_the_reason(rig, message):
    async with paired(rig) as socket:
        await socket.send_str(message)
        assert "JSON of a known type" in (await socket.receive()).extra


async def test_an_oversized_message_ends_the_connection(rig):
    large = click(value="x" * limits.MAX_MESSAGE_BYTES)
    async with paired(rig) as socket:
        with suppress(ConnectionError):
            await socket.send_json({"type": "actions", "actions": [large]})
        assert (await socket.receive()).type is not aiohttp.WSMsgType.TEXT
    assert await deliver(rig) == []


async def test_a_flood_is_refused_with_the_limit(rig, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MESSAGES_A_SECOND", 3)
    async with paired(rig) as socket:
        for _ in range(8):
            await socket.send_json({"type": "ping"})
        assert (await socket.receive()).extra == "The limit is 3 messages a second."


async def test_a_bad_action_holds_up_no_other_and_is_not_logged(rig, caplog):
    good = click()
    stored = await deliver(rig, click(kind="hunter2", hunter2=1), click(at=9e15), good, good)
    assert [action.id for action in stored] == [good["id"]]
    assert "Dropped an invalid action" in caplog.text
    assert "hunter2" not in caplog.text


async def test_the_daemon_applies_exclusions_again(rig):
    bank = "https://www.bank.test/pay"
    requests = [{"method": "POST", "url": url} for url in (bank, "https://shop.test/save")]
    (stored,) = await deliver(
        rig,
        click(bank),
        click(f"http://localhost:{rig.port}/studio"),
        click(target={"tag": "a", "frame": {"url": bank}}),
        click(kind="navigate", value=bank),
        click(kind="effect", followed={"url": bank}),
        click(kind="effect", followed={"url": bank, "requests": requests}),
    )
    assert "bank" not in stored.model_dump_json(exclude={"bank_sign_in"})
    assert [request.url for request in stored.followed.requests] == ["https://shop.test/save"]


async def test_what_happened_while_off_is_not_stored_later(rig):
    before = click()
    rig.do(rig.capture.configure(Consent()))
    during = click()
    rig.do(rig.capture.configure(Consent(on=True)))
    assert [action.id for action in await deliver(rig, before, during)] == [before["id"]]


async def test_the_daemon_redacts_again(rig):
    (stored,) = await deliver(rig, click(title="Card 4111 1111 1111 1111 saved"))
    assert stored.title.startswith("Card ⟦card:")
