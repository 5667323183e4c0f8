"""Addresses and requests: which site they belong to, and whether they change anything."""

import re
from functools import cache
from ipaddress import ip_address
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from alloyd.domain.actions import Request
from alloyd.domain.consent import host_of

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_READING_METHODS = {"GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT", "SEARCH", "QUERY"}
_MEASURING = re.compile(
    r"(?<![a-z])(analytics|telemetry|metrics?|collect|beacon|rum|sentry|envelope|heartbeat|ping"
    r"|keep-?alive|presence|csp-report|pageview|socket\.io|sockjs|longpoll(ing)?|poll)(?![a-z])"
    r"|/(track|stats|log|logs)/?$",
    re.IGNORECASE,
)
_ON_A_RECORD = re.compile(r"/(new|add|create|save|edit|update|delete)/?$")
_ASKING = re.compile(
    r"(?<![a-z])(search|suggest(ions?)?|auto-?complete|typeahead|lookup|filter|preview|validate)"
    r"(?![a-z])",
    re.IGNORECASE,
)


def origin(url: str) -> str:
    """The scheme, host and port of a web address, or "" for anything else."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    is_web = parts.scheme in ("http", "https") and parts.netloc
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}" if is_web else ""


def host(url: str) -> str:
    return urlsplit(origin(url)).hostname or ""


def registrable_domain(url: str) -> str:
    """The name that a site shares with its subdomains, by the Public Suffix List.

    The list's private section counts, so `ann.github.io` and `bob.github.io` are two sites.
    An IP address, or a name such as `localhost`, stands for itself.
    """
    name = host_of(url)
    try:
        return str(ip_address(name))
    except ValueError:
        return _suffix_list().privatesuffix(name) or name


@cache
def _suffix_list() -> "PublicSuffixList":
    """The copy that comes with the library, which never fetches another."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


def route(url: str) -> str:
    """An address's path with its ids blanked, so that two records' pages compare equal."""
    parts = urlsplit(url)
    view = parts.fragment.partition("?")[0] if parts.fragment[:1] in ("/", "!") else ""
    segments = [each for each in f"{parts.path}/{view}".split("/") if each]
    return "/" + "/".join("*" if re.search(r"\d", each) else each for each in segments)


def only_reads(request: Request) -> bool:
    return request.method.upper() in _READING_METHODS or request.query


def only_measures(request: Request) -> bool:
    """Whether the request is analytics or a keep-alive."""
    if request.kind == "page" or request.method.upper() not in ("GET", "POST"):
        return False
    path = urlsplit(request.url).path
    return bool(_MEASURING.search(host(request.url) + path)) and not _ON_A_RECORD.search(path)


def only_asks(request: Request) -> bool:
    """Whether the request is a search or preview that happens to be sent by POST."""
    last = urlsplit(request.url).path.rstrip("/").rpartition("/")[2]
    return request.method.upper() == "POST" and bool(_ASKING.search(last))


def may_change(request: Request) -> bool:
    """Whether the request may change something on the site."""
    return not (only_reads(request) or only_measures(request) or only_asks(request))


def kind_of(request: Request) -> tuple[str, str]:
    return request.method.upper(), route(request.url)
