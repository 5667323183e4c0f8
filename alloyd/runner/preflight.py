"""The one check before a run, a batch, a schedule or an exported script starts. It is pure."""

import shlex
from collections.abc import Callable, Collection
from dataclasses import dataclass

from alloyd.domain.base import Frozen
from alloyd.domain.conditions.reader import is_unparsed
from alloyd.domain.text import Values, references
from alloyd.domain.wording import commit_words, quoted
from alloyd.domain.workflows import SUMMARY, Parameter, Workflow
from alloyd.remedies import advise
from alloyd.runner.summary import titled
from alloyd.sheets.exported import is_redacted


class Commit(Frozen):
    """A step that changes something on a site."""

    site: str
    node: str
    words: str
    """With its loop and conditions."""


def commits_of(workflow: Workflow, values: Values) -> list[Commit]:
    return [
        Commit(site=step.site, node=titled(node, values), words=commit_words(step, node, values))
        for node in workflow.in_order()
        for step in node.steps
        if step.commits
    ]


def how_to_give(parameter: Parameter, workflow: Workflow) -> str:
    """Says that the parameter has no value, and how the command gives it one."""
    name = parameter.name
    if parameter.kind != "secret":
        what = "PATH" if parameter.kind == "file" else "VALUE"
        return advise(
            f"{quoted(name)} has no value", "give_value", name=shlex.quote(name), what=what
        )
    if parameter.secret == "code":
        return advise(f"{quoted(name)} is a one-time code", "give_code", name=shlex.quote(name))
    names = shlex.join([workflow.name, name])
    if name == parameter.site:
        cause = f"{name} asks for a user name and password"
        return advise(cause, "set_http_secret", names=names, site=name)
    return advise(f"The secret {quoted(name)} is not set", "set_secret", names=names)


@dataclass(frozen=True)
class Preflight:
    """What a run would change, and what keeps it from starting."""

    workflow: Workflow
    values: Values
    secrets: Collection[str]
    """The names of those that have a value."""
    has_model: bool
    asks_for_codes: bool = False
    """A one-time code is asked for when the site wants it."""
    rehearse: bool = False
    is_untrusted: bool = False
    """It came from a file, and no run of it has been approved."""
    my_browser: bool = False
    advise: Callable[[Parameter, Workflow], str] = how_to_give

    @property
    def needs_approval(self) -> bool:
        # A file itself says which of its requests only read, so even its rehearsal needs it.
        return self.is_untrusted or bool(self.commits())

    def commits(self) -> list[Commit]:
        """What the user is asked to approve."""
        is_harmless = self.rehearse and not self.is_untrusted
        return [] if is_harmless else commits_of(self.workflow, self.values)

    def missing(self) -> list[Parameter]:
        """The parameters that still need a value."""
        workflow = self.workflow
        used = {ref.name for step in workflow.steps() for ref in step.references()}
        used.update(name for node in workflow.nodes if not node.loop for name in node.subjects())
        used.update(each.name for each in workflow.parameters if each.name == each.site)
        lacking = used - {*self.values, *self.secrets}
        return [
            each
            for each in workflow.parameters
            if each.name in lacking and not (each.secret == "code" and self.asks_for_codes)
        ]

    def redacted(self) -> list[str]:
        """The names of the values that hold a redaction marker where the site needs real text.

        A demonstrated marker may stay in what is only looked for: its hash finds the row again.
        """
        steps, defaults = self.workflow.steps(), self.workflow.defaults()
        typed = {r.name for step in steps if step.kind == "enter" for r in references(step.value)}
        return [
            name
            for name, value in self.values.items()
            if is_redacted(value) and (name in typed or value != defaults.get(name))
        ]

    def blocker(self) -> str | None:
        """Why it could not finish as meant, whatever values and approval it is given."""
        nodes = self.workflow.nodes
        covered = {node.instead_of for node in nodes if node.mode == "replay"}
        for node in nodes:
            is_needed = not (node.optional or node.instead_of or node.id in (SUMMARY, *covered))
            if node.mode != "replay" and is_needed and not self.has_model:
                return f"{quoted(node.name)} needs a model; choose one, or record its steps."
            for each in filter(is_unparsed, node.when):
                return (
                    f"{quoted(node.name)} would test {quoted(each.value, 200)} as one text; "
                    "remove that condition and write it again, in quotes if it is one."
                )
        return None

    def obstacle(self, *, approved: bool, when: str = "") -> str | None:
        """Why it cannot start. `when` says how often a schedule would run it."""
        if blocker := self.blocker():
            return blocker
        for name in self.redacted():
            return advise(f"The value of {quoted(name)} was redacted", "give_again")
        if missing := self.missing():
            return self.advise(missing[0], self.workflow)
        return None if approved or not self.needs_approval else self.refusal(when)

    def refusal(self, when: str = "") -> str:
        often = f" {when}" if when else ""
        return advise(f"{self._summary()}{often}, and was not approved", "approve")

    def question(self) -> str:
        values = "; ".join(f"{name} = {quoted(text)}" for name, text in self.values.items())
        return f"{self._summary()}. " + f"Its values: {values}. " * bool(values) + "Go ahead?"

    def _summary(self) -> str:
        steps = "; ".join(f"on {each.site}: {each.words}" for each in self.commits())
        changes = f"makes changes ({steps})" if steps else "says that it changes nothing"
        sites = ", ".join(self.workflow.sites())
        origin = f"came from a file, visits {sites} and " if self.is_untrusted else ""
        where = " in your own browser" * self.my_browser
        return f"{quoted(self.workflow.name)} {origin}{changes}{where}"
