"""Builds the JSON schema of a model's answer, and parses the answer that comes back."""

import json
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

Answer = TypeVar("Answer", bound=BaseModel)


class AnswerSchema(Generic[Answer]):
    def __init__(self, answer: type[Answer], scrub: Callable[[str], str]) -> None:
        self._answer = answer
        self._scrub = scrub
        self._unscrubbed: dict[str, str] = {}
        schema = answer.model_json_schema()
        self._definitions = schema.get("$defs", {})
        self.schema = self._plain(schema)

    def __str__(self) -> str:
        return json.dumps(self.schema, ensure_ascii=False, separators=(",", ":"))

    def read(self, text: str) -> Answer:
        """Raises ValueError. A fence or chatter around the object is passed over."""
        text = text.rpartition("</think>")[2]
        try:
            fields, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
        except RecursionError:
            raise ValueError("nested too deeply") from None
        restored = {name: self._restored(value) for name, value in fields.items()}
        # As JSON, which refuses half a surrogate pair: that can be neither stored nor printed.
        return self._answer.model_validate_json(json.dumps(restored))

    def _restored(self, value: object) -> object:
        return self._unscrubbed.get(value, value) if isinstance(value, str) else value

    def _plain(self, schema: dict[str, Any]) -> dict[str, Any]:
        """The part of JSON Schema that strict servers agree on. The rest is checked here."""
        if "$ref" in schema:
            return self._plain(self._definitions[schema["$ref"].rpartition("/")[2]])
        plain: dict[str, Any] = {k: v for k, v in schema.items() if k in ("type", "maxItems")}
        if choices := [schema["const"]] if "const" in schema else schema.get("enum"):
            plain["enum"] = list(dict.fromkeys(map(self._choice, choices)))
        if "description" in schema and "properties" not in schema:
            plain["description"] = self._scrub(schema["description"])
        if "items" in schema:
            plain["items"] = self._plain(schema["items"])
        if "anyOf" in schema:
            plain["anyOf"] = [self._plain(each) for each in schema["anyOf"]]
        if "properties" in schema:
            fields = {name: self._plain(each) for name, each in schema["properties"].items()}
            plain |= {"properties": fields, "required": [*fields], "additionalProperties": False}
        return plain

    def _choice(self, choice: object) -> object:
        if not isinstance(choice, str):
            return choice
        sent = self._scrub(choice)
        self._unscrubbed.setdefault(sent, choice)
        return sent
