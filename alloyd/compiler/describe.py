"""A node's name, tools and six-part prompt, worked out from its steps alone."""

import re
from collections.abc import Mapping, Sequence

from alloyd.domain.step_kinds import TOOLS
from alloyd.domain.steps import Step
from alloyd.domain.traffic import host
from alloyd.domain.wording import quoted, step_words
from alloyd.domain.workflows import SUMMARY, Node, Prompt
from alloyd.parsing.meaning import deed, is_command, segments, whole, words

_MAX_NAME_LENGTH = 60


def name_for(steps: Sequence[Step], title: str, defaults: Mapping[str, str]) -> str:
    """Names outlive the demonstrated values, so a value appears as its parameter."""
    # A number in a title is that of the demonstrated record.
    pages = (each for each in segments(title) if not re.search(r"\d", each))
    name = _name(steps, next(pages, "") or host(steps[-1].site))
    for parameter, value in defaults.items():
        name = whole(value).sub(f"‹{parameter}›", name) if len(value) > 2 else name
    return name if len(name) <= _MAX_NAME_LENGTH else name[: _MAX_NAME_LENGTH - 1] + "…"


def _name(steps: Sequence[Step], page: str) -> str:
    commit = next((step for step in reversed(steps) if step.commits), None)
    if commit:
        return _commit_name(steps[: steps.index(commit)], commit, page)
    if any(step.signs_in for step in steps):
        return "Sign in"
    if any(step.expect.download for step in steps):
        return f"Download from {page}"
    entered = next(
        (ref for step in steps if step.kind == "enter" for ref in step.references()), None
    )
    if entered:
        return f"Look up ‹{entered.name}› on {page}"
    return f"{'Read' if any(step.kind == 'read' for step in steps) else 'Open'} {page}"


def _commit_name(before: Sequence[Step], commit: Step, page: str) -> str:
    headings = [text for step in reversed(before) for text in step.expect.headings[:2]][:3]
    clicked = [s.aim.target.name for s in reversed(before) if s.aim and s.expect.url]
    section = commit.aim.target.section if commit.aim else ""
    for text in (section, *headings, page, *clicked[:1]):
        if words(text)[:1] != ["back"] and is_command(text) and 1 < len(words(text)) <= 6:
            return text
    button = commit.aim.target.name if commit.aim and commit.kind == "click" else ""
    asked = before[-1].aim.target.name if before and before[-1].aim else ""
    if words(button) in (["confirm"], ["yes"], ["ok"]) and deed(asked):
        button = asked
    return f"{button} on {page}" if button else f"Update {page}"


def _listed(names: Sequence[str], none: str) -> str:
    return ", ".join(f"‹{name}›" for name in dict.fromkeys(names)) + "." if names else none


def described(node: Node) -> Node:
    """The node with the tools and prompt that fit its steps."""
    steps = node.steps
    own = node.outputs()
    used = [ref.name for step in steps for ref in step.references() if ref.name not in own]
    sites = " and ".join(dict.fromkeys(step.site for step in steps if step.site))
    commits = [step for step in steps if step.commits]
    signs = [quoted(each.text) for step in commits for each in step.expect.messages[:1]]
    is_open = bool(steps) and steps[0].kind != "navigate"
    prompt = Prompt(
        purpose=f"{node.name}, at {sites}.",
        inputs=_listed(used, "None."),
        outputs=_listed(own, "The change, confirmed by the site." if commits else "None."),
        preconditions="The page is as the task before left it." if is_open else "The site is up.",
        steps="\n".join(f"{n}. {step_words(step)}" for n, step in enumerate(steps, 1)),
        contingency=" ".join(
            [
                "If something has moved or been reworded, look for what does the same job.",
                "If a record is missing or in doubt, or a sign-in is asked for, stop and say so.",
                *(["Never send a change twice."] if commits else []),
                *(f"Success looked like {sign}." for sign in signs),
            ]
        ),
    )
    return node.but(prompt=prompt, tools=tuple(dict.fromkeys(TOOLS[step.kind] for step in steps)))


def summary_node(after: Sequence[str], outputs: Sequence[str]) -> Node:
    prompt = Prompt(
        purpose="Tell the user what was found and what was changed.",
        inputs=_listed(outputs, "What the other tasks report."),
        outputs="A short answer that names its sources.",
        preconditions="Every other task has finished.",
        steps="1. Gather each task's outputs.\n2. State them plainly, with the site of each.",
        contingency="If an output is missing, say so. Never fill a gap with a guess.",
    )
    return Node(id=SUMMARY, name="Summarize", mode="think", after=tuple(after), prompt=prompt)
