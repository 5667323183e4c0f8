import re

from playwright.sync_api import expect

from support.chromium import browser
from support.studio import studio


def test_settings_say_how_much_space_is_used_and_by_what(daemon):
    daemon.record("Book a trip", "travel.example", "Tokyo")
    (daemon.home / "downloads/run").mkdir(parents=True)
    (daemon.home / "downloads/run/report.pdf").write_bytes(bytes(2_500_000))
    with browser() as chromium, studio(chromium, daemon, "/settings") as page:
        space = page.get_by_role("region", name="Space")
        parts = r"Pictures of runs0 KB.*Workflows[1-9] KB.*Downloads2\.5 MB.*In all\d\.\d MB"
        expect(space).to_contain_text(re.compile(parts))
