"""Workflows as files: export, import and Python scripts."""
