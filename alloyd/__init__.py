"""Alloy: show a browser task once, and run it again as a workflow."""
