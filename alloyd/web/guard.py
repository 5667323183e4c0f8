"""The middleware that checks each request's host, origin, token and rate."""

import hmac
import time
from collections import deque

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from alloyd.config import API, HOST
from alloyd.domain.base import Frozen
from alloyd.remedies import Remedy, remedies_of
from alloyd.services.sign_in import SignIn

EXTENSION_SOCKET = f"{API}/extension/socket"
SELF_GUARDED = ("extension", "studio")
"""Families of named routes that hold nothing private, or check a credential of their own."""
MAX_BODY_BYTES = 1024 * 1024
MAX_REQUESTS_A_SECOND = 500


class Refusal(Frozen):
    """The answer to a request that was not carried out."""

    error: str
    """One sentence."""
    remedies: tuple[Remedy, ...] = ()


def error_body(sentence: str) -> dict[str, object]:
    """A `Refusal` as JSON."""
    return {"error": sentence, "remedies": [vars(each) for each in remedies_of(sentence)]}


def refusal(status: int, sentence: str) -> web.Response:
    return web.json_response(error_body(sentence), status=status)


def bearer(request: web.Request) -> str:
    scheme, _, credential = request.headers.get("Authorization", "").partition(" ")
    return credential if scheme == "Bearer" else ""


def guard(port: int, token: str, sign_in: SignIn) -> Middleware:
    hosts = {f"{HOST}:{port}", f"localhost:{port}"}
    origins = {None, *(f"http://{host}" for host in hosts)}
    expected = token.encode()
    arrivals: deque[float] = deque(maxlen=MAX_REQUESTS_A_SECOND)

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        # A page can point its own name at this machine, but cannot change the Host that is sent.
        if request.headers.get("Host") not in hosts:
            return refusal(403, f"Alloy answers only at {HOST}:{port}; use that address.")
        if str(request.match_info.route.name).partition(".")[0] in SELF_GUARDED:
            return await handler(request)
        if request.headers.get("Origin") not in origins:
            return refusal(403, "Other sites may not use Alloy's API.")
        given = bearer(request)
        owner = hmac.compare_digest(given.encode(errors="replace"), expected)
        if not (owner or sign_in.is_session(given)):
            return refusal(401, "The token is missing or wrong; send the one in `api-token`.")
        # Counted only now, so that a stranger cannot use up the owner's share.
        now = time.monotonic()
        if len(arrivals) == MAX_REQUESTS_A_SECOND and now - arrivals[0] < 1:
            return refusal(429, f"The limit is {MAX_REQUESTS_A_SECOND} requests a second; wait.")
        arrivals.append(now)
        return await handler(request)

    return check
