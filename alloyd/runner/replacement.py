"""Steps that an agent's repair puts in place of some of a node's steps."""

from alloyd.domain.base import Frozen
from alloyd.domain.steps import Step


class Replacement(Frozen):
    before: str
    """The id of the step at which replay stopped. The new steps go in front of it."""
    replaced: tuple[str, ...]
    """The ids of the steps that go, from that one on."""
    steps: tuple[Step, ...]

    @property
    def id(self) -> str:
        return f"before-{self.before}"


Repair = Step | Replacement
"""A step stands for the one with its id, with a healed target."""
