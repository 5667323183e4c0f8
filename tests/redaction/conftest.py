"""A page that runs the extension's real redaction scripts, without the rest of the extension."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Page

from support.chromium import browser
from support.scripts import bundled


@pytest.fixture(scope="module")
def page() -> Iterator[Page]:
    with browser() as chromium:
        page = chromium.new_page()
        page.add_script_tag(content=bundled(Path(__file__).with_name("page.js")))
        yield page
