"""Runs save their tables and downloads where a workflow or a schedule says."""

from datetime import UTC, datetime

import pytest

from alloyd.domain.destinations import Destination
from alloyd.errors import UsageError
from alloyd.services.files.writing import checked
from support.collecting import listing, script_rows
from support.scheduling import Rig


@pytest.fixture
async def rig(tmp_path, monkeypatch):
    rig = Rig(tmp_path / "home", monkeypatch)
    await rig.start()
    rig.set("2031-03-04T00:00")
    yield rig
    await rig.stop()


def contents(folder):
    return {each.name: each.read_text("utf-8-sig").split() for each in folder.iterdir()}


async def test_files_bear_the_due_date_and_none_is_overwritten(rig, tmp_path, monkeypatch):
    script_rows(monkeypatch, ["Bolt"], ["Nut"], downloads=["bill.pdf"])
    to = Destination(path=str(tmp_path / "out"))
    await rig.add("0 8,9 * * *", listing(), zone="Asia/Tokyo", save_to=to)
    await rig.at("2031-03-04T23:00", "2031-03-05T00:00")
    assert contents(tmp_path / "out") == {
        "Report 2031-03-05.csv": ["part,outcome", "Bolt,succeeded"],
        "Report 2031-03-05 (2).csv": ["part,outcome", "Nut,succeeded"],
        "bill 2031-03-05.pdf": ["bill.pdf"],
        "bill 2031-03-05 (2).pdf": ["bill.pdf"],
    }


async def test_a_workflow_appends_across_a_restart_until_it_is_deleted(rig, tmp_path, monkeypatch):
    script_rows(monkeypatch, [], ["Bolt"], ["Nut"])
    await rig.add("0 * * * *", listing())
    id_, to = rig.schedule.workflow_id, Destination(path=str(tmp_path / "out"), existing="append")
    await rig.services.files.destinations.put(id_, checked(to))
    await rig.at("2031-03-04T01:00")
    assert not (tmp_path / "out").exists()
    await rig.at("2031-03-04T02:00")
    await rig.crash()
    await rig.at("2031-03-04T03:00")
    rows = ["part,outcome", "Bolt,succeeded", "Nut,succeeded"]
    assert contents(tmp_path / "out") == {"Report.csv": rows}
    await rig.services.workflows.forget([id_])
    assert await rig.services.files.destinations.get(id_) is None


async def test_a_run_whose_file_cannot_be_written_does_not_succeed(rig, tmp_path, monkeypatch):
    script_rows(monkeypatch, ["Bolt"])
    (file := tmp_path / "mine.csv").write_text("name\nAda\n")
    await rig.add("0 * * * *", listing(), save_to=Destination(path=str(file), existing="append"))
    await rig.at("2031-03-04T01:00")
    [(kind, text)] = rig.told()
    assert (kind, "another table" in text, "alloyd files save" in text) == ("needs_you", True, True)
    assert file.read_text() == "name\nAda\n"


async def test_a_list_that_was_cut_short_is_not_filed(rig, tmp_path, monkeypatch):
    script_rows(monkeypatch, ["Bolt"], status="needs_you")
    await rig.add("0 * * * *", listing(), save_to=Destination(path=str(tmp_path / "out")))
    await rig.at("2031-03-04T01:00")
    assert (rig.outcomes(), (tmp_path / "out").exists()) == (["04 01:00 needs_you"], False)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("out.csv", "no full path"),
        ("TMP/out.txt", "does not end in"),
        ("TMP/{day}.csv", "unknown placeholder"),
        ("TMP/file/out.csv", "cannot be written"),
    ],
)
def test_a_bad_destination_is_refused_when_it_is_given(tmp_path, path, cause):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match=cause):
        checked(Destination(path=path.replace("TMP", str(tmp_path))))


@pytest.mark.parametrize("name", ["../../up", "..", "a/b\\c:d", "é" * 300, "{date}"])
def test_a_name_from_a_site_stays_one_name_in_the_folder(tmp_path, name):
    path = Destination(path=f"{tmp_path}/{{name}}.csv").filled(name, datetime.now(UTC))
    path.touch()
    assert list(tmp_path.iterdir()) == [path]
