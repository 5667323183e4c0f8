"""Events of the schedules stream."""

from alloyd.domain.base import Frozen

EVENTS: tuple[type[Frozen], ...] = ()
