"""The API's OpenAPI 3.1 document, from which the studio's types and docs/api.md are made."""

import inspect
import json
import sys
from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from alloyd.config import API
from alloyd.web.guard import Refusal
from alloyd.web.route import Route
from alloyd.web.routes import all_routes

Json = dict[str, Any]
_REFUSAL = {"$ref": "#/components/schemas/Refusal"}


class _SchemaGenerator(GenerateJsonSchema):
    # A field that shares its name with an inherited method has that method as its default.
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        # An answer holds every field, also one that has its default.
        return self.mode == "serialization" or super().field_is_required(field, total)


@cache
def document() -> Json:
    """The whole document. A model that differs by direction ends in `-Input` or `-Output`."""
    routes = all_routes()
    types: list[tuple[Any, JsonSchemaMode]] = [(each.request, "validation") for each in routes]
    types += [(each.response, "serialization") for each in routes]
    types.append((Refusal, "serialization"))
    schemas, shared = TypeAdapter.json_schemas(
        [(kind, mode, TypeAdapter(kind)) for kind, mode in dict.fromkeys(types)],
        ref_template="#/components/schemas/{model}",
        schema_generator=_SchemaGenerator,
    )
    paths: dict[str, Json] = {}
    for route in routes:
        request, answer = (
            schemas[route.request, "validation"],
            schemas[route.response, "serialization"],
        )
        operation = _operation(route, shared["$defs"][request["$ref"].rsplit("/")[-1]], answer)
        # `x-request` names the one model that the path, query and body fill together.
        paths.setdefault(route.path, {})[route.method.lower()] = operation | {"x-request": request}
    token = {"type": "http", "scheme": "bearer", "description": "The content of `api-token`."}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Alloy", "version": version("alloyd")},
        "servers": [{"url": API}],
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": {"token": token}},
    }


def _operation(route: Route, request: Json, answer: Json) -> Json:
    """One route, with its request's fields shared out among the path and the query or body."""
    fields, required = dict(request["properties"]), request.get("required", [])
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": fields.pop(name)}
        for name in request["properties"]
        if f"{{{name}}}" in route.path
    ]
    subject = route.handler.__module__.split(".routes.")[1]
    streams = inspect.isasyncgenfunction(route.handler)
    success = {"application/jsonl" if streams else "application/json": {"schema": answer}}
    operation: Json = {
        "operationId": f"{subject}.{route.handler.__name__}",
        "tags": [subject],
        "description": inspect.getdoc(route.handler),
        "parameters": parameters,
        "responses": {
            "200": {"description": "Each line." if streams else "The answer.", "content": success},
            "default": {"description": "A refusal.", "content": _json(_REFUSAL)},
        },
    }
    if route.method == "GET":
        parameters += (
            {"name": name, "in": "query", "required": name in required, "schema": schema}
            for name, schema in fields.items()
        )
    elif fields:
        needed = [name for name in required if name in fields]
        body = request | {"properties": fields, "required": needed}
        operation["requestBody"] = {"required": bool(needed), "content": _json(body)}
    return operation


def _json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}


if __name__ == "__main__":
    json.dump(document(), sys.stdout)
