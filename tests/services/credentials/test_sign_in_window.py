"""Sites that refuse a sign-in in a browser which a program has started."""

from unittest.mock import AsyncMock

import pytest

from alloyd.browser.launching import window
from alloyd.browser.launching.launch import BrowserPool
from alloyd.domain.logins import Cookie, StorageState
from alloyd.errors import NeedsYouError
from alloyd.services.credentials.login_pages import LoginPages

from .test_logins import display  # noqa: F401 - a fixture


async def test_a_window_for_a_person_is_not_marked_as_automated(display, monkeypatch):  # noqa: F811
    monkeypatch.setenv("DISPLAY", display)
    browsers = BrowserPool(None).visible()
    try:
        async with browsers.context() as context:
            assert await (await context.new_page()).evaluate("navigator.webdriver") is False
    finally:
        await browsers.close()


async def test_a_sign_in_that_never_came_back_to_the_site_is_not_kept(monkeypatch):
    state = StorageState(cookies=(Cookie(name="visitor", value="1", domain="app.example"),))
    visit = window.SignInVisit(state=state, last_host="id.other.example")
    monkeypatch.setattr(window, "sign_in_window", AsyncMock(return_value=visit))
    logins = AsyncMock()
    pages = LoginPages(logins, None, None, None)
    with pytest.raises(NeedsYouError, match=r"nothing was kept.*login share app\.example"):
        await pages.open("https://app.example")
    logins.keep.assert_not_called()
    visit.last_host = "www.app.example"
    await pages.open("https://app.example")
    logins.keep.assert_called_once()
