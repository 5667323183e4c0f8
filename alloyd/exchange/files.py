"""Exports a workflow as JSON, and imports one from any format in `_READERS` as untrusted input."""

import json
import os
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from alloyd.domain.validation import fault_words
from alloyd.domain.workflows import Workflow
from alloyd.errors import UsageError
from alloyd.exchange.recorder.reader import SecretSink, recorder_format
from alloyd.exchange.trust import distrusted, without_files
from alloyd.redaction import Mask
from alloyd.redaction.redactor import Redactor
from alloyd.remedies import advise

FORMAT = "alloy-workflow"
VERSION = 1
MAX_BYTES = 900_000
MAX_DEPTH = 20


def exported(workflow: Workflow) -> str:
    """The workflow as an export file. It holds only the names of secrets."""
    content = without_files(workflow).model_dump(mode="json", exclude_defaults=True)
    document = {"format": FORMAT, "version": VERSION, "workflow": content}
    text = json.dumps(document, indent=2)
    return text if len(text) < MAX_BYTES // 2 else json.dumps(document, separators=(",", ":"))


def imported(text: str, mask: Mask | None = None, keep: SecretSink = lambda *_: None) -> Workflow:
    """The workflow in a file's text.

    Raises UsageError with the place of the fault. With no `mask`, the built-in rules redact.
    """
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise UsageError(f"A workflow's file is at most {MAX_BYTES} bytes; choose a smaller one.")
    try:
        document = from_json(text.removeprefix("\ufeff"), allow_inf_nan=False)
    except ValueError as error:
        raise UsageError(f"The file is not JSON ({error}); correct it there.") from None
    if _is_deeper(document, MAX_DEPTH):
        raise UsageError(f"The file is nested over {MAX_DEPTH} levels deep; export it again.")
    for read in _READERS if isinstance(document, dict) else ():
        if workflow := read(document, mask or Redactor(os.urandom(32)).text, keep):
            return distrusted(workflow)
    raise UsageError(advise("The file is no workflow that Alloy knows", "choose_export"))


def _is_deeper(value: Any, room: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return room == 0 or any(_is_deeper(each, room - 1) for each in inner)


def _own_format(document: dict[str, Any], _mask: Mask, _keep: SecretSink) -> Workflow | None:
    if document.get("format") != FORMAT:
        return None
    version = document.get("version")
    if type(version) is not int or version < 1:
        raise UsageError("The file has a fault at version (it is a whole number); correct it.")
    if version > VERSION:
        raise UsageError(f"The file is in a newer format than version {VERSION}; upgrade Alloy.")
    try:
        return Workflow.model_validate(document.get("workflow"))
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"[{at}]" if isinstance(at, int) else f".{at:.40}" for at in fault["loc"])
        cause = (
            "no such field" if fault["type"] == "extra_forbidden" else f"it {fault_words(fault)}"
        )
        raise UsageError(
            f"The file has a fault at workflow{place} ({cause}); correct it."
        ) from None


_READERS: tuple[Callable[[dict[str, Any], Mask, SecretSink], Workflow | None], ...] = (
    _own_format,
    recorder_format,
)
"""Each gives None for a document that is not in its format."""
