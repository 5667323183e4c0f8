"""`Notice`: one thing that the user is told."""

import secrets
import time
from typing import Literal

from pydantic import Field

from alloyd.domain.base import Frozen


class Notice(Frozen):
    kind: Literal["failed", "needs_you", "paused", "output", "done", "test"]
    """The first three turn the tray to "needs you" until the user has seen them."""
    text: str
    """One sentence."""
    workflow: str = ""
    """Its name."""
    workflow_id: str | None = None
    run: str | None = None
    schedule: str | None = None
    batch: str | None = None
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    at: float = Field(default_factory=time.time)
