"""The base of the events that say why something stopped."""

from collections.abc import Callable
from typing import Any, Self

from pydantic import model_validator

from alloyd.domain.base import Frozen
from alloyd.remedies import Remedy, remedies_of


class Explained(Frozen):
    """A reason with its remedies, which are taken from the reason if that is a `Message`."""

    reason: str | None = None
    remedies: tuple[Remedy, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _take_remedies(cls, fields: Any) -> Any:
        found = isinstance(fields, dict) and remedies_of(fields.get("reason"))
        return {**fields, "remedies": found} if found else fields

    def because(self, reason: str | None) -> Self:
        """A copy with another reason, and with the remedies of that one."""
        return self.model_copy(update={"reason": reason, "remedies": remedies_of(reason)})

    def rewritten(self, change: Callable[[str], str]) -> Self:
        """A copy with one change, such as masking, made to the reason and to its remedies."""
        remedies = tuple(each.rewritten(change) for each in self.remedies)
        reason = self.reason and change(self.reason)
        return self.model_copy(update={"reason": reason, "remedies": remedies})
