import asyncio

import pytest

from alloyd.adapting.reader import adapt
from alloyd.errors import AlloyError, NeedsYouError, UsageError
from alloyd.services.capture.forgetting import ForgetScope
from alloyd.services.schedules.options import wish_of
from support.scheduling import Rig, report


@pytest.fixture
async def rig(tmp_path, monkeypatch):
    rig = Rig(tmp_path / "home", monkeypatch)
    rig.set("2031-03-01T00:00")
    await rig.start()
    yield rig
    await rig.stop()


async def hung(rig, time):
    rig.set(time)
    task = asyncio.create_task(rig.schedules.attend())
    await rig.hanging.wait()
    return task


@pytest.mark.parametrize(
    ("when", "day", "outcome"),
    [("30 2 * * *", "2031-03-09", "09 03:00"), ("30 1 * * *", "2031-11-02", "02 01:30")],
)
async def test_a_night_on_which_the_clocks_change_has_one_run(rig, when, day, outcome):
    rig.set(f"{day}T03:00")
    await rig.add(when, zone="America/New_York")
    await rig.at(*(f"{day}T{hour:02}:{minute}0" for hour in range(3, 12) for minute in range(6)))
    assert (rig.outcomes(), len(rig.posts)) == ([f"{outcome} succeeded"], 1)


async def test_after_sleep_the_latest_time_runs_with_dates_counted_from_when_it_was_due(rig):
    await rig.add("daily at 11pm", zone="America/Los_Angeles", values={"DAY": "yesterday"})
    await rig.at("2031-03-04T09:00-08:00", "2031-03-04T09:01-08:00")
    assert rig.outcomes() == ["28 23:00 missed x3", "03 23:00 succeeded"]
    assert [each["day"] for each in rig.posts] == ["2031-03-02"]


async def test_without_catching_up_only_a_punctual_time_runs(rig):
    await rig.add("@daily", catch_up=False)
    await rig.at("2031-03-03T12:00", "2031-03-04T00:01")
    assert rig.outcomes() == ["02 00:00 missed x2", "04 00:00 succeeded"]


async def test_years_of_sleep_cost_one_event_and_one_run(rig):
    await rig.add("every minute")
    await rig.at("2051-03-05T10:00:30")
    assert rig.outcomes() == ["01 00:01 missed xNone", "05 10:00 succeeded"]
    assert rig.schedule.outcomes[0].last == rig.schedule.outcomes[1].due - 60


@pytest.mark.parametrize("end", ["crash", "stop"])
@pytest.mark.parametrize(("plot", "status"), [("hang", "succeeded"), ("post and hang", "unknown")])
async def test_a_run_that_is_cut_is_taken_up_only_if_it_had_sent_nothing(rig, end, plot, status):
    await rig.add("@daily")
    rig.script = [plot]
    going = await hung(rig, "2031-03-02T00:00")
    if end == "stop":
        await rig.stop()
        await rig.start()
    else:
        await rig.crash()
    await asyncio.wait([going])
    await rig.at("2031-03-02T00:00:20")
    await rig.crash()
    await rig.at("2031-03-02T01:00")
    assert (rig.outcomes(), len(rig.posts)) == ([f"02 00:00 {status}"], 1)


async def test_runs_never_overlap(rig):
    await rig.add("every minute")
    rig.script = ["hang"]
    going = await hung(rig, "2031-03-01T00:01")
    rig.set("2031-03-01T00:04")
    with pytest.raises(AlloyError, match="not over"):
        await rig.schedules.run_now(rig.id)
    assert len(rig.services.runs.running) == 1
    rig.released.set()
    await going
    assert rig.outcomes() == ["01 00:01 succeeded", "01 00:02 missed x2", "01 00:04 succeeded"]
    assert "still going" in rig.schedule.outcomes[1].reason


async def test_only_a_run_that_sent_nothing_is_tried_again(rig):
    await rig.add("@daily")
    rig.script = ["fail", "fail", "EUR 1", "post and fail"]
    await rig.at("2031-03-02T00:00", "2031-03-02T00:00:30")
    assert (len(rig.script), rig.outcomes()) == (3, [])
    await rig.at("2031-03-02T00:01", "2031-03-02T00:06")
    assert (rig.schedule.outcomes[0].tries, rig.told()) == (3, [])
    await rig.at("2031-03-03T00:00", "2031-03-03T01:00")
    assert (rig.outcomes(), len(rig.posts)) == (["02 00:00 succeeded", "03 00:00 failed"], 2)


async def test_repeated_failure_pauses_it_and_says_so(rig):
    await rig.add("@daily")
    rig.script = ["fail"] * 9
    await rig.at(*(f"2031-03-0{day}T0{hour}:00" for day in range(2, 8) for hour in range(3)))
    assert rig.outcomes() == [f"0{day} 00:00 failed" for day in (2, 3, 4)]
    assert [kind for kind, _ in rig.told()] == ["failed"] * 3 + ["paused"]
    await rig.crash()
    assert "paused after 3" in rig.schedule.paused.reason
    await rig.schedules.resume(rig.id)
    await rig.at("2031-03-07T12:00", "2031-03-08T00:00")
    assert rig.outcomes()[3:] == ["08 00:00 succeeded"]


