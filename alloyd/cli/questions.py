"""What commands ask of the user. A question is put only on a terminal."""

import sys

import click

from alloyd.cli.output import harmless, on_terminal
from alloyd.errors import AlloyError, NeedsYouError, UsageError

MAX_SECRET_BYTES = 64 * 1024


def read_secret(what: str, *, twice: bool = False) -> str:
    """Typed unseen on a terminal; otherwise all of stdin, less the end of its last line."""
    if sys.stdin.isatty():
        return str(
            click.prompt(harmless(what), hide_input=True, confirmation_prompt=twice, err=True)
        )
    given = sys.stdin.buffer.read(MAX_SECRET_BYTES + 1)
    if len(given) > MAX_SECRET_BYTES:
        raise UsageError(f"A secret is at most {MAX_SECRET_BYTES} bytes; give a shorter one.")
    try:
        return given.decode().removesuffix("\n").removesuffix("\r")
    except UnicodeDecodeError:
        raise UsageError("The secret is not UTF-8 text; convert it and try again.") from None


def confirm(question: str, yes: bool) -> None:
    """Returns only if the answer is yes."""
    if yes:
        return
    if not on_terminal():
        raise NeedsYouError("This needs your approval; run it again with --yes.")
    if not click.confirm(question, err=True):
        raise AlloyError("Nothing was changed.")
