"""The questions that a browsing agent puts to a model: multiple choice, except text to type."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, create_model

from alloyd.llm.client import ModelClient
from alloyd.llm.prompts import prompt


class _Written(BaseModel):
    text: str


async def pick(
    model: ModelClient, name: str, situation: str, choices: Sequence[str], ask: str
) -> str:
    """`name` is the prompt's. Small models choose far better among labels than among numbers."""
    literal: Any = Literal
    answer: Any = create_model("Pick", choice=(literal[tuple(choices)], ...))
    listed = "\n".join(f"- {each}" for each in choices)
    purpose = "repair" if name.endswith("repair") else "agent"
    user = f"{situation}\nChoices:\n{listed}\n{ask}"
    picked: Any = await model.ask(purpose, prompt(name), user, answer, longest=150)
    return str(picked.choice)


async def write(model: ModelClient, situation: str, field: str) -> str:
    user = f"{situation}\nThe text for {field}:"
    return (await model.ask("agent", prompt("node_agent_value"), user, _Written)).text
