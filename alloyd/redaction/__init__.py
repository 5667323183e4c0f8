"""Keeps secrets out of text: `redactor` finds them by rule, and `scrubber` hides known ones."""
