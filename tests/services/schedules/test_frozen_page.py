from alloyd.browser.guards import watchdog
from alloyd.runner import graph
from support.actions import compiled, enter, go, request, save
from support.capturing import Servers
from support.scheduling import Rig
from support.stage import Office, field, form


async def test_a_frozen_page_frees_its_schedule(tmp_path, monkeypatch):
    servers, execute = Servers(), graph.execute
    site, rig = Office(servers), Rig(tmp_path / "home", monkeypatch)
    monkeypatch.setattr(graph, "execute", execute)
    monkeypatch.setattr(watchdog, "FROZEN_SECONDS", 2)
    shown = go(site.url()), enter("Memo", "Ring"), save(sends=[request(site.url("/save"))])
    rig.set("2031-03-04T08:00")
    await rig.start()
    try:
        await rig.add("daily at 9am", compiled(*shown).but(name="Report"))
        site.pages = {"/": form(field("Memo", "oninput='for (;;);'"))}
        await rig.at("2031-03-04T09:00")
        assert site.posts == []
        site.pages = {"/": form(field("Memo"))}
        await rig.at("2031-03-05T09:00")
        assert (rig.outcomes()[-1], site.posts) == ("05 09:00 succeeded", [{"memo": "Ring"}])
    finally:
        await rig.stop()
        servers.close()
