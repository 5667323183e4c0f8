"""The event of a capture stream, which holds a few minutes on one site."""

from alloyd.domain.actions import Action
from alloyd.domain.base import Frozen


class Captured(Frozen):
    actions: tuple[Action, ...]


EVENTS = (Captured,)
