"""A page as an agent reads it: the accessibility tree of every frame, with no secret in it."""

import asyncio
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from playwright.async_api import ElementHandle, Error, Page

from alloyd.browser import probe
from alloyd.browser.errors import ElementNotFoundError, StopError
from alloyd.domain.actions import SecretKind
from alloyd.domain.targets import Target
from alloyd.redaction.scrubber import Scrubber
from alloyd.remedies import retry

_MAX_SECONDS = 30
_MAX_FIELDS = 200
_MAX_ADDRESS_LENGTH = 160
_MAX_JOINED_LENGTH = 600
_FIELDS = ("textbox", "searchbox", "spinbutton", "combobox")
_JOINED = ("row", "cell", "gridcell", "listitem", "paragraph", "heading", "combobox", "navigation")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_LINE = re.compile(rf"( *)- (?:'((?:[^']|'')*)'|((?:{_QUOTED}|[^:])*))(?:: ?(.*))?")
_KEY = re.compile(rf"(\S+)(?: ({_QUOTED}|/.*/))?(.*)")
_REF = re.compile(r"(?:f\d+)?e\d+")


@dataclass
class TreeNode:
    role: str
    name: str = ""
    ref: str = ""
    states: tuple[str, ...] = ()
    text: str = ""
    children: list["TreeNode"] = field(default_factory=list)

    def walk(self) -> Iterator["TreeNode"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def texts(self) -> list[str]:
        """All that the page says, without the references."""
        return [text for node in self.walk() for text in (node.name, node.text) if text]

    def lines(self, *, refs: bool = True) -> list[str]:
        """One line for each element, indented. A short row or list item is one line."""
        shown = [each for each in self.children if not each.role.startswith("/")]
        inner = [line for each in shown for line in each.lines(refs=refs)]
        is_wrapper = self.role in ("generic", "rowgroup") and not (self.name or self.text)
        if is_wrapper and "cursor=pointer" not in self.states:
            return inner
        head = self._head(refs)
        if inner and self.role in _JOINED and sum(map(len, inner)) < _MAX_JOINED_LENGTH:
            return [f"{head} {{ {' | '.join(line.strip() for line in inner)} }}"]
        return [head, *(f" {line}" for line in inner)]

    def _head(self, refs: bool) -> str:
        parts = [self.role, json.dumps(self.name, ensure_ascii=False) if self.name else ""]
        parts += [f"[{self.ref}]"] if self.ref and refs else []
        parts += [f"({each})" for each in self.states if each not in ("cursor=pointer", "active")]
        for each in self.children:
            if each.role == "/url":
                parts.append(f"→ {each.text}" if len(each.text) <= _MAX_ADDRESS_LENGTH else "")
            elif each.role == "/placeholder":
                parts.append(f"(placeholder: {each.text})")
        return " ".join(filter(None, parts)) + (f": {self.text}" if self.text else "")


class Referenced(Target):
    """The element that a reference of the latest snapshot stands for."""

    secret: SecretKind | None = None

    def target(self) -> Target:
        return Target(**{key: getattr(self, key) for key in Target.model_fields})


def parse(snapshot: str) -> TreeNode:
    """Reads the lines of Playwright's `aria_snapshot`."""
    path = [TreeNode("generic")]
    for line in filter(None, map(_LINE.fullmatch, snapshot.split("\n"))):
        if key := _KEY.fullmatch(line[2].replace("''", "'") if line[2] else line[3]):
            marks = re.findall(r"\[([^\]]+)\]", key[3])
            ref = next((each[4:] for each in marks if each.startswith("ref=")), "")
            states = tuple(each for each in marks if not each.startswith("ref="))
            node = TreeNode(key[1], _unquoted(key[2] or ""), ref, states, _unquoted(line[4] or ""))
            del path[len(line[1]) // 2 + 1 :]
            path[-1].children.append(node)
            path.append(node)
    return path[0]


def _unquoted(text: str) -> str:
    with suppress(ValueError):
        return str(json.loads(text)) if text.startswith('"') else text
    return text


async def take_snapshot(page: Page, safe: Callable[[str], str]) -> TreeNode:
    """Playwright's snapshot holds typed passwords, so each field's content is read anew."""
    try:
        async with asyncio.timeout(_MAX_SECONDS):
            secrets = await _secret_contents(page)
            tree = parse(await page.aria_snapshot(mode="ai"))
            hide = Scrubber([*secrets, *await _secret_contents(page)])
            fields = [each for each in tree.walk() if each.role in _FIELDS]
            for each in fields:
                each.text = ""
                each.children = [child for child in each.children if child.role != "text"]
            await asyncio.gather(*(_read_field(page, each) for each in fields[:_MAX_FIELDS]))
    except (Error, TimeoutError):
        raise StopError(retry("the page could not be read", end="")) from None
    for node in tree.walk():
        node.name, node.text = (text and safe(hide(text)) for text in (node.name, node.text))
    return tree


async def _secret_contents(page: Page) -> list[str]:
    found: list[str] = []
    for frame in (each for each in page.frames if each.url):
        # A frame that is gone or runs no script has had nothing typed into it.
        with suppress(Error):
            found += await probe.ask(frame, "secretContents")
    return found


async def _read_field(page: Page, node: TreeNode) -> None:
    with suppress(Error, ElementNotFoundError):
        element = await _element(page, node.ref)
        content = await probe.ask_about(element, "fieldContent")
        shown = await element.text_content() if content is None and not node.children else content
        node.text = (shown or "").strip().replace("\n", " ⏎ ")


async def describe(page: Page, ref: str, *, exactly: bool = False) -> Referenced:
    """Unless `exactly`, a reference to a part of a control gives the control."""
    try:
        found = await probe.ask_about(await _element(page, ref), "describeReferenced", exactly)
    except Error:
        raise ElementNotFoundError(f"{ref} is no longer on the page") from None
    return Referenced.model_validate_json(found)


async def _element(page: Page, ref: str) -> ElementHandle:
    found = await page.locator(f"aria-ref={ref}").element_handles() if _REF.fullmatch(ref) else []
    if not found:
        raise ElementNotFoundError(f"the page has no element {ref}")
    return found[0]


async def scroll_to(page: Page, ref: str) -> None:
    await (await _element(page, ref)).evaluate("element => element.scrollIntoView()")
