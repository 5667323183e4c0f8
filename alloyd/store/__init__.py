"""The encrypted, append-only log of events, and the keys and secrets kept beside it."""

from alloyd.store.backup import restore

__all__ = ["restore"]
