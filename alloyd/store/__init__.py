"""The encrypted, append-only log of events, and the keys and secrets kept beside it."""
