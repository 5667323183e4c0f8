"""Why a date or number cannot be read or written without a guess."""

from alloyd.errors import UsageError


class UnclearError(UsageError):
    """A date or number is ambiguous.

    Its message names the value, the cause and the way out. The caller adds the place.
    """

    def __init__(self, value: str, cause: str) -> None:
        super().__init__(f"“{value}” {cause}")


class UnclearOrderError(UnclearError):
    """Nothing tells whether the day or the month comes first."""
