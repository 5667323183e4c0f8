"""The encrypted log of events, and the keys, secrets and pictures kept beside it."""

from alloyd.store.backup import restore

__all__ = ["restore"]
