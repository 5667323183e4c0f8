"""The base of every model that is stored or sent."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """An immutable model.

    Stored events are made of these, so a field may be added with a default, never removed.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        use_attribute_docstrings=True,
    )

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed. `tests/support/mypy_copies.py` has mypy check them."""
        return self.model_copy(update=changes)
