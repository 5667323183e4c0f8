import time
from collections.abc import Callable, Iterator

import pytest
from playwright.sync_api import BrowserContext, Page

from support.capturing import Capturing, capturing
from support.chromium import paired_chromium


@pytest.fixture(scope="module")
def rig(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Capturing]:
    with capturing(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture(scope="module")
def chromium(rig: Capturing, tmp_path_factory: pytest.TempPathFactory) -> Iterator[BrowserContext]:
    profile = tmp_path_factory.mktemp("profile")
    with paired_chromium(rig.pairing.folder, profile, lambda: rig.capture.connected) as context:
        yield context


@pytest.fixture
def page(rig: Capturing, chromium: BrowserContext) -> Iterator[Page]:
    rig.since = time.time()
    yield chromium.new_page()
    for opened in chromium.pages[1:]:
        opened.close()
    rig.do(rig.capture.set_recording(False))


@pytest.fixture
def record(rig: Capturing, page: Page) -> Callable[[str], None]:
    """Opens a page of that HTML, then starts a recording."""

    def start(html: str) -> None:
        rig.site.pages["/"] = html
        page.goto(rig.site.url())
        rig.do(rig.capture.set_recording(True))

    return start
