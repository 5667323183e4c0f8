"""What one run is given, beside its workflow."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from alloyd.domain.runs import Question
from alloyd.runner.replacement import Repair

if TYPE_CHECKING:
    from playwright.async_api import StorageState

    from alloyd.llm.client import ModelClient
    from alloyd.runner.new_rows import RowMemory
    from alloyd.runner.session_keeper import SessionKeeper

Through = Callable[[], Awaitable[None]]
"""Returns once a page shows that a person has signed in or solved its captcha."""


@dataclass(frozen=True)
class EarlierProgress:
    """What the run that this one resumes has done already."""

    nodes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The outputs of each node that succeeded."""
    commits: frozenset[str] = frozenset()
    """The steps whose change the site has made."""


@dataclass(frozen=True)
class Inputs:
    values: Mapping[str, str]
    secrets: Mapping[str, str] = field(repr=False)
    downloads: Path
    mask: Callable[[str], str] = str
    """Redacts a page's text as capture would, so that it compares with the demonstration's."""
    sign_ins: StorageState | None = field(default=None, repr=False)
    """Cookies and storage to start from."""
    on_sign_ins: Callable[[StorageState], Awaitable[None]] | None = None
    """Given the cookies and storage as the run leaves them."""
    on_picture: Callable[[str, str, bytes], Awaitable[None]] | None = None
    """Given a node's id, a step's id and a JPEG of the page after that step."""
    on_repairs: Callable[[list[Repair]], Awaitable[None]] | None = None
    """Given what was learned on a changed site, if the run succeeded."""
    on_visit: Callable[[str], Awaitable[None]] | None = None
    """Given each host that a page or frame goes to or through, once."""
    person: Callable[[Question], Awaitable[str | None]] | None = None
    """Waits for a person. Gives the code that was asked for, or "" to go on, or None to stop."""
    my_browser: bool = False
    """The browser is the user's own, with the user's sign-ins and open connections."""
    hand_over: Callable[[Question, Through], Awaitable[str | None]] | None = None
    """As `person`, for a sign-in or a captcha, but it also goes on once the person is through."""
    rehearse: bool = False
    """Nothing is changed: each node stops before its first commit."""
    earlier: EarlierProgress = EarlierProgress()
    done_rows: RowMemory | None = None
    """Without it, every row of a loop is new."""
    keeper: SessionKeeper | None = None
    """Without it, the run has a browser context that no other uses."""
    model: ModelClient | None = None
    """For agent and think nodes, repairs and the summary."""
    request: str = ""
    """The sentence with which the user changed this run."""
