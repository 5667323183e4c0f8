"""Messages in the chat completions format: reading a reply, scrubbing, and showing them as text."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict

Json = dict[str, Any]
THOUGHT_FIELDS = {"reasoning_content", "reasoning_details", "extra_content"}
"""Thinking models refuse a history from which these were dropped."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Json
    """Empty if the model wrote something other than a JSON object."""


@dataclass(frozen=True)
class ChatReply:
    text: str
    tool_calls: tuple[ToolCall, ...]
    message: Json
    """The assistant's message, to append to the history as it is."""


class _Function(BaseModel):
    name: str
    arguments: str | Json | None = None


class _Call(BaseModel):
    model_config = ConfigDict(extra="allow")
    id: str | None = None
    function: _Function


class _Message(BaseModel):
    model_config = ConfigDict(extra="allow")
    content: str | list[Json] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Completion(BaseModel):
    """A server's answer. The library builds its own from any body at all, without checking it."""

    choices: tuple[_Choice]
    usage: Usage | None = None
    system_fingerprint: str | None = None

    def reply(self) -> ChatReply:
        said = self.choices[0].message
        text = _text(said.content).rpartition("</think>")[2].strip()
        message: Json = {"role": "assistant", "content": text} | said.model_dump(
            include=THOUGHT_FIELDS
        )
        calls = []
        for number, each in enumerate(said.tool_calls or ()):
            call = ToolCall(each.id or f"call_{number}", each.function.name, _arguments(each))
            function = {"name": call.name, "arguments": json.dumps(call.arguments)}
            echoed = {"id": call.id, "type": "function", "function": function}
            message.setdefault("tool_calls", []).append(
                echoed | each.model_dump(include=THOUGHT_FIELDS)
            )
            message["content"] = text or None
            calls.append(call)
        return ChatReply(text, tuple(calls), message)


def scrubbed(value: Any, scrub: Callable[[str], str], is_prose: bool = False) -> Any:
    """A copy of messages, tools or a schema, with all but the protocol's own words scrubbed."""
    if isinstance(value, str):
        return scrub(value) if is_prose else value
    if isinstance(value, list | tuple):
        return [scrubbed(each, scrub, is_prose) for each in value]
    if isinstance(value, dict):
        prose = ("content", "text", "arguments", "description", "enum")
        copy = {
            key: each if key in THOUGHT_FIELDS else scrubbed(each, scrub, key in prose)
            for key, each in value.items()
        }
        if isinstance(arguments := copy.get("arguments"), str):
            copy["arguments"] = _still_json(arguments)
        return copy
    return value


def _still_json(arguments: str) -> str:
    """Scrubbing may cut a quote out of a call's arguments, and servers refuse what is not JSON."""
    try:
        json.loads(arguments)
    except ValueError:
        return json.dumps({"text": arguments}, ensure_ascii=False)
    return arguments


def as_text(message: Json) -> str:
    """A message as the model log shows it. An image is only mentioned."""
    calls = (each["function"] for each in message.get("tool_calls", ()))
    lines = [_text(message.get("content")), *(f"{c['name']}({c['arguments']})" for c in calls)]
    return "\n".join(filter(None, lines))


def _text(content: str | list[Json] | None) -> str:
    if isinstance(content, list):
        parts = ("[image]" if "image_url" in each else each.get("text") for each in content)
        return "\n".join(each for each in parts if isinstance(each, str))
    return content or ""


def _arguments(call: _Call) -> Json:
    given = call.function.arguments
    try:
        read = json.loads(given) if isinstance(given, str) else given
        json.dumps(read, ensure_ascii=False).encode()  # Half a surrogate pair cannot be stored.
    except (ValueError, RecursionError):
        return {}
    return read if isinstance(read, dict) else {}
