"""Runs the nodes and repairs that need a model: the model chooses, and code acts and checks."""
