"""The one place that calls a model: any OpenAI-compatible server, asked for a flat JSON object."""

import asyncio
import importlib
import json
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from alloyd.domain.model_calls import Endpoint, ModelCall
from alloyd.errors import AlloyError
from alloyd.llm.shapes import Answer, AnswerSchema
from alloyd.remedies import Message, advise, retry

ATTEMPTS = 3
"""For an answer that cannot be used, and again for a server that is busy or silent."""
CONCESSIONS = 6
"""How often a request is made simpler or shorter for a server that rejects it."""
BYTES_A_TOKEN = 3
CUT = "\n[… cut to fit …]\n"
FORMATS = ("json_schema", "json_object", "text")
TOO_LONG = ("context", "too long", "too large", "too many tokens")


class ModelError(AlloyError):
    """The model gave no usable answer."""


class BudgetError(ModelError):
    """The job's tokens or time are used up."""


@dataclass(frozen=True)
class Budget:
    """For all calls of one `ModelClient`, which serves one job: a run, a draft or a sentence."""

    tokens: int = 200_000
    seconds: float = 1800
    """Spent in waiting for the model."""
    seconds_a_call: float = 300


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Reply(BaseModel):
    """The library builds its own reply from any body at all, without checking it."""

    choices: tuple[_Choice]
    usage: _Usage | None = None


class _RejectedError(ModelError):
    """The server takes no request of this form or size."""


