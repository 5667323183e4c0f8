"""Saved workflows: their versions, edits, copies and files."""
