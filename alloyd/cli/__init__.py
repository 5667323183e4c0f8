"""The `alloyd` command. A command's module is imported only when it is used."""

import sys
from importlib import import_module
from typing import NoReturn

import click

from alloyd.cli.output import say
from alloyd.environment import withhold_secrets
from alloyd.errors import AlloyError, NeedsYouError, UsageError
from alloyd.operating_system import prepare_streams

# In the order of `--help`.
_COMMANDS = {
    "up": "system.up:up",
    "demo": "system.demo:demo",
    "record": "capture.record:record",
    "hindsight": "capture.hindsight:hindsight",
    "suggestions": "capture.suggestions:suggestions",
    "list": "workflows.show:list_workflows",
    "show": "workflows.show:show",
    "node": "workflows.node:node",
    "secret": "credentials.secret:secret",
    "login": "credentials.login:login",
    "run": "runs.run:run",
    "runs": "runs.listing:runs",
    "files": "runs.files:files",
    "batch": "runs.batch:batch",
    "resume": "runs.resume:resume",
    "answer": "runs.resume:answer",
    "notify": "runs.notify:notify",
    "schedule": "runs.schedule:schedule",
    "mcp": "assistants.mcp:mcp",
    "adapt": "workflows.history:adapt",
    "model": "system.model:model",
    "history": "workflows.history:history",
    "rewind": "workflows.history:rewind",
    "undo": "workflows.history:undo",
    "redo": "workflows.history:redo",
    "rename": "workflows.library:rename",
    "duplicate": "workflows.library:duplicate",
    "delete": "workflows.library:delete",
    "export": "workflows.library:export",
    "import": "workflows.library:import_",
    "capture": "capture.settings:capture",
    "exclude": "capture.settings:exclude",
    "banks": "capture.settings:banks",
    "only": "capture.settings:only",
    "pattern": "capture.settings:pattern",
    "retention": "capture.retention:retention",
    "forget": "capture.forget:forget",
    "events": "system.events:events",
    "verify": "system.store:verify",
    "backup": "system.store:backup",
    "restore": "system.daemon:restore",
    "recovery-key": "system.store:recovery_key",
    "passphrase": "system.store:passphrase",
    "unlock": "system.store:unlock",
    "tray": "system.tray:tray",
    "autostart": "system.tray:autostart",
    "status": "system.daemon:status",
    "doctor": "system.doctor:doctor",
    "extension": "system.daemon:extension",
    "browser": "capture.browser:browser",
    "practice": "system.practice:practice",
    "serve": "system.daemon:serve",
    "stop": "system.daemon:stop",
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
    prepare_streams()
    try:
        # On Windows, Click would expand $, % and * in values, as if it were a shell.
        sys.exit(alloyd.main(prog_name="alloyd", standalone_mode=False, windows_expand_args=False))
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
