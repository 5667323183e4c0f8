"""`alloyd demo`: records and runs a practice task, with the commands that a user would type."""

import asyncio
import json
import os
import secrets
import shlex
import signal
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from alloyd.cli import background
from alloyd.cli.capture.browser import download_option, find_or_offer
from alloyd.cli.output import json_option, out, out_json, say
from alloyd.client import Client, segment
from alloyd.config import HOST, Config
from alloyd.errors import AlloyError

NAME = "Add a customer"


@click.command()
@download_option
@json_option
def demo(yes: bool, as_json: bool) -> None:
    """Record a task on the practice site and run it with other values, with no hands.

    It needs no display or network, and leaves your own data alone.
    """
    program = find_or_offer(Config.from_env(), yes)
    os.environ.pop("ALLOY_MODEL", None)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with _throwaway_daemon(program) as config:
        run = asyncio.run(_show_and_run(config, program, as_json))
    if as_json:
        out_json(run)
    else:
        say()
        out(run["result"])
    say("\nThe shop has the new customer, with every value as asked. Try your own: `alloyd up`.")


@contextmanager
def _throwaway_daemon(program: Path) -> Iterator[Config]:
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    with TemporaryDirectory(prefix="alloy-demo-", ignore_cleanup_errors=True) as home:
        # A passphrase keeps the key out of the user's keychain.
        config = Config(Path(home), port, secrets.token_urlsafe(), str(program))
        with background.start_daemon(config) as daemon:
            try:
                yield config
            finally:
                try:
                    Client(config).post("/stop")
                except AlloyError:
                    # On Windows this is a kill, which leaves the browser's files behind.
                    daemon.terminate()


async def _show_and_run(config: Config, program: Path, as_json: bool) -> dict[str, Any]:
    from alloyd.practice import PASSWORD, Shop, lesson, serve

    shop = Shop()
    async with serve(shop=shop) as url:
        graph = await _record(config, program, url)
        (say if as_json else out)(graph)
        parameters = Client(config).get(f"/workflows/{segment(NAME)}")["parameters"]
        for secret in (each["name"] for each in parameters if each["kind"] == "secret"):
            await _command(config, "secret", "set", NAME, secret, stdin=PASSWORD)
        shown, wanted = lesson.entries(lesson.SHOWN), lesson.entries(lesson.WANTED)
        changes = ["--ask", f"{wanted.pop('City')} instead of {shown.pop('City')}"]
        others = dict(zip(shown.values(), wanted.values(), strict=True))
        for each in parameters:
            if each["default"] in others:
                changes += ["--set", f"{each['name']}={others[each['default']]}"]
        run = json.loads(await _command(config, "run", NAME, *changes, "--yes", "--json"))
    if lesson.WANTED not in shop.customers.values():
        raise AlloyError("The run ended, but the shop lacks the customer; this is a bug in Alloy.")
    return dict(run)


async def _record(config: Config, program: Path, url: str) -> str:
    """Gives the drawing of the workflow."""
    from playwright.async_api import Error

    from alloyd.browser.launching.paired import headless_page
    from alloyd.practice import lesson

    extension = Path(Client(config).get("/extension")["path"])
    async with headless_page(program, config.home / "browser", extension) as page:
        if not await asyncio.to_thread(
            background.wait_until, lambda: background.extension_connected(config)
        ):
            raise AlloyError(
                f"{program} did not load the extension; run `alloyd browser install`, "
                "or set ALLOY_BROWSER to a Chromium."
            )
        await _command(config, "record", "start", NAME)
        say(f"A script now signs in to the practice site and adds {lesson.SHOWN.company}.")
        try:
            await lesson.add_customer(page, url)
        except Error as error:
            raise AlloyError("The browser gave up on the task; run the demo again.") from error
        return await _command(config, "record", "stop")


async def _command(config: Config, *words: str, stdin: str = "") -> str:
    """Shows the command, lets its progress through, and gives what it printed."""
    say(f"\n$ alloyd {shlex.join(words)}", fg="cyan")
    done = await asyncio.to_thread(
        subprocess.run,
        [*background.ALLOYD, *words],
        env=background.environment(config) | {"PYTHONIOENCODING": "utf-8"},
        input=stdin.encode(),
        stdout=subprocess.PIPE,
    )
    if done.returncode:
        raise AlloyError(f"The demo stopped at `alloyd {words[0]}`, for the reason given above.")
    return done.stdout.decode().rstrip()
