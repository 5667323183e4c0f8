"""Finds tasks that were done again and again. `docs/routines.md` describes how."""
