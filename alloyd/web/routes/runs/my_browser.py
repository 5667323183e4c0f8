"""Routes for the user's own browser: naming it, connecting to it, and each workflow's choice."""

from pydantic import Field

from alloyd.browser.my_browser.address import shown
from alloyd.domain.base import Frozen
from alloyd.services.container import Services
from alloyd.web.route import Named, Nothing, Route


class MyBrowserState(Frozen):
    address: str | None
    """Without any path, which may hold a token."""
    connected: bool
    workflows: dict[str, str]
    """The names of those that run in it, by id."""


class UseBrowser(Frozen):
    address: str | None = Field(repr=False)
    """`chrome`, `msedge` or a DevTools address. None: disconnect, and forget it."""


class BrowserChoice(Named):
    my_browser: bool


async def state(services: Services, _: Nothing) -> MyBrowserState:
    """The user's own browser, and the workflows that run in it."""
    mine = services.my_browser
    address = mine.settings.address
    return MyBrowserState(
        address=address and shown(address),
        connected=mine.is_connected,
        workflows={e.id: e.workflow.name for e in services.workflows.all() if mine.is_chosen(e.id)},
    )


async def use(services: Services, request: UseBrowser) -> MyBrowserState:
    """Names the user's own browser. It need not be open."""
    await services.my_browser.use(request.address)
    return await state(services, Nothing())


async def connect(services: Services, _: Nothing) -> MyBrowserState:
    """Connects to that browser. It waits a minute for the user to allow that there."""
    await services.my_browser.connect()
    return await state(services, Nothing())


async def choose(services: Services, request: BrowserChoice) -> MyBrowserState:
    """Chooses a workflow's browser. A schedule that changes a site needs approval again."""
    id_ = services.workflows.find(request.name).id
    await services.my_browser.choose(id_, request.my_browser)
    services.schedules.on_workflow_changed(id_)
    return await state(services, Nothing())


ROUTES = (
    Route("GET", "/my-browser", Nothing, MyBrowserState, state),
    Route("POST", "/my-browser", UseBrowser, MyBrowserState, use),
    Route("POST", "/my-browser/connect", Nothing, MyBrowserState, connect),
    Route("POST", "/workflows/{name}/browser", BrowserChoice, MyBrowserState, choose),
)
