"""A page that runs the extension's real redaction scripts, without the rest of the extension."""

from collections.abc import Iterator
from importlib.resources import files

import pytest
from playwright.sync_api import Page

from support.chromium import browser

SCRIPTS = (
    "redaction/rules.js redaction/hash.js redaction/redact.js page/dom.js page/names.js"
    " page/records.js page/target.js page/shown.js page/sensitive.js"
)


@pytest.fixture(scope="module")
def page() -> Iterator[Page]:
    source = "\n".join(
        (files("alloyd.extension") / name).read_text(encoding="utf-8") for name in SCRIPTS.split()
    )
    with browser() as chromium:
        page = chromium.new_page()
        page.add_script_tag(content=f"let listening = true;\n{source}")
        yield page
