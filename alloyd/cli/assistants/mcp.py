"""`alloyd mcp`: lets an assistant run the workflows that you allow."""

import sys
from typing import Any

import click

from alloyd.cli.output import json_option, one_line, out_json, out_table, say
from alloyd.cli.questions import confirm
from alloyd.client import connect, segment
from alloyd.config import Config


@click.group()
def mcp() -> None:
    """Let an assistant run the workflows that you allow, over MCP."""


@mcp.command()
def serve() -> None:
    """Be an MCP server on stdin and stdout. The assistant's app starts this."""
    import asyncio

    from alloyd.cli.assistants import server

    asyncio.run(server.serve())


@mcp.command()
def config() -> None:
    """Print the lines for an assistant's configuration."""
    own = Config.from_env()
    server = {
        "command": sys.executable,
        "args": ["-m", "alloyd", "mcp", "serve"],
        "env": {"ALLOY_HOME": str(own.home), "ALLOY_PORT": str(own.port)},
    }
    out_json({"mcpServers": {"alloy": server}})


@mcp.command()
@click.argument("name")
@click.option("--approve-runs", is_flag=True, help="Let calls make its changes without asking.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@json_option
def allow(name: str, approve_runs: bool, yes: bool, as_json: bool) -> None:
    """Offer a workflow as a tool."""
    client, path = connect(), f"/workflows/{segment(name)}"
    shown = client.get(path)
    say(one_line(f"Assistants will see what “{shown['name']}” reads, with your logins."), bold=True)
    if approve_runs and shown["changing"]:
        say("With values of their choice, and without asking, they can:", bold=True)
        for commit in shown["changing"]:
            say(one_line(f"On {commit['site']}, {commit['node']}: {commit['words']}"))
    confirm("Go ahead?", yes)
    tool = client.post(f"{path}/tool", {"approve_runs": approve_runs, "version": shown["version"]})
    if as_json:
        out_json(tool)
    else:
        say(f"It is the tool {tool['name']}, and {_effect(tool)}.")


@mcp.command()
@click.argument("name")
def remove(name: str) -> None:
    """Stop offering a workflow."""
    connect().post(f"/workflows/{segment(name)}/tool/remove")
    say("Assistants cannot run it.")


@mcp.command("list")
@json_option
def list_tools(as_json: bool) -> None:
    """List the workflows that are offered."""
    tools = connect().get("/mcp/tools")
    if as_json:
        out_json(tools)
    elif tools:
        rows = [(each["name"], each["workflow"], _effect(each)) for each in tools]
        out_table([("TOOL", "WORKFLOW", "A CALL"), *rows])
    else:
        say("No workflow is offered; offer one with `alloyd mcp allow NAME`.")


def _effect(tool: dict[str, Any]) -> str:
    if not tool["changes"]:
        return "only reads"
    if tool["approved"]:
        return "makes its changes without asking"
    return "needs you for its changes" + ", since it was edited" * bool(tool["lapsed"])
