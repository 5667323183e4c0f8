"""The `alloyd` command. A command's module is imported only when it is used."""

import sys
from importlib import import_module
from typing import NoReturn

import click

from alloyd.cli.output import say
from alloyd.environment import withhold_secrets
from alloyd.errors import AlloyError, NeedsYouError, UsageError

# In the order of `--help`.
_COMMANDS = {
    "up": "up:up",
    "demo": "demo:demo",
    "record": "record:record",
    "hindsight": "hindsight:hindsight",
    "suggestions": "suggestions:suggestions",
    "list": "workflows:list_workflows",
    "show": "workflows:show",
    "node": "node:node",
    "secret": "secret:secret",
    "login": "login:login",
    "run": "run:run",
    "runs": "runs:runs",
    "batch": "batch:batch",
    "resume": "resume:resume",
    "answer": "resume:answer",
    "notify": "notify:notify",
    "schedule": "schedule:schedule",
    "adapt": "history:adapt",
    "model": "model:model",
    "history": "history:history",
    "rewind": "history:rewind",
    "undo": "history:undo",
    "redo": "history:redo",
    "rename": "library:rename",
    "duplicate": "library:duplicate",
    "delete": "library:delete",
    "export": "library:export",
    "import": "library:import_",
    "capture": "capture:capture",
    "exclude": "capture:exclude",
    "banks": "capture:banks",
    "only": "capture:only",
    "pattern": "capture:pattern",
    "retention": "capture:retention",
    "forget": "forget:forget",
    "events": "events:events",
    "verify": "store:verify",
    "backup": "store:backup",
    "restore": "daemon:restore",
    "recovery-key": "store:recovery_key",
    "passphrase": "store:passphrase",
    "unlock": "store:unlock",
    "tray": "tray:tray",
    "autostart": "tray:autostart",
    "status": "daemon:status",
    "extension": "daemon:extension",
    "browser": "browser:browser",
    "practice": "practice:practice",
    "serve": "daemon:serve",
    "stop": "daemon:stop",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, attribute = _COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"alloyd.cli.{module}"), attribute)
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="alloyd")
def alloyd() -> None:
    """Show a browser task once; Alloy does it again with other values.

    Exit status: 0 done, 1 failed, 2 wrong usage, 3 needs you.
    """


def main() -> NoReturn:
    withhold_secrets()
    try:
        sys.exit(alloyd.main(prog_name="alloyd", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "alloyd"
        _fail(f"{error.format_message().rstrip('.')}; see `{command} --help`.", 2)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Interrupted.", 1)
    except UsageError as error:
        _fail(str(error), 2)
    except NeedsYouError as error:
        _fail(str(error), 3)
    except AlloyError as error:
        _fail(str(error), 1)


def _fail(sentence: str, status: int) -> NoReturn:
    say(sentence)
    sys.exit(status)
