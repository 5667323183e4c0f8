"""Changes a saved workflow: edits, adapting by a sentence, renaming, undo, redo and rewind."""

from collections.abc import Sequence
from typing import Any, Literal

from alloyd.adapting.edits import SentenceEdits
from alloyd.domain import history
from alloyd.domain.edits import Edit, RenameParameter
from alloyd.domain.text import texts_in
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Workflow
from alloyd.editing import apply
from alloyd.editing.check import check, faults
from alloyd.errors import AlloyError, UsageError
from alloyd.redaction import Mask
from alloyd.remedies import advise
from alloyd.services import names
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.workflows.generalization import SentenceReader, grouping, read_without_model
from alloyd.services.workflows.repository import Revision, SavedWorkflow, Workflows

_TYPED = {"name", "text", "value", "default", "target", "prompt"}


def check_no_secret(asked: Sequence[Edit], mask: Mask) -> None:
    """Refuses edits whose text looks like a secret, since they are stored and exported."""
    _check_texts([edit.model_dump(include=_TYPED) for edit in asked], mask)


def _check_texts(value: Any, mask: Mask) -> None:
    if any(mask(text) != text for text in texts_in(value)):
        raise UsageError(
            "That text looks like a secret, which a workflow never holds; "
            "give it when the workflow runs instead."
        )


class Editor:
    def __init__(
        self,
        workflows: Workflows,
        secrets: Secrets,
        mask: Mask,
        read: SentenceReader = read_without_model,
    ) -> None:
        self._read = read
        self._workflows = workflows
        self._secrets = secrets
        self._mask = mask

    async def edit(self, name: str, asked: Sequence[Edit], base: int | None) -> SavedWorkflow:
        check_no_secret(asked, self._mask)

        def revise(latest: SavedWorkflow) -> Revision:
            revision = Revision(*apply.edited(latest.workflow, asked))
            if base is not None and revision.workflow != latest.workflow:
                apply.check_unseen(latest.at(base).workflow, latest.workflow, asked)
            return revision

        before = self._workflows.find(name)
        saved = await self._workflows.change(before.id, revise)
        await self._carry_secrets(before, saved, asked)
        return saved

    async def reading(self, saved: SavedWorkflow, sentence: str) -> SentenceEdits:
        _check_texts(sentence, self._mask)
        return await self._read(saved, sentence)

    def adapted(self, saved: SavedWorkflow, reading: SentenceEdits) -> Workflow:
        old = saved.workflow
        if (new := reading.applied(old)) == old:
            raise UsageError(
                f"That sentence changes nothing in {quoted(old.name)}; "
                "name a new value, as in: Paris instead of Tokyo."
            )
        check(new := apply.settled(old, new), list(faults(old)))
        return new

    async def adapt(self, name: str, sentence: str, base: int | None) -> SavedWorkflow:
        def revise(latest: SavedWorkflow) -> Revision:
            # A model's rewording may land at any time, and changes no meaning.
            if seen > latest.version or any(c.author != "model" for c in latest.changes[seen:]):
                _check_latest(latest, seen)
            # After a regrouping, though, the sentence is read anew, and maybe otherwise.
            if reading.proposed and grouping(latest.at(seen)) != grouping(latest):
                _check_latest(latest, seen)
            return Revision(self.adapted(latest, reading), f"Adapted: {quoted(sentence, 200)}")

        saved = self._workflows.find(name)
        seen = saved.version if base is None else base
        reading = await self.reading(saved, sentence)
        return await self._workflows.change(saved.id, revise)

    async def rename(self, name: str, to: str) -> SavedWorkflow:
        to = names.checked(to)
        return await self._workflows.change(
            self._workflows.find(name).id,
            lambda latest: Revision(latest.workflow.but(name=to), f"Renamed it to {quoted(to)}"),
        )

    async def rewind(self, name: str, version: int) -> SavedWorkflow:
        def revise(latest: SavedWorkflow) -> Revision:
            return Revision(self._as_of(latest, version), f"Rewound to version {version}")

        return await self._workflows.change(self._workflows.find(name).id, revise, always=True)

    async def undo(self, name: str, base: int | None) -> SavedWorkflow:
        return await self._move(name, base, "undo")

    async def redo(self, name: str, base: int | None) -> SavedWorkflow:
        return await self._move(name, base, "redo")

    async def _move(
        self, name: str, base: int | None, move: Literal["undo", "redo"]
    ) -> SavedWorkflow:
        def revise(latest: SavedWorkflow) -> Revision:
            _check_latest(latest, base)
            done, undone = history.stacks(latest.changes)
            if not (stack := done if move == "undo" else undone):
                raise AlloyError(advise(f"There is nothing to {move}", "list_versions"))
            verb, version = ("Undid", stack[-1] - 1) if move == "undo" else ("Redid", stack[-1])
            summary = f"{verb}: {latest.changes[stack[-1] - 1].summary}"
            return Revision(self._as_of(latest, version), summary, move=move)

        return await self._workflows.change(self._workflows.find(name).id, revise, always=True)

    def _as_of(self, latest: SavedWorkflow, version: int) -> Workflow:
        """That version, under the present name if another workflow has taken the old one."""
        workflow = latest.at(version).workflow
        is_taken = self._workflows.is_taken(workflow.name, latest.id)
        return workflow.but(name=latest.workflow.name) if is_taken else workflow

    async def _carry_secrets(
        self, before: SavedWorkflow, saved: SavedWorkflow, asked: Sequence[Edit]
    ) -> None:
        """Copies a renamed secret's value. The old name keeps it too, for older versions."""
        renames = [edit for edit in asked if isinstance(edit, RenameParameter)]
        stored = await self._secrets.stored(before, before.workflow) if renames else {}
        sites = {each.name: each.site for each in before.workflow.parameters}
        for edit in renames:
            if edit.parameter in stored and any(
                (each.name, each.site) == (edit.name, sites[edit.parameter])
                for each in saved.workflow.parameters
            ):
                await self._secrets.put(saved, edit.name, stored[edit.parameter])


def _check_latest(latest: SavedWorkflow, base: int | None) -> None:
    if base not in (None, latest.version):
        raise AlloyError("The workflow has changed meanwhile; look at it and try again.")
