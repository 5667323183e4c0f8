"""What the nodes of one run share."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import PurePath
from urllib.parse import quote

from alloyd.browser.guards import masking
from alloyd.browser.guards.write_blocker import WriteBlocker
from alloyd.browser.http_auth import HttpAuth
from alloyd.browser.launching.session import Session
from alloyd.browser.tab import Tab
from alloyd.domain.http_auth import credentials, for_steps
from alloyd.domain.runs import NodeFinished, Progress
from alloyd.domain.text import Ref, Text, render
from alloyd.domain.workflows import Workflow
from alloyd.redaction.scrubber import SHORTEST_SECRET, Scrubber
from alloyd.runner.inputs import Inputs
from alloyd.runner.pictures import PictureTaker
from alloyd.runner.replacement import Repair

ProgressCallback = Callable[[Progress], Awaitable[None]]


@dataclass
class RunContext:
    workflow: Workflow
    inputs: Inputs
    session: Session
    report: ProgressCallback
    pictures: PictureTaker
    values: dict[str, str]
    """Parameters, and the outputs so far. Never a secret."""
    secrets: dict[str, str] = field(repr=False)
    """With the one-time codes that a person has given since the start."""
    blocker: WriteBlocker
    notes: list[str] = field(default_factory=list)
    languages: dict[str, str] = field(default_factory=dict)
    """By output, that of the page which it was read from."""
    repairs: list[Repair] = field(default_factory=list)
    finished: dict[str, NodeFinished] = field(default_factory=dict)
    """By node."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The names and numbers of the demonstrated records, each with that of this run's."""
    http_auth: HttpAuth = field(init=False)
    _shown: set[str] = field(default_factory=set, init=False, repr=False)
    _scrubbed: frozenset[str] = field(default=frozenset(), init=False, repr=False)
    _scrub: Callable[[str], str] = field(default=str, init=False, repr=False)

    def __post_init__(self) -> None:
        self.pictures.hide = self.safe
        self.http_auth = HttpAuth(self.workflow.name, credentials(self.secrets, self.workflow))
        self.secrets = for_steps(self.secrets, self.workflow)

    def reference(self, name: str) -> Ref:
        is_parameter = any(each.name == name for each in self.workflow.parameters)
        return Ref(kind="parameter" if is_parameter else "output", name=name)

    def address(self, text: Text) -> str:
        is_whole = len(text) == 1 and isinstance(text[0], Ref)
        return render(text, self.values, str if is_whole else lambda value: quote(value, safe=""))

    def own_words(self) -> list[str]:
        """Texts that came from the user or name a record, in the demonstration or in this run."""
        aims = [step.aim for step in self.workflow.steps() if step.aim]
        pins = [pin for aim in aims for pin in aim.pins()]
        fixed = [part for pin in pins for part in (pin.was, *pin.text) if isinstance(part, str)]
        named = [*self.renamed, *self.renamed.values()]
        for step in (each for each in self.workflow.steps() if each.kind == "upload"):
            paths = (self.values.get(ref.name, "") for ref in step.references())
            named += [PurePath(each).name for each in "\n".join((step.shown, *paths)).splitlines()]
        return [*self.values.values(), *self.workflow.defaults().values(), *fixed, *named]

    def safe(self, text: str) -> str:
        """Fit to be stored and shown: a page can echo a secret."""
        known = frozenset(
            s for s in (*self.secrets.values(), *self._shown) if len(s) >= SHORTEST_SECRET
        )
        if known != self._scrubbed:
            self._scrubbed, self._scrub = known, Scrubber(known)
        return self.inputs.mask(self._scrub(text))

    async def note_secrets(self, tab: Tab) -> None:
        """Makes `safe` hide what only its page shows to be secret, such as backup codes."""
        self.note_secrets_in(await masking.shown_texts(tab.page))

    def note_secrets_in(self, texts: list[str]) -> None:
        for piece in (e for text in texts for e in masking.hidden_pieces(text, self.inputs.mask)):
            if self.inputs.mask(piece) == piece:
                # A list of codes may be read one code at a time.
                codes = (each for each in piece.split() if len(each) > SHORTEST_SECRET)
                self._shown |= {piece, *(each for each in codes if not each.isalpha())}
