"""Notices reach mocks that keep each service's published rules, and survive a restart."""

import asyncio
import email
import email.policy
import json
from urllib.parse import urlsplit

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from aiosmtpd.controller import Controller
from requests.adapters import HTTPAdapter

from alloyd.errors import AlloyError, UsageError
from alloyd.services.notices import service
from alloyd.services.notices.notice import Notice
from support.daemon import free_port
from support.scheduling import Rig

DISCORD = "https://discord.com/api/webhooks/1234567890/hush-9931"
SLACK = "https://hooks.slack.com/services/T0001/B0002/hush9931"
TEAMS = (
    "https://default1.2f.environment.api.powerplatform.com:443/powerautomate/automations/direct"
    "/workflows/abc123/triggers/manual/paths/invoke?api-version=1&sp=%2Frun&sv=1.0&sig=hush9931"
)
GOOGLE_CHAT = "https://chat.googleapis.com/v1/spaces/AAAA1/messages?key=key-1&token=hush9931"
NOTICE = Notice(kind="failed", text="The site is down", workflow="Invoices", workflow_id="w")


def discord(request, body):
    """Needs `content`, of at most 2,000 characters, or `embeds`."""
    fits = 0 < len(body.get("content", "")) <= 2000 or body.get("embeds")
    return 204 if fits and request.path == urlsplit(DISCORD).path else 400


def slack(request, body):
    """Needs `text`, `blocks` or `attachments`."""
    fits = body.keys() & {"text", "blocks", "attachments"}
    return 200 if fits and request.path == urlsplit(SLACK).path else 400


def google_chat(request, body):
    """Needs its key and token, and `text` or `cardsV2` in at most 32,000 bytes."""
    fits = body.keys() & {"text", "cardsV2"} and request.content_length <= 32_000
    is_signed = (request.query.get("key"), request.query.get("token")) == ("key-1", "hush9931")
    return 200 if fits and is_signed and request.path == urlsplit(GOOGLE_CHAT).path else 400


def teams(request, body):
    """Needs its signature, and a message that holds an Adaptive Card."""
    card = body.get("attachments", [{}])[0]
    fits = (
        body.get("type") == "message"
        and card.get("contentType") == "application/vnd.microsoft.card.adaptive"
        and card["content"]["type"] == "AdaptiveCard"
    )
    is_signed = request.path == urlsplit(TEAMS).path and request.query.get("sig") == "hush9931"
    return 202 if fits and is_signed else 400


@pytest.fixture
async def mock(monkeypatch):
    """Answers by its `rule`. Whatever Apprise sends comes here, and never leaves the machine."""

    async def answer(request):
        status = server.rule(request, body := await request.json())
        server.taken += [body] * (status < 300)
        return web.Response(status=status, text=None if status == 204 else "ok")

    def to_the_mock(adapter, request, **options):
        request.url = str(server.make_url("")) + request.path_url
        return send(adapter, request, **options | {"proxies": {}})

    send, app = HTTPAdapter.send, web.Application()
    monkeypatch.setattr(HTTPAdapter, "send", to_the_mock)
    app.router.add_post("/{path:.*}", answer)
    async with TestServer(app) as server:
        server.rule, server.taken = lambda *_: 200, []
        yield server


@pytest.fixture
async def rig(tmp_path, monkeypatch, mock):
    rig = Rig(tmp_path / "home", monkeypatch)
    await rig.start()
    yield rig
    await rig.stop()


async def settled(notices):
    async with asyncio.timeout(60):
        async for _ in notices._feed.listen():
            if not notices.unsent:
                return


async def told(rig, address, notice=NOTICE):
    await rig.services.notices.set_address(str(address))
    await rig.services.notices.tell(notice)
    await settled(rig.services.notices)


