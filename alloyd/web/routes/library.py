"""The library: workflows as wholes."""

from typing import Literal

from alloyd.compiler.script import script
from alloyd.domain.base import Frozen
from alloyd.domain.workflows import SUMMARY
from alloyd.services import names
from alloyd.services.container import Services
from alloyd.services.forgetting import Loss, Scope
from alloyd.services.run_log import Run
from alloyd.services.workflows import Saved
from alloyd.web.route import Named, Route
from alloyd.web.routes.workflows import Listed, Show, Shown, listed, shown


class Search(Frozen):
    search: str = ""
    """Words that must all occur in its name, sites, nodes or parameters."""


class Card(Listed):
    tasks: list[str]
    """The names of its nodes, without the summary."""
    last_run: Run | None


class Rename(Named):
    to: str


class Duplicate(Show):
    to: str | None = None
    """Default: its name with a number."""
    template: bool = False
    """The copy is kept as a template. A template is used by duplicating it."""


class Export(Show):
    format: Literal["json", "python"] = "json"


class File(Frozen):
    filename: str
    text: str


class Import(Frozen):
    text: str
    """The file's content."""
    name: str | None = None
    """Default: the name in the file, with a number if that is taken."""


async def cards(services: Services, request: Search) -> list[Card]:
    """Every workflow and template that matches, by name."""
    words = names.folded(request.search).split()
    return [
        Card(
            **dict(listed(saved)),
            tasks=[node.name for node in saved.workflow.in_order() if node.id != SUMMARY],
            last_run=next(iter(await services.runs.log.recent(saved.id, 1)), None),
        )
        for saved in services.workflows.all()
        if _matches(saved, words)
    ]


def _matches(saved: Saved, words: list[str]) -> bool:
    flow = saved.workflow
    parts = [*(node.name for node in flow.nodes), *(each.name for each in flow.parameters)]
    text = names.folded(" ".join([flow.name, *flow.sites(), *parts]))
    return all(word in text for word in words)


async def rename(services: Services, request: Rename) -> Shown:
    """Its id, history, runs and secrets stay."""
    return await shown(services, await services.editor.rename(request.name, request.to))


async def duplicate(services: Services, request: Duplicate) -> Shown:
    """A new workflow or template from any version, without the history, runs and secrets."""
    saved = services.workflows.find(request.name).at(request.version)
    return await shown(services, await services.library.copy(saved, request.to, request.template))


async def delete(services: Services, request: Named) -> Loss:
    """Destroys it for good, with its history, runs, secrets and the capture that it came from."""
    return await services.forgetting.forget(Scope(workflow=request.name))


async def export(services: Services, request: Export) -> File:
    """The workflow as versioned JSON, or as a Python script. It holds no secret."""
    saved = services.workflows.find(request.name).at(request.version)
    stem = names.as_filename(saved.workflow.name)
    if request.format == "python":
        return File(filename=f"{stem}.alloy.py", text=script(saved.workflow))
    return File(filename=f"{stem}.alloy.json", text=services.library.export(saved))


async def import_(services: Services, request: Import) -> Shown:
    """A new workflow from a file. Show the answer's `sites` and `changing` before it first runs."""
    return await shown(services, await services.library.bring(request.text, request.name))


ROUTES = (
    Route("GET", "/library", Search, list[Card], cards),
    Route("POST", "/library/import", Import, Shown, import_),
    Route("POST", "/workflows/{name}/rename", Rename, Shown, rename),
    Route("POST", "/workflows/{name}/duplicate", Duplicate, Shown, duplicate),
    Route("POST", "/workflows/{name}/delete", Named, Loss, delete),
    Route("GET", "/workflows/{name}/export", Export, File, export),
)
