"""Events of the preferences stream."""

from alloyd.domain.base import Frozen

EVENTS: tuple[type[Frozen], ...] = ()
