"""The one place that calls a model, and the agents that are built on it."""
