import sqlite3
import time
from contextlib import closing

import pytest

from alloyd.domain.actions import Action
from alloyd.services.capture import activity
from alloyd.services.capture.service import Capture
from alloyd.store.store import Store
from support.daemon import PASSPHRASE, entry
from support.history import DAY, add_capture


@pytest.fixture
async def store(tmp_path):
    with closing(Store.open(tmp_path, PASSPHRASE)) as store:
        await add_capture(store, 60, a_period=5, periods_a_day=4)
        yield store


async def found(store, words):
    ids, before = [], None
    while True:
        page = await activity.browse(store, Capture(store), words, before)
        ids += [each.id for visit in page.visits for each in visit.deeds]
        if (before := page.earlier) is None:
            return ids


@pytest.mark.parametrize("page", [3, 200])
async def test_a_search_finds_what_reading_everything_would(store, monkeypatch, page):
    monkeypatch.setattr(activity, "PAGE_ACTIONS", page)
    monkeypatch.setattr(activity, "MAX_SEARCHED", page)
    actions = (await Capture(store).between(0))[::-1]
    assert len(actions) == 60
    for words in ("KAYAK", "", "aya ord", "s/100001", "00042/ed", "“", "kayak river", "zeppelin"):
        wanted = words.casefold().split()
        texts = {each.id: activity._searched_text(each) for each in actions}
        expected = [id_ for id_, text in texts.items() if all(word in text for word in wanted)]
        assert await found(store, words) == expected
        assert expected or words == "zeppelin"


async def test_a_search_with_no_match_reads_no_action(store, monkeypatch):
    await activity.word_index(store, Capture(store)).update()
    monkeypatch.setattr(Capture, "between", None)
    assert await found(store, "zeppelin") == []


async def test_late_capture_is_found_and_forgetting_destroys_its_words(store, tmp_path):
    def on_disk():
        return b"".join(each.read_bytes() for each in tmp_path.rglob("*") if each.is_file())

    def lists():
        with closing(sqlite3.connect(tmp_path / "store" / "keys.db")) as keys:
            return {each for (each,) in keys.execute("SELECT sealed FROM caches")}

    capture, yesterday = Capture(store), time.time() // DAY * DAY - 100
    assert await found(store, "heron") == []
    without = lists()
    late = Action(**entry("clinic.example", "Plantedheron", at=yesterday))
    await capture.receive([late])
    assert await found(store, "heron") == [late.id]
    assert b"lantedheron" not in on_disk()
    holding = lists() - without
    assert len(holding) == 2
    await capture.forget(site="clinic.example")
    assert not any(each in on_disk() for each in holding)
    assert (await found(store, "heron"), len(await found(store, "order"))) == ([], 60)
