"""Sends a notice to a chat service or by email, through Apprise. Every function blocks."""

import logging
import re
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from alloyd.services.notices.notice import Notice

if TYPE_CHECKING:
    from apprise import NotifyBase

_CHAT_HOST = re.compile(
    r"discord(app)?\.com|hooks\.slack(-gov)?\.com|chat\.googleapis\.com"
    r"|.+\.(logic\.azure|powerplatform|appsplatform)\..+"
)
"""Discord, Slack, Google Chat and Teams. Apprise would also claim a plain webhook by its path."""
_MENTION_OR_LINK = re.compile(r"@(?=everyone|here)|<(?=\S)|\](?=\()", re.IGNORECASE)
_TITLES = {"failed": "failed", "needs_you": "needs you", "paused": "is paused", "done": "is done"}
_TYPES = {"failed": "failure", "needs_you": "warning", "paused": "warning", "done": "success"}


def service_at(address: str) -> "NotifyBase | None":
    """The service that the address names. None for a plain web address, or for no address."""
    is_web = address.lower().startswith(("http:", "https:"))
    if is_web and not _CHAT_HOST.fullmatch(urlsplit(address).hostname or ""):
        return None
    # Both log addresses, with their tokens.
    for library in ("apprise", "urllib3"):
        logging.getLogger(library).setLevel(logging.CRITICAL + 1)
    from apprise import Apprise, AppriseAsset

    # With no pictures, which the reader's app would fetch from Apprise's site.
    asset = AppriseAsset(
        app_id="Alloy",
        app_desc="Alloy",
        app_url="",
        image_url_mask="",
        image_url_logo="",
        http_redirects=False,
    )
    return Apprise.instantiate(address, asset)


def send(service: "NotifyBase", notice: Notice, seconds: float) -> bool:
    """Whether the service took the notice."""
    from apprise import Apprise

    title = f"{notice.workflow or 'Alloy'} {_TITLES.get(notice.kind, '')}".strip()
    result = Apprise(service).notify(
        title=_inert(title),
        body=_inert(notice.text),
        notify_type=_TYPES.get(notice.kind, "info"),
        body_format="text",
        timeout=seconds,
    )
    return bool(result)


def _inert(text: str) -> str:
    """The text with a zero-width space in what a chat would make a mention or a hidden link."""
    return _MENTION_OR_LINK.sub("\\g<0>\u200b", text)
