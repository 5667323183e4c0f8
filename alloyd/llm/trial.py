"""Tries a newly chosen model, so that a wrong key or a missing ability shows at once."""

from contextlib import suppress

from alloyd.llm.client import ModelClient
from alloyd.llm.errors import RejectedError
from alloyd.llm.prompts import prompt

_PARAMETERS = {"type": "object", "properties": {"word": {"type": "string"}}, "required": ["word"]}
_TOOL = {
    "type": "function",
    "function": {"name": "echo", "description": "Repeats a word.", "parameters": _PARAMETERS},
}


async def calls_tools(model: ModelClient) -> bool:
    """Whether the model calls a tool when asked to. Raises ModelError if it does not answer."""
    messages = [{"role": "user", "content": prompt("trial")}]
    with suppress(RejectedError):
        return bool((await model.chat(messages, [_TOOL], purpose="trial")).tool_calls)
    await model.chat(messages, purpose="trial")
    return False
