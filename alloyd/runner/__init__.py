"""Runs a workflow's graph in a browser."""
