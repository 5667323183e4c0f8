"""Turns a sentence into edits, and caches them so that what was previewed is what is applied."""

from collections.abc import Awaitable, Callable
from datetime import datetime

from alloyd.adapting.edits import SentenceEdits
from alloyd.domain.sentence_edits import ID_FIELDS
from alloyd.domain.text import texts_in
from alloyd.errors import UsageError
from alloyd.remedies import advise
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.models.service import Models
from alloyd.services.workflows.repository import SavedWorkflow

SentenceReader = Callable[[SavedWorkflow, str], Awaitable[SentenceEdits]]

_MAX_KEPT = 64


class Generalizer:
    def __init__(self, models: Models, secrets: Secrets, mask: Callable[[str], str]) -> None:
        self._models = models
        self._secrets = secrets
        self._mask = mask
        self._kept: dict[tuple[str, object, str, object], SentenceEdits] = {}

    async def read(self, saved: SavedWorkflow, sentence: str) -> SentenceEdits:
        from alloyd.services.workflows.generalization_model import read

        # A model's rewording between the preview and the answer changes no meaning.
        version = max(n for n, c in enumerate(saved.changes, 1) if n == 1 or c.author != "model")
        state = version, grouping(saved), datetime.now().astimezone().date()
        key = saved.id, state, sentence, self._models.endpoint
        if key in self._kept:
            return self._kept[key]
        secrets = await self._secrets.stored(saved, saved.workflow)
        model = self._models.for_workflow(saved.id, saved.workflow, secrets.values())
        reading = await read(saved.workflow, sentence, model, self._models.check_capable)
        if any(
            self._mask(t) != t
            for e in reading.proposed
            for t in texts_in(e.model_dump(exclude=ID_FIELDS))
        ):
            raise UsageError(advise("A new value looks like a secret", "give_instead"))
        if len(self._kept) >= _MAX_KEPT:
            del self._kept[next(iter(self._kept))]
        return self._kept.setdefault(key, reading)

    async def on_forgotten(self, ids: list[str]) -> None:
        self._kept = {key: each for key, each in self._kept.items() if key[0] not in ids}


def grouping(saved: SavedWorkflow) -> tuple[tuple[str, int], ...]:
    """Each node's id and number of steps."""
    return tuple((node.id, len(node.steps)) for node in saved.workflow.nodes)


async def read_without_model(saved: SavedWorkflow, sentence: str) -> SentenceEdits:
    from alloyd.services.workflows.generalization_model import read

    return await read(saved.workflow, sentence, None)
