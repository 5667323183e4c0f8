"""`alloyd files`: where tables and downloads are saved."""

import os
from pathlib import Path

import click

from alloyd.cli.output import json_option, out, out_json, say
from alloyd.cli.runs.progress import Json
from alloyd.client import connect, segment
from alloyd.errors import UsageError

append_option = click.option("--append", is_flag=True, help="Add the table's rows to the file.")
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace the file if it exists.")


def destination(path: str | Path, append: bool, overwrite: bool = False) -> Json:
    """A destination for the API. A relative path starts from the current folder."""
    if append and overwrite:
        raise UsageError("--append and --overwrite contradict each other; give one.")
    existing = "append" if append else "replace" if overwrite else "keep"
    full = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 - it never raises
    return {"path": str(full), "existing": existing}


def one_off_destination(path: str | Path, append: bool, overwrite: bool) -> Json:
    """As `destination`, but refuses a file that exists, which a script would take for the new."""
    found = destination(path, append, overwrite)
    if found["existing"] == "keep" and os.path.isfile(found["path"]):  # noqa: PTH113 - as above
        raise UsageError(f"{path} exists already; add --append or --overwrite, or rename it.")
    return found


def destination_words(save_to: Json) -> str:
    endings = {"keep": "", "append": ", appending", "replace": ", replacing it"}
    return f"{save_to['path']}{endings[save_to['existing']]}"


@click.group()
def files() -> None:
    """Save tables and downloads in a folder of yours.

    PATH is a folder, or a file that ends in .csv, .xlsx or .json. It may hold {name}, {date} and
    {time}.
    """


@files.command("set")
@click.argument("name")
@click.argument("path")
@append_option
@overwrite_option
@json_option
def set_(name: str, path: str, append: bool, overwrite: bool, as_json: bool) -> None:
    """Have every run of a workflow save its table and downloads at PATH."""
    request = {"save_to": destination(path, append, overwrite)}
    _report(connect().post(_route(name), request), as_json)


@files.command()
@click.argument("name")
@json_option
def unset(name: str, as_json: bool) -> None:
    """Leave a workflow's tables and downloads with its runs."""
    _report(connect().post(_route(name), {"save_to": None}), as_json)


@files.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Say where a workflow's files are saved."""
    _report(connect().get(_route(name)), as_json)


@files.command()
@click.argument("run")
@click.argument("path")
@append_option
@overwrite_option
@json_option
def save(run: str, path: str, append: bool, overwrite: bool, as_json: bool) -> None:
    """Save the table and downloads of an earlier run."""
    request = {"save_to": one_off_destination(path, append, overwrite)}
    saved = connect().post(f"/runs/{segment(run)}/save", request)
    if as_json:
        out_json(saved)
    else:
        out("\n".join(saved["files"]))


def _route(name: str) -> str:
    return f"/workflows/{segment(name)}/destination"


def _report(setting: Json, as_json: bool) -> None:
    if as_json:
        out_json(setting)
    elif setting["save_to"]:
        out(f"Its files are saved as {destination_words(setting['save_to'])}.")
    else:
        say("Its tables and downloads stay with its runs.")
