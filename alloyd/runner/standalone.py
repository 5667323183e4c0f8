"""What an exported script runs on: the runner as a library, with no daemon and no store."""

import asyncio
import inspect
import os
import re
import secrets
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from alloyd.browser.launching.launch import BrowserPool
from alloyd.domain.http_auth import http_secret
from alloyd.domain.model_calls import DEFAULT_URL, Endpoint
from alloyd.domain.runs import Progress, Question, RunFinished, StepDone
from alloyd.domain.text import Ref
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Parameter, Workflow
from alloyd.editing.check import check
from alloyd.editing.given_values import as_site_writes
from alloyd.environment import secret_variable, withhold_secrets
from alloyd.errors import AlloyError
from alloyd.llm.client import ModelClient
from alloyd.operating_system import prepare_streams
from alloyd.redaction.redactor import Redactor
from alloyd.runner.graph import execute
from alloyd.runner.inputs import Inputs
from alloyd.runner.preflight import Preflight

Fields = dict[str, Any]
Body = Callable[[], Any]
_EXIT = {"succeeded": 0, "rehearsed": 0, "needs_you": 3}


def parameter(name: str) -> Ref:
    return Ref(kind="parameter", name=name)


def output(name: str) -> Ref:
    return Ref(kind="output", name=name)


def variable(secret: Parameter) -> str:
    return "ALLOY_SECRET_" + re.sub(r"\W", "_", secret.name).upper()


class Script:
    def __init__(self, name: str, parameters: Sequence[Fields] = ()) -> None:
        self._name = name
        self._parameters = [Parameter.model_validate(each) for each in parameters]
        self._nodes: list[tuple[Fields, Body]] = []

    def node(self, **fields: Any) -> Callable[[Body], Body]:
        def add(body: Body) -> Body:
            self._nodes.append((fields, body))
            return body

        return add

    def step(self, id_: str, kind: str, *value: str | Ref, commits: bool = False) -> Fields:
        return {"id": id_, "kind": kind, "value": value, "commits": commits}

    async def workflow(self, shown: Mapping[str, Fields]) -> Workflow:
        """All steps are gathered first, so that approval covers every change before any is made."""
        nodes = []
        for fields, body in self._nodes:
            steps = [each async for each in body()] if inspect.isasyncgenfunction(body) else []
            nodes.append(fields | {"steps": [shown.get(each["id"], {}) | each for each in steps]})
        given = {"name": self._name, "nodes": nodes, "parameters": self._parameters}
        return Workflow.model_validate(given)

    def main(self, shown: Mapping[str, Fields]) -> None:
        withhold_secrets()
        prepare_streams()
        listed = [
            f"  {each.name}: " + (f"${variable(each)}" if each.kind == "secret" else each.kind)
            for each in self._parameters
        ]

        @click.command(help=self._name, epilog="\n".join(["\b", "Parameters:", *listed]))
        @click.option("--set", "pairs", multiple=True, metavar="PARAMETER=VALUE", help="A value.")
        @click.option("--yes", is_flag=True, help="Approve the steps that change something.")
        @click.option("--rehearse", is_flag=True, help="Stop before any change.")
        @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
        def command(pairs: Sequence[str], yes: bool, rehearse: bool, as_json: bool) -> None:
            try:
                end = asyncio.run(self._run(shown, self._values(pairs), yes, rehearse))
            except AlloyError as error:
                end = RunFinished(status="failed", reason=str(error))
            if as_json:
                click.echo(end.model_dump_json())
            else:
                click.echo("\n".join(end.notes), err=True, nl=bool(end.notes))
                click.echo(end.reason or end.result, err=bool(end.reason))
            sys.exit(_EXIT.get(end.status, 1))

        command.main(windows_expand_args=False)

    def _values(self, pairs: Sequence[str]) -> dict[str, str]:
        kinds = {each.name: each.kind for each in self._parameters}
        values = {}
        for name, equals, value in (each.partition("=") for each in pairs):
            if not equals or kinds.get(name, "secret") == "secret":
                raise click.UsageError("--set takes PARAMETER=VALUE, for one that is no secret.")
            if kinds[name] == "file" and not all(Path(p).is_file() for p in value.split("\n")):
                raise click.UsageError(f"There is no file {quoted(value)}; give the path of one.")
            values[name] = value
        return values

    async def _run(
        self, shown: Mapping[str, Fields], values: dict[str, str], yes: bool, rehearse: bool
    ) -> RunFinished:
        workflow = await self.workflow(shown)
        check(workflow)
        given = {each.name: each for each in workflow.parameters}
        values = workflow.defaults() | {n: as_site_writes(v, given[n]) for n, v in values.items()}
        wanted = (*map(http_secret, workflow.sites()), *self._parameters)
        stored = ((e.name, secret_variable(variable(e))) for e in wanted if e.kind == "secret")
        hidden = {name: value for name, value in stored if value}
        model = _model()
        preflight = Preflight(
            workflow,
            values,
            set(hidden),
            has_model=model is not None,
            asks_for_codes=True,
            rehearse=rehearse,
            advise=_how_to_give,
        )
        if obstacle := preflight.obstacle(approved=yes):
            return RunFinished(status="needs_you", reason=obstacle)
        inputs = Inputs(
            values,
            hidden,
            Path("downloads"),
            Redactor(secrets.token_bytes(32)).text,
            person=_person if sys.stdin.isatty() else None,
            rehearse=rehearse,
            model=model,
        )
        browsers = BrowserPool(os.environ.get("ALLOY_BROWSER") or None)
        try:
            return await execute(workflow, inputs, browsers, _report)
        finally:
            await browsers.close()


def _how_to_give(missing: Parameter, _: Workflow) -> str:
    way = f"set {variable(missing)}" if missing.kind == "secret" else "give one with --set"
    return f"{quoted(missing.name)} has no value; {way}."


def _model() -> ModelClient | None:
    """The runner scrubs each text before the model is given it."""
    if not (name := os.environ.get("ALLOY_MODEL")):
        return None
    url = os.environ.get("OPENAI_BASE_URL") or DEFAULT_URL
    return ModelClient(Endpoint(model=name, url=url), secret_variable("OPENAI_API_KEY"))


async def _report(event: Progress) -> None:
    if isinstance(event, StepDone):
        click.echo(event.words, err=True)


async def _person(question: Question) -> str | None:
    """The browser is unseen, so nobody can sign in or solve a captcha there."""
    if question.kind == "code":
        return str(await asyncio.to_thread(click.prompt, question.text, hide_input=True, err=True))
    if question.kind == "approval":
        return "" if await asyncio.to_thread(click.confirm, question.text, err=True) else None
    return None
