"""Writes api.md from the OpenAPI document and commands.md from `--help`: `make docs`."""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import click

from alloyd.cli import alloyd
from alloyd.config import API, DEFAULT_PORT, HOST
from alloyd.web import guard
from alloyd.web.openapi import document

Schema = dict[str, Any]

API_HEAD = f"""# API

`make docs` writes this page from the OpenAPI 3.1 document, which the daemon serves at
`{API}/openapi.json`. The command, the tray and the studio all use these routes.

```sh
curl -H "Authorization: Bearer $(cat "$ALLOY_HOME/api-token")" http://{HOST}:{DEFAULT_PORT}{API}/status
```

- A `{{part}}` of a path is a field of the request. The other fields go in the query of a GET, or in
  the JSON body of a POST. Times are seconds since 1970.
- A refusal, or the `reason` of a run, may come with `remedies`. Each has a `code`, its `facts`, and
  the `text` that words it in the sentence, which a client may replace with its own words.
- A refusal is `{{"error": "One sentence."}}`, with status 400 (wrong request), 401 (token),
  403 (host or origin), 404 (no such thing), 409 (could not be done), 413 (over
  {guard.MAX_BODY_BYTES:,} bytes), 428 (needs the user) or 429 (over
  {guard.MAX_REQUESTS_A_SECOND} requests a second).
- A field marked `?` may be left out of a request. An answer holds every field.
"""
COMMANDS_HEAD = """# Commands

`make docs` writes this page from `--help`.
"""


def _type(schema: Schema) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rsplit("/", 1)[1].partition("-")[0]
        return f"[{name}](#{name.lower()})"
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(map(_type, choices))
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return " or ".join(f"`{json.dumps(value)}`" for value in values)
    if "prefixItems" in schema:
        return f"({', '.join(map(_type, schema['prefixItems']))})"
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    if isinstance(each := schema.get("additionalProperties"), dict):
        return f"map to {_type(each)}"
    return str(schema.get("type", "any"))


def _line(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", "\\|")


def _model(name: str, schema: Schema) -> Iterator[str]:
    yield f"### {name}\n"
    if words := _line(schema.get("description")):
        yield f"{words}\n"
    if fields := schema.get("properties"):
        yield "| Field | Type | Meaning |\n| --- | --- | --- |"
        for field, shape in fields.items():
            mark = "" if field in schema.get("required", ()) else "?"
            yield f"| `{field}`{mark} | {_type(shape)} | {_line(shape.get('description'))} |"
        yield ""


def api() -> Iterator[str]:
    spec = document()
    routes = [
        (operation["tags"][0], f"{method.upper()} {path}", operation)
        for path, methods in spec["paths"].items()
        for method, operation in methods.items()
    ]
    yield API_HEAD
    for tag, group in groupby(sorted(routes, key=itemgetter(0)), itemgetter(0)):
        yield f"## Routes: {tag.replace('.', ', ')}\n"
        yield "| Route | Request | Answer | Does |\n| --- | --- | --- | --- |"
        for _, route, operation in group:
            [(media, answer)] = operation["responses"]["200"]["content"].items()
            takes, gives = _type(operation["x-request"]), _type(answer["schema"])
            if media == "application/jsonl":
                gives = f"JSON lines of {gives}"
            yield f"| `{route}` | {takes} | {gives} | {_line(operation['description'])} |"
        yield ""
    yield "## Models\n"
    for name, schema in sorted(spec["components"]["schemas"].items()):
        # Of a model's two forms, the one for requests says which fields may be left out.
        if not name.endswith("-Output"):
            yield from _model(name.removesuffix("-Input"), schema)


def _help(command: click.Command, name: str, parent: click.Context | None) -> Iterator[str]:
    context = command.make_context(name, [], parent, resilient_parsing=True, terminal_width=92)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for each in command.list_commands(context):
            if (child := command.get_command(context, each)) and not child.hidden:
                yield from _help(child, each, context)


def pages() -> dict[str, str]:
    commands = [COMMANDS_HEAD, *_help(alloyd, "alloyd", None)]
    return {"api.md": "\n".join(api()), "commands.md": "\n".join(commands)}


if __name__ == "__main__":
    for file, text in pages().items():
        Path(__file__).with_name(file).write_text(text, encoding="utf-8")
