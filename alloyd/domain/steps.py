"""A step: one thing to do on a page, and how to know that it worked."""

from collections.abc import Iterator
from typing import Literal

from alloyd.domain.actions import Dialog, Message, Modifier, Request, Spelling
from alloyd.domain.base import Frozen
from alloyd.domain.step_kinds import StepKind
from alloyd.domain.targets import Target
from alloyd.domain.text import Ref, Text, references


class Pin(Frozen):
    """Text that an element must bear exactly."""

    text: Text
    was: str = ""
    """What stood there in the demonstration."""
    partial: bool = False
    """It was a phrase in that text, as the words of a search are in a hit."""


class Aim(Frozen):
    """The demonstrated element, and the text that its counterpart must bear exactly."""

    target: Target
    name: Pin | None = None
    label: Pin | None = None
    row: tuple[Pin, ...] = ()
    """Each is a whole cell of the record around it."""
    or_rank: bool = False
    """It is a search result: if none bears the name, the one at the same rank will do."""
    pager: Target | None = None
    """The control with which the demonstration turned pages to reach the record."""

    def pins(self) -> list[Pin]:
        return [pin for pin in (self.name, self.label, *self.row) if pin]


class Gesture(Frozen):
    """A part of how the demonstration set a field."""

    kind: Literal["open", "pick", "day", "click", "key", "step", "slide", "segments", "leave"]
    target: Target | None = None
    text: str = ""
    """The key, or the piece of the demonstrated value that this option or day stands for."""
    typed: str = ""
    """What was typed to bring the option up."""
    keys: tuple[str, ...] = ()
    """The keys that took the option, where it was not clicked."""


class Carry(Frozen):
    """A value that a commit's request has to carry."""

    method: str
    route: str
    fields: tuple[str, ...]
    value: Text
    was: str
    spelling: Spelling = "same"
    typed: bool = True
    """False for something that was picked, whose code need not be its wording every time."""
    turn: int = 0
    """How many of the commit's requests to the same route came before this one."""


class Expect(Frozen):
    """What the demonstration showed after the step."""

    requests: tuple[Request, ...] = ()
    """Only those that change something or sign in."""
    reads: tuple[Request, ...] = ()
    """Those of a search, which a rehearsal lets through although they are sent like changes."""
    url: str | None = None
    headings: tuple[str, ...] = ()
    messages: tuple[Message, ...] = ()
    dialogs: tuple[Dialog, ...] = ()
    opened_tab: int | None = None
    download: bool = False
    carries: tuple[Carry, ...] = ()


ID_PATTERN = r"(?<![\w-])[\w-]{0,64}\d[\w-]{0,64}"


class MadeUp(Frozen):
    """An id that the site invents when the step commits, and where to read it on each run."""

    name: str
    source: Literal["address", "message"]
    after: str
    """The text that comes right before it."""


class Step(Frozen):
    id: str
    kind: StepKind
    tab: int = 0
    site: str = ""
    """The origin of the page that it acts on."""
    aim: Aim | None = None
    """A `read` without one takes the page's main text."""
    destination: Aim | None = None
    value: Text = ()
    """The address, text, key or file. Several options or files stand one to a line."""
    checked: bool | None = None
    appends: bool = False
    leads: bool = False
    """Only the start of the value is typed, to bring up the suggestion that is picked next."""
    holds: bool = True
    """The field still showed the entry at the commit, so it is read back before one."""
    around: tuple[str, str] = ("", "")
    """A `read` takes what stands between these, and added text goes between them."""
    saves: str | None = None
    made_up: tuple[MadeUp, ...] = ()
    expect: Expect = Expect()
    commits: bool = False
    """It changes something on the site: it needs approval, and is never tried twice."""
    signs_in: bool = False
    optional: bool = False
    gestures: tuple[Gesture, ...] = ()
    """How a `set` was shown."""
    shown: str = ""
    """What those gestures gave, the few letters typed where it `leads`, or the files' names."""
    line: int | None = None
    replaces: str = ""
    paragraphs: bool = False
    tabbed: bool = False
    modifiers: tuple[Modifier, ...] = ()
    answer: Text = ()
    """What it types when the page asks with `prompt()`."""
    warning: str = ""
    """Why a run may not manage it."""

    def references(self) -> Iterator[Ref]:
        yield from references((*self.value, *self.answer))
        for aim in (self.aim, self.destination):
            for pin in aim.pins() if aim else ():
                yield from references(pin.text)

    def outputs(self) -> list[str]:
        return [*([self.saves] if self.saves else []), *(each.name for each in self.made_up)]
