"""Secrets and cookies: encrypted values that can be replaced and deleted, so never in the log."""

import json
from contextlib import suppress

from alloyd.errors import AlloyError
from alloyd.store import cipher
from alloyd.store.database import KeyDatabase
from alloyd.store.disk import Writer


class Vault:
    """Values by scope and name. Those can be sites, so rows are found by their keyed hashes."""

    def __init__(self, keys: KeyDatabase, master: bytes, writer: Writer) -> None:
        self._keys = keys
        self._key = cipher.subkey(master, "vault")
        self._hasher = cipher.subkey(master, "vault names")
        self._writer = writer

    async def put(self, scope: str, name: str, value: str) -> None:
        place = self._hash(scope), self._hash(scope, name)
        sealed = cipher.seal(self._key, json.dumps([name, value]).encode(), *place)
        await self._writer.do(self._replace, *place, sealed)

    async def get(self, scope: str, name: str) -> str | None:
        place = self._hash(scope), self._hash(scope, name)
        query = "SELECT sealed FROM vault WHERE scope = ? AND name = ?"
        rows = await self._writer.do(self._keys.execute, query, *place)
        try:
            return self._entry(rows[0][0], *place)[1] if rows else None
        except cipher.BrokenSealError:
            raise AlloyError(f"The stored value of “{name}” is damaged: set it again.") from None

    async def names(self, scope: str) -> list[str]:
        """The names in a scope, sorted. A damaged value counts as unset."""
        query = "SELECT sealed, scope, name FROM vault WHERE scope = ?"
        names = []
        for row in await self._writer.do(self._keys.execute, query, self._hash(scope)):
            with suppress(cipher.BrokenSealError):
                names.append(self._entry(*row)[0])
        return sorted(names)

    async def delete(self, scope: str, name: str | None = None) -> None:
        """Destroys one value or, without a name, the whole scope."""

        def destroy() -> None:
            with self._keys.destroying():
                self.remove(scope, name)

        await self._writer.do(destroy)

    def remove(self, scope: str, name: str | None = None) -> None:
        """Deletes rows. Call on the writer's thread, within `KeyDatabase.destroying`."""
        self._keys.execute(
            "DELETE FROM vault WHERE scope = ? AND name = coalesce(?, name)",
            self._hash(scope),
            None if name is None else self._hash(scope, name),
        )

    def _replace(self, scope: bytes, name: bytes, sealed: bytes) -> None:
        self._keys.execute("REPLACE INTO vault VALUES (?, ?, ?)", scope, name, sealed)

    def _hash(self, *words: str) -> bytes:
        return cipher.sign(self._hasher, *words)

    def _entry(self, sealed: bytes, scope: bytes, name: bytes) -> list[str]:
        entry: list[str] = json.loads(cipher.unseal(self._key, sealed, scope, name))
        return entry
