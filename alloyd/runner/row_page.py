"""Tells a row's own page that lacks a value from a page that is wrong altogether."""

import re

from alloyd.browser import probe
from alloyd.browser.rows import has_failed_request
from alloyd.browser.tab import Tab
from alloyd.domain.traffic import registrable_domain
from alloyd.parsing.meaning import plain, refusing_words, whole, without
from alloyd.runner.survey import SurveyedRow

_STATUS = "performance.getEntriesByType('navigation')[0]?.responseStatus ?? 0"


async def is_page_of(row: SurveyedRow, tab: Tab, site: str) -> bool:
    """Whether the tab has loaded a page that names the row, and shows no error or sign-in."""
    view, frame = await tab.view(), tab.page.main_frame
    if not view.ready or view.later or view.password or view.captcha:
        return False
    if registrable_domain(view.url) != registrable_domain(site):
        return False
    if has_failed_request(tab, site) or await frame.evaluate(_STATUS) >= 400:
        return False
    said = [*view.headings[:2], *(each.text for each in view.messages)]
    if any(each.tone == "bad" for each in view.messages) or any(
        refusing_words(without(text, row.texts)) for text in said
    ):
        return False
    # A list may cut a long name short.
    name = plain(re.sub(r"\s*\w*(…|\.\.\.)$", "", row.key)).casefold()
    text = plain(await probe.ask(frame, "pageText")).casefold()
    return bool(name and whole(name).search(text))
