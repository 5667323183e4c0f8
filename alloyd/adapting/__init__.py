"""Reads a sentence such as "Paris instead of Tokyo" into edits of a workflow, with no model."""
