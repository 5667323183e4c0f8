"""Turns an agent's tool calls into steps, each pinned to the very element that the model saw."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from secrets import token_hex
from typing import Any
from urllib.parse import urljoin

from playwright.async_api import Page

from alloyd.browser.errors import SignedOutError
from alloyd.browser.snapshot import Referenced, describe
from alloyd.compiler.aims import literal
from alloyd.domain.actions import Dialog
from alloyd.domain.step_kinds import TOOLS, StepKind
from alloyd.domain.steps import Aim, Expect, Step
from alloyd.domain.text import Ref, Text
from alloyd.domain.traffic import host, origin
from alloyd.domain.workflows import Node
from alloyd.runner.agent import tools
from alloyd.runner.agent.task import output_name
from alloyd.runner.agent.tools import ToolError
from alloyd.runner.context import RunContext

_NAMED = re.compile(r"(‹[^‹›]+›)")


@dataclass(frozen=True)
class PlannedStep:
    step: Step
    is_change: bool = False
    """The model said so. That can add a question for the user, and never spares one."""


@dataclass
class StepMaker:
    node: Node
    scope: RunContext
    page: Page
    tab_number: int
    allowed: Collection[str]
    values: Collection[str]
    """The names of the values that the agent was given."""

    async def steps(self, call: tools.Tool) -> list[PlannedStep]:
        """Empty for a call that does nothing to the page."""
        if isinstance(call, tools.Click):
            return [PlannedStep(await self._click(call, ref), call.changes) for ref in call.refs]
        if isinstance(call, tools.Fill):
            return [PlannedStep(await self._entry(each)) for each in call.fields]
        step = await self._single(call)
        return [PlannedStep(step)] if step else []

    def opening(self, url: str) -> Step:
        try:
            url = urljoin(self.page.url, url)
        except ValueError:
            raise ToolError("that is no web address") from None
        # Its ids are never those of a demonstrated step, and name the node for a resumed run.
        id_ = f"{self.node.id}~{token_hex(4)}"
        return Step(id=id_, kind="navigate", tab=self.tab_number, site=origin(url), value=(url,))

    def _step(self, kind: StepKind, **more: Any) -> Step:
        if TOOLS[kind] not in self.allowed:
            raise ToolError(f"this task may not use {TOOLS[kind]}")
        return self.opening("").but(**{"kind": kind, "value": (), **more})

    async def _single(self, call: tools.Tool) -> Step | None:
        match call:
            case tools.Open():
                return self.opening(call.url)
            case tools.Back():
                return self._step("back")
            case tools.Press():
                aim = await self._aim(call.ref) if call.ref else None
                return self._step("key", aim=aim, value=(call.key,))
            case tools.Hover():
                return self._step("hover", aim=await self._aim(call.ref))
            case tools.Drag():
                onto = await self._aim(call.onto, exactly=True)
                return self._step("drag", aim=await self._aim(call.ref), destination=onto)
            case tools.Read():
                name = output_name(call.name, self.node, self.scope)
                return self._step("read", aim=await self._aim(call.ref, exactly=True), saves=name)
        return None

    async def _aim(self, ref: str, *, exactly: bool = False) -> Aim:
        return _pinned(await describe(self.page, ref, exactly=exactly))

    async def _click(self, call: tools.Click, ref: str) -> Step:
        dialog = Dialog(
            kind="confirm" if call.dialog_answer is None else "prompt",
            text=call.accept_dialog,
            answer=call.dialog_answer,
        )
        return self._step(
            "click",
            aim=await self._aim(ref),
            value=() if call.how == "single" else (call.how,),
            expect=Expect(dialogs=(dialog,) if call.accept_dialog else ()),
        )

    async def _entry(self, entry: tools.Entry) -> Step:
        field = await describe(self.page, entry.ref)
        aim, text = _pinned(field), str(entry.value)
        if field.family == "box":
            if text.lower() not in ("true", "false"):
                raise ToolError(f'{entry.ref} takes "true" or "false"')
            return self._step("tick", aim=aim, checked=text.lower() == "true")
        named = {f"‹{each.name}›": each for each in self.scope.workflow.parameters}
        if text in named and named[text].kind == "file":
            file = Ref(kind="parameter", name=named[text].name)
            return self._step("upload", aim=aim, value=(file,))
        if field.family == "file" or field.tag == "iframe":
            raise ToolError(f"{entry.ref} does not take text")
        kind: StepKind = "enter" if field.family == "field" else "choose"
        return self._step(kind, aim=aim, value=self._secret(field, text) or self._text(text))

    def _secret(self, field: Referenced, text: str) -> Text:
        """A secret goes by reference, alone, into a field for its kind on its own origin."""
        site = origin(field.frame.url if field.frame else "") or origin(self.page.url)
        typed = (e for e in self.scope.workflow.parameters if e.name != e.site)
        secrets = {f"‹{e.name}›": e for e in typed if e.kind == "secret"}
        fitting = [k for k, e in secrets.items() if (e.site, e.secret) == (site, field.secret)]
        if text in fitting:
            return (Ref(kind="parameter", name=secrets[text].name),)
        if field.secret == "password" and not fitting:
            raise SignedOutError(host(site))
        if field.secret == "password" or any(name in text for name in secrets):
            raise ToolError("a secret goes only into its own kind of field, as its ‹name› alone")
        return ()

    def _text(self, text: str) -> Text:
        """The text with references: where it names a value, or is exactly one."""
        known = {name: self.scope.values[name] for name in self.values}
        same = [name for name, value in known.items() if text and value == text]
        if len(same) == 1:
            return (self.scope.reference(same[0]),)
        parts: list[str | Ref] = []
        for part in filter(None, _NAMED.split(text)):
            if _NAMED.fullmatch(part) and part[1:-1] not in known:
                raise ToolError(f"there is no value {part}")
            parts.append(self.scope.reference(part[1:-1]) if _NAMED.fullmatch(part) else part)
        return tuple(parts)


def _pinned(element: Referenced) -> Aim:
    """In a list, every cell of the row is pinned: a record that has changed since is refused."""
    record = element.within
    is_listed = record and record.key and (element.alike > 1 or record.column)
    cells = dict.fromkeys(filter(None, record.cells)) if record and is_listed else {}
    name = literal(element.name) if element.name else None
    return Aim(target=element.target(), name=name, row=tuple(map(literal, cells)))
