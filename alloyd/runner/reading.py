"""What a step takes from a page: selected text, ids that the site made up, and downloads."""

import re
from collections.abc import Callable
from pathlib import Path, PurePath
from urllib.parse import urlsplit

from playwright.async_api import Error

from alloyd.browser.stop import StopError
from alloyd.browser.tab import Tab
from alloyd.browser.verdict import Evidence
from alloyd.domain.meaning import plain
from alloyd.domain.steps import ID_PATTERN, MadeUp
from alloyd.domain.wording import quoted


def between(text: str, around: tuple[str, str]) -> str:
    """The part that stands where the demonstrated selection did."""
    before, after = (plain(each) for each in around)
    if before or after:
        lead = _loosely(before) if before else "^"
        tail = _loosely(" ".join(after.split()[:2])) if after else "$"
        if not (match := re.search(rf"{lead}\s*(.+?)\s*{tail}", plain(text))):
            raise StopError(f"the text around it has changed, to {quoted(text, 120)}")
        text = match[1]
    if not text.strip():
        raise StopError("it is empty")
    return text.strip()


def _loosely(text: str) -> str:
    return r"\d+".join(map(re.escape, re.split(r"\d+", text)))


def made_up_id(wanted: MadeUp, seen: Evidence, mask: Callable[[str], str]) -> str | None:
    address = urlsplit(seen.url or "")._replace(scheme="", netloc="").geturl()
    said = [*(each.text for each in seen.messages), *seen.headings]
    pattern = re.compile(f"{re.escape(wanted.after)}({ID_PATTERN})")
    found = (
        pattern.search(mask(text)) for text in ([address] if wanted.source == "address" else said)
    )
    return next((match[1] for match in found if match), None)


async def keep_downloads(tab: Tab, folder: Path) -> list[Path]:
    kept = []
    while tab.downloads:
        download = tab.downloads.pop(0)
        name = PurePath(download.suggested_filename).name or "download"
        path, count = folder / name, 1
        while path.exists():
            count += 1
            path = folder / f"{count}-{name}"
        try:
            await download.save_as(path)
        except Error:
            raise StopError(f"the download of {quoted(name)} broke off") from None
        kept.append(path)
    return kept
