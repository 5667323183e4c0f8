"""Which model is used, if any, and a client of it for each job, whose calls are all recorded."""

import asyncio
import json
import os
import re
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import Literal

from alloyd.domain.model_calls import DEFAULT_URL, Endpoint
from alloyd.domain.workflows import Workflow
from alloyd.environment import secret_variable
from alloyd.errors import UsageError
from alloyd.llm.client import Budget, ModelClient, ModelError
from alloyd.llm.messages import ChatReply, Json
from alloyd.llm.trial import calls_tools
from alloyd.redaction import Mask
from alloyd.redaction.scrubber import Scrubber
from alloyd.remedies import advise, retry
from alloyd.services.feed import Feed
from alloyd.services.models.log import CallLog, CallSink
from alloyd.store.store import Store

QUIET_SECONDS = 5
"""For how long after another call the background still leaves a local model alone."""
_SCOPE, _CHOICE = "model", "choice"


class Models:
    def __init__(self, store: Store, feed: Feed, mask: Mask) -> None:
        self.log = CallLog(store)
        self.endpoint: Endpoint | None = None
        self.source: Literal["environment", "settings"] | None = None
        self.key = ""
        self._vault = store.vault
        self._feed = feed
        self._mask = mask
        self._turns = _Turns()
        self._capable: set[Endpoint] = set()

    async def load(self) -> None:
        """Loads the chosen model. The environment overrides the settings."""
        self.endpoint, self.source, self.key = None, None, ""
        if name := os.environ.get("ALLOY_MODEL"):
            self.endpoint, self.source = Endpoint(model=name, url=_usual_url()), "environment"
        elif _CHOICE in await self._vault.names(_SCOPE):
            fields, self.key = json.loads(await self._vault.get(_SCOPE, _CHOICE) or "")
            self.endpoint, self.source = Endpoint.model_validate(fields), "settings"
        # A key is never sent to another server than the one it was given for.
        if self.endpoint and self.endpoint.url == _usual_url():
            self.key = self.key or secret_variable("OPENAI_API_KEY")
        self._feed.publish("status")

    def checked(self, model: str, url: str | None, context: int) -> Endpoint:
        self._check_free()
        url = (url or _usual_url()).strip().rstrip("/")
        if not (endpoint := Endpoint(model=model, url=url, context=context)).host:
            raise UsageError(
                "That is no address of a model server; give one such as "
                "http://127.0.0.1:11434/v1, with no key or password in it."
            )
        return endpoint

    async def choose(self, endpoint: Endpoint, key: str | None) -> None:
        """Stores the chosen model. Without a key, the stored one stays if the server does."""
        if key is None:
            stored = await self._vault.get(_SCOPE, _CHOICE) if self.source else None
            stays = stored and self.endpoint and self.endpoint.url == endpoint.url
            key = json.loads(stored)[1] if stored and stays else ""
        if not re.fullmatch(r"[!-~]*", key := key.strip()):
            raise UsageError("That key has spaces or unusual characters in it; copy it again.")
        await self._vault.put(_SCOPE, _CHOICE, json.dumps([endpoint.model_dump(), key]))
        await self.load()

    async def unset(self) -> None:
        self._check_free()
        await self._vault.delete(_SCOPE)
        await self.load()

    def for_run(
        self, secrets: Mapping[str, str] | Iterable[str], run_id: str, mask: Mask = str
    ) -> ModelClient | None:
        """A client for a run, or None with no model. `mask` hides more, such as its cookies."""
        values = secrets.values() if isinstance(secrets, Mapping) else secrets
        scrub = Scrubber(values)
        return self._model(lambda: self.log.of_run(run_id), lambda t: mask(scrub(t)), Budget())

    def for_workflow(
        self, id_: str, workflow: Workflow, secrets: Iterable[str], *, background: bool = False
    ) -> ModelClient | None:
        budget = Budget(tokens=200_000, seconds=1200 if background else 600)
        hide = Scrubber(secrets)
        return self._model(lambda: self.log.of_workflow(id_, workflow), hide, budget, background)

    async def calls_tools(self) -> bool:
        """Tries the model with one fixed request. Raises ModelError if it does not answer."""
        if not (model := self._model(self.log.of_trial, str, Budget(seconds=120))):
            raise UsageError(advise("No model is chosen", "choose_model"))
        if is_capable := await calls_tools(model):
            self._capable.add(model.endpoint)
        return is_capable

    async def check_capable(self) -> None:
        """Refuses a model that cannot call tools: its edits can be well formed and yet wrong."""
        if self.endpoint not in self._capable and not await self.calls_tools():
            refusal = "That sentence takes a model that can call tools, and the chosen one cannot"
            raise UsageError(advise(refusal, "model_or_record"))

    def _model(
        self,
        begin: Callable[[], Awaitable[CallSink]],
        hide: Mask,
        budget: Budget,
        background: bool = False,
    ) -> ModelClient | None:
        if (endpoint := self.endpoint) is None:
            return None
        model = _Recorded(endpoint, self.key, scrub=lambda t: self._mask(hide(t)), budget=budget)
        model.serve(self, begin, self._turns, background and endpoint.is_local)
        return model

    def _check_free(self) -> None:
        if self.source == "environment":
            raise UsageError("ALLOY_MODEL chooses the model; unset it and restart Alloy first.")


class _Turns:
    """Gives foreground calls priority, since a local server answers one request at a time."""

    def __init__(self) -> None:
        self.waiting = 0
        self.last = -float(QUIET_SECONDS)
        self.yielding: set[asyncio.Task[object]] = set()

    async def first(self, call: Awaitable[ChatReply]) -> ChatReply:
        self.waiting += 1
        for task in self.yielding:
            task.cancel()
        try:
            return await call
        finally:
            self.waiting -= 1
            self.last = time.monotonic()

    async def when_free(self, call: Callable[[], Awaitable[ChatReply]]) -> ChatReply:
        while True:
            if self.waiting or time.monotonic() < self.last + QUIET_SECONDS:
                await asyncio.sleep(1)
                continue
            task = asyncio.ensure_future(call())
            self.yielding.add(task)
            try:
                return await task
            except asyncio.CancelledError:
                if (own := asyncio.current_task()) and own.cancelling():
                    raise
            finally:
                self.yielding.discard(task)


class _Recorded(ModelClient):
    """Sends nothing before there is a place for the record, nor once the choice has changed."""

    def serve(
        self, models: Models, begin: Callable[[], Awaitable[CallSink]], turns: _Turns, yields: bool
    ) -> None:
        self._models, self._begin, self._turns, self._yields = models, begin, turns, yields
        self._opening = asyncio.Lock()

    async def _call(self, purpose: str, messages: Sequence[Json], options: Json) -> ChatReply:
        async def call() -> ChatReply:
            if self._models.endpoint != self.endpoint:
                raise ModelError(retry("The model was changed or unset meanwhile", "; try again"))
            return await ModelClient._call(self, purpose, messages, options)

        async with self._opening:
            self._on_call = self._on_call or await self._begin()
        return await (self._turns.when_free(call) if self._yields else self._turns.first(call()))


def _usual_url() -> str:
    return (os.environ.get("OPENAI_BASE_URL") or DEFAULT_URL).rstrip("/")
