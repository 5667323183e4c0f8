"""Copies, imports and exports workflows."""

import asyncio
from collections.abc import Callable
from itertools import count

from alloyd.domain.wording import quoted
from alloyd.exchange import files
from alloyd.services import names
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.workflows.repository import Revision, SavedWorkflow, Workflows


class Library:
    def __init__(self, workflows: Workflows, secrets: Secrets, mask: Callable[[str], str]) -> None:
        self._secrets = secrets
        self._mask = mask
        self._workflows = workflows

    async def copy(self, saved: SavedWorkflow, name: str | None, template: bool) -> SavedWorkflow:
        workflow = saved.workflow
        summary = f"Copied from version {saved.version} of {quoted(workflow.name)}"
        copy = workflow.but(name=self._numbered(workflow.name) if name is None else name)
        imported = saved.changes[0].imported
        return await self._workflows.create(
            Revision(copy, summary, template=template, imported=imported)
        )

    def export(self, saved: SavedWorkflow) -> str:
        return files.exported(saved.workflow)

    async def bring(self, text: str, name: str | None) -> SavedWorkflow:
        found: dict[str, str] = {}
        workflow = await asyncio.to_thread(files.imported, text, self._mask, found.__setitem__)
        name = self._numbered(names.checked(workflow.name)) if name is None else name
        saved = await self._workflows.create(
            Revision(workflow.but(name=name), "Imported from a file", imported=True)
        )
        for parameter, value in found.items():
            await self._secrets.put(saved, parameter, value)
        return saved

    def _numbered(self, name: str) -> str:
        stem = name[: names.MAX_NAME_LENGTH - 5]
        options = (name if number == 1 else f"{stem} {number}" for number in count(1))
        return next(each for each in options if not self._workflows.is_taken(each))
