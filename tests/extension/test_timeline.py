"""Storing once, forgetting for good, and the rules and files that go with them."""

import json
import time
from contextlib import closing

import pytest

from alloyd.domain.actions import Action, Effects
from alloyd.domain.targets import Frame, Target
from alloyd.services.capture.pairing import extension_version, pair
from alloyd.services.capture.timeline import STREAM_SECONDS, Timeline
from alloyd.store.store import Store
from support.daemon import PASSPHRASE

START = (time.time() // STREAM_SECONDS - 20) * STREAM_SECONDS


@pytest.fixture
def store(tmp_path):
    with closing(Store.open(tmp_path, PASSPHRASE)) as opened:
        yield opened


def click(name, host="shop.test", after=0.0, **fields):
    return Action(id=name, at=START + after, kind="click", tab=1, url=f"https://{host}/", **fields)


async def ids(timeline):
    return [action.id for action in await timeline.between(0)]


async def test_an_action_sent_again_after_a_restart_is_stored_once(store):
    spread = [click(str(n), after=n * STREAM_SECONDS) for n in range(6)]
    assert await Timeline(store).add(spread[:4]) == spread[:4]
    restarted = Timeline(store)
    assert await restarted.add(spread[::-1]) == spread[4:]
    assert await restarted.add(spread) == []
    assert await restarted.between(spread[1].at, spread[2].at) == spread[1:3]


async def test_forgetting_a_site_takes_its_frames_and_mentions_and_no_other(store):
    timeline = Timeline(store)
    framed = Target(tag="a", frame=Frame(url="https://pay.bank.test/"))
    await timeline.add(
        [
            click("there", "www.bank.test"),
            click("framed", target=framed),
            click("led", followed=Effects(url="https://bank.test/in")),
            click("alike", "riverbank.test"),
            click("shop", after=1),
        ]
    )
    assert await timeline.forget("Bank.test", None, None) == 3
    assert await ids(timeline) == ["alike", "shop"]


async def test_forgetting_a_time_rounds_outwards(store):
    timeline = Timeline(store)
    await timeline.add([click(str(after), after=after) for after in (299, 300, 899, 900)])
    assert await timeline.forget(None, START + 450, START + 650) == 2
    assert await ids(timeline) == ["299", "900"]


async def test_an_outbox_cannot_bring_back_what_was_forgotten(store):
    await Timeline(store).forget("bank.test", None, None)
    restarted = Timeline(store)
    later = click("later", "bank.test").but(at=time.time() + 1)
    await restarted.add([click("held", "www.bank.test"), click("shop"), later])
    assert await ids(restarted) == ["shop", "later"]
    assert "bank" not in await store.vault.get("capture", "tombstones")


def test_the_pairing_survives_a_restart_on_another_port(tmp_path):
    first = pair(tmp_path, 1111)
    (first.folder / "stale.js").touch()
    assert pair(tmp_path, 2222) == first
    saved = first.folder / "pairing.json"
    assert json.loads(saved.read_text()) == {
        "port": 2222,
        "token": first.token,
        "version": extension_version(),
    }
    assert saved.stat().st_mode & 0o077 == 0
    assert not [path for path in first.folder.rglob("*") if path.name.startswith(("_", "stale"))]
