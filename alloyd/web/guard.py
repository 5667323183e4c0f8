"""Who may ask, how much and how often. Every request passes here first."""

import hmac
import time
from collections import deque

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from alloyd.config import API, HOST

EXTENSION_SOCKET = f"{API}/extension/socket"
MAX_BODY_BYTES = 1024 * 1024
MAX_REQUESTS_A_SECOND = 500


def refusal(status: int, sentence: str) -> web.Response:
    return web.json_response({"error": sentence}, status=status)


def guard(port: int, token: str) -> Middleware:
    hosts = {f"{HOST}:{port}", f"localhost:{port}"}
    origins = {None, *(f"http://{host}" for host in hosts)}
    expected = f"Bearer {token}".encode()
    arrivals: deque[float] = deque(maxlen=MAX_REQUESTS_A_SECOND)

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        # A page can point its own name at this machine, but cannot change the Host that is sent.
        if request.headers.get("Host") not in hosts:
            return refusal(403, f"Alloy answers only at {HOST}:{port}; use that address.")
        if request.match_info.route.name == "extension":
            return await handler(request)  # it has a token and limits of its own
        if request.headers.get("Origin") not in origins:
            return refusal(403, "Other sites may not use Alloy's API.")
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if not hmac.compare_digest(given, expected):
            return refusal(401, "The token is missing or wrong; send the one in `api-token`.")
        # Counted only now, so that a stranger cannot use up the owner's share.
        now = time.monotonic()
        if len(arrivals) == MAX_REQUESTS_A_SECOND and now - arrivals[0] < 1:
            return refusal(429, f"The limit is {MAX_REQUESTS_A_SECOND} requests a second; wait.")
        arrivals.append(now)
        return await handler(request)

    return check
