"""Pure functions that edit, merge and compare workflows."""
