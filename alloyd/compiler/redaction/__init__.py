"""Moved to `alloyd.redaction`."""
