"""Sends one request to an OpenAI-compatible server, and turns each failure into a sentence."""

import asyncio
import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from pydantic import BaseModel, ValidationError

from alloyd.domain.model_calls import Endpoint
from alloyd.llm.errors import ModelError, RejectedError, TooLongError
from alloyd.llm.messages import Completion, Json
from alloyd.remedies import Message, advise, retry

if TYPE_CHECKING:
    from openai import AsyncOpenAI

RETRIES = 2
"""For a server that is busy or silent."""
MAX_QUOTED_CHARACTERS = 300
_TOO_LONG = re.compile(
    r"context[ _](length|window|size)|too long|too large|too many tokens|number of tokens",
    re.IGNORECASE,
)
_BAD_KEY = re.compile(r"api[ _]key", re.IGNORECASE)


class _LoadedModel(BaseModel):
    name: str
    context_length: int = 0


class _LoadedModels(BaseModel):
    models: list[_LoadedModel]


@dataclass(frozen=True)
class ModelServer:
    endpoint: Endpoint
    key: str
    scrub: Callable[[str], str]
    timeout: float

    async def complete(self, request: Json, tokens: int) -> Completion:
        """The answer to a request of about `tokens` tokens."""
        # The import takes a second, for which the daemon would answer nobody.
        await asyncio.to_thread(importlib.import_module, "openai.resources.chat")
        import openai

        try:
            async with self._connect() as client:
                raw = await client.chat.completions.with_raw_response.create(**request)
                completion = Completion.model_validate_json(raw.text)
                if completion.system_fingerprint == "fp_ollama":
                    await self._check_ollama_context(client, tokens)
                return completion
        except openai.APITimeoutError:
            fault: str = retry(
                "did not answer in time", "; try again, or choose a faster one", end=""
            )
        except openai.APIConnectionError:
            fault = "cannot be reached; check that its server runs at that address"
        except openai.APIStatusError as error:
            raise self._failure(error.status_code, _words(error.body)) from None
        except (ValidationError, UnicodeError):
            fault = "sent something other than a completion; check its address, which ends in /v1"
        raise ModelError(self.says(fault))

    def says(self, fault: str, words: str = "") -> Message:
        """A sentence about this model, followed by the server's own `words`."""
        words = "".join(filter(str.isprintable, " ".join(self.scrub(words).split())))
        quoted = f" The server said: {words[:MAX_QUOTED_CHARACTERS]}" if words else ""
        where = f"{self.endpoint.model} at {self.endpoint.host}"
        return Message(f"The model {where} {fault}.{quoted}", fault)

    def _connect(self) -> "AsyncOpenAI":
        import openai

        address, _, query = self.endpoint.url.partition("?")
        return openai.AsyncOpenAI(
            base_url=address.rstrip("/").removesuffix("/chat/completions"),
            api_key=self.key or "none",
            # Only Azure's classic address has a query, and it takes the key in its own header.
            default_query=dict(parse_qsl(query)),
            default_headers={"api-key": self.key} if query else None,
            timeout=self.timeout,
            max_retries=RETRIES,
            # A proxy or a redirect would take the text to a host that nobody chose.
            http_client=openai.DefaultAsyncHttpxClient(
                trust_env=not self.endpoint.is_local, follow_redirects=False
            ),
        )

    async def _check_ollama_context(self, client: "AsyncOpenAI", tokens: int) -> None:
        """Ollama drops what exceeds its context without a word, so it is asked for the size."""
        import openai

        try:
            listing = await client.get(str(client.base_url.join("../api/ps")), cast_to=object)
            loaded = _LoadedModels.model_validate(listing).models
        except (openai.APIStatusError, ValidationError):
            return  # A gateway in front of Ollama may pass on only /v1.
        names = (self.endpoint.model, f"{self.endpoint.model}:latest")
        size = next((each.context_length for each in loaded if each.name in names), 0)
        if 0 < size < tokens:
            raise TooLongError(
                self.says(
                    f"reads only {size:,} tokens, and this request has about {tokens:,}; start "
                    "Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more"
                )
            )

    def _failure(self, status: int, words: str) -> ModelError:
        if status in (401, 403) or (status == 400 and _BAD_KEY.search(words)):
            fault: str = advise("did not accept the key", "correct_key", end="")
        elif status == 413 or (status in (400, 422) and _TOO_LONG.search(words)):
            return TooLongError(self.says("cannot read this much at once", words))
        elif status in (400, 422):
            return RejectedError(self.says("rejected the request", words))
        elif status == 402:
            fault = "has no credit left; add some to the account"
        elif status == 404:
            fault = advise("was not found", "check_model", end="")
        else:
            cause = "is over its rate limit or quota" if status == 429 else f"failed with {status}"
            fault = retry(cause, "; try again later", end="")
        return ModelError(self.says(fault, words))


def _words(body: object) -> str:
    """The message in an error's body, which may be a list, an object or a string, but not HTML."""
    match body:
        case (
            [inner, *_] | {"error": inner} | {"message": inner} | {"detail": inner} | {"msg": inner}
        ):
            return _words(inner)
        case str() if not body.lstrip().startswith("<"):
            return body
    return ""
