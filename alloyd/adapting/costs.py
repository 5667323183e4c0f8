"""Penalties for ranking the readings of a sentence. The cheapest reading is the likeliest."""

HINT = 0.01
"""Only orders readings that are otherwise as good as each other."""
LOOSE = 1.0
"""A match that is safe, but yields to a closer one."""
DOUBT = 100.0
"""A reading that costs this much is never applied without asking."""
UNKNOWN_WORD = 1.2 * DOUBT
LIMIT = 5 * DOUBT
"""A reading that costs this much is not worth offering."""
