"""Moved to `alloyd.redaction`."""

from alloyd.redaction.patterns import check_pattern
from alloyd.redaction.redactor import Redactor

__all__ = ["Redactor", "check_pattern"]
