"""What a sentence can change: a parameter, found by name or value, or another demonstrated text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from alloyd.adapting import costs
from alloyd.adapting.following import followers
from alloyd.adapting.kinds import ValueKind, is_spelling_of, kind_of
from alloyd.adapting.literals import literals, occurs
from alloyd.adapting.tokens import is_slip
from alloyd.domain.targets import Target
from alloyd.domain.text import references
from alloyd.domain.traffic import host
from alloyd.domain.workflows import SUMMARY, Node, Parameter, Workflow
from alloyd.parsing.meaning import whole, words
from alloyd.parsing.vocabulary import FILLER, NAME_SUFFIXES, SYNONYMS

_MAX_NAME_WORDS = 6
_OF_TASKS = FILLER | {"step", "task", "part", "node", "site", "page", "bit"}


@dataclass(frozen=True)
class Subject:
    old: str
    parameter: str | None = None
    """The parameter whose whole value `old` is."""
    labels: tuple[str, ...] = ()
    is_choice: bool = False
    options: tuple[str, ...] = ()
    """Those of its list, where the demonstration saw them."""

    @cached_property
    def kind(self) -> ValueKind:
        return "text" if self.is_choice else kind_of(self.old)


Match = tuple[Subject, float]
"""With the cost of taking the words to mean it."""


class Subjects:
    def __init__(self, workflow: Workflow) -> None:
        self.workflow = workflow
        self.fields = [
            _field(each, workflow)
            for each in workflow.parameters
            if each.kind in ("text", "choice")
        ]
        following = followers(workflow)
        self.independent = [each for each in self.fields if each.parameter not in following]
        self.tasks = [node for node in workflow.nodes if node.id != SUMMARY]
        self._literals = list(dict.fromkeys(literals(workflow)))
        self._all_text = "\n".join(self._literals).casefold()
        self._labels = {label for each in self.fields for label in each.labels}
        self._named: dict[str, list[Match]] = {}
        self._names = [
            (each, stems(name), cost)
            for each in self.fields
            for name, cost in ((each.parameter or "", 0), *((x, costs.LOOSE) for x in each.labels))
            if len(words(name)) <= _MAX_NAME_WORDS
        ]

    def named(self, text: str) -> list[Match]:
        """The parameters that the words name, wholly or in part."""
        if text in self._named:
            return self._named[text]
        said = stems(re.sub(r"(?i)^(?:(?:new|number of) )+|['’]s\b", "", text))
        shorter = said[:-1] if said and words(text)[-1] in NAME_SUFFIXES else ()
        best: dict[Subject, float] = {}
        for subject, name, base in self._names:
            for wanted, extra in ((said, 0), (shorter, 2 * costs.LOOSE)):
                if wanted and (cost := _name_cost(wanted, name)) is not None:
                    best[subject] = min(best.get(subject, costs.LIMIT), base + extra + cost)
        return self._named.setdefault(text, list(best.items()))

    def holding(self, text: str, *, is_quoted: bool) -> list[Match]:
        """What the words quote: a whole value if there is one, and otherwise a part of one."""
        if not text.strip():
            return []
        same = [each for each in self._literals if each == text] or [
            each for each in self._literals if each.casefold() == text.casefold()
        ]
        fields = [each for each in self.fields if each.old in same[:1]] or [
            each for each in self.fields if is_spelling_of(text, each.old)
        ]
        if fields:
            return [(each, 0) for each in fields]
        if text not in same or (text in self._labels and not is_quoted):
            # A field's name stands for its value, and is not a text to replace.
            if is_quoted and (named := [each for each in self.fields if each.parameter == text]):
                return [(named[0], 0)]
            if not is_quoted and any(cost < costs.DOUBT for _, cost in self.named(text)):
                return []
        if same:
            return [(Subject(same[0]), 0)]
        if not is_quoted and (set(words(text)) <= FILLER or self._is_site_name(text)):
            return []
        if part := self._part(text):
            return [(Subject(part), costs.LOOSE)]
        slips = (each for each in self.fields if slip_cost(text, each.old) is not None)
        return [] if is_quoted else [(each, costs.DOUBT) for each in slips]

    def nodes_called(self, text: str) -> list[Node]:
        """The nodes of the one site that the words name, or else the one node that they name."""
        if exact := [node for node in self.tasks if node.name == text]:
            return exact
        said = set(stems(" ".join(word for word in words(text) if word not in _OF_TASKS)))
        if not said or len(self.tasks) < 2:
            return []
        by_site = [node for node in self.tasks if said <= set(stems(hosts_of(node)))]
        if len({*map(hosts_of, by_site)}) == 1 and len(by_site) < len(self.tasks):
            return by_site
        titles = (
            (node, f"{re.sub('‹.*?›', '', node.name)} {hosts_of(node)}") for node in self.tasks
        )
        by_name = [node for node, title in titles if said <= set(stems(title))]
        is_field = any(said <= set(name) for _, name, _ in self._names)
        return by_name if len(by_name) == 1 and not is_field else []

    def _part(self, text: str) -> str | None:
        # A date in a field's label is only a hint: replacing it would send the old date.
        hints = self._labels if kind_of(text) == "date" else set()
        texts = [each for each in self._literals if each not in hints]
        if text.casefold() in self._all_text and not occurs(text, texts):
            pattern = re.compile(whole(text).pattern, re.IGNORECASE)
            return next((match[0] for each in texts if (match := pattern.search(each))), None)
        is_possible = all(word in self._all_text for word in words(text) if word.isascii())
        return text if is_possible and occurs(text, texts) else None

    def _is_site_name(self, text: str) -> bool:
        """Replacing it means doing the task on another site, which no swap of text achieves."""
        hosts = (host(site).split(".")[:-1] for site in self.workflow.sites())
        is_site = any(text.lower() in (labels[1:] or labels) for labels in hosts)
        return is_site and not any(
            text.lower() in words(each) for each in self._literals if not host(each)
        )


def stems(text: str) -> tuple[str, ...]:
    found = words(re.sub(r"(?i)\be-mail", "email", text))
    singular = (SYNONYMS.get(word.removesuffix("s"), word) for word in found)
    return tuple(re.sub(r"(?<=...)(?:ing|e?s|e)$", "", w) for w in " ".join(singular).split())


def hosts_of(node: Node) -> str:
    return " ".join(dict.fromkeys(host(step.site) for step in node.steps))


def slip_cost(said: str, meant: str) -> float | None:
    """The penalty for reading `said` as a misspelling of `meant`, or None if it is not one."""
    said, meant = said.casefold(), meant.casefold()
    if min(len(said), len(meant)) < 4 or re.search(r"\d", meant) or not is_slip(said, meant):
        return None
    return costs.LOOSE if set(said) == set(meant) and said not in FILLER else costs.DOUBT


def _name_cost(said: tuple[str, ...], name: tuple[str, ...]) -> float | None:
    if said == name or "".join(said) == "".join(name):
        return 0
    telling = tuple(word for word in said if word not in ("the", "of", "your"))
    is_part = set(telling) <= set(name) and said[0] in name and said[-1] in name
    if is_part and not set(said) <= FILLER and not said[0].isdigit():
        return 3 * costs.LOOSE
    return slip_cost(" ".join(said), " ".join(name))


def _field(parameter: Parameter, workflow: Workflow) -> Subject:
    targets = [
        step.aim.target
        for step in workflow.steps()
        if step.aim and any(ref.name == parameter.name for ref in references(step.value))
    ]
    return Subject(
        old=parameter.default or "",
        parameter=parameter.name,
        labels=tuple(dict.fromkeys(_labels(targets))),
        is_choice=parameter.kind == "choice",
        options=next((each.options for each in targets if each.options), ()),
    )


def _labels(targets: list[Target]) -> Iterator[str]:
    for target in targets:
        yield from (each for each in (target.name, target.label) if each)
