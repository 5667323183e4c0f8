"""Moves a login's session storage and IndexedDB into a browser context, and reads them back."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from alloyd.domain.logins import STORAGE_BYTES, Storage

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext

# A tab that hangs or shows a dialog never answers.
_ANSWER_SECONDS = 3
# Only as a tab arrives at the origin: what the site then clears or renews must stay so.
_FILL_SESSION = """(byOrigin) => {
  const items = window === top && byOrigin[location.origin];
  if (!items || sessionStorage.length || navigation.activation?.from) return;
  for (const { name, value } of items) sessionStorage.setItem(name, value);
}"""


def for_playwright(state: Mapping[str, Any]) -> Any:
    """A dumped `StorageState` as `new_context` takes it, which has no session storage."""
    origins = [
        {
            "origin": each["origin"],
            "localStorage": each["localStorage"],
            "indexedDB": [json.loads(item["value"]) for item in each.get("databases", ())],
        }
        for each in state.get("origins", ())
    ]
    return {"cookies": state.get("cookies", []), "origins": origins}


async def fill_session_storage(context: BrowserContext, state: Mapping[str, Any]) -> None:
    """Gives each tab of the context the session storage of a dumped `StorageState`."""
    origins = state.get("origins", ())
    if by_origin := {o["origin"]: o["sessionStorage"] for o in origins if o.get("sessionStorage")}:
        await context.add_init_script(f"({_FILL_SESSION})({json.dumps(by_origin)})")


async def read_tabs(context: BrowserContext) -> tuple[Storage, ...]:
    """The storage of each origin that is open in a tab."""
    from playwright.async_api import Error

    found: dict[str, Storage] = {}
    for page in context.pages:
        with suppress(Error, TimeoutError, ValidationError):
            answer = await asyncio.wait_for(page.evaluate(_reader()), _ANSWER_SECONDS)
            read = Storage.model_validate(answer)
            # The page's own scripts can sway the answer, but not the tab's address.
            is_own = page.url.startswith(f"{read.origin}/")
            if is_own and (read.sessionStorage or read.origin not in found):
                found[read.origin] = read
    return tuple(found.values())


@cache
def _reader() -> str:
    body = (files("alloyd") / "bundles" / "storage.js").read_text("utf-8")
    return f"() => {{\n{body}\nreturn storage.readStorage({STORAGE_BYTES});\n}}"