@pytest.mark.parametrize(
    ("address", "rule"),
    [(DISCORD, discord), (SLACK, slack), (TEAMS, teams), (GOOGLE_CHAT, google_chat)],
)
async def test_a_chat_gets_the_workflow_and_the_text_but_no_mention(rig, mock, address, rule):
    mock.rule = rule
    page = " @everyone <@123> <!channel> <at>ada</at> [bank](http://a.test) " + "x" * 3000
    page = " <users/all> <http://a.test|bank>" + page
    await told(rig, address, NOTICE.but(text=NOTICE.text + page))
    [sent] = map(json.dumps, mock.taken)
    assert "Invoices failed" in sent
    assert NOTICE.text in sent
    for active in ("@everyone", "<@", "<!", "<at>", "<users", "<http", "](", "github"):
        assert active not in sent


async def test_an_email_has_the_workflow_in_its_subject(rig):
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):  # noqa: N802 - aiosmtpd names it
            self.append(envelope)
            return "250 OK"

    server = Controller(inbox := Inbox(), "127.0.0.1", free_port(), server_hostname="mock")
    server.start()
    try:
        await told(rig, f"mailto://127.0.0.1:{server.port}?from=alloy@a.test&to=ada@a.test")
    finally:
        server.stop()
    [envelope] = inbox
    message = email.message_from_bytes(envelope.content, policy=email.policy.default)
    assert (envelope.rcpt_tos, message["Subject"]) == (["ada@a.test"], "Invoices failed")
    assert NOTICE.text in message.get_body().get_content()
    assert await rig.services.notices.webhook.host() == "email"


@pytest.mark.parametrize("path", ["/hook", "/notify/abc", "/hooks/abc"])
async def test_a_plain_address_gets_the_notice_as_json(rig, mock, path):
    await told(rig, mock.make_url(path))
    assert mock.taken == [NOTICE.model_dump(mode="json")]


async def test_no_token_is_shown_or_logged(rig, mock, caplog):
    mock.rule = lambda *_: 404
    with pytest.raises(UsageError, match="Apprise"):
        await rig.services.notices.set_address("slack://hush-9931")
    await rig.services.notices.set_address("discord://9931/hush-9931")
    with pytest.raises(AlloyError, match=r"\(discord\) refused") as refusal:
        await rig.services.notices.test()
    assert "9931" not in f"{refusal.value} {caplog.text}"


async def test_a_failed_delivery_is_tried_again_and_then_shown(rig, mock, monkeypatch):
    monkeypatch.setattr(service, "RETRY_SECONDS", (0, 0))
    answers = [503, 200, 503, 503, 503]
    mock.rule = lambda *_: answers.pop(0)
    await told(rig, mock.make_url("/hook"), NOTICE.but(kind="output"))
    assert (len(mock.taken), list(rig.services.notices.calls)) == (1, [])
    await told(rig, mock.make_url("/hook"), NOTICE.but(kind="output", id="second"))
    await rig.stop()
    await rig.start()
    notices = rig.services.notices
    assert ([each.id for each in notices.undelivered], answers) == (["second"], [])
    assert "did not arrive" in notices.calls[0].text
    assert "answered 503" in notices.webhook.problem


async def test_a_notice_survives_a_crash_and_is_sent_after_it(rig, mock):
    mock.rule = lambda *_: 503
    await rig.services.notices.set_address(str(mock.make_url("/hook")))
    await rig.services.notices.tell(NOTICE)
    await rig.crash()
    mock.rule, notices = lambda *_: 200, rig.services.notices
    await settled(notices)
    assert [each["id"] for each in mock.taken] == [NOTICE.id]
    assert (list(notices.told), list(notices.calls)) == ([NOTICE], [NOTICE])
    assert notices.since_start() == ()


async def test_a_forgotten_notice_does_not_come_back(rig):
    await rig.services.notices.tell(NOTICE)
    await rig.services.notices.on_forgotten(["w"])
    await rig.crash()
    assert (rig.told(), list(rig.services.notices.calls)) == ([], [])
