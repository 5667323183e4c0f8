"""What the user gives a command: secrets, confirmations and the values of --set."""

import sys

import click

from alloyd.cli.output import on_terminal, printable
from alloyd.errors import AlloyError, NeedsYouError, UsageError

MAX_SECRET_BYTES = 64 * 1024


def read_secret(what: str, *, twice: bool = False) -> str:
    """Reads a secret: typed unseen on a terminal, or else stdin less its last line break."""
    if sys.stdin.isatty():
        return str(
            click.prompt(printable(what), hide_input=True, confirmation_prompt=twice, err=True)
        )
    given = sys.stdin.buffer.read(MAX_SECRET_BYTES + 1)
    if len(given) > MAX_SECRET_BYTES:
        raise UsageError(f"A secret is at most {MAX_SECRET_BYTES} bytes; give a shorter one.")
    try:
        # PowerShell may put a byte order mark before what it pipes.
        return given.decode("utf-8-sig").removesuffix("\n").removesuffix("\r")
    except UnicodeDecodeError:
        raise UsageError("The secret is not UTF-8 text; convert it and try again.") from None


def read_parameter_secret(name: str) -> str:
    """Reads a workflow's secret. One for HTTP authentication is asked for in its two parts."""
    if name.startswith(("http://", "https://")) and sys.stdin.isatty():
        user = click.prompt(printable(f"User name for {name}"), err=True)
        return f"{user}:{read_secret('Password')}"
    return read_secret(name)


def confirm(question: str, yes: bool) -> None:
    """Asks a yes-or-no question, and raises unless the answer is yes."""
    if yes:
        return
    if not on_terminal():
        raise NeedsYouError("This needs your approval; run it again with --yes.")
    if not click.confirm(question, err=True):
        raise AlloyError("Nothing was changed.")


def parse_values(pairs: tuple[str, ...]) -> dict[str, str]:
    """The values of --set, by parameter."""
    values = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        # The pair is not quoted back, since it may be a secret.
        if not (name and equals):
            raise UsageError("--set takes PARAMETER=VALUE; `alloyd show` lists the parameters.")
        if name in values:
            raise UsageError(f"“{name}” is set twice; give it one value.")
        values[name] = value
    return values
