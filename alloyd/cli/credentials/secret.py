"""`alloyd secret`: the passwords and other secrets of a workflow."""

import click

from alloyd.cli.output import say
from alloyd.cli.questions import read_parameter_secret
from alloyd.client import connect, connect_unlocked, segment


@click.group()
def secret() -> None:
    """Store or remove a workflow's secrets."""


@secret.command("set")
@click.argument("name")
@click.argument("parameter")
def set_secret(name: str, parameter: str) -> None:
    """Store a secret read from stdin. On a terminal, it is asked for unseen.

    For HTTP authentication, PARAMETER is the site's address, and the secret is user:password.
    """
    client = connect_unlocked()
    body = {"parameter": parameter, "value": read_parameter_secret(parameter)}
    stored = client.post(f"/workflows/{segment(name)}/secrets", body)
    say(f"“{stored['name']}” is stored.")


@secret.command()
@click.argument("name")
@click.argument("parameter")
def remove(name: str, parameter: str) -> None:
    """Destroy a stored secret."""
    path = f"/workflows/{segment(name)}/secrets/remove"
    say(f"“{connect().post(path, {'parameter': parameter})['name']}” is no longer stored.")