async def test_a_clock_that_jumps_either_way_repeats_nothing_and_silences_nothing(rig):
    await rig.add("@daily")
    await rig.at("2031-03-02T00:00", "2031-03-01T23:00", "2031-03-02T00:00", "2001-01-01T00:00")
    await rig.at("2031-03-02T00:10", "2031-03-05T00:00", "2031-03-02T00:20")
    await rig.crash()
    await rig.at(*(f"2031-03-0{day}T00:30" for day in range(2, 7)))
    assert sorted(rig.outcomes()) == [f"0{day} 00:00 succeeded" for day in range(2, 7)]
    assert len(rig.posts) == 5


async def test_running_it_now_takes_the_place_of_no_due_time(rig):
    await rig.add("@daily")
    rig.set("2031-03-02T00:00")
    await rig.services.runs.ended(await rig.schedules.run_now(rig.id))
    await rig.at("2031-03-02T00:00")
    assert [each.by_hand for each in rig.schedule.outcomes] == [True, False]


async def test_only_an_edit_that_commits_the_same_is_followed(rig):
    async def edit(change, author="user"):
        saved = rig.services.workflows.all()[0]
        await rig.services.workflows.save(saved, change(saved.workflow), author, "Edited")
        return rig.schedules.repository.workflow_of(rig.schedule).version

    def moved(flow):
        def step(old):
            target = old.aim and old.aim.target.but(path="elsewhere")
            return old.but(aim=old.aim.but(target=target)) if old.commits else old

        return flow.but(nodes=tuple(n.but(steps=tuple(map(step, n.steps))) for n in flow.nodes))

    with pytest.raises(NeedsYouError, match="--yes"):
        await rig.add("@daily", approved=False)
    await rig.add("@daily", values={"day": "today"})
    assert await edit(lambda flow: flow.but(name="Renamed")) == 2
    assert await edit(moved, "repair") == 3
    assert await edit(lambda flow: adapt(flow, "2031-01-01 instead of 2031-03-04")) == 4
    assert await edit(lambda flow: adapt(flow, "Paris instead of Tokyo")) == 4
    assert await edit(lambda flow: flow.but(name="Again"), "repair") == 4
    await rig.at("2031-03-02T00:00", "2031-03-02T00:01")
    assert [each.kind for each in rig.services.notices.calls] == ["needs_you"]

    wish = wish_of(rig.schedule.terms)
    await rig.schedules.edit(rig.schedule, wish.but(version=4, when="0 1 * * *"))
    for changed in (wish, wish.but(version=4, values={"city": "Oslo"})):
        with pytest.raises(NeedsYouError):
            await rig.schedules.edit(rig.schedule, changed)
    await rig.schedules.edit(rig.schedule, wish.but(approved=True))
    assert not rig.services.notices.calls
    await rig.at("2031-03-03T00:00")
    assert [each["city"] for each in rig.posts] == ["Tokyo", "Paris"]


async def test_an_ambiguous_format_is_asked_about(rig):
    ask = '"yesterday" instead of "03/04/2031", Paris instead of Tokyo'
    with pytest.raises(NeedsYouError, match="--dates-like 25/01/2031 or 01/25/2031"):
        await rig.add("@daily", report("03/04/2031"), ask=ask)
    for unclear in ("yesterdy", "last month"):
        with pytest.raises(UsageError, match="first day of last month"):
            await rig.add("@daily", values={"day": unclear})
    await rig.add("@daily", ask=ask, dates_like=["01/25/2031"])
    await rig.at("2031-03-02T00:00")
    assert rig.posts == [{"day": "03/01/2031", "city": "Paris"}]


async def test_a_limit_is_told_when_it_is_crossed_and_a_change_when_it_happens(rig):
    await rig.add("@daily", limits=["price below 900"], watched=["Price"])
    rig.script = ["€1.099,00", "€1.099,00", "€899,00", "€850,00", "Sold out"]
    await rig.at(*(f"2031-03-0{day}T00:00" for day in range(2, 7)))
    assert [text for _, text in rig.told()] == [
        "“price” changed from “€1.099,00” to “€899,00”.",
        "“price” is below 900: it is “€899,00”.",
        "“price” changed from “€899,00” to “€850,00”.",
        "“price” changed from “€850,00” to “Sold out”.",
        "It is not known whether “price” is below 900: the run read “Sold out”.",
    ]


@pytest.mark.parametrize(
    "scope", [ForgetScope(workflow="Report"), ForgetScope(site="shop.example")]
)
async def test_a_schedule_goes_with_its_workflow_even_in_mid_run(rig, scope):
    await rig.add("@daily")
    rig.script = ["hang"]
    going = await hung(rig, "2031-03-02T00:00")
    await rig.services.forgetting.forget(scope)
    await asyncio.wait([going])
    await rig.at("2031-03-03T00:00")
    assert (rig.posts, await rig.services.store.streams("schedule")) == ([], [])


async def test_a_retry_comes_by_its_own_alarm_and_a_snapshot_gives_the_same(rig, monkeypatch):
    monkeypatch.setattr("alloyd.services.schedules.worker.RETRY_SECONDS", (0.05, 0.05))
    monkeypatch.setattr("alloyd.store.projections.SNAPSHOT_AFTER_EVENTS", 2)
    await rig.add("@daily", values={"day": "yesterday"})
    rig.script = ["fail", "post and hang"]
    await rig.at("2031-03-02T00:00")
    rig.set("2031-03-02T00:00:01")
    await asyncio.wait_for(rig.hanging.wait(), 10)
    rig.released.set()
    await rig.schedules.attend()
    before = rig.schedule
    await rig.crash()
    await rig.crash()
    assert (rig.outcomes(), rig.schedule) == (["02 00:00 succeeded"], before)
