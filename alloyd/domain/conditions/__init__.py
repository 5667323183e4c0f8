"""Conditions: reading them from text, and evaluating them. Their models are in `domain/flow.py`."""
