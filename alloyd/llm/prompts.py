"""Loads what Alloy says to a model. A prompt is fixed text, so that a server can cache it."""

from functools import cache
from importlib.resources import files


@cache
def prompt(name: str) -> str:
    """The text of `prompts/NAME.md`."""
    return files("alloyd.prompts").joinpath(f"{name}.md").read_text("utf-8").strip()
