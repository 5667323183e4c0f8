"""An agent's history with its model. Pages and pictures stay in it for one answer only."""

import base64
from collections.abc import Sequence

from alloyd.browser.errors import StopError
from alloyd.llm.client import ModelClient
from alloyd.llm.errors import RejectedError
from alloyd.llm.messages import Json, ToolCall
from alloyd.runner.agent.tools import Tool, declaration

_NO_TOOLS = "an agent needs a model that can call tools"


class Conversation:
    def __init__(
        self, model: ModelClient, system: str, tools: dict[str, type[Tool]], purpose: str
    ) -> None:
        self.tools = tools
        self._model = model
        self._purpose = purpose
        self._messages: list[Json] = [{"role": "system", "content": system}]
        self._pages: dict[int, str] = {}
        """By the place of the message that shows it."""
        self._picture: bytes | None = None

    def tell(self, text: str, page: str = "", call: ToolCall | None = None) -> None:
        """Adds the user's message, or the result of a `call`."""
        if page:
            self._pages[len(self._messages)] = page
        sender = {"role": "tool", "tool_call_id": call.id} if call else {"role": "user"}
        self._messages.append(sender | {"content": text})

    def show(self, jpeg: bytes) -> None:
        self._picture = jpeg

    async def next_calls(self) -> Sequence[ToolCall]:
        for _ in range(2):
            if calls := await self._ask():
                self._pages.clear()
                return calls
            self.tell("Answer by calling a tool. To end, call finish or give_up.")
        raise StopError(f"the model answered twice without calling a tool; {_NO_TOOLS}")

    async def _ask(self) -> Sequence[ToolCall]:
        messages = [
            each | {"content": f"{each['content']}\n\n{self._pages[n]}"}
            if n in self._pages
            else each
            for n, each in enumerate(self._messages)
        ]
        picture, self._picture = self._picture, None
        if picture:
            image = {"url": f"data:image/jpeg;base64,{base64.b64encode(picture).decode()}"}
            messages.append(
                {"role": "user", "content": [{"type": "image_url", "image_url": image}]}
            )
        declared = [declaration(name, tool) for name, tool in self.tools.items()]
        try:
            reply = await self._model.chat(messages, declared, purpose=self._purpose)
        except RejectedError as error:
            if not picture:
                raise StopError(f"{_NO_TOOLS}. {str(error).rstrip('.')}") from None
            del self.tools["screenshot"]
            self.tell("The picture could not be sent to you. Go on without it.")
            return await self._ask()
        self._messages.append(reply.message)
        return reply.tool_calls
