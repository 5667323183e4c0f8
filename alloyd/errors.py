"""Errors that reach the user: one sentence with the cause and the way out.

This module imports nothing, so that the command can use it and still start quickly.
"""


class AlloyError(Exception):
    """Something could not be done. The command exits with 1."""


class UsageError(AlloyError):
    """The request itself is wrong. The command exits with 2."""


class NotFoundError(AlloyError):
    """The named thing does not exist."""


class NeedsYouError(AlloyError):
    """Only the user can go on from here. The command exits with 3."""
