"""Asks the identifier and the filler, in one call, for the edits that a sentence means."""

from collections.abc import Callable
from datetime import date

from pydantic import BaseModel, Field

from alloyd.domain.sentence_edits import SentenceEdit
from alloyd.llm.client import ModelClient
from alloyd.llm.prompts import prompt

MAX_EDITS = 100


class Proposal(BaseModel):
    reading: str = ""
    edits: tuple[SentenceEdit, ...] = Field(max_length=MAX_EDITS)
    assumed: tuple[str, ...] = ()
    question: str | None = None


async def propose(
    model: ModelClient, graph: str, sentence: str, today: date, check: Callable[[Proposal], object]
) -> Proposal:
    """`check` raises ValueError for a faulty proposal, which is then sent back once."""
    roles = f"{prompt('identifier')}\n\n{prompt('filler')}"
    user = f"The workflow:\n{graph}\n\nToday is {today:%A}, {today}.\n\nThe sentence:\n{sentence}"
    return await model.structured(roles, user, Proposal, purpose="sentence", check=check)
