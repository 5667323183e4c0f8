"""The part of a run that a model takes: it chooses, and code acts and checks."""
