"""Serves the declared routes: parses each request once, and turns each error into a sentence."""

import json
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import cache
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from alloyd.config import API
from alloyd.domain.base import Frozen
from alloyd.domain.validation import fault_words
from alloyd.domain.wording import quoted
from alloyd.errors import AlloyError, NeedsYouError, NotFoundError, UsageError
from alloyd.services.lifecycle import Lifecycle
from alloyd.web.extension_socket import extension_socket
from alloyd.web.guard import EXTENSION_SOCKET, MAX_BODY_BYTES, error_body, guard, refusal
from alloyd.web.route import Route
from alloyd.web.routes import all_routes
from alloyd.web.studio import studio_routes

_STATUSES = {UsageError: 400, NotFoundError: 404, NeedsYouError: 428, AlloyError: 409}
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

log = logging.getLogger(__name__)


def application(daemon: Lifecycle, port: int, token: str, extension_token: str) -> web.Application:
    async def socket(request: web.Request) -> web.StreamResponse:
        return await extension_socket(daemon.services.capture, extension_token)(request)

    app = web.Application(
        middlewares=[guard(port, token, daemon.sign_in), _explain], client_max_size=MAX_BODY_BYTES
    )
    app.router.add_get(EXTENSION_SOCKET, socket, name="extension")
    app.add_routes(studio_routes(daemon.sign_in))
    for route in all_routes():
        # By default a part of a path may hold no braces, but a name may.
        path = API + route.path.replace("}", ":[^/]*}")
        app.router.add_route(route.method, path, _handler(route, daemon))
    return app


@web.middleware
async def _explain(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPRequestEntityTooLarge:
        return refusal(413, f"The request is over {MAX_BODY_BYTES} bytes; send less.")
    except (web.HTTPNotFound, web.HTTPMethodNotAllowed) as error:
        return refusal(error.status, "Alloy has no such route; restart it if it was upgraded.")
    except web.HTTPException:
        raise
    except Exception as error:  # noqa: BLE001 - `_explanation` logs what it does not know
        return refusal(*_explanation(error))


def _explanation(error: Exception) -> tuple[int, str]:
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, str(error)
    log.error("A request met a fault.", exc_info=error)
    return 500, "The request met a fault in Alloy; the daemon's log says where."


def _handler(route: Route, daemon: Lifecycle) -> Handler:
    # Built on first use, which keeps starting quick.
    adapter = cache(lambda: TypeAdapter[Any](route.response))

    async def handle(request: web.Request) -> web.StreamResponse:
        subject = daemon if route.while_locked else daemon.services
        answer = route.handler(subject, await _parsed(route, request))
        if isinstance(answer, AsyncGenerator):
            return await _stream(request, answer, adapter())
        body = adapter().dump_json(await answer)
        return web.Response(body=body, content_type="application/json", headers=_HEADERS)

    return handle


async def _parsed(route: Route, request: web.Request) -> Frozen:
    try:
        fields = request.query if route.method == "GET" else from_json(await request.read() or "{}")
        return route.request.model_validate({**fields, **request.match_info})
    except ValidationError as error:
        raise UsageError(invalid_request(route.request, error)) from None
    except (ValueError, TypeError):
        raise UsageError("The request is not a JSON object of valid text; correct it.") from None


def invalid_request(model: type[Frozen], error: ValidationError) -> str:
    """The first fault, with its field. A key of the user's is not named: it may be a secret."""
    fault, schema = error.errors()[0], model.model_json_schema()
    shapes = (schema, *schema.get("$defs", {}).values())
    known = {name for each in shapes for name in each.get("properties", ())}
    place = fault["loc"][:-1] if fault["type"] == "extra_forbidden" else fault["loc"]
    names = [quoted(str(each).replace("_", " ").capitalize()) for each in place if each in known]
    return f"{names[-1] if names else 'The request'} {fault_words(fault)}; correct it."


async def _stream(
    request: web.Request, items: AsyncGenerator[Any], adapter: TypeAdapter[Any]
) -> web.StreamResponse:
    response = web.StreamResponse(headers={**_HEADERS, "Content-Type": "application/jsonl"})
    with suppress(ConnectionError):
        try:
            async with aclosing(items):
                async for item in items:
                    await response.prepare(request)
                    await response.write(adapter.dump_json(item) + b"\n")
        except Exception as error:
            if isinstance(error, ConnectionError) or not response.prepared:
                raise
            await response.write(json.dumps(error_body(_explanation(error)[1])).encode() + b"\n")
    return response
