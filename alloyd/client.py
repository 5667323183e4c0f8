"""The daemon's API, for the command and any other local client.

Paths are relative to /api/v1. A refusal is raised as the error that the daemon raised.
Only the standard library is used, for a quick start, and `http.client` never uses a proxy.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import Any
from urllib.parse import quote, urlencode

from alloyd.config import API, HOST, Config
from alloyd.errors import AlloyError, NeedsYouError, NotFoundError, UsageError

_TIMEOUT_SECONDS = 60
_ERRORS = {400: UsageError, 404: NotFoundError, 413: UsageError, 428: NeedsYouError}


class NotRunningError(AlloyError):
    """No daemon of this home answers on the port."""


def segment(name: str) -> str:
    """A name as one part of a path."""
    return quote(name, safe="", errors="replace")


class Client:
    """Makes requests to the daemon with its token, and returns their JSON."""

    def __init__(self, config: Config) -> None:
        self.config = config

    def get(self, path: str, **query: str | int | None) -> Any:
        given = {key: value for key, value in query.items() if value is not None}
        address = f"{path}?{urlencode(given, errors='replace')}" if given else path
        with self._request("GET", address) as response:
            return json.load(response)

    def post(
        self,
        path: str,
        body: Mapping[str, Any] | None = None,
        timeout: float | None = _TIMEOUT_SECONDS,
    ) -> Any:
        with self._request("POST", path, json.dumps(body or {}), timeout) as response:
            return json.load(response)

    def stream(self, path: str) -> Iterator[Any]:
        """Each line of the answer as it arrives, however long that takes."""
        with self._request("GET", path, timeout=None) as response:
            # Unlike readline, read1 tells a cut connection from the end of the answer.
            rest = b""
            while chunk := response.read1(65536):
                *lines, rest = (rest + chunk).split(b"\n")
                for item in map(json.loads, lines):
                    if "error" in item:
                        raise AlloyError(item["error"])
                    yield item

    @contextmanager
    def _request(
        self,
        method: str,
        path: str,
        body: str | None = None,
        timeout: float | None = _TIMEOUT_SECONDS,
    ) -> Iterator[HTTPResponse]:
        headers = {"Authorization": f"Bearer {self._token()}", "Content-Type": "application/json"}
        try:
            with closing(HTTPConnection(HOST, self.config.port, timeout=timeout)) as connection:
                connection.request(method, API + path, body, headers)
                response = connection.getresponse()
                if response.status != 200:
                    raise self._refusal(response)
                yield response
        except ConnectionRefusedError:
            raise NotRunningError(
                f"Alloy is not running on port {self.config.port}; start it with `alloyd up`."
            ) from None
        except TimeoutError:
            raise AlloyError("Alloy did not answer in time; try again, or restart it.") from None
        except (OSError, HTTPException):
            raise NotRunningError(
                "Alloy stopped before it had answered; start it again with `alloyd up`."
            ) from None
        except json.JSONDecodeError:
            raise self._wrong_server() from None

    def _token(self) -> str:
        try:
            return self.config.token_file.read_text()
        except FileNotFoundError:
            raise NotRunningError("Alloy is not running; start it with `alloyd up`.") from None
        except OSError as error:
            raise AlloyError(
                f"{self.config.home} cannot be read ({error.strerror}); check ALLOY_HOME."
            ) from None

    def _refusal(self, response: HTTPResponse) -> AlloyError:
        match json.load(response):
            case {"error": str(sentence)} if response.status != 401:
                return _ERRORS.get(response.status, AlloyError)(sentence)
        return self._wrong_server()

    def _wrong_server(self) -> AlloyError:
        return NotRunningError(
            f"Port {self.config.port} belongs to another program or another home's Alloy; "
            "check ALLOY_PORT and ALLOY_HOME."
        )


def connect() -> Client:
    """A client of the daemon that the environment names."""
    return Client(Config.from_env())


def connect_unlocked() -> Client:
    """A client of an unlocked daemon. It fails before the user is asked anything in vain."""
    client = connect()
    if (status := client.get("/status"))["state"] == "locked":
        raise NeedsYouError(status["needs_you"][0])
    return client
