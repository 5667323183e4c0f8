"""What could not be recorded is said beside its step."""

from playwright.sync_api import expect

from support import workflow_page as stage
from support.daemon import entry
from support.studio import studio
from support.workflow_page import steps

chromium = stage.chromium
WARNING = "After this step you used a canvas, which cannot be recorded."


def test_a_warning_stands_beside_its_step_while_recording_and_after(chromium, shared_daemon):
    daemon = shared_daemon
    daemon.client.post("/recording/start", {"name": "Sketch"})
    daemon.report(
        entry("trips.localhost", "Tokyo"),
        entry("trips.localhost", "a canvas", kind="unrecordable"),
        entry("trips.localhost", "May", "Month"),
    )
    with studio(chromium, daemon, "/recording") as page:
        expect(steps(page).filter(has_text="City")).to_contain_text(WARNING)
    for command in (("record", "stop"), ("show", "Sketch")):
        lines = daemon.call(*command).stdout.splitlines()
        assert WARNING in lines[1 + next(n for n, line in enumerate(lines) if "City" in line)]
