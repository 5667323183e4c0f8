"""The part of @puppeteer/replay's `UserFlow` that Alloy reads. Other fields are ignored."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from alloyd.domain.validation import fault_words
from alloyd.errors import UsageError

MAX_STEPS = 1000
_NEEDS = {
    "navigate": ("url",),
    "change": ("selectors", "value"),
    **dict.fromkeys(("click", "doubleClick", "hover"), ("selectors",)),
    **dict.fromkeys(("keyDown", "keyUp"), ("key",)),
}

SelectorChain = Annotated[
    tuple[Annotated[str, Field(min_length=1, max_length=2000)], ...],
    Field(min_length=1, max_length=20),
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
]
"""Selectors from an ancestor or shadow host down to the element."""


class Navigation(BaseModel):
    url: str = ""
    title: str = ""


class RecorderStep(BaseModel):
    type: str
    target: str = "main"
    frame: tuple[int, ...] = ()
    selectors: tuple[SelectorChain, ...] = Field((), min_length=1, max_length=20)
    events: tuple[Navigation, ...] = Field((), alias="assertedEvents")
    url: str = ""
    value: str = ""
    key: str = Field("", min_length=1, max_length=30)
    button: str = "primary"


class UserFlow(BaseModel):
    title: str = ""
    steps: tuple[RecorderStep, ...] = Field(max_length=MAX_STEPS)


def parsed(document: dict[str, Any]) -> UserFlow:
    """The validated document. An error gives the place but no content, which may be a password."""
    try:
        flow = UserFlow.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in first["loc"])
        raise _fault(place[1:], f"it {fault_words(first)}") from None
    for number, step in enumerate(flow.steps):
        for field in _NEEDS.get(step.type, ()):
            if field not in step.model_fields_set:
                raise _fault(f"steps[{number}].{field}", f"a {step.type} step needs it")
    return flow


def _fault(place: str, cause: str) -> UsageError:
    return UsageError(f"The file has a fault at {place} ({cause}); correct it.")
