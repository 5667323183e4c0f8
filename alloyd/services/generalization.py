"""Reads a sentence for `adapt` and `run --ask`, once: what was previewed is what is applied."""

from collections.abc import Awaitable, Callable
from datetime import date, datetime

from alloyd.adapting.edits import Edits
from alloyd.errors import UsageError
from alloyd.services.models import Models
from alloyd.services.secrets import Secrets
from alloyd.services.workflows import Saved, Workflows

Reader = Callable[[Saved, str], Awaitable[Edits]]

_MOST_KEPT = 64


class Generalizer:
    def __init__(
        self, workflows: Workflows, models: Models, secrets: Secrets, mask: Callable[[str], str]
    ) -> None:
        self._models = models
        self._secrets = secrets
        self._mask = mask
        self._kept: dict[tuple[str, tuple[int, int, date], str, object], Edits] = {}
        workflows.on_forgotten.append(self._forget)

    async def read(self, saved: Saved, sentence: str) -> Edits:
        from alloyd.services.generalization_model import read

        # A model's rewording between the preview and the answer changes no meaning.
        version = max(n for n, c in enumerate(saved.changes, 1) if n == 1 or c.author != "model")
        state = version, len(saved.workflow.nodes), datetime.now().astimezone().date()
        key = saved.id, state, sentence, self._models.endpoint
        if key in self._kept:
            return self._kept[key]
        secrets = await self._secrets.stored(saved, saved.workflow)
        model = self._models.for_workflow(saved.id, saved.workflow, secrets.values())
        reading = await read(saved.workflow, sentence, model)
        if model and model.calls and any(self._mask(v) != v for v in reading.values.values()):
            raise UsageError("A new value looks like a secret; give it with `run --set` instead.")
        if len(self._kept) >= _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return self._kept.setdefault(key, reading)

    async def _forget(self, ids: list[str]) -> None:
        self._kept = {key: each for key, each in self._kept.items() if key[0] not in ids}


async def read_without_model(saved: Saved, sentence: str) -> Edits:
    from alloyd.services.generalization_model import read

    return await read(saved.workflow, sentence, None)
