from exchange.recorder.recorder_files import by_id, change, click, file, go


def test_an_import_obeys_the_users_patterns_and_stores_its_password(daemon, tmp_path):
    path = tmp_path / "task.json"
    path.write_text(
        file(
            go(),
            change("EMP-204817", *by_id("Badge", "badge")),
            change("plum-Orchard-41", *by_id("Password", "password")),
            click("aria/Save"),
        )
    )
    daemon.call("pattern", "add", r"EMP-\d{6}")
    daemon.call("import", str(path))
    seen = daemon.events() + daemon.call("export", "Task").stdout
    assert [each for each in ("EMP-204817", "plum-Orchard-41") if each in seen] == []
    assert "was not approved" in daemon.json("run", "Task")["reason"]