class ModelClient:
    def __init__(
        self,
        endpoint: Endpoint,
        key: str = "",
        *,
        scrub: Callable[[str], str] = str,
        on_call: Callable[[ModelCall], Awaitable[None]] | None = None,
        budget: Budget | None = None,
    ) -> None:
        self.endpoint = endpoint
        self.budget = budget or Budget()
        self.calls = 0
        self.tokens = 0
        self.seconds = 0.0
        self._key = key
        self._scrub = scrub
        self._on_call = on_call
        self._context = endpoint.context
        self._format = 0
        self._reasons = False

    async def ask(
        self, purpose: str, system: str, user: str, answer: type[Answer], *, longest: int = 400
    ) -> Answer:
        """`longest` is in tokens. When `user` exceeds the context, its middle is cut out."""
        if not self.endpoint.host:
            raise ModelError("OPENAI_BASE_URL is no plain web address; correct it and restart.")
        # Scrubbed before it is cut: half a secret would no longer be recognized.
        system, user, shape = (
            self._clean(system),
            self._clean(user),
            AnswerSchema(answer, self._clean),
        )
        faults = concessions = 0
        while True:
            told = system
            if faults or self._format:
                told += f"\nAnswer with one JSON object of this schema, and nothing else: {shape}"
            longest = min(longest, self._context // 2)
            room = (self._context - longest) * BYTES_A_TOKEN - len(told.encode())
            sent = _cut(user, room)
            try:
                choice = await self._call(purpose, told, sent, shape, longest)
            except _RejectedError as error:
                concessions += 1
                if concessions > CONCESSIONS or not self._concede(str(error), told + sent, longest):
                    raise ModelError(str(error)) from None
                continue
            if choice.message.refusal or choice.finish_reason == "content_filter":
                raise ModelError(self._says("refused to answer; reword it, or choose another"))
            try:
                return shape.read(choice.message.content or "")
            except ValueError:
                faults += 1
            was_cut = choice.finish_reason == "length"
            longest *= 2 if was_cut else 1
            if faults == ATTEMPTS:
                fault = "was cut short" if was_cut else "did not answer in the form asked for"
                raise ModelError(self._says(f"{fault}, {faults} times; try a larger model"))

    def _concede(self, complaint: str, sent: str, longest: int) -> bool:
        complaint = complaint.casefold()
        if not self._reasons and ("max_completion_tokens" in complaint or "temperat" in complaint):
            self._reasons = True
        elif any(sign in complaint for sign in TOO_LONG):
            self._context = min(self._context, _tokens(sent) + longest) // 2
        elif self._format + 1 < len(FORMATS):
            self._format += 1
        else:
            return False
        return True

    async def _call(
        self, purpose: str, system: str, user: str, shape: AnswerSchema[Any], longest: int
    ) -> _Choice:
        if self.tokens + _tokens(system + user) > self.budget.tokens:
            raise self._spent(f"{self.budget.tokens:,} tokens")
        if self.seconds >= self.budget.seconds:
            raise self._spent(f"{self.budget.seconds:g} seconds")
        call = ModelCall(
            at=time.time(),
            purpose=purpose,
            model=self.endpoint.model,
            host=self.endpoint.host,
            system=system,
            user=user,
            shape=str(shape),
            error="Stopped before the answer came.",
        )
        began = time.monotonic()
        self.calls += 1
        try:
            reply = await self._send(self._request(system, user, shape, longest))
            text = reply.choices[0].message.content or reply.choices[0].message.refusal or ""
            usage = reply.usage or _Usage()
            call = call.but(
                error=None,
                answer=self._clean(text),
                prompt_tokens=usage.prompt_tokens or _tokens(system + user),
                answer_tokens=usage.completion_tokens or _tokens(text),
            )
            return reply.choices[0]
        except ModelError as error:
            call = call.but(error=str(error))
            raise
        finally:
            call = call.but(seconds=round(time.monotonic() - began, 3))
            self.tokens += call.prompt_tokens + call.answer_tokens
            self.seconds += call.seconds
            if self._on_call:
                await self._on_call(call)

    def _request(
        self, system: str, user: str, shape: AnswerSchema[Any], longest: int
    ) -> dict[str, Any]:
        request: dict[str, Any] = {
            "model": self.endpoint.model,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
        }
        if self._reasons:
            # A reasoning model takes no temperature, and its thoughts count towards the limit.
            request["max_completion_tokens"] = longest + 4000
        else:
            request |= {"max_tokens": longest, "temperature": 0}
        if (kind := FORMATS[self._format]) != "text":
            request["response_format"] = {"type": kind}
        if kind == "json_schema":
            named = {"name": "answer", "strict": True, "schema": shape.schema}
            request["response_format"]["json_schema"] = named
        return request

    async def _send(self, request: dict[str, Any]) -> _Reply:
        # The import takes a second, for which the daemon would answer nobody.
        await asyncio.to_thread(importlib.import_module, "openai.resources.chat")
        import openai

        try:
            async with (
                asyncio.timeout(self.budget.seconds - self.seconds),
                openai.AsyncOpenAI(
                    base_url=self.endpoint.url,
                    api_key=self._key or "none",
                    timeout=self.budget.seconds_a_call,
                    max_retries=ATTEMPTS - 1,
                    # A proxy or a redirect would take the text to a host that nobody chose.
                    http_client=openai.DefaultAsyncHttpxClient(
                        trust_env=not self.endpoint.is_local, follow_redirects=False
                    ),
                ) as client,
            ):
                raw = await client.chat.completions.with_raw_response.create(**request)
                return _Reply.model_validate_json(raw.text)
        except TimeoutError:
            raise self._spent(f"{self.budget.seconds:g} seconds") from None
        except openai.APITimeoutError:
            fault: str = retry(
                "did not answer in time", "; try again, or choose a faster one", end=""
            )
        except openai.APIConnectionError:
            fault = "cannot be reached; check that its server runs at that address"
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code, error.body) from None
        except (ValidationError, UnicodeError):
            fault = "sent something other than a completion; check its address, which ends in /v1"
        raise ModelError(Message(self._says(fault), fault))

    def _refusal(self, status: int, body: object) -> ModelError:
        if status in (400, 413, 422):
            detail = body.get("message", json.dumps(body)) if isinstance(body, dict) else ""
            detail = "too large" if status == 413 else " ".join(self._clean(str(detail)).split())
            why = f" ({detail[:200]})" if detail.isprintable() and detail else ""
            return _RejectedError(self._says(f"rejected the request{why}; choose another"))
        faults: dict[int, str] = {
            401: advise("did not accept the key", "correct_key", end=""),
            403: advise("did not accept the key", "correct_key", end=""),
            404: advise("was not found", "check_model", end=""),
            429: retry("is over its rate limit or quota", "; try again later", end=""),
        }
        fault = faults.get(status, retry(f"failed with {status}", "; try again later", end=""))
        return ModelError(Message(self._says(fault), fault))

    def _clean(self, text: str) -> str:
        text = self._scrub(text.encode(errors="replace").decode())
        # A short key is a stand-in such as "none", and also an ordinary word.
        return text.replace(self._key, "[key]") if len(self._key) > 11 else text

    def _spent(self, amount: str) -> BudgetError:
        return BudgetError(self._says(f"used up its budget of {amount}; give it a smaller task"))

    def _says(self, fault: str) -> str:
        return f"The model {self.endpoint.model} at {self.endpoint.host} {fault}."


def _tokens(text: str) -> int:
    """An estimate that errs high, since no one tokenizer fits every server."""
    return len(text.encode()) // BYTES_A_TOKEN


def _cut(text: str, room: int) -> str:
    """The task stands at the start and the question at the end, so both are kept."""
    data = text.encode()
    if len(data) <= room:
        return text
    quarter = max(room - len(CUT.encode()), 200) // 4
    head, tail = data[: 3 * quarter], data[-quarter:]
    return head.decode(errors="ignore") + CUT + tail.decode(errors="ignore")
