"""Moved to `alloyd.redaction`."""

from alloyd.redaction.fields import named_kind, words_of

__all__ = ["named_kind", "words_of"]
