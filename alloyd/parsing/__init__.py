"""Dates, times and numbers: read from text, and written as a demonstration wrote its own."""
