"""The routes as JSON Schema, from which the studio's types and the API reference are made."""

import json
import sys
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from alloyd.web.route import Route
from alloyd.web.routes import all_routes


class _Plain(GenerateJsonSchema):
    # A field that shares its name with an inherited method has that method as its default.
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        # An answer holds every field, also one that has its default.
        return self.mode == "serialization" or super().field_is_required(field, total)


def key(route: Route) -> str:
    return f"{route.method} {route.path}"


def schemas() -> dict[str, dict[str, Any]]:
    """For requests and for answers, an object with a property for each route."""
    routes = all_routes()
    return {
        "requests": _table({key(each): each.request for each in routes}, "validation"),
        "answers": _table({key(each): each.response for each in routes}, "serialization"),
    }


def _table(types: dict[str, Any], mode: JsonSchemaMode) -> dict[str, Any]:
    found, shared = TypeAdapter.json_schemas(
        [(name, mode, TypeAdapter(each)) for name, each in types.items()], schema_generator=_Plain
    )
    properties = {name: found[name, mode] for name in types}
    return {"type": "object", "properties": properties, "required": list(types), **shared}


def _for_typescript(schema: Any) -> Any:
    """The generator copies a model that has words beside its reference, and reads only the older
    spelling of a tuple."""
    if isinstance(schema, list):
        return [_for_typescript(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    if "prefixItems" in schema:
        return {"tsType": f"[{', '.join(map(_item, schema['prefixItems']))}]"}
    return {name: _for_typescript(each) for name, each in schema.items()}


def _item(schema: dict[str, Any]) -> str:
    simple = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean"}
    return simple.get(schema.get("type", ""), "unknown")


if __name__ == "__main__":
    json.dump(_for_typescript(schemas()), sys.stdout)
