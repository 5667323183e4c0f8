"""The extension reloads itself when the daemon has written a newer one into its folder."""

import json
import shutil
from contextlib import closing

import pytest

from alloyd.browser.launching.executable import for_recording
from alloyd.browser.launching.paired import allow_extension_updates
from alloyd.services.capture import pairing
from support.capturing import Servers, Site
from support.chromium import CHOSEN, paired_chromium, until

OLD = "0.0.9.1"


class Upgrade:
    """A browser that started with an older extension, and a page that is open throughout."""

    def __init__(self, daemon, chromium, site):
        self.daemon, self.chromium = daemon, chromium
        site.pages["/"] = "<button>Before</button><button>After</button><input aria-label=Note>"
        self.page = chromium.new_page()
        self.page.goto(site.url())

    def version(self):
        status = self.daemon.client.get("/status")
        return status["extension_version"], status["extension_outdated"]

    def restart(self, ends_at):
        self.daemon.kill()
        self.daemon.start()
        until(self.page, lambda: self.version()[0] == ends_at)

    def stored(self):
        lines = self.daemon.call("events", "--json").stdout.splitlines()
        actions = [a for line in lines for a in json.loads(line)["event"].get("actions", ())]
        # A recording keeps its own copy of each.
        done = sorted({a["id"]: a for a in actions if a["target"]}.values(), key=lambda a: a["at"])
        return [(a["kind"], a["value"] or a["target"]["name"]) for a in done]


def stamp(folder, version, *names):
    for file in (folder / name for name in names):
        file.write_text(file.read_text().replace(pairing.extension_version(), version))


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    """As `alloyd up` makes it."""
    folder = tmp_path_factory.mktemp("profile")
    allow_extension_updates(for_recording(CHOSEN), folder)
    return folder


@pytest.fixture
def upgrade(daemon, profile, tmp_path):
    folder = daemon.home / "extension"
    stamp(folder, OLD, "worker.js", "manifest.json", "pairing.json")
    with (
        closing(Servers()) as servers,
        paired_chromium(
            folder,
            shutil.copytree(profile, tmp_path / "profile"),
            lambda: daemon.client.get("/status")["extension_connected"],
        ) as chromium,
    ):
        yield Upgrade(daemon, chromium, Site(servers))


def test_it_updates_with_what_was_being_typed_kept_and_open_tabs_still_captured(upgrade):
    assert upgrade.version() == (OLD, True)
    upgrade.daemon.call("capture", "on")
    upgrade.page.get_by_label("Note").press_sequentially("Ring")
    upgrade.restart(ends_at=pairing.extension_version())
    upgrade.daemon.call("capture", "on")
    upgrade.page.click("text=After")
    upgrade.daemon.call("capture", "off")
    assert upgrade.stored() == [("enter", "Ring"), ("click", "After")]
    assert upgrade.version() == (pairing.extension_version(), False)


def test_it_waits_for_a_recording_to_end(upgrade):
    upgrade.daemon.call("record", "start", "Task")
    upgrade.page.click("text=Before")
    upgrade.restart(ends_at=OLD)
    upgrade.page.click("text=After")
    assert upgrade.version() == (OLD, True)
    upgrade.daemon.call("record", "stop")
    until(upgrade.page, lambda: upgrade.version()[0] == pairing.extension_version())
    assert upgrade.stored() == [("click", "Before"), ("click", "After")]


def test_a_reload_that_changes_nothing_is_not_repeated(daemon, profile, tmp_path):
    folder = daemon.home / "extension"
    stamp(folder, OLD, "worker.js")
    with (
        closing(Servers()) as servers,
        paired_chromium(
            folder, shutil.copytree(profile, tmp_path / "profile"), lambda: True
        ) as chromium,
    ):
        upgrade = Upgrade(daemon, chromium, Site(servers))
        daemon.call("capture", "on")

        # It captures only once no reload is due.
        def captures():
            upgrade.page.click("text=After")
            return upgrade.stored()

        until(upgrade.page, captures)
        assert upgrade.version() == (OLD, True)
