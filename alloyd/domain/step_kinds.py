"""The table of step kinds: each one's tool, wording, recorded action and traits.

A new kind needs a row here, a case in `browser/perform.py` and, if the extension reports it, a
name in `ActionKind`. Other code asks `has(kind, trait)`.
"""

from dataclasses import dataclass
from typing import Literal

from alloyd.domain.actions import ActionKind

StepKind = Literal[
    "navigate", "back", "click", "enter", "choose", "tick", "key", "read", "hover", "drag",
    "upload", "set", "highlight",
]  # fmt: skip
Trait = Literal[
    "element",  # it cannot run without an element to act on
    "passive",  # it changes nothing, whatever requests follow it
    "work",  # it shows that the user was doing a task, and not only browsing
    "fills",  # it leaves a field in a state that can be read back
    "text",  # its value is what the field then shows, and may be a secret
    "choice",  # its value is one of a set of options
    "varies",  # its value can be made a parameter
]


@dataclass(frozen=True)
class KindInfo:
    """A row of the table. `wording.step_words` fills in the placeholders of its phrases."""

    tool: str
    action: ActionKind
    """The recorded action that it is compiled from."""
    words: tuple[str, ...]
    """The step as an instruction. A second phrase is for an empty value or a cleared box."""
    past: tuple[str, ...]
    """The recorded action in the activity list, likewise."""
    traits: tuple[Trait, ...]
    value_label: str | None = None
    """What the editor calls its value. None if that cannot be edited."""


_FIELD: tuple[Trait, ...] = ("element", "work", "fills")
STEP_KINDS: dict[StepKind, KindInfo] = {
    "navigate": KindInfo(
        "browser.open", "navigate", ("Open {value}",), ("Opened {quoted}",),
        ("passive", "varies"), "Address",
    ),
    "back": KindInfo("browser.back", "back", ("Go back",), ("Went back",), ("passive",)),
    "click": KindInfo(
        "browser.click", "click", ("{manner}-click {it}", "Click {it}"), ("Clicked {it}",),
        ("element",),
    ),
    "enter": KindInfo(
        "browser.fill", "enter", ("Enter {quoted} in {it}", "Clear {it}"),
        ("Entered {quoted} in {it}", "Cleared {it}"), (*_FIELD, "text", "varies"), "Text",
    ),
    "set": KindInfo(
        "browser.select", "choose", ("Set {it} to {quoted}",), (),
        ("work", "fills", "text", "choice", "varies"), "Value",
    ),
    "choose": KindInfo(
        "browser.select", "choose", ("Choose {quoted} in {it}",), ("Chose {quoted} in {it}",),
        (*_FIELD, "text", "choice", "varies"), "Option",
    ),
    "tick": KindInfo(
        "browser.check", "tick", ("Tick {it}", "Untick {it}"), ("Ticked {it}", "Unticked {it}"),
        _FIELD,
    ),
    "key": KindInfo(
        "browser.press", "key", ("Press {value} in {it}",), ("Pressed {quoted} in {it}",),
        (), "Key",
    ),
    "read": KindInfo(
        "browser.read", "select", ("Read {it} as ‹{saves}›",), ("Selected {quoted}",),
        ("passive", "work"),
    ),
    "highlight": KindInfo(
        "browser.press", "highlight", ("Select {quoted} in {it}",), ("Selected {quoted} in {it}",),
        ("element", "passive", "varies"), "Text",
    ),
    "hover": KindInfo(
        "browser.hover", "hover", ("Point at {it}",), ("Pointed at {it}",), ("element", "passive")
    ),
    "drag": KindInfo(
        "browser.drag", "drag", ("Drag {it} onto {onto}",), ("Dragged {it} onto {onto}",),
        ("element", "work"),
    ),
    "upload": KindInfo(
        "browser.upload", "upload", ("Attach {files}",), ("Attached {quoted}",), ("element", "work")
    ),
}  # fmt: skip
STEP_KIND_OF: dict[ActionKind, StepKind] = {info.action: kind for kind, info in STEP_KINDS.items()}
"""Actions that become no step, such as `submit`, are absent. A `set` is made of several."""
TOOLS = {kind: info.tool for kind, info in STEP_KINDS.items()}
TOOL_NAMES = tuple(dict.fromkeys(TOOLS.values()))
_TRAITS = {name: info.traits for kind, info in STEP_KINDS.items() for name in (kind, info.action)}


def has(kind: StepKind | ActionKind, trait: Trait) -> bool:
    """Whether steps of this kind, or those compiled from actions of this kind, have the trait."""
    return trait in _TRAITS.get(kind, ())
