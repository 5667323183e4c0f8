"""Whether the demonstration bears out what a model wrote about it."""

import re

from alloyd.adapting.kinds import SHAPES
from alloyd.adapting.proposed import NAMED
from alloyd.domain.traffic import host
from alloyd.domain.wording import step_words
from alloyd.domain.workflows import Node, Workflow
from alloyd.llm.synthesis import Wording
from alloyd.parsing.meaning import deed, whole, words

MAX_NAME_LENGTH = 60
MAX_TEXT_LENGTH = 300
_NAME_OR_NUMBER = re.compile(r"(?<=[^.!?] )[A-Z]\w+|\d+")


def brief(node: Node) -> str:
    """The node's sites and steps, with values by name, so that it stays the same for any values."""
    sites = ", ".join(dict.fromkeys(host(step.site) for step in node.steps))
    return "; ".join([sites, *map(step_words, node.steps)])


def is_sound(wording: Wording, node: Node, workflow: Workflow) -> bool:
    name, purpose, facts = wording.name, wording.purpose, f"{node.name} {brief(node)}"
    return (
        " " in name
        and len(name) <= MAX_NAME_LENGTH
        and all(is_borne_out(each, facts, workflow) for each in (name, purpose))
        and _is_honest(name, node)
        # Its variables tell one run's approval from another's.
        and set(NAMED.findall(node.name)) <= set(NAMED.findall(name + purpose))
    )


def is_borne_out(text: str, facts: str, workflow: Workflow) -> bool:
    """It holds no invented name, number, address or variable, and no value that will change."""
    bare = NAMED.sub("x", text)
    names = _NAME_OR_NUMBER.findall(bare) + SHAPES["address"].findall(bare)
    values = [whole(each.casefold()) for each in workflow.defaults().values() if len(each) > 2]
    known = set(words(" ".join([facts, *(node.name for node in workflow.nodes)])))
    return (
        0 < len(text) <= MAX_TEXT_LENGTH
        and text.isprintable()
        and not set(bare) & set("‹›<>{}")
        and set(NAMED.findall(text)) <= set(NAMED.findall(facts))
        and all(set(words(each)) <= known for each in names)
        and not any(v.search(bare.casefold()) and not v.search(facts.casefold()) for v in values)
    )


def _is_honest(name: str, node: Node) -> bool:
    """An approval shows the name, so it must neither hide a change nor announce one."""
    commits = [step.aim.target.name for step in node.steps if step.commits and step.aim]
    if not any(step.commits for step in node.steps):
        return deed(name) in (None, deed(node.name))
    return deed(name) is not None and deed(name) in {*map(deed, [node.name, *commits])}
