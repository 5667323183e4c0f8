"""Routes for searching, renaming, copying, deleting, exporting and importing workflows."""

from typing import Literal

from alloyd.domain.base import Frozen
from alloyd.domain.workflows import SUMMARY
from alloyd.exchange.script import script
from alloyd.services import names
from alloyd.services.capture.forgetting import ForgetPreview, ForgetScope
from alloyd.services.container import Services
from alloyd.services.runs.log import Run
from alloyd.services.workflows.repository import SavedWorkflow
from alloyd.web.route import Named, Route
from alloyd.web.routes.workflows.reading import (
    WorkflowDetail,
    WorkflowQuery,
    WorkflowSummary,
    workflow_detail,
    workflow_summary,
)


class LibraryQuery(Frozen):
    search: str = ""
    """Words that must all occur in its name, sites, nodes or parameters."""


class LibraryEntry(WorkflowSummary):
    tasks: list[str]
    """The names of its nodes, without the summary."""
    last_run: Run | None


class RenameRequest(Named):
    to: str


class DuplicateRequest(WorkflowQuery):
    to: str | None = None
    """Default: its name with a number."""
    template: bool = False
    """The copy is kept as a template. A template is used by duplicating it."""


class ExportRequest(WorkflowQuery):
    format: Literal["json", "python"] = "json"


class ExportedFile(Frozen):
    filename: str
    text: str


class ImportRequest(Frozen):
    text: str
    """The file's content."""
    name: str | None = None
    """Default: the name in the file, with a number if that is taken."""


async def search(services: Services, request: LibraryQuery) -> list[LibraryEntry]:
    """Every workflow and template that matches, by name."""
    words = names.folded(request.search).split()
    return [
        LibraryEntry(
            **dict(workflow_summary(saved)),
            tasks=[node.name for node in saved.workflow.in_order() if node.id != SUMMARY],
            last_run=next(iter(await services.runs.log.recent(saved.id, 1)), None),
        )
        for saved in services.workflows.all()
        if _matches(saved, words)
    ]


def _matches(saved: SavedWorkflow, words: list[str]) -> bool:
    flow = saved.workflow
    parts = [*(node.name for node in flow.nodes), *(each.name for each in flow.parameters)]
    text = names.folded(" ".join([flow.name, *flow.sites(), *parts]))
    return all(word in text for word in words)


async def rename(services: Services, request: RenameRequest) -> WorkflowDetail:
    """Renames a workflow. Its id, history, runs and secrets stay."""
    return await workflow_detail(services, await services.editor.rename(request.name, request.to))


async def duplicate(services: Services, request: DuplicateRequest) -> WorkflowDetail:
    """A new workflow or template from any version, without the history, runs and secrets."""
    saved = services.workflows.find(request.name).at(request.version)
    return await workflow_detail(
        services, await services.library.copy(saved, request.to, request.template)
    )


async def delete(services: Services, request: Named) -> ForgetPreview:
    """Destroys it for good, with its history, runs, secrets and the capture that it came from."""
    return await services.forgetting.forget(ForgetScope(workflow=request.name))


async def export(services: Services, request: ExportRequest) -> ExportedFile:
    """The workflow as versioned JSON, or as a Python script. It holds no secret."""
    saved = services.workflows.find(request.name).at(request.version)
    stem = names.as_filename(saved.workflow.name)
    if request.format == "python":
        return ExportedFile(filename=f"{stem}.alloy.py", text=script(saved.workflow))
    return ExportedFile(filename=f"{stem}.alloy.json", text=services.library.export(saved))


async def import_(services: Services, request: ImportRequest) -> WorkflowDetail:
    """A new workflow from a file. Show the answer's `sites` and `changing` before it first runs."""
    return await workflow_detail(services, await services.library.bring(request.text, request.name))


ROUTES = (
    Route("GET", "/library", LibraryQuery, list[LibraryEntry], search),
    Route("POST", "/library/import", ImportRequest, WorkflowDetail, import_),
    Route("POST", "/workflows/{name}/rename", RenameRequest, WorkflowDetail, rename),
    Route("POST", "/workflows/{name}/duplicate", DuplicateRequest, WorkflowDetail, duplicate),
    Route("POST", "/workflows/{name}/delete", Named, ForgetPreview, delete),
    Route("GET", "/workflows/{name}/export", ExportRequest, ExportedFile, export),
)
