"""What the nodes of one run share."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from urllib.parse import quote

from alloyd.browser.gate import Gate
from alloyd.browser.session import Session
from alloyd.domain.runs import Progress
from alloyd.domain.steps import Step
from alloyd.domain.text import Ref, Text, render
from alloyd.domain.workflows import Workflow
from alloyd.runner.inputs import Inputs
from alloyd.runner.pictures import Pictures

Report = Callable[[Progress], Awaitable[None]]
_SHORTEST_SCRUBBED = 4


@dataclass
class Scope:
    workflow: Workflow
    inputs: Inputs
    session: Session
    report: Report
    pictures: Pictures
    values: dict[str, str]
    """Parameters, and the outputs so far. Never a secret."""
    secrets: dict[str, str] = field(repr=False)
    """With the one-time codes that a person has given since the start."""
    gate: Gate
    notes: list[str] = field(default_factory=list)
    languages: dict[str, str] = field(default_factory=dict)
    """By output, that of the page which it was read from."""
    repairs: list[Step] = field(default_factory=list)

    def address(self, text: Text) -> str:
        is_whole = len(text) == 1 and isinstance(text[0], Ref)
        return render(text, self.values, str if is_whole else lambda value: quote(value, safe=""))

    def own_words(self) -> list[str]:
        """Texts that came from the user or name a record, in the demonstration or in this run."""
        aims = [step.aim for step in self.workflow.steps() if step.aim]
        pins = [pin for aim in aims for pin in aim.pins()]
        fixed = [part for pin in pins for part in (pin.was, *pin.text) if isinstance(part, str)]
        return [*self.values.values(), *self.workflow.defaults().values(), *fixed]

    def safe(self, text: str) -> str:
        """Fit to be stored and shown: a page can echo a secret."""
        for secret in self.secrets.values():
            if len(secret) >= _SHORTEST_SCRUBBED:
                text = text.replace(secret, "•••").replace(quote(secret, safe=""), "•••")
        return self.inputs.mask(text)
