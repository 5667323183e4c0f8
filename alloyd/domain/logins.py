"""A saved sign-in (cookies and storage) that runs may use. It lives in the vault, not in events."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from pydantic import ConfigDict, Field

from alloyd.domain.base import Frozen
from alloyd.domain.consent import canonical, host_of, is_within
from alloyd.domain.workflows import Workflow

LoginSource = Literal["browser", "window"]
"""Shared from the connected browser, or made in a window of Alloy's own."""

STORAGE_BYTES = 512 * 1024
"""The most storage that is read from a tab."""

_SHORTEST_TOKEN = 16
_TOKEN_NAME = re.compile(r"token|auth(?!or(?!i[sz]))|sess|jwt", re.IGNORECASE)
_NAMED_TEXT = re.compile(r'"([^"\\]{1,80})"(?=,(?:"value(?:Encoded)?"[:,])?"([^"\\\s]+)")')
"""In a database's JSON: a property's name or a record's key, and the word that it holds."""


class _Private(Frozen):
    """Spelled as in Playwright's `storage_state`. No error or repr quotes it."""

    model_config = ConfigDict(extra="ignore", hide_input_in_errors=True, serialize_by_alias=True)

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
    partitionKey: str | None = None  # noqa: N815
    """For a partitioned cookie, the site in the address bar under which it is sent."""
    in_foreign_frame: bool | None = Field(default=None, alias="_crHasCrossSiteAncestor")

    def key(self) -> tuple[str, ...]:
        return f"{self.partitionKey} {self.in_foreign_frame}", self.domain, self.path, self.name

    def belongs_to(self, host: str) -> bool:
        """Whether the host is sent it, or another site keeps it only for its frames in the host."""
        wide = self.domain.startswith(".")
        is_sent = is_within(host, self.domain) if wide else canonical(self.domain) == host
        if not self.partitionKey:
            return is_sent
        site = host_of(self.partitionKey)
        return is_within(host, site) and (is_sent or not is_within(self.domain, site))


class StorageItem(_Private):
    name: str
    value: str


class Storage(_Private):
    """What one origin has stored. A kind that only an open tab can tell is None if none did."""

    origin: str
    localStorage: tuple[StorageItem, ...] = ()  # noqa: N815
    sessionStorage: tuple[StorageItem, ...] | None = None  # noqa: N815
    databases: tuple[StorageItem, ...] | None = None
    """Each IndexedDB database as one value: the JSON that Playwright restores it from."""

    def kinds(self) -> dict[str, tuple[StorageItem, ...]]:
        """The items of each kind of storage that was read, by the name of its field."""
        return {kind: items for kind, items in self if isinstance(items, tuple)}


class StorageState(_Private):
    cookies: tuple[Cookie, ...] = ()
    origins: tuple[Storage, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.cookies or self.origins)

    def only(self, hosts: Sequence[str]) -> "StorageState":
        return StorageState(
            cookies=tuple(each for each in self.cookies if any(map(each.belongs_to, hosts))),
            origins=tuple(each for each in self.origins if host_of(each.origin) in hosts),
        )

    def dumped(self) -> Any:
        """The state as plain JSON, for a browser context."""
        return self.model_dump(mode="json", exclude_none=True)

    def completed_from(self, earlier: "StorageState") -> "StorageState":
        """The state with the earlier session storage and databases, where none were read now."""
        origins = {each.origin: each.but(localStorage=()) for each in earlier.origins}
        for each in self.origins:
            origins[each.origin] = origins.get(each.origin, each).model_copy(update=each.kinds())
        return self.but(origins=tuple(o for o in origins.values() if any(o.kinds().values())))

    def values(self) -> dict[tuple[str, ...], str]:
        stored: dict[tuple[str, ...], str] = {
            (each.origin, kind, item.name): item.value
            for each in self.origins
            for kind, items in each.kinds().items()
            for item in items
        }
        return {cookie.key(): cookie.value for cookie in self.cookies} | stored

    def tokens(self) -> set[str]:
        """The values that must not be stored if a page shows them. Others may be plain words."""
        hidden = {cookie.value for cookie in self.cookies if cookie.httpOnly}
        pairs = [(cookie.name, cookie.value) for cookie in self.cookies]
        for each in self.origins:
            pairs += ((i.name, i.value) for i in (*each.localStorage, *(each.sessionStorage or ())))
            pairs += (pair for i in each.databases or () for pair in _NAMED_TEXT.findall(i.value))
        named = {value for name, value in pairs if _TOKEN_NAME.search(name)}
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


def updated(earlier: StorageState, now: StorageState) -> StorageState:
    """The present cookies and storage. Storage is read from open tabs, so the rest stays."""
    return joined([StorageState(origins=earlier.origins), now]).completed_from(earlier)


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
            for kind, items in storage.kinds().items():
                fresh = (
                    i.but(value=newest((storage.origin, kind, i.name), i.value)) for i in items
                )
                storage = storage.model_copy(update={kind: tuple(fresh)})
            return storage

        state = StorageState(
            cookies=tuple(each.but(value=newest(each.key(), each.value)) for each in now.cookies),
            origins=tuple(map(renewed, now.origins)),
        )
        return self.but(state=updated(self.state, state), taken=updated(self.taken, now))
