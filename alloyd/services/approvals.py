"""What stands between a plan and its start: a missing value, or the user's agreement."""

from dataclasses import dataclass, replace

from alloyd.domain.runs import RunApproved
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Parameter
from alloyd.services.occasion import Occasion
from alloyd.services.plans import Commit, Plan
from alloyd.services.workflows import Saved
from alloyd.store.store import Store


@dataclass(frozen=True)
class Needs:
    plan: Plan
    strange: bool
    """It came from a file, and no run of it has been approved."""
    rehearse: bool

    @property
    def approval(self) -> bool:
        # A file itself says which of its requests only read, so even its rehearsal needs it.
        return self.strange or bool(self.commits())

    def commits(self) -> list[Commit]:
        return [] if self.rehearse and not self.strange else self.plan.commits()

    def missing(self) -> list[Parameter]:
        return self.plan.missing()

    def lack(self) -> str | None:
        return self.plan.obstacle(approved=True)

    def refusal(self) -> str:
        if not self.strange:
            return self.plan.obstacle(approved=False) or ""
        return f"{self._story()}, and was not approved; run it again with --yes."

    def question(self) -> str:
        values = "; ".join(f"{name} = {quoted(text)}" for name, text in self.plan.values.items())
        return f"{self._story()}. " + f"Its values: {values}. " * bool(values) + "Go ahead?"

    def _story(self) -> str:
        workflow = self.plan.workflow
        steps = "; ".join(f"{each.words} on {each.site}" for each in self.commits())
        changes = f"makes changes ({steps})" if steps else "says that it changes nothing"
        origin = f"came from a file, visits {', '.join(workflow.sites())} and " * self.strange
        return f"{quoted(workflow.name)} {origin}{changes}"


class Approvals:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: set[str] = set()

    async def needs(self, plan: Plan, occasion: Occasion) -> Needs:
        strange = await self.is_strange(plan.saved)
        return Needs(_as_it_starts(plan, occasion), strange, occasion.rehearse)

    async def is_strange(self, saved: Saved) -> bool:
        if not saved.changes[0].imported or saved.id in self._known:
            return False
        for stream in await self._store.streams("run"):
            if stream.label.get("workflow") != saved.id:
                continue
            if any(isinstance(e.event, RunApproved) for e in await self._store.read(stream.id)):
                self._known.add(saved.id)
                return False
        return True


def _as_it_starts(plan: Plan, occasion: Occasion) -> Plan:
    """Less what it need not have yet, and what the runs before it have done."""
    workflow = plan.workflow
    if occasion.waits:
        codes = {each.name: "" for each in workflow.parameters if each.secret == "code"}
        plan = replace(plan, secrets=codes | plan.secrets)
    if earlier := occasion.resumes:
        nodes = (
            node.but(steps=tuple(s for s in node.steps if s.id not in earlier.commits))
            if node.id not in earlier.nodes or any(step.signs_in for step in node.steps)
            else node.but(steps=())
            for node in workflow.nodes
        )
        plan = replace(plan, workflow=workflow.but(nodes=tuple(nodes)))
    return plan
