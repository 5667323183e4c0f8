"""A scheduled run names its new rows in a notice, and is quiet if it has none."""

from alloyd.services.notices.new_rows import new_rows
from support.collecting import listing, script_rows
from support.scheduling import Rig


async def test_only_a_run_with_new_rows_sends_a_notice(tmp_path, monkeypatch):
    rig = Rig(tmp_path / "home", monkeypatch)
    script_rows(monkeypatch, ["Bolt", "Nut"], [], ["Washer"])
    await rig.start()
    rig.set("2031-03-04T00:00")
    await rig.add("0 * * * *", listing(only_new=True))
    await rig.at("2031-03-04T01:00", "2031-03-04T02:00", "2031-03-04T03:00")
    await rig.stop()
    assert rig.told() == [
        ("output", "2 new rows: “Bolt”, “Nut”."),
        ("output", "1 new row: “Washer”."),
    ]


def test_ten_rows_are_named_without_links_or_skipped_rows():
    lines = [f"{n},Bolt,https://shop.example/{n},succeeded" for n in range(12)]
    outputs = {"table": "\n".join(["id,part,part link,outcome", "x,Nut,,skipped", *lines])}
    [text] = new_rows(listing(only_new=True), outputs)
    assert text.startswith("12 new rows: “0 · Bolt”, “1 · Bolt”, ")
    assert text.endswith("“9 · Bolt”, and 2 more.")
    assert list(new_rows(listing(), outputs)) == []
