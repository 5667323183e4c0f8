"""What the extension reports: finished things that the user did, and what followed them."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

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
    "highlight",  # `value` is the text that was selected in an editor, to be given a style
    "submit",  # a form was sent
    "hover",
    "drag",  # onto `destination`
    "upload",  # `options` are the names of the files
    "unrecordable",  # `value` says what was used, such as a canvas
    "effect",  # no action: more of what `followed` the tab's latest one
]
SecretKind = Literal["password", "card", "code", "identifier", "key"]
"""A `code` is good once, so it is asked for on every run."""


Spelling = Literal["same", "within", "dmy", "mdy", "ymd"]
"""How a request writes a text: as it is, inside a longer one, or as the ISO date of a text whose
numbers stand in that order."""
Modifier = Literal["ControlOrMeta", "Shift", "Alt"]


class Carried(Frozen):
    """A field of a request that held something which the user had entered or clicked."""

    field: str
    source: str
    """The id of the action or widget that the value came from."""
    text: str = ""
    """For a click, the name of the thing or row. What was typed is not repeated here."""
    spelling: Spelling = "same"


class Request(Frozen):
    """A request that the page made. Bodies and headers are never kept."""

    method: str
    url: str
    status: int = 0
    """The first answer, so a redirect shows as one. 0: no answer came."""
    kind: Literal["page", "fetch", "beacon"] = "fetch"
    query: bool = False
    """Its body was a GraphQL query, which only reads."""
    carries: tuple[Carried, ...] = ()


class Message(Frozen):
    """An alert, status line or toast."""

    text: str
    tone: Literal["good", "bad", "plain"] = "plain"


class Dialog(Frozen):
    kind: Literal["alert", "confirm", "prompt"]
    text: str = ""
    accepted: bool = True
    answer: str | None = None

    def holds_secret(self) -> bool:
        """Whether redaction has taken something out of the answer."""
        return "⟦" in (self.answer or "")


class WidgetValue(Frozen):
    """What a widget shows, now that the user has worked on it."""

    widget: str
    target: Target | None = None
    """Its field."""
    value: str = ""
    before: str = ""
    added: tuple[str, ...] = ()
    """Its new texts, such as chips or the chosen option."""
    removed: tuple[str, ...] = ()
    segmented: bool = False
    """Several boxes hold the value between them."""


class BrowserSettings(Frozen):
    """What a page can tell about the browser, and may read its dates or lay itself out by."""

    language: Annotated[str, StringConstraints(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$")]
    zone: Annotated[str, StringConstraints(pattern=r"^[\w+/-]{1,64}$")]
    width: Annotated[int, Field(ge=200, le=8000)]
    height: Annotated[int, Field(ge=200, le=8000)]
    local_network: tuple[str, ...] = ()
    """The origins whose pages called a private address, with the user's permission."""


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
    settled: tuple[WidgetValue, ...] = ()
    http_auth: str | None = None
    """An origin for which the browser asked the user for a password."""
    local_network: str | None = None
    """The page's origin, if it called a private address with the user's permission."""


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
    """`value` was added to text that the field already held."""
    around: tuple[str, str] = ("", "")
    """The target's text just before and after a selection, or what was added."""
    options: tuple[str, ...] = ()
    checked: bool | None = None
    bank_sign_in: bool = False
    """The page asks to sign in, and bears a notice that only banks show."""
    line: int | None = None
    """The line, from 0, at whose start or end text was added."""
    replaces: str = ""
    """The words that the added text took the place of."""
    paragraphs: bool = False
    """Enter was pressed for a new paragraph."""
    tabbed: bool = False
    """The field was left with Tab."""
    restores: bool = False
    """The field is back at what it held before the user's first change."""
    modifiers: tuple[Modifier, ...] = ()
    inert: bool = False
    """A click on plain text that did not change that text."""
    widget: str = ""
    """Shared by the actions of one stretch of work on a widget."""
    popups: tuple[str, ...] = ()
    """The widgets whose popups it was in, outermost first."""
    browser: BrowserSettings | None = None
    followed: Effects = Effects()
