"""The event that records which suggested routines the user has answered."""

from alloyd.domain.base import Frozen


class RoutineSettled(Frozen):
    """A routine was accepted or dismissed, and is not suggested again."""

    hashes: tuple[str, ...]
    """Keyed, one for each way in which it was done. They name no site, page or value."""


EVENTS = (RoutineSettled,)
