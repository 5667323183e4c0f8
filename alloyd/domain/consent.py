"""When and where the user lets Alloy watch. `extension/consent.js` applies the same rule."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from urllib.parse import urlsplit

from alloyd.domain.actions import Action
from alloyd.domain.base import Frozen


class Consent(Frozen):
    on: bool = False
    """Always-on capture, as opposed to the recording of one demonstration."""
    paused_until: float | None = None
    excluded: tuple[str, ...] = ()
    """Hosts that are never captured, with their subdomains. This wins over `only`."""
    only: tuple[str, ...] = ()
    """The only hosts that are captured, with their subdomains. Empty: all sites."""
    patterns: tuple[str, ...] = ()
    """The user's own expressions for text to redact."""
    allowed_banks: tuple[str, ...] = ()
    """Sites that always-on capture watches although they were recognised as banks."""

    def allows_bank(self, site: str) -> bool:
        """Whether the user has asked for this bank by name."""
        return site in self.allowed_banks or any(is_within(each, site) for each in self.only)

    def capturing(self, now: float) -> bool:
        return self.on and (self.paused_until is None or now >= self.paused_until)

    def allows(self, url: str) -> bool:
        """Whether the site may be captured, whatever the time."""
        host = host_of(url)
        if not host or any(is_within(host, site) for site in self.excluded):
            return False
        return not self.only or any(is_within(host, site) for site in self.only)


def admitted(action: Action, allows: Callable[[str], bool]) -> Action | None:
    """The action without the effects that name a refused site, or None if it happened on one."""
    # A blank frame or pop-up belongs to the page that made it, which only the browser can tell.
    if not all(url.startswith("about:") or allows(url) for url in places_of(action)):
        return None
    followed = action.followed
    requests = tuple(request for request in followed.requests if allows(request.url))
    url = followed.url if followed.url and allows(followed.url) else None
    if (requests, url) == (followed.requests, followed.url):
        return action
    followed = followed.but(requests=requests, url=url)
    if action.kind == "effect" and not followed.model_dump(exclude_defaults=True):
        return None
    return action.but(followed=followed)


def places_of(action: Action) -> Iterator[str]:
    """The addresses of its tab, of its frames, and of where it asked to go or gave a password."""
    yield action.url
    for target in (action.target, action.destination):
        if target and target.frame:
            yield target.frame.url
    if action.kind in {"navigate", "back"} and action.value:
        yield action.value
    if action.followed.http_auth:
        yield action.followed.http_auth


@lru_cache(maxsize=128)
def host_of(url: str) -> str:
    """The canonical host name of a web address, or "" for anything else."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return canonical(parts.hostname or "") if parts.scheme in {"http", "https"} else ""


def is_within(host: str, site: str) -> bool:
    """Whether the host is the site or one of its subdomains."""
    return f".{canonical(host)}".endswith(f".{canonical(site)}")


def canonical(host: str) -> str:
    """The host as a browser spells it, less a final dot and an IPv6 address's brackets."""
    labels = host.lower().strip(".[]").split(".")
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
    )
