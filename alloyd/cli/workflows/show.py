"""`alloyd list` and `alloyd show`: print the workflows, or one in full."""

import shlex
from typing import Any

import click

from alloyd.cli.output import json_option, local_time, one_line, out, out_json, out_table, say
from alloyd.client import connect, segment


@click.command("list")
@json_option
def list_workflows(as_json: bool) -> None:
    """List the workflows."""
    workflows = connect().get("/workflows")
    if as_json:
        out_json(workflows)
    elif not workflows:
        say("There are no workflows yet; make one with `alloyd record start NAME`.")
    else:
        rows = [
            (w["name"], str(w["version"]), local_time(w["changed"]), ", ".join(w["sites"]))
            for w in workflows
        ]
        out_table([("NAME", "VERSION", "CHANGED", "SITES"), *rows])


@click.command()
@click.argument("name")
@click.option("--at", "version", type=int, metavar="VERSION", help="Show an earlier version.")
@json_option
def show(name: str, version: int | None, as_json: bool) -> None:
    """Draw a workflow's graph, with its steps and parameters."""
    workflow = connect().get(f"/workflows/{segment(name)}", version=version)
    if as_json:
        out_json(workflow)
    else:
        draw(workflow)


def draw(workflow: dict[str, Any]) -> None:
    """Prints a workflow as the API shows it."""
    out(f"{workflow['name']} (version {workflow['version']})", bold=True)
    out()
    numbers = {node["id"]: number for number, node in enumerate(workflow["nodes"], 1)}
    for node in workflow["nodes"]:
        number = numbers[node["id"]]
        out(f"● {number}. {one_line(node['name'])}{_place(node, workflow, numbers)}", bold=True)
        for words in workflow["flow"][node["id"]]:
            out(f"│    ({one_line(words)})", fg="cyan")
        for step, words in zip(node["steps"], workflow["words"][node["id"]], strict=True):
            mark = "  [changes the site]" if step["commits"] else ""
            out(f"│    {one_line(words)}{mark}", **({"fg": "yellow"} if mark else {}))
            if step["warning"]:
                out(f"│      Warning: {one_line(step['warning'])}", fg="yellow")
        if number < len(numbers):
            out("│")
    if workflow["parameters"]:
        out("\nParameters", bold=True)
        out_table([(p["name"], _value(p, workflow)) for p in workflow["parameters"]], "  ")
    for id_ in workflow["loopable"]:
        command = shlex.join(["alloyd", "node", "repeat", workflow["name"], str(numbers[id_])])
        changes = any(
            each["id"] == id_ and any(s["commits"] for s in each["steps"])
            for each in workflow["nodes"]
        )
        job = "do node {} for every row of its list" if changes else "collect the list of node {}"
        out(f"\nTo {job.format(numbers[id_])}: {command}")
    for warning in workflow["warnings"]:
        out(f"\nWarning: {warning}", fg="yellow")


def _place(node: dict[str, Any], workflow: dict[str, Any], numbers: dict[str, int]) -> str:
    after = sorted(numbers[parent] for parent in node["after"])
    beside = [
        numbers[other["id"]]
        for other in workflow["nodes"]
        if other is not node and set(other["after"]) == set(node["after"])
    ]
    notes = [
        f"{word} {', '.join(map(str, others))}"
        for word, others in (("after", after), ("alongside", beside))
        if others
    ]
    return f"  ({'; '.join(notes)})" if notes else ""


def _value(parameter: dict[str, Any], workflow: dict[str, Any]) -> str:
    if parameter["kind"] == "file":
        return f"a file, such as “{parameter['default']}”" if parameter["default"] else "a file"
    if parameter["kind"] != "secret":
        return "no default" if parameter["default"] is None else f"“{parameter['default']}”"
    if parameter["secret"] == "code":
        return "a one-time code, asked for on each run"
    if parameter["name"] in workflow["secrets_set"]:
        return "a secret, stored"
    return "a secret, not stored: see `alloyd secret set`"
