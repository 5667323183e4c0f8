"""A saved sign-in (cookies and storage) that runs may use. It lives in the vault, not in events."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import ConfigDict

from alloyd.domain.base import Frozen
from alloyd.domain.consent import canonical, host_of, is_within
from alloyd.domain.workflows import Workflow

LoginSource = Literal["browser", "window"]
"""Shared from the connected browser, or made in a window of Alloy's own."""

_SHORTEST_TOKEN = 16
_TOKEN_NAME = re.compile("token|auth|sess|jwt", re.IGNORECASE)


class _Private(Frozen):
    """Spelled as in Playwright's `storage_state`. No error or repr quotes it."""

    model_config = ConfigDict(extra="ignore", hide_input_in_errors=True)

    def __repr_args__(self) -> list[tuple[str, object]]:
        return []


class Cookie(_Private):
    name: str
    value: str
    domain: str
    """With a leading dot if subdomains get it too."""
    path: str = "/"
    expires: float = -1
    httpOnly: bool = False  # noqa: N815
    secure: bool = False
    sameSite: Literal["Strict", "Lax", "None"] = "Lax"  # noqa: N815

    def key(self) -> tuple[str, ...]:
        return self.domain, self.path, self.name

    def is_sent_to(self, host: str) -> bool:
        wide = self.domain.startswith(".")
        return is_within(host, self.domain) if wide else canonical(self.domain) == host


class StorageItem(_Private):
    name: str
    value: str


class Storage(_Private):
    origin: str
    localStorage: tuple[StorageItem, ...] = ()  # noqa: N815


class StorageState(_Private):
    cookies: tuple[Cookie, ...] = ()
    origins: tuple[Storage, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.cookies or self.origins)

    def only(self, hosts: Sequence[str]) -> "StorageState":
        return StorageState(
            cookies=tuple(each for each in self.cookies if any(map(each.is_sent_to, hosts))),
            origins=tuple(each for each in self.origins if host_of(each.origin) in hosts),
        )

    def values(self) -> dict[tuple[str, ...], str]:
        stored = {(o.origin, i.name): i.value for o in self.origins for i in o.localStorage}
        return {cookie.key(): cookie.value for cookie in self.cookies} | stored

    def tokens(self) -> set[str]:
        """The values that must not be stored if a page shows them. Others may be plain words."""
        hidden = {cookie.value for cookie in self.cookies if cookie.httpOnly}
        named = {value for key, value in self.values().items() if _TOKEN_NAME.search(key[-1])}
        return {value for value in hidden | named if len(value) >= _SHORTEST_TOKEN}


def joined(states: Iterable[StorageState]) -> StorageState:
    """The browser states as one.

    Where two hold the same cookie or origin, the later one's stands.
    """
    cookies: dict[tuple[str, ...], Cookie] = {}
    origins: dict[str, Storage] = {}
    for state in states:
        cookies |= {each.key(): each for each in state.cookies}
        origins |= {each.origin: each for each in state.origins}
    return StorageState(cookies=tuple(cookies.values()), origins=tuple(origins.values()))


class Login(Frozen):
    host: str
    chain: tuple[str, ...] = ()
    """The other hosts that its sign-in goes through, as far as the user agreed."""
    source: LoginSource
    since: float
    refreshed: float

    def hosts(self) -> list[str]:
        return [self.host, *self.chain]

    def serves(self, workflow: Workflow) -> bool:
        """Whether the workflow may use this sign-in.

        A workflow that signs in by itself must meet the sign-in page, and be its own user.
        """
        if not any(host_of(site) == self.host for site in workflow.sites()):
            return False
        return not any(s.signs_in and host_of(s.site) in self.hosts() for s in workflow.steps())


class StoredLogin(_Private):
    login: Login
    state: StorageState
    taken: StorageState = StorageState()
    """What the browser gave last, to tell its changes from those of runs."""

    def after_taking(self, now: StorageState) -> "StoredLogin":
        """The sign-in updated from the browser's present state.

        A value that a run has renewed stays until the browser changes that very value.

        A browser with nothing new changes nothing: it drops session cookies whenever it restarts.
        """
        before, ours = self.taken.values(), self.state.values()
        if now.values().items() <= before.items():
            return self

        def newest(key: tuple[str, ...], value: str) -> str:
            return ours.get(key, value) if before.get(key) == value else value

        def renewed(storage: Storage) -> Storage:
            items = storage.localStorage
            fresh = (i.but(value=newest((storage.origin, i.name), i.value)) for i in items)
            return storage.but(localStorage=tuple(fresh))

        state = StorageState(
            cookies=tuple(each.but(value=newest(each.key(), each.value)) for each in now.cookies),
            origins=tuple(map(renewed, now.origins)),
        )
        # Storage can be read only from an open tab, so its absence says nothing.
        return self.but(
            state=joined([StorageState(origins=self.state.origins), state]),
            taken=joined([StorageState(origins=self.taken.origins), now]),
        )
