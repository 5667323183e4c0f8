"""A route as data, from which the server, the API's types and its reference are all made."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal

from alloyd.domain.base import Frozen


class Nothing(Frozen):
    """A request or an answer with no fields."""


class Named(Frozen):
    name: str
    """A workflow's name, in any letter case."""


@dataclass(frozen=True)
class Route:
    method: Literal["GET", "POST"]
    path: str
    """Under /api/v1. A `{part}` is a field of the request."""
    request: type[Frozen]
    """Filled from the path, and from the query of a GET or the JSON body of a POST."""
    response: Any
    """A model, or a list or union of models. For a stream, that of each line."""
    handler: Callable[[Any, Any], Awaitable[Any] | AsyncGenerator[Any]]
    """Takes `Services` and the request; its docstring describes the route. One that yields is
    answered as JSON lines."""
    while_locked: bool = False
    """It is answered before the store is open, so its handler takes the `Lifecycle` instead."""
