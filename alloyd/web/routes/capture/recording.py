"""Routes for recording a demonstration, and its draft graph while it grows."""

from alloyd.domain.base import Frozen
from alloyd.services.container import Services
from alloyd.services.workflows.repository import Recording
from alloyd.web.route import Named, Nothing, Route
from alloyd.web.routes.workflows.editing import Edits
from alloyd.web.routes.workflows.reading import (
    WorkflowDetail,
    WorkflowGraph,
    workflow_detail,
    workflow_graph,
)


class RecordingRequest(Named):
    more: bool = False
    """Adds to the end of the workflow of that name, instead of making a new one."""
    node: str | None = None
    """The id or name of one of that workflow's nodes, whose steps are recorded anew."""


class DraftTab(Frozen):
    tab: int
    title: str
    site: str
    dropped: bool


class Draft(WorkflowGraph):
    """The workflow as it would be if the recording stopped now."""

    recording: Recording
    tabs: list[DraftTab]
    problem: str | None
    """Why it could not be saved as it is."""


class DraftEdits(Frozen):
    edits: Edits


class DropTab(Frozen):
    tab: int
    dropped: bool = True
    """False takes it back in."""


async def start(services: Services, request: RecordingRequest) -> Recording:
    """Starts a recording. Answers once connected extensions are recording."""
    recording = await services.recorder.start(request.name, request.more, request.node)
    services.runs.warm()
    return recording


async def stop(services: Services, _: Nothing) -> WorkflowDetail:
    """Ends the recording. Answers once every action is stored and the workflow can run."""
    saved = await services.recorder.stop()
    services.runs.warm(saved.workflow)
    return await workflow_detail(services, saved)


async def cancel(services: Services, _: Nothing) -> Recording:
    """Ends the recording and makes or changes no workflow."""
    return await services.recorder.cancel()


async def pause(services: Services, _: Nothing) -> Recording:
    """Pauses the recording: what is done from now on is no part of the workflow."""
    return await services.recorder.pause(True)


async def resume(services: Services, _: Nothing) -> Recording:
    """Ends a pause."""
    return await services.recorder.pause(False)


async def draft(services: Services, _: Nothing) -> Draft:
    """The graph so far. Ask again at each `workflow` change; node ids stay the same."""
    now = await services.recorder.draft()
    return Draft(
        **dict(workflow_graph(now.live.workflow)),
        recording=now.recording,
        tabs=[DraftTab(**each._asdict()) for each in now.live.tabs],
        problem=now.problem,
    )


async def edit(services: Services, request: DraftEdits) -> Draft:
    """Edits the draft, as when a stray step is removed. Further demonstration keeps the edits."""
    await services.recorder.edit(request.edits)
    return await draft(services, Nothing())


async def drop_tab(services: Services, request: DropTab) -> Draft:
    """Leaves out all that was and will be done in a tab."""
    await services.recorder.drop_tab(request.tab, request.dropped)
    return await draft(services, Nothing())


ROUTES = (
    Route("POST", "/recording/start", RecordingRequest, Recording, start),
    Route("POST", "/recording/stop", Nothing, WorkflowDetail, stop),
    Route("POST", "/recording/cancel", Nothing, Recording, cancel),
    Route("POST", "/recording/pause", Nothing, Recording, pause),
    Route("POST", "/recording/resume", Nothing, Recording, resume),
    Route("GET", "/recording/draft", Nothing, Draft, draft),
    Route("POST", "/recording/edits", DraftEdits, Draft, edit),
    Route("POST", "/recording/drop-tab", DropTab, Draft, drop_tab),
)
