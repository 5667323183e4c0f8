"""Small settings kept in the vault, one model a name. They are no part of an export."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Generic, TypeVar

from alloyd.domain.base import Frozen
from alloyd.store.store import Vault

Model = TypeVar("Model", bound=Frozen)


@dataclass(frozen=True)
class VaultRecords(Generic[Model]):
    vault: Vault
    scope: str
    model: type[Model]

    async def get(self, name: str) -> Model | None:
        stored = await self.vault.get(self.scope, name)
        return None if stored is None else self.model.model_validate_json(stored)

    async def put(self, name: str, record: Model) -> None:
        await self.vault.put(self.scope, name, record.model_dump_json())

    async def remove(self, names: Collection[str]) -> None:
        """Destroys those that exist. Each rewrites the file of keys."""
        for name in await self.vault.names(self.scope):
            if name in names:
                await self.vault.delete(self.scope, name)
