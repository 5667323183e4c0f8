"""What a step takes from a page: selected text, ids that the site made up, and downloads."""

import re
from collections.abc import Callable
from pathlib import Path, PurePath
from urllib.parse import urlsplit

from playwright.async_api import Error

from alloyd.browser.errors import EmptyError, StopError
from alloyd.browser.remote_files import save_download
from alloyd.browser.tab import Tab
from alloyd.browser.verdict import Evidence
from alloyd.domain.steps import ID_PATTERN, MadeUp, Step
from alloyd.domain.wording import quoted
from alloyd.parsing.meaning import plain


def copied(text: str, step: Step) -> str:
    """What a read takes from its element's text. A field's content is taken exactly."""
    if any(each.strip() for each in step.around):
        text = _between(text, step.around)
    if not text.strip():
        raise EmptyError("it is empty")
    # The spaces at the ends of a page's text are layout, and no selection is recorded with them.
    return text if step.aim and step.aim.target.family == "field" else text.strip()


def _between(text: str, around: tuple[str, str]) -> str:
    """The part that stands where the demonstrated selection did, with its own characters."""
    before, after = (each.split() for each in around)
    lead = _loosely(" ".join(before)) if before else "^"
    tail = _loosely(" ".join(after[:2])) if after else "$"
    for line in (" ".join(text.split()), plain(text)):
        if match := re.search(rf"{lead}\s*(.+?)\s*{tail}", line):
            return match[1]
    raise StopError(f"the text around it has changed, to {quoted(text, 120)}")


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
            await save_download(download, path)
        except (Error, OSError):
            raise StopError(f"the download of {quoted(name)} broke off") from None
        kept.append(path)
    return kept
