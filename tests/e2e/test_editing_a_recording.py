import asyncio
import os
from pathlib import Path

from alloyd.browser.launching.executable import for_recording
from alloyd.browser.launching.paired import headless_page
from alloyd.practice import PASSWORD, Shop, lesson, serve
from support.daemon import eventually


def edit_and_run(daemon, recorded):
    client = daemon.client
    save = next(step for node in recorded["nodes"] for step in node["steps"] if step["commits"])
    edits = [
        {"op": "split_node", "step": save["id"]},
        {"op": "fix_parameter", "parameter": "company", "value": "Kestrel Bay Kayaks"},
        {"op": "set_default", "parameter": "email", "default": "crew@kestrelbay.example"},
        {"op": "rename_parameter", "parameter": "city", "name": "town"},
    ]
    edited = client.post("/workflows/Add/edits", {"edits": edits})
    text = client.get("/workflows/Add/export")["text"]
    imported = client.post("/library/import", {"text": text, "name": "Copy"})
    # An export leaves out the options that the user did not choose.
    for step in (step for node in edited["nodes"] for step in node["steps"] if step["aim"]):
        step["aim"]["target"]["options"] = []
    assert (imported["nodes"], imported["warnings"]) == (edited["nodes"], [])
    values = ["--set", f"password={PASSWORD}", "--set", "town=Paris"]
    return daemon.json("run", "Copy", *values, "--yes")


async def test_a_real_recording_is_watched_edited_exchanged_and_run(daemon, tmp_path):
    client, shop, seen = daemon.client, Shop(), set()
    program = for_recording(os.environ.get("ALLOY_BROWSER"))

    async def watch():
        while True:
            draft = await asyncio.to_thread(client.get, "/recording/draft")
            seen.update(node["id"] for node in draft["nodes"])
            await asyncio.sleep(0.05)

    async with serve(shop=shop) as url:
        extension = Path(client.get("/extension")["path"])
        async with headless_page(program, tmp_path / "profile", extension) as page:
            await asyncio.to_thread(
                eventually, lambda: client.get("/status")["extension_connected"]
            )
            await asyncio.to_thread(client.post, "/recording/start", {"name": "Add"})
            watching = asyncio.create_task(watch())
            await lesson.add_customer(page, url)
            await asyncio.to_thread(eventually, lambda: len(seen) > 2)
            watching.cancel()
            recorded = await asyncio.to_thread(client.post, "/recording/stop")
        run = await asyncio.to_thread(edit_and_run, daemon, recorded)
    assert seen == {node["id"] for node in recorded["nodes"]}
    assert run["status"] == "succeeded", run["reason"]
    assert ("Kestrel Bay Kayaks", "Paris") in {(c.company, c.city) for c in shop.customers.values()}
