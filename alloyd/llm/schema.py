"""Builds the JSON schema of a model's answer, and parses the answer that comes back."""

import json
import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from alloyd.domain.validation import fault_words

Answer = TypeVar("Answer", bound=BaseModel)


def strict_schema(answer: type[BaseModel]) -> dict[str, Any]:
    """The part of JSON Schema that strict servers agree on. `parse` checks the rest."""
    whole = answer.model_json_schema()

    def plain(schema: dict[str, Any]) -> dict[str, Any]:
        kept: dict[str, Any] = {
            key: schema[key] for key in ("type", "description") if key in schema
        }
        if "$ref" in schema:
            return plain(whole["$defs"][schema["$ref"].rpartition("/")[2]]) | kept
        choices = [schema["const"]] if "const" in schema else schema.get("enum", [])
        # OpenAI refuses an enum that holds a quotation mark or a line break.
        if choices and not any(re.search(r'["\\\n\t]', str(each)) for each in choices):
            kept["enum"] = choices
        if "items" in schema:
            kept["items"] = plain(schema["items"])
        if options := schema.get("anyOf") or schema.get("oneOf"):
            kept["anyOf"] = [plain(each) for each in options]
        if "properties" in schema:
            fields = {name: plain(each) for name, each in schema["properties"].items()}
            kept |= {"properties": fields, "required": [*fields], "additionalProperties": False}
        return kept

    return plain(whole)


def parse(answer: type[Answer], text: str) -> Answer:
    """The object in `text`, past any fence or chatter. A ValueError says what is wrong with it."""
    try:
        fields, _ = json.JSONDecoder().raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        raise ValueError("It is not one whole JSON object.") from None
    try:
        # As JSON, which refuses half a surrogate pair: that can be neither stored nor printed.
        return answer.model_validate_json(json.dumps(fields))
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, each['loc']))} {fault_words(each)}" for each in error.errors()[:5]
        )
        raise ValueError("; ".join(faults)) from None
