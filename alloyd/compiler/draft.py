"""From a demonstration to a workflow that can run, with no model."""

from collections.abc import Iterable

from alloyd.compiler.describe import described, name_for, summary_node
from alloyd.compiler.intents import gathered
from alloyd.compiler.segment import Task, leaves, ordered, tasks_of, with_page_texts
from alloyd.compiler.slips.dropping import without_slips, without_stray_clicks
from alloyd.compiler.steps import PlacedStep, steps_of
from alloyd.compiler.tidy import tidy
from alloyd.compiler.values import ValueTracer
from alloyd.domain.actions import Action, BrowserSettings
from alloyd.domain.http_auth import http_secret
from alloyd.domain.traffic import host, origin
from alloyd.domain.workflows import Node, Workflow


def draft(name: str, actions: Iterable[Action]) -> Workflow:
    """Has no nodes if nothing was done. A node's id is that of its first action."""
    actions = list(actions)
    values = ValueTracer()
    meant = without_slips(gathered(without_stray_clicks(tidy(actions))))
    placed = _with_ranked_results(steps_of(meant, values))
    tasks = with_page_texts(tasks_of(placed), values)
    challenged = dict.fromkeys(origin(each.followed.http_auth or "") for each in actions)
    parameters = (*map(http_secret, filter(None, challenged)), *values.parameters.values())
    workflow = Workflow(name=name, parameters=parameters, warnings=_warnings(actions))
    browser = _browser(actions)
    nodes = ordered([_node(task, workflow.defaults()).but(browser=browser) for task in tasks])
    outputs = [step.saves for node in nodes for step in node.steps if step.saves]
    return workflow.but(nodes=(*nodes, summary_node(leaves(nodes), outputs)) if nodes else ())


def _browser(actions: list[Action]) -> BrowserSettings | None:
    """The latest settings, in the largest window: a pop-up's size says nothing of the site."""
    seen = [each.browser for each in sorted(actions, key=lambda a: -a.at) if each.browser]
    widest = max(seen, key=lambda each: each.width, default=None)
    local = tuple(dict.fromkeys(filter(None, (each.followed.local_network for each in actions))))
    return widest and seen[0].but(width=widest.width, height=widest.height, local_network=local)


def _node(task: Task, defaults: dict[str, str]) -> Node:
    steps = tuple(each.step for each in task)
    commits = [each for each in task if each.step.commits]
    title = next((each.title for each in (*commits, *task) if each.title), "")
    start = () if steps[0].kind == "navigate" else task[0].address
    name = name_for(steps, title, defaults)
    return described(Node(id=steps[0].id, name=name, steps=steps, start=start))


def _with_ranked_results(placed: list[PlacedStep]) -> list[PlacedStep]:
    """Another result than the named one will do only where nothing is changed afterwards."""
    last_commit = max((n for n, each in enumerate(placed) if each.step.commits), default=-1)
    kept = list(placed)
    searching: set[int] = set()
    for place, each in enumerate(placed):
        step, aim = each.step, each.step.aim
        if step.kind == "enter":
            searching.add(step.tab)
        elif step.signs_in or step.commits or step.kind == "navigate":
            searching.discard(step.tab)
        elif step.kind == "click" and step.tab in searching and aim and aim.name:
            leads_on = step.expect.url or step.expect.opened_tab or step.expect.headings
            if place > last_commit and aim.target.rank is not None and leads_on:
                kept[place] = PlacedStep(
                    step.but(aim=aim.but(or_rank=True)), each.title, each.address
                )
                searching.discard(step.tab)
    return kept


def _warnings(actions: list[Action]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(
            f"You used {action.value} on {host(action.url)}, which cannot be recorded; "
            "a run goes on without that step."
            for action in actions
            if action.kind == "unrecordable"
        )
    )
