"""Runs an agent node: opens its page, briefs the agent, and accepts an end only on evidence."""

from collections.abc import Collection, Mapping

from alloyd.browser.errors import StopError
from alloyd.browser.tab import Tab
from alloyd.domain.text import references
from alloyd.domain.traffic import origin
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Node
from alloyd.llm.client import ModelClient
from alloyd.parsing.meaning import deed, words
from alloyd.runner.agent.actor import Actor
from alloyd.runner.agent.agent import Agent, Ending
from alloyd.runner.agent.sandbox import StepPerformer, approve, later_nodes, sandboxed, sites_of
from alloyd.runner.agent.task import brief, free_name, needed_later, owed
from alloyd.runner.agent.tools import ToolError
from alloyd.runner.agent.trail import Trail
from alloyd.runner.replay import Replay

_OWN_TAB = -1
_CHANGING = set("add book order reply share cancel change edit rename set upload register".split())


async def browse(
    replay: Replay, model: ModelClient, facts: Mapping[str, str], do: StepPerformer
) -> None:
    node, scope = replay.node, replay.scope
    number = node.steps[0].tab if node.steps else _OWN_TAB
    tab, address = await _start(replay)
    replay.tabs.use(node, number, tab)
    releases = any(each.mode != "think" for each in later_nodes(scope.workflow, node))
    async with sandboxed(replay, tab, do, releases=releases) as sandbox:
        actor = Actor(sandbox, Trail(node, scope, tab))
        agent = Agent(actor, model, number, node.tools, facts)

        async def check(_: Ending, outputs: Collection[str]) -> None:
            if lacking := [name for name in owed(node, scope) if name not in outputs]:
                raise ToolError(f"you owe the outputs {', '.join(lacking)}")
            if _is_a_change(node) and not actor.changes():
                raise ToolError("this task is to make a change, and the site has confirmed none")
            if not (outputs or actor.changes() or len(actor.done) > bool(address)):
                raise ToolError("nothing was done or found; give outputs, or give up")

        try:
            if address:
                await agent.open(address)
        except ToolError as error:
            raise StopError(str(error)) from None
        await agent.work(brief(node, scope, facts), check)
        if actor.made:
            replay.outputs[free_name("changes", scope)] = "\n".join(actor.made)
        if not actor.trail.is_complete or _written(actor):
            await approve_what_follows(actor)


async def _start(replay: Replay) -> tuple[Tab, str]:
    """The agent's tab, and the address to open in it unless it goes on in a parent's page."""
    node, scope = replay.node, replay.scope
    opens = node.steps[0].value if node.steps and node.steps[0].kind == "navigate" else ()
    start = node.start or opens
    is_known = all(ref.name in scope.values for ref in references(start))
    address = scope.address(start) if is_known else ""
    tab = None if opens else replay.tabs.latest(node)
    if tab and origin(tab.page.url) == origin(address or tab.page.url):
        return tab, ""
    shown = (step.site for step in node.steps)
    if address := address or next(filter(None, (*shown, *sites_of(scope.workflow))), ""):
        return await scope.session.new_tab(), address
    raise StopError("the workflow has no site to work on; record a step there first")


def _is_a_change(node: Node) -> bool:
    verbs = [word for text in (node.prompt.purpose, node.name) for word in words(text)[:1]]
    is_worded_so = any(deed(verb) or verb in _CHANGING for verb in verbs)
    return is_worded_so or any(step.commits for step in node.steps)


def _written(actor: Actor) -> set[str]:
    """The outputs that are the model's own words, and no step's reading."""
    return {*actor.sandbox.replay.outputs} - {n for step in actor.done for n in step.outputs()}


async def approve_what_follows(actor: Actor) -> None:
    """A later node's change must not rest on a page or a value that only the model vouches for."""
    replay = actor.sandbox.replay
    later = [e for e in later_nodes(replay.scope.workflow, replay.node) if e.mode == "replay"]
    steps = [step for each in later for step in each.steps]
    if replay.scope.inputs.rehearse or not any(step.commits for step in steps):
        return
    used = [name for name in needed_later(replay.node, replay.scope) if name in replay.outputs]
    goes_on = not actor.trail.is_complete and any(
        replay.node.id in each.after and each.steps[0].kind != "navigate" for each in later
    )
    if used or goes_on:
        values = [f"‹{name}› is {quoted(replay.outputs[name], 2000)}" for name in used]
        await approve(
            replay,
            "a later change would rest on steps that you did not show: "
            + "; ".join([*map(actor.words, actor.done), *values]),
        )
