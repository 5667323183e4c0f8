"""Turns a sentence into edits: by the reader if that settles it, and otherwise by the model."""

from collections.abc import Awaitable, Callable
from datetime import date, datetime

from alloyd.adapting import reader
from alloyd.adapting.edits import SentenceEdits
from alloyd.adapting.guards import assumptions
from alloyd.adapting.outline import outlined
from alloyd.adapting.proposed import applied
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Workflow
from alloyd.errors import UsageError
from alloyd.llm.client import ModelClient
from alloyd.llm.filler import Proposal, propose
from alloyd.remedies import Message, advise

MAX_NOTE_LENGTH = 500


async def read(
    workflow: Workflow,
    sentence: str,
    model: ModelClient | None,
    check_model: Callable[[], Awaitable[None]] | None = None,
) -> SentenceEdits:
    """The edits that a sentence asks for. Raises UsageError with a question if it is unclear."""
    today = datetime.now().astimezone().date()
    result = reader.read(workflow, sentence, today)
    if isinstance(result, reader.Settled):
        return result.edits
    if model and sentence.strip():
        if check_model:
            await check_model()
        return await _read_by_model(workflow, sentence, model, today)
    if isinstance(result, reader.NotUnderstood) and not model:
        more = advise("Any other kind of change takes a model", "model_or_record")
        result = reader.NotUnderstood(Message(f"{result.question} {more}", result.question, more))
    raise reader.UnclearSentenceError(result)


async def _read_by_model(
    workflow: Workflow, sentence: str, model: ModelClient, today: date
) -> SentenceEdits:
    def checked(proposal: Proposal) -> list[str]:
        if proposal.question:
            return []
        try:
            if (new := applied(workflow, proposal.edits, today)) == workflow:
                raise ValueError("The edits change nothing; make the change, or ask a question.")
            return assumptions(workflow, new, proposal.edits, sentence)
        except UsageError as error:
            raise ValueError(str(error)) from None

    proposal = await propose(model, outlined(workflow), sentence, today, checked)
    if proposal.question:
        asked = quoted(proposal.question, MAX_NOTE_LENGTH)
        raise UsageError(
            f"That sentence is not clear, so nothing was done. The model asks: {asked}"
        )
    guesses = [f"Assumed: {each[:MAX_NOTE_LENGTH]}" for each in proposal.assumed if each.strip()]
    return SentenceEdits(
        proposed=proposal.edits,
        notes=[f"The model's reading: {proposal.reading[:MAX_NOTE_LENGTH]}"]
        * bool(proposal.reading),
        assumed=[*checked(proposal), *guesses],
    )
