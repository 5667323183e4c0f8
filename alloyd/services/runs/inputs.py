"""Builds a run's `Inputs` (logins, files, a model), and saves its renewed logins and repairs."""

import logging
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from alloyd.domain.logins import joined
from alloyd.errors import AlloyError
from alloyd.redaction.scrubber import SHORTEST_SECRET, Scrubber
from alloyd.runner.inputs import Inputs
from alloyd.runner.replacement import Repair
from alloyd.services.credentials.logins import Logins
from alloyd.services.models.service import Models
from alloyd.services.runs.done_rows import DoneRows
from alloyd.services.runs.downloads import Downloads
from alloyd.services.runs.log import Run
from alloyd.services.runs.pictures import PictureStore
from alloyd.services.runs.plans import Plan
from alloyd.services.runs.repairs import Repairs
from alloyd.services.runs.uploads import Uploads

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunInputs:
    logins: Logins
    pictures: PictureStore
    repairs: Repairs
    uploads: Uploads
    downloads: Downloads
    mask: Callable[[str], str]
    models: Models
    done_rows: DoneRows

    @asynccontextmanager
    async def given(self, run: Run, planned: Plan) -> AsyncIterator[Inputs]:
        latest = self.repairs.latest(planned.saved)
        may_repair = run.ask is None and latest is not None and latest.version == run.version
        lent = [] if planned.my_browser else await self.logins.lend(planned.workflow)
        state = joined(held.state for held in lent)
        tokens = state.tokens()
        scrub = Scrubber(tokens)

        def mask(text: str) -> str:
            return self.mask(scrub(text))

        async def take_back(left: Mapping[str, object]) -> None:
            try:
                await self.logins.take_back(lent, left)
            except AlloyError as error:
                log.warning("A renewed login was not kept: %s", error)

        async def repair(steps: list[Repair]) -> None:
            secrets = [each for each in planned.secrets.values() if len(each) >= SHORTEST_SECRET]
            await self.repairs.save(planned.saved, steps, [*secrets, *tokens])

        with (
            self.uploads.used(planned.values.values()),
            self.pictures.saving(run, planned.hosts()) as keep_picture,
        ):
            yield Inputs(
                planned.values,
                planned.secrets,
                self.downloads.folder(run.id),
                mask,
                sign_ins=state.dumped() if state else None,
                on_sign_ins=take_back if lent else None,
                on_picture=keep_picture,
                on_repairs=repair if may_repair else None,
                done_rows=self.done_rows.for_run(run),
                request=run.ask or "",
                my_browser=planned.my_browser,
                model=self.models.for_run(planned.secrets, run.id, mask),
            )
