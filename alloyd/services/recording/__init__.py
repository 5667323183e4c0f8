"""Turns capture into workflows: recorded, marked afterwards or suggested."""
