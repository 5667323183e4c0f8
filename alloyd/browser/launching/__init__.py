"""Finds and starts browsers: for runs, for demonstrations and for signing in."""
