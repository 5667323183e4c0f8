"""Always-on capture: its events, the user's preferences, and recognising banks."""
