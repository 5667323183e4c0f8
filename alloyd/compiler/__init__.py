"""Pure functions from a demonstration to a workflow."""
