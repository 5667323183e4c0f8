"""The extension's WebSocket: JSON objects, told apart by `type`.

    extension: hello {token}, first     daemon: state, in reply and on each change
    extension: actions {actions}        daemon: stored {ids}, once they need not be sent again
    daemon: an order {id, ...}          extension: done {id, result, failed}
    extension: ping                     (keeps its worker awake)

The orders are `state`, `flush` and `sign_in`. Nothing from the log ever travels towards the
extension, so its token can read none of it. The socket's address has the extension's `?version=`.

Before connecting, the extension sends a plain GET with `?challenge=`. The answer proves that this
daemon knows the token, so another program that takes the port gets no token, action or cookie.
"""

import asyncio
import hmac
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal

from aiohttp import WSCloseCode, WSMessage, WSMsgType, web
from pydantic import Field, RootModel, ValidationError

from alloyd.domain.actions import Action
from alloyd.domain.base import Frozen
from alloyd.errors import AlloyError
from alloyd.services.capture.extensions import Extension
from alloyd.services.capture.service import Capture

MAX_MESSAGE_BYTES = 1024 * 1024
MAX_ACTIONS_A_MESSAGE = 1000
MAX_MESSAGES_A_SECOND = 200
MAX_VERSION_LENGTH = 40
UNSTATED_VERSION = "0.1.0"
"""That release's extension does not state its version, and cannot update itself."""
HELLO_SECONDS = 5
CLOSE_SECONDS = 1
NOT_DONE = "The browser's Alloy extension could not do that; reload it, then try again."

log = logging.getLogger(__name__)


class Hello(Frozen):
    type: Literal["hello"]
    token: str


class Actions(Frozen):
    type: Literal["actions"]
    actions: Annotated[list[Any], Field(max_length=MAX_ACTIONS_A_MESSAGE)]
    """Checked one by one, so that a bad one does not hold up the rest."""


class Done(Frozen):
    type: Literal["done"]
    id: int
    result: Any = None
    failed: bool = False


class Ping(Frozen):
    type: Literal["ping"]


class Incoming(RootModel[Hello | Actions | Done | Ping]):
    root: Hello | Actions | Done | Ping = Field(discriminator="type")


class SocketRefusedError(Exception):
    """Ends the connection. The reason must fit a close frame: 123 bytes."""


def extension_socket(
    capture: Capture, token: str
) -> Callable[[web.Request], Awaitable[web.StreamResponse]]:
    async def handle(request: web.Request) -> web.StreamResponse:
        # A browser names the page behind every WebSocket, and a page cannot change that.
        origin = request.headers.get("Origin")
        if origin is not None and not origin.startswith("chrome-extension://"):
            raise web.HTTPForbidden(text="Only the Alloy extension may use this socket.")
        socket = web.WebSocketResponse(
            max_msg_size=MAX_MESSAGE_BYTES, compress=False, timeout=CLOSE_SECONDS
        )
        if not socket.can_prepare(request):
            challenge = request.query.get("challenge", "").encode(errors="replace")
            proof = hmac.digest(token.encode(), challenge, "sha256").hex()
            return web.Response(status=204, headers={"Alloy-Proof": proof})
        await socket.prepare(request)
        try:
            await _admit(socket, token)
            version = request.query.get("version", UNSTATED_VERSION)[:MAX_VERSION_LENGTH]
            await _converse(socket, capture, request.url.port, version)
        except SocketRefusedError as refusal:
            await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=str(refusal).encode())
        except AlloyError as error:
            log.error("Actions could not be stored, and will be sent again: %s", error)
            await socket.close(code=WSCloseCode.INTERNAL_ERROR)
        except ConnectionError:
            log.debug("The extension went away before it could be answered.")
        return socket

    return handle


async def _admit(socket: web.WebSocketResponse, token: str) -> None:
    try:
        async with asyncio.timeout(HELLO_SECONDS):
            hello = _parse(await socket.receive())
    except TimeoutError:
        raise SocketRefusedError("The first message, with the token, did not come.") from None
    if not (isinstance(hello, Hello) and hmac.compare_digest(hello.token.encode(), token.encode())):
        raise SocketRefusedError(
            "Not paired with this daemon; load the extension again from Alloy's folder."
        )


async def _converse(
    socket: web.WebSocketResponse, capture: Capture, port: int | None, version: str
) -> None:
    extension = Extension(socket.send_json, version)
    arrivals: deque[float] = deque(maxlen=MAX_MESSAGES_A_SECOND)
    async with capture.attached(extension):
        async for frame in socket:
            now = time.monotonic()
            if len(arrivals) == MAX_MESSAGES_A_SECOND and now - arrivals[0] < 1:
                raise SocketRefusedError(f"The limit is {MAX_MESSAGES_A_SECOND} messages a second.")
            arrivals.append(now)
            match _parse(frame):
                case Actions(actions=reported):
                    await _store(reported, capture, extension, port)
                    ids = [item.get("id") for item in reported if isinstance(item, dict)]
                    await socket.send_json({"type": "stored", "ids": ids})
                case Done(id=id_, failed=True):
                    extension.done(id_, AlloyError(NOT_DONE))
                case Done(id=id_, result=result):
                    extension.done(id_, result)


async def _store(
    reported: list[Any], capture: Capture, extension: Extension, port: int | None
) -> None:
    try:
        await capture.receive([action for item in reported if (action := _action(item))], port)
    except Exception as error:
        # A flush that is waiting must not take the lost connection for a closed browser.
        unknown = AlloyError("Captured actions could not be stored; see the daemon's log.")
        extension.gone(error if isinstance(error, AlloyError) else unknown)
        raise


def _parse(frame: WSMessage) -> Hello | Actions | Done | Ping:
    if frame.type is not WSMsgType.TEXT:
        raise SocketRefusedError(f"A message is text of under {MAX_MESSAGE_BYTES} bytes.")
    try:
        return Incoming.model_validate_json(frame.data).root
    except ValidationError:
        raise SocketRefusedError(
            f"A message is JSON of a known type, with at most {MAX_ACTIONS_A_MESSAGE} actions."
        ) from None


def _action(item: object) -> Action | None:
    try:
        return Action.model_validate(item)
    except ValidationError as error:
        # Values, and the names of unknown fields, may be the page's content.
        faults = {
            f"{field}: {fault['type']}"
            for fault in error.errors()
            for field in [next((f for f in fault["loc"][:1] if f in Action.model_fields), "action")]
        }
        log.warning("Dropped an invalid action (%s).", ", ".join(sorted(faults)))
        return None
