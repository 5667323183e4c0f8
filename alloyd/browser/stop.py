"""Why a step could not go on."""

from typing import Literal


class StopError(Exception):
    """Its message is one sentence for the user."""

    def __init__(
        self, reason: str, status: Literal["failed", "needs_you", "unknown"] = "failed"
    ) -> None:
        super().__init__(reason)
        self.status = status


class NotFoundError(StopError):
    """The step's element is not there, or is in doubt. Nothing was done."""


class OutOfReachError(NotFoundError):
    """The element was found, but something covers it or has replaced it. Nothing was done."""
