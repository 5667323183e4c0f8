"""`alloyd notify`: how Alloy tells you what happened while you were away."""

import click

from alloyd.cli.output import json_option, local_time, out_json, out_table, say
from alloyd.cli.questions import read_secret
from alloyd.client import connect, connect_unlocked


@click.group()
def notify() -> None:
    """See the latest notices, or send them to a chat, by email or to a webhook."""


@notify.command("list")
@json_option
def list_notices(as_json: bool) -> None:
    """List the latest notices."""
    told = connect().get("/notices")
    if as_json:
        out_json(told)
        return
    marks = dict.fromkeys(told["unsent"], "(still being sent) ")
    marks |= dict.fromkeys(told["undelivered"], "(not delivered) ")
    if rows := [
        (local_time(each["at"]), each["workflow"], marks.get(each["id"], "") + each["text"])
        for each in told["notices"]
    ]:
        out_table([("TIME", "WORKFLOW", "NOTICE"), *rows])
    else:
        say("There has been no notice yet.")
    if told["webhook"]:
        say(told["problem"] or f"Notices also go to {told['webhook']}.")


@notify.command()
@click.option("--remove", is_flag=True, help="Destroy the address, and send no more.")
def webhook(remove: bool) -> None:
    """Send notices to an address too. It is read from stdin, and stored as a secret.

    Give the webhook of Slack, Discord, Teams or your own program, or an Apprise address such as
    mailtos://USER:PASSWORD@example.com.
    """
    client = connect_unlocked()
    if remove:
        client.post("/notices/webhook/remove")
        say("Notices stay on this machine.")
    else:
        told = client.post("/notices/webhook", {"address": read_secret("Address")})
        say(f"Notices now also go to {told['webhook']}; try it with `alloyd notify test`.")


@notify.command()
def test() -> None:
    """Send a notice to the tray and the webhook."""
    host = connect().post("/notices/test")["webhook"]
    say("The tray shows it, if it is running" + (f", and {host} took it." if host else "."))
