"""When and where the user lets Alloy watch. `extension/consent.js` applies the same rule."""

from urllib.parse import urlsplit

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

    def capturing(self, now: float) -> bool:
        return self.on and (self.paused_until is None or now >= self.paused_until)

    def allows(self, url: str) -> bool:
        """Whether the site may be captured, whatever the time."""
        host = host_of(url)
        if not host or any(is_within(host, site) for site in self.excluded):
            return False
        return not self.only or any(is_within(host, site) for site in self.only)


def host_of(url: str) -> str:
    """Empty for anything but a web address."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return canonical(parts.hostname or "") if parts.scheme in {"http", "https"} else ""


def is_within(host: str, site: str) -> bool:
    return f".{canonical(host)}".endswith(f".{canonical(site)}")


def canonical(host: str) -> str:
    """As a browser spells it in an address, less a final dot and an IPv6 address's brackets."""
    labels = host.lower().strip(".[]").split(".")
    return ".".join(
        label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels
    )
