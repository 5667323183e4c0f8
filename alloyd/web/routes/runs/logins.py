"""Routes for the sign-ins that runs may use. No route gives a cookie or stored value back."""

from pydantic import Field

from alloyd.domain.base import Frozen
from alloyd.domain.logins import Login
from alloyd.services.capture.hosts import parse_host
from alloyd.services.container import Services
from alloyd.web.route import Nothing, Route

MAX_CHAIN = 20


class LoginSite(Frozen):
    host: str = Field(max_length=2000)
    """A host, or any address on it."""


class LoginShare(LoginSite):
    chain: list[str] = Field(default=[], max_length=MAX_CHAIN)
    """The other hosts of its sign-in that the user agreed to."""


class LoginChain(Frozen):
    hosts: list[str]


class ListedLogin(Login):
    workflows: list[str]
    """The names of those whose runs are given it."""


def _listed(services: Services, login: Login) -> ListedLogin:
    served = [each.workflow for each in services.workflows.all() if login.serves(each.workflow)]
    return ListedLogin(**dict(login), workflows=[each.name for each in served])


async def list_logins(services: Services, _: Nothing) -> list[ListedLogin]:
    """Every login that is kept, by host."""
    return [_listed(services, login) for login in await services.logins.all()]


async def chain(services: Services, request: LoginSite) -> LoginChain:
    """The other hosts that the site sends a stranger to, for the user to agree to."""
    return LoginChain(hosts=(await services.login_pages.chain(request.host))[:MAX_CHAIN])


async def share(services: Services, request: LoginShare) -> ListedLogin:
    """Lets runs use the connected browser's sign-in to the host."""
    host, *others = dict.fromkeys(map(parse_host, [request.host, *request.chain]))
    return _listed(services, await services.logins.share(host, others))


async def open_window(services: Services, request: LoginSite) -> ListedLogin:
    """Opens a window to sign in in, and answers once the user has closed it."""
    return _listed(services, await services.login_pages.open(request.host))


async def revoke(services: Services, request: LoginSite) -> Login:
    """Destroys Alloy's copy. The user's own browser stays signed in."""
    return await services.logins.revoke(parse_host(request.host))


ROUTES = (
    Route("GET", "/logins", Nothing, list[ListedLogin], list_logins),
    Route("POST", "/logins/chain", LoginSite, LoginChain, chain),
    Route("POST", "/logins/share", LoginShare, ListedLogin, share),
    Route("POST", "/logins/open", LoginSite, ListedLogin, open_window),
    Route("POST", "/logins/revoke", LoginSite, Login, revoke),
)
