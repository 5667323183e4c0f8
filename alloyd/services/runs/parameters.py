"""The values that a user gives for one run, matched to a workflow's parameters."""

from collections.abc import Mapping
from pathlib import Path

from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Parameter, Workflow
from alloyd.editing.given_values import as_site_writes
from alloyd.errors import UsageError
from alloyd.remedies import advise
from alloyd.services import names


def parameter_named(workflow: Workflow, name: str) -> Parameter:
    known = {each.name: each for each in workflow.parameters}
    by_fold = {names.folded(each.name): each for each in workflow.parameters}
    if parameter := known.get(name) or by_fold.get(names.folded(name)):
        return parameter
    cause = f"{quoted(workflow.name)} has no parameter {quoted(name)}"
    raise UsageError(names.suggestion(cause, name, known, "list_parameters"))


def values_and_secrets(
    workflow: Workflow, given: Mapping[str, str], folder: Path | None
) -> tuple[dict[str, str], dict[str, str]]:
    """Splits `given` into values, with defaults, and secrets. Files are looked for in `folder`."""
    # A demonstration shows only a file's name, and another file of that name must not be sent.
    values = {
        each.name: each.default
        for each in workflow.parameters
        if each.default is not None and (each.kind != "file" or Path(each.default).is_absolute())
    }
    secrets = {}
    for name, value in given.items():
        parameter = parameter_named(workflow, name)
        if parameter.kind != "secret":
            values[parameter.name] = as_site_writes(value, parameter)
        elif value:
            secrets[parameter.name] = value
    for each in workflow.parameters:
        if each.kind == "file" and each.name in values:
            lines = values[each.name].split("\n")
            values[each.name] = "\n".join(_file(line, folder) for line in lines)
    return values, secrets


def _file(name: str, folder: Path | None) -> str:
    try:
        path = (folder or Path()) / Path(name).expanduser()
        if path.is_absolute() and path.is_file():
            return str(path)
    except (OSError, RuntimeError):
        pass  # too long a name, or an unknown user's home
    raise UsageError(advise(f"There is no file {quoted(name)}", "give_file"))
