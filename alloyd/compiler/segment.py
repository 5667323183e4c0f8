"""Groups steps into tasks, and works out which tasks wait for which."""

from alloyd.compiler.steps import PlacedStep
from alloyd.compiler.values import ValueTracer
from alloyd.domain.steps import Step
from alloyd.domain.traffic import registrable_domain
from alloyd.domain.workflows import Node

Task = list[PlacedStep]


def tasks_of(placed: list[PlacedStep]) -> list[Task]:
    tasks: list[Task] = []
    for place, each in enumerate(placed):
        if not tasks or _begins_task(tasks[-1], placed[place:]):
            tasks.append([])
        tasks[-1].append(each)
    return tasks


def _begins_task(task: Task, rest: list[PlacedStep]) -> bool:
    step, last = rest[0].step, task[-1].step
    if last.signs_in:
        return not any(each.step.signs_in for each in rest[:2])
    moved = step.kind == "navigate" or step.tab != last.tab
    if step.site != last.site:
        # A sign-in on another host belongs to the page that led there.
        is_led = not moved or last.expect.opened_tab == step.tab
        return not (is_led and _signs_in_next(rest))
    commit = next((each.step for each in reversed(task) if each.step.commits), None)
    if commit is None or step.kind == "read":
        return False
    return moved or bool(commit.expect.url or commit.expect.headings or commit.expect.messages)


def _signs_in_next(rest: list[PlacedStep]) -> bool:
    return any(each.step.signs_in for each in rest[:4])


def with_page_texts(tasks: list[Task], values: ValueTracer) -> list[Task]:
    """A page that was only looked at gives its main text."""
    changed = {
        registrable_domain(each.step.site) for task in tasks for each in task if each.step.commits
    }
    kept: list[Task] = []
    for place, task in enumerate(tasks):
        is_passed = task[-1].step.signs_in and place + 1 < len(tasks)
        only_looks = not is_passed and registrable_domain(task[-1].step.site) not in changed
        kept.append(_with_page_texts(task, values) if only_looks else task)
    return kept


def _with_page_texts(task: Task, values: ValueTracer) -> Task:
    kept: Task = []
    was_used = False
    for each, then in zip(task, [*task[1:], None], strict=True):
        step = each.step
        arrived = step.kind in ("navigate", "back") or step.expect.url is not None
        was_used = step.kind == "read" or step.expect.download or (was_used and not arrived)
        kept.append(each)
        if not was_used and (then is None or then.step.kind in ("navigate", "back")):
            read = Step(
                id=f"{step.id}-text",
                kind="read",
                tab=step.expect.opened_tab or step.tab,
                site=step.site,
                saves=values.name_for("page text"),
            )
            kept.append(PlacedStep(read, each.title, each.address))
    return kept


def ordered(nodes: list[Node]) -> list[Node]:
    """Only parts that just read, on different sites, are left to run at the same time."""
    done: list[Node] = []
    barrier: list[str] = []
    for node in nodes:
        if any(step.commits for step in node.steps):
            after = leaves(done)
            barrier = [node.id]
        else:
            after = [*barrier, *(other.id for other in done if _needs(node, other))]
        done.append(node.but(after=_direct(after, done)))
    return done


def leaves(nodes: list[Node]) -> list[str]:
    awaited = {parent for node in nodes for parent in node.after}
    return [node.id for node in nodes if node.id not in awaited]


def _needs(node: Node, other: Node) -> bool:
    used = {ref.name for step in node.steps for ref in step.references()}
    firsts = {step.tab: step for step in reversed(node.steps)}
    continued = {tab for tab, step in firsts.items() if step.kind != "navigate"}
    sites = {registrable_domain(step.site) for step in node.steps}
    return any(
        registrable_domain(step.site) in sites
        or step.signs_in
        or used.intersection(step.outputs())
        or continued & {step.tab, step.expect.opened_tab}
        for step in other.steps
    )


def _direct(after: list[str], nodes: list[Node]) -> tuple[str, ...]:
    """Without those that another of them already waits for."""
    implied: set[str] = set()
    for node in reversed(nodes):
        if node.id in after or node.id in implied:
            implied.update(node.after)
    return tuple(each for each in dict.fromkeys(after) if each not in implied)
