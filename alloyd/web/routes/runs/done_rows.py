"""The route that makes a loop forget the rows that it has done."""

from alloyd.editing.nodes import task_in
from alloyd.errors import UsageError
from alloyd.services.container import Services
from alloyd.web.route import Named, Nothing, Route


class LoopId(Named):
    node: str


async def reset(services: Services, request: LoopId) -> Nothing:
    """Makes every row of a loop's list new again."""
    saved = services.workflows.find(request.name)
    if not (loop := task_in(saved.workflow, request.node).loop):
        raise UsageError("That node has no loop, and so remembers no rows; choose one that has.")
    await services.done_rows.reset(saved.id, loop.table)
    return Nothing()


ROUTES = (Route("POST", "/workflows/{name}/done-rows/reset", LoopId, Nothing, reset),)
