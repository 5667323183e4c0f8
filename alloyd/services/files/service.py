"""Keeps each workflow's destination, and saves a run's tables and downloads there."""

import asyncio
from collections.abc import Collection, Mapping
from datetime import datetime
from pathlib import Path

from alloyd.domain.destinations import Destination
from alloyd.domain.runs import RunFinished
from alloyd.domain.workflows import Workflow
from alloyd.errors import AlloyError
from alloyd.remedies import advise
from alloyd.services.files.tables import tables_of
from alloyd.services.files.writing import save_download, save_table
from alloyd.services.records import VaultRecords
from alloyd.services.runs.active_run import ActiveRun
from alloyd.services.runs.downloads import Downloads
from alloyd.services.runs.log import SHORT_ID
from alloyd.store.store import Vault


class Files:
    def __init__(self, vault: Vault, downloads: Downloads) -> None:
        self.destinations = VaultRecords(vault, "destinations", Destination)
        """By the workflow's id."""
        self._downloads = downloads
        self._in_turn = asyncio.Lock()

    async def on_forgotten(self, workflows: Collection[str]) -> None:
        await self.destinations.remove(workflows)

    async def on_ending(self, run: ActiveRun, end: RunFinished) -> RunFinished:
        """Saves the run's files, and returns its end with them. No success without its files."""
        options, workflow = run.options, run.plan.workflow
        # A file that was asked for by hand is written even if it is empty or partial.
        is_asked = options.save_to is not None and not options.schedule
        if options.rehearse or not (is_asked or end.status == "succeeded"):
            return end
        try:
            if not (to := options.save_to or await self.destinations.get(run.plan.saved.id)):
                return end
            moment = options.due or datetime.now().astimezone()
            files = await self.save(run.id, workflow, end.outputs, to, moment, even_empty=is_asked)
        except AlloyError as error:
            reason = advise(str(error).rstrip("."), "save_files", run=run.id[:SHORT_ID])
            if end.status == "succeeded":
                return end.but(status="needs_you").because(reason)
            return end.but(notes=(*end.notes, str(reason)))
        if is_asked and not files and end.status == "succeeded":
            return end.but(
                notes=(*end.notes, "It read and downloaded nothing, so no file was saved.")
            )
        return end.but(files=files)

    async def save(
        self,
        run: str,
        workflow: Workflow,
        outputs: Mapping[str, str],
        to: Destination,
        moment: datetime,
        even_empty: bool = True,
    ) -> tuple[str, ...]:
        """Saves the run's tables and downloads, and returns their paths."""

        def write() -> tuple[str, ...]:
            tables, first = tables_of(workflow, outputs), to.filled(workflow.name, moment)
            saved: list[Path] = []
            for place, (name, table) in enumerate(tables.items()):
                path = first.with_stem(f"{first.stem} {name}") if place else first
                if table.rows or even_empty:
                    saved.append(save_table(table, path, to))
            for each in self._downloads.of(run):
                if each.name.removesuffix(".csv") not in tables:
                    file = self._downloads.folder(run) / each.name
                    # It never replaces a file of the same run.
                    replaces = to.existing == "replace" and not saved
                    saved.append(save_download(file, to, moment, replaces))
            return tuple(map(str, saved))

        async with self._in_turn:
            return await asyncio.to_thread(write)
