"""Finds the slips of a demonstration: the stretches that had no lasting effect."""
