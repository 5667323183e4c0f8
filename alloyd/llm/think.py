"""Asks a model to reason over other nodes' outputs, and checks the numbers in its answer."""

import re
import unicodedata

from pydantic import BaseModel

from alloyd.llm.client import ModelClient
from alloyd.llm.prompts import prompt

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


class _Thought(BaseModel):
    answer: str


async def think(model: ModelClient, task: str, facts: str) -> str:
    user = f"Facts:\n{facts or 'None.'}\nTask: {task}"
    return (await model.ask("think", prompt("think"), user, _Thought, longest=600)).answer.strip()


async def summarize(model: ModelClient, wish: str, findings: str) -> str:
    user = f"Findings:\n{findings}" + (f"\nThe user wants: {wish}" if wish else "")
    return (await model.ask("summary", prompt("summary"), user, _Thought)).answer.strip()


def invented_numbers(answer: str, sources: str) -> list[str]:
    """Those that the sources do not hold. "1,099" and "1099" are one number."""
    known = set(_numbers(sources))
    return [each for each in dict.fromkeys(_numbers(answer)) if each not in known]


def _numbers(text: str) -> list[str]:
    found = _NUMBER.findall(unicodedata.normalize("NFKC", text))
    return [re.sub(r",(?=\d{3}(?!\d))", "", each) for each in found]
