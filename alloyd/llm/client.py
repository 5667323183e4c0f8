"""The one place that calls a model. Every call is scrubbed, budgeted, counted and recorded."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from alloyd.domain.model_calls import Endpoint, ModelCall
from alloyd.llm.errors import BudgetError, ModelError, RejectedError, UnusableAnswerError
from alloyd.llm.messages import ChatReply, Json, Usage, as_text, scrubbed
from alloyd.llm.schema import Answer, parse, strict_schema
from alloyd.llm.server import ModelServer

__all__ = ["Budget", "BudgetError", "ModelClient", "ModelError"]

BYTES_A_TOKEN = 3
"""Errs towards more tokens, since no one tokenizer fits every server."""


@dataclass(frozen=True)
class Budget:
    """For all calls of one `ModelClient`, which serves one job: a run, a draft or a sentence."""

    tokens: int = 1_000_000
    seconds: float = 3600
    """Spent in waiting for the model."""
    seconds_a_call: float = 300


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
        self._server = ModelServer(endpoint, key, self._clean, self.budget.seconds_a_call)
        self._takes_schemas = True
        self._logged: set[int] = set()

    async def chat(
        self, messages: Sequence[Json], tools: Sequence[Json] = (), *, purpose: str = "agent"
    ) -> ChatReply:
        """The model's next message. Messages and tools are in OpenAI's format, images included.

        Nothing is cut to fit: more than the model can read raises `TooLongError`. A server that
        takes no tools or no images raises `RejectedError`.
        """
        return await self._call(purpose, messages, {"tools": tools} if tools else {})

    async def structured(
        self,
        prompt: str,
        user: str,
        answer: type[Answer],
        *,
        purpose: str = "agent",
        check: Callable[[Answer], object] | None = None,
    ) -> Answer:
        """The model's answer to `user` as an `answer`. `prompt` is the system message's text.

        An answer that is malformed, or for which `check` raises ValueError, is sent back once.
        """
        schema = strict_schema(answer)
        # In words as well, since some servers accept `response_format` and ignore it.
        form = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
        system = f"{prompt}\n\nAnswer with one JSON object of this schema, and nothing else: {form}"
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        for _ in range(2):
            reply = await self._call_with_schema(purpose, messages, schema)
            try:
                parsed = parse(answer, reply.text)
                if check:
                    check(parsed)
                return parsed
            except ValueError as error:
                fault = self._clean(str(error))
            messages += [
                {"role": "assistant", "content": reply.text or "(nothing)"},
                {"role": "user", "content": f"That cannot be used. {fault}\nAnswer again, whole."},
            ]
        raise UnusableAnswerError(f"{self._server.says('twice gave an unusable answer')} {fault}")

    async def _call_with_schema(
        self, purpose: str, messages: Sequence[Json], schema: Json
    ) -> ChatReply:
        if self._takes_schemas:
            named = {"name": "answer", "strict": True, "schema": schema}
            options = {"response_format": {"type": "json_schema", "json_schema": named}}
            try:
                return await self._call(purpose, messages, options)
            except RejectedError:
                self._takes_schemas = False
        return await self._call(purpose, messages, {})

    async def _call(self, purpose: str, messages: Sequence[Json], options: Json) -> ChatReply:
        if not self.endpoint.host:
            raise ModelError("OPENAI_BASE_URL is no plain web address; correct it and restart.")
        # No `max_tokens` or `temperature`: thinking models use up the one, and some refuse both.
        request = scrubbed({"messages": messages, **options}, self._clean)
        tools = json.dumps(request["tools"], ensure_ascii=False) if "tools" in request else ""
        size = _tokens("".join(map(as_text, request["messages"])) + tools)
        if self.tokens + size > self.budget.tokens:
            raise self._spent(f"{self.budget.tokens:,} tokens")
        if self.seconds >= self.budget.seconds:
            raise self._spent(f"{self.budget.seconds:g} seconds")
        call, began = self._record(purpose, request["messages"], tools), time.monotonic()
        self.calls += 1
        try:
            async with asyncio.timeout(self.budget.seconds - self.seconds):
                done = await self._server.complete(request | {"model": self.endpoint.model}, size)
            reply, usage, choice = done.reply(), done.usage or Usage(), done.choices[0]
            call = call.but(
                error=None,
                answer=self._clean(as_text(reply.message)),
                prompt_tokens=usage.prompt_tokens or size,
                answer_tokens=usage.completion_tokens or _tokens(as_text(reply.message)),
            )
            if (words := choice.message.refusal) or choice.finish_reason == "content_filter":
                fault = "refused to answer; reword it, or choose another"
                raise ModelError(self._server.says(fault, words or ""))
            if choice.finish_reason == "length":
                raise ModelError(self._server.says("was cut short; give it a larger context"))
            return reply
        except TimeoutError:
            raise self._spent(f"{self.budget.seconds:g} seconds") from None
        except ModelError as error:
            call = call.but(error=str(error))
            raise
        finally:
            call = call.but(seconds=round(time.monotonic() - began, 3))
            self.tokens += call.prompt_tokens + call.answer_tokens
            self.seconds += call.seconds
            if self._on_call:
                await self._on_call(call)

    def _record(self, purpose: str, messages: Sequence[Json], tools: str) -> ModelCall:
        """The log's entry for a request. History that an earlier entry holds is left out."""
        roles, texts = [each["role"] for each in messages], [as_text(each) for each in messages]
        last_answer = max((n for n, role in enumerate(roles) if role == "assistant"), default=-1)
        fresh = [
            text
            for n, text in enumerate(texts)
            if roles[n] != "system" and (n > last_answer or hash(text) not in self._logged)
        ]
        self._logged.update(map(hash, texts))
        return ModelCall(
            at=time.time(),
            purpose=purpose,
            model=self.endpoint.model,
            host=self.endpoint.host,
            system="\n\n".join(text for n, text in enumerate(texts) if roles[n] == "system"),
            user="\n\n".join(fresh),
            shape=tools,
            error="Stopped before the answer came.",
        )

    def _clean(self, text: str) -> str:
        text = self._scrub(text.encode(errors="replace").decode())
        # A short key is a stand-in such as "none", and also an ordinary word.
        return text.replace(self._key, "[key]") if len(self._key) > 11 else text

    def _spent(self, amount: str) -> BudgetError:
        fault = f"used up its budget of {amount}; give it a smaller task"
        return BudgetError(self._server.says(fault))


def _tokens(text: str) -> int:
    return len(text.encode()) // BYTES_A_TOKEN
