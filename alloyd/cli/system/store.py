"""Commands about the encrypted store. A passphrase is typed unseen, or read from stdin."""

from pathlib import Path

import click

from alloyd.cli.output import counted, json_option, out, out_json, say
from alloyd.cli.questions import confirm, read_secret
from alloyd.client import Client, connect, connect_unlocked
from alloyd.config import Config
from alloyd.errors import AlloyError, NeedsYouError


@click.command()
@json_option
def verify(as_json: bool) -> None:
    """Check that no event was altered, removed or reordered."""
    verdict = connect().post("/verify", timeout=None)
    if as_json:
        out_json(verdict)
    else:
        out(
            "\n".join(verdict["faults"])
            or f"The log is sound: {counted(verdict['events'], 'event')}."
        )
    if not verdict["ok"]:
        raise AlloyError("The log is not as it was written; `alloyd restore` brings a backup back.")


@click.command()
def unlock() -> None:
    """Open a locked daemon, with the keychain, the passphrase or the recovery key."""
    config = Config.from_env()
    client = Client(config)
    try:
        client.post("/unlock", {"passphrase": config.passphrase})
    except NeedsYouError:
        if not (given := read_secret("Passphrase or recovery key")):
            raise
        client.post("/unlock", {"passphrase": given})
    say("Alloy is unlocked.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write everything to one FILE, under a passphrase that is asked for or piped in."""
    client = connect_unlocked()
    passphrase = read_secret("Passphrase for the backup", twice=True)
    client.post("/backup", {"path": str(file.absolute()), "passphrase": passphrase}, timeout=None)
    say(f"The backup is in {file}. What you forget later stays in it.")


@click.command("recovery-key")
@click.option("--yes", is_flag=True, help="Do not ask.")
@json_option
def recovery_key(yes: bool, as_json: bool) -> None:
    """Make a key that opens the store when the passphrase or keychain is lost."""
    client = connect_unlocked()
    say("A new recovery key is shown only once, and any earlier one stops working.")
    confirm("Make one?", yes)
    made = client.post("/recovery-key")
    if as_json:
        out_json(made)
    else:
        out(made["key"])


@click.command()
def passphrase() -> None:
    """Protect the store with a new passphrase, asked for or piped in."""
    client = connect_unlocked()
    client.post("/passphrase", {"passphrase": read_secret("New passphrase", twice=True)})
    say("The passphrase is changed. Give it to `alloyd unlock` or in ALLOY_PASSPHRASE from now on.")
