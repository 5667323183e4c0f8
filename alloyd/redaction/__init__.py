"""Keeps secrets out of text: `redactor` finds them by rule, and `scrubber` hides known ones."""

from collections.abc import Callable

Mask = Callable[[str], str]
"""Gives a text back with its secrets taken out."""
