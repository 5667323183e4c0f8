"""The tools that a node's agent can call. Each docstring is what the model is told."""

from collections.abc import Collection
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, Field, ValidationError

from alloyd.domain.step_kinds import TOOLS, StepKind
from alloyd.llm.messages import Json, ToolCall


class ToolError(Exception):
    """A call was not carried out. The model is told why, and may try something else."""


class Tool(BaseModel, coerce_numbers_to_str=True):
    kinds: ClassVar[tuple[StepKind, ...]] = ()
    """The steps that it makes. It is offered if the node may make one of them."""


class Open(Tool):
    """Go to an address on one of the allowed sites. It may be relative to the page."""

    kinds = ("navigate",)
    url: str


class Back(Tool):
    """Go back one page."""

    kinds = ("back",)


class Click(Tool):
    """Click an element, or several in turn, such as one button in each of many rows."""

    kinds = ("click",)
    refs: list[str] = Field(min_length=1)
    changes: bool = Field(False, description="True if this saves, sends, decides or deletes.")
    how: Literal["single", "double", "right"] = "single"
    accept_dialog: str = Field("", description="The text of a browser dialog to say OK to.")
    dialog_answer: str | None = Field(None, description="What to type, if that dialog asks.")


class Entry(BaseModel, coerce_numbers_to_str=True):
    ref: str
    value: str | bool


class Fill(Tool):
    """Set fields, in order. A text field or editor takes the text that replaces its content, a
    drop-down its option's label, a tick box or radio button "true" or "false", and a file field
    the ‹name› of a file. Write ‹name› wherever one of the run's values or secrets belongs."""

    kinds = ("enter", "choose", "tick", "upload")
    fields: list[Entry] = Field(min_length=1)


class Press(Tool):
    """Press a key such as Enter, Escape or Control+s, in an element or on the page."""

    kinds = ("key",)
    key: str
    ref: str | None = None


class Hover(Tool):
    """Point at an element, to bring up its menu or buttons."""

    kinds = ("hover",)
    ref: str


class Drag(Tool):
    """Drag an element onto another."""

    kinds = ("drag",)
    ref: str
    onto: str


class Read(Tool):
    """Keep an element's exact text as the output with that name."""

    kinds = ("read",)
    ref: str
    name: str


class Look(Tool):
    """See the page again, or another part of a long one."""

    part: int = Field(1, ge=1)
    scroll_to: str | None = Field(None, description="A ref, for a list that loads as it scrolls.")


class Screenshot(Tool):
    """See a picture of the window. Only for what the tree cannot tell you."""


class Remember(Tool):
    """Write down what you will need from the pages now shown, exactly as they give it."""

    notes: str


class Output(BaseModel, coerce_numbers_to_str=True):
    name: str
    value: str = Field(description="Text, or a Markdown table.")


class Finish(Tool):
    """End the task as done, with what it was to find."""

    outputs: list[Output] = []
    calculations: list[str] = Field(
        [], description="The arithmetic behind each figure that you worked out, as in 120 + 35.5"
    )
    repeatable: bool = Field(False, description="In a repair: see the instructions.")


class HandBack(Tool):
    """Let the recorded steps go on from the one with this number, on the page as it is now."""

    step: int
    repeatable: bool = Field(False, description="See the instructions.")


class GiveUp(Tool):
    """End the task as failed. The user reads the reason."""

    reason: str


_BY_NAME: dict[str, type[Tool]] = {
    "open": Open, "back": Back, "click": Click, "fill": Fill, "press": Press, "hover": Hover,
    "drag": Drag, "read": Read, "look": Look, "screenshot": Screenshot, "remember": Remember,
    "hand_back": HandBack, "finish": Finish, "give_up": GiveUp,
}  # fmt: skip


def offered(allowed: Collection[str], *, repairing: bool) -> dict[str, type[Tool]]:
    """By name, the tools of a node whose `tools` are `allowed`."""
    return {
        name: tool
        for name, tool in _BY_NAME.items()
        if not tool.kinds or any(TOOLS[kind] in allowed for kind in tool.kinds)
        if repairing or tool is not HandBack
    }


def declaration(name: str, tool: type[Tool]) -> Json:
    schema = tool.model_json_schema()
    parameters = _plain(schema, schema.pop("$defs", {}))
    description = " ".join(parameters.pop("description").split())
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def _plain(schema: Any, definitions: Json) -> Any:
    """The schema without references, unions, titles and defaults, which some servers refuse."""
    if not isinstance(schema, dict):
        return schema
    schema = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    schema = schema | schema.get("anyOf", [{}])[0]
    dropped = ("title", "default", "anyOf")
    return {key: _plain(each, definitions) for key, each in schema.items() if key not in dropped}


def read_call(call: ToolCall, tools: dict[str, type[Tool]]) -> Tool:
    if call.name not in tools:
        raise ToolError(f"there is no such tool; you have {', '.join(tools)}")
    given = {key: value for key, value in call.arguments.items() if value is not None}
    try:
        return tools[call.name].model_validate(given)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise ToolError("; ".join(faults)) from None
