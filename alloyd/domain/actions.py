"""What the extension reports: finished things that the user did, and what followed them."""

from typing import Literal

from alloyd.domain.base import Frozen
from alloyd.domain.targets import Target

ActionKind = Literal[
    "navigate",  # to `value`, by address bar, bookmark or reload
    "back",  # through the tab's history, arriving at `value`
    "click",  # `value` is "double" or "right" for those clicks
    "enter",  # `value` is the text that the field ended with
    "choose",  # `options` are the chosen labels of a native list
    "tick",  # `checked` is the state that the box ended in
    "key",  # `value` is a key such as "Enter" or "Control+s"
    "select",  # `value` is the text that was selected or copied
    "submit",  # a form was sent
    "hover",
    "drag",  # onto `destination`
    "upload",  # `options` are the names of the files
    "unrecordable",  # `value` says what was used, such as a canvas
    "effect",  # no action: more of what `followed` the tab's latest one
]
SecretKind = Literal["password", "card", "code", "identifier", "key"]
"""A `code` is good once, so it is asked for on every run."""


class Request(Frozen):
    """A request that the page made. Bodies and headers are never kept."""

    method: str
    url: str
    status: int = 0
    """The first answer, so a redirect shows as one. 0: no answer came."""
    kind: Literal["page", "fetch", "beacon"] = "fetch"
    query: bool = False
    """Its body was a GraphQL query, which only reads."""


class Message(Frozen):
    """An alert, status line or toast."""

    text: str
    tone: Literal["good", "bad", "plain"] = "plain"


class Dialog(Frozen):
    kind: Literal["alert", "confirm", "prompt"]
    text: str = ""
    accepted: bool = True
    answer: str | None = None


class Effects(Frozen):
    requests: tuple[Request, ...] = ()
    url: str | None = None
    """The tab's new address."""
    headings: tuple[str, ...] = ()
    messages: tuple[Message, ...] = ()
    dialogs: tuple[Dialog, ...] = ()
    opened_tab: int | None = None
    download: str | None = None
    """The name of a file that began to download."""
    rewritten: tuple[str, ...] = ()
    """Ids of earlier entries whose field the page has since changed by itself."""


class Action(Frozen):
    id: str
    at: float
    """When it began, in seconds since 1970. Actions can arrive out of order; this orders them."""
    kind: ActionKind
    tab: int
    url: str
    """The address of the tab at the time, also for an action inside a frame."""
    title: str = ""
    target: Target | None = None
    destination: Target | None = None
    value: str | None = None
    secret: SecretKind | None = None
    """The value was withheld, and is of this kind."""
    appended: bool = False
    """`value` was added after text that the field already held."""
    around: tuple[str, str] = ("", "")
    """The target's text just before and after a selection."""
    options: tuple[str, ...] = ()
    checked: bool | None = None
    bank_sign_in: bool = False
    """The page asks to sign in, and bears a notice that only banks show."""
    followed: Effects = Effects()
