"""Which model is asked, and the record of each request that was sent to it."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from alloyd.domain.base import Frozen

DEFAULT_URL = "https://api.openai.com/v1"
DEFAULT_CONTEXT = 128_000


class Endpoint(Frozen):
    model: str
    url: str = DEFAULT_URL
    context: int = DEFAULT_CONTEXT
    """How many tokens the model takes in. An agent keeps its history within this."""

    @property
    def host(self) -> str:
        """Empty if `url` is no web address, or holds a password or a query but Azure's."""
        try:
            parts = urlsplit(self.url)
            is_web = parts.scheme in ("http", "https") and parts.port != 0
        except ValueError:
            return ""
        address = re.sub(r"\?api-version=[\w.-]+$", "", self.url)
        is_plain = self.url.isprintable() and not re.search(r"[\s@?#]", address)
        return (parts.hostname or "") if is_web and is_plain else ""

    @property
    def is_local(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def leaves(self) -> str | None:
        """What leaves the machine when this model is used."""
        if self.is_local:
            return None
        how = ", unencrypted" if self.url.lower().startswith("http:") else ""
        return (
            f"These are sent to {self.host}{how}: the steps and values of what you record, your "
            "sentences, what runs read, and the text of pages on which an agent works. Secrets, "
            "cookies and the rest of your browsing are not."
        )


class ModelCall(Frozen):
    """One request exactly as it was sent, after secrets were taken out."""

    at: float
    purpose: str
    model: str
    host: str
    system: str
    user: str
    """The other messages, without the history that an earlier call's record holds."""
    shape: str = ""
    """The tools that were offered, as JSON."""
    answer: str = ""
    error: str | None = None
    prompt_tokens: int = 0
    answer_tokens: int = 0
    seconds: float = 0


EVENTS: tuple[type[Frozen], ...] = (ModelCall,)
