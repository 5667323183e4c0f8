from support.daemon import entry, free_port

BANK = {"title": "Statements | First Harbor Bank"}


def test_a_bank_is_left_alone_until_it_is_allowed(daemon):
    daemon.client.post("/capture", {"on": True})
    daemon.report(entry("www.fhb.example", "Accra"), entry("shop.example", "Bergen"))
    daemon.report(entry("my.fhb.example", "Cusco", **BANK))
    daemon.stop()
    daemon.start()
    heard = daemon.report(entry("www.fhb.example", "Dakar"))
    assert any("fhb.example" in each["rules"]["excluded"] for each in heard if "rules" in each)
    assert ("fhb" in daemon.events(), "Bergen" in daemon.events()) == (False, True)
    assert daemon.json("banks", "list") == [{"site": "fhb.example", "allowed": False}]

    daemon.call("banks", "allow", "www.fhb.example")
    daemon.report(entry("www.fhb.example", "Essen", **BANK))
    daemon.call("banks", "disallow", "fhb.example")
    daemon.report(entry("www.fhb.example", "Fargo"))
    assert ("Essen" in daemon.events(), "Fargo" in daemon.events()) == (True, False)
    assert "not known as a bank" in daemon.refusal("banks", "allow", "shop.example")


def test_a_recording_at_a_bank_works_whether_or_not_the_bank_is_known(daemon):
    daemon.client.post("/capture", {"on": True})
    daemon.report(entry("fhb.example", "Accra"))
    for name in "New", "Known":
        daemon.client.post("/recording/start", {"name": name})
        daemon.report(entry("fhb.example", "Tokyo", **BANK))
        daemon.client.post("/recording/pause")
        daemon.report(entry("fhb.example", "Bergen", **BANK))
        assert daemon.client.post("/recording/stop")["parameters"][0]["default"] == "Tokyo"
    assert not [city for city in ("Accra", "Bergen") if city in daemon.events()]


def test_a_bare_word_is_no_site_unless_it_is_a_real_host(daemon):
    daemon.client.post("/capture", {"on": True})
    daemon.report(entry("wiki", "Accra"))
    for words in ("exclude", "add"), ("only", "add"), ("forget", "--yes", "--site"):
        assert "chase.com" in daemon.refusal(*words, "chase", status=2)
    for host in "localhost", "http://intranet", "wiki":
        consent = daemon.client.post("/preferences/excluded/add", {"entry": host})["consent"]
    assert consent["excluded"][-3:] == ["localhost", "intranet", "wiki"]
    daemon.client.post("/forget", {"site": "wiki"})
    assert "Accra" not in daemon.events()


def test_a_bank_guess_destroys_no_workflow_run_or_open_recording(daemon):
    site = f"fhb.localhost:{free_port()}"
    daemon.client.post("/capture", {"on": True})
    daemon.record("Earlier", site, "Accra")
    run = daemon.client.post("/workflows/Earlier/runs", {})
    daemon.client.post("/recording/start", {"name": "Open"})
    daemon.report(entry(site, "Tokyo"))
    daemon.client.post("/recording/pause")
    daemon.report(entry(site, "Bergen", **BANK))
    daemon.stop()
    daemon.start()
    assert daemon.client.get("/banks") == [{"site": "fhb.localhost", "allowed": False}]
    assert daemon.client.post("/recording/stop")["parameters"][0]["default"] == "Tokyo"
    assert daemon.client.get("/workflows/Earlier")["parameters"][0]["default"] == "Accra"
    assert [each["id"] for each in daemon.client.get("/runs")] == [run["id"]]
