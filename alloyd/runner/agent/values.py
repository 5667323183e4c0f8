"""What an agent puts into a field. A secret goes by reference, and only into a secret's field."""

import re
from collections.abc import Mapping

from alloyd.browser.outline import Item
from alloyd.browser.stop import SignedOutError
from alloyd.domain.text import Ref, Text
from alloyd.domain.traffic import host
from alloyd.domain.wording import quoted
from alloyd.llm.agent import pick, write
from alloyd.llm.client import Model
from alloyd.runner.scope import Scope

OTHER = "Other text"
_QUOTED = re.compile(r"[“\"]([^“”\"\n‹]+)[”\"](?!:)")
_MOST_CHOICES = 30
_LONGEST_SHOWN = 60


async def value_for(
    item: Item, site: str, task: str, facts: Mapping[str, str], scope: Scope, model: Model
) -> Text:
    field, situation = item.words(), f"Task: {task}"
    choices: dict[str, Text]
    if item.secret:
        choices = {
            f"‹{each.name}›": (Ref(kind="parameter", name=each.name),)
            for each in scope.workflow.parameters
            if each.kind == "secret" and each.site == site and each.secret == item.secret
        }
        if not choices:
            raise SignedOutError(host(site))
    elif item.family == "list":
        said = f"{task} {' '.join(facts.values())}".casefold()
        options = sorted(item.options, key=lambda option: option.casefold() not in said)
        choices = {option: (option,) for option in options[:_MOST_CHOICES]} or {"": ()}
    else:
        known = {text: text for text in _QUOTED.findall(task) if text != item.called()}
        for name, text in facts.items():
            known[text] = text if 0 < len(text) <= _LONGEST_SHOWN else f"{name}: {quoted(text)}"
        choices = {label: (text,) for text, label in [*known.items()][-_MOST_CHOICES:]}
        choices[OTHER] = ()
    label = next(iter(choices))
    if len(choices) > 1:
        label = await pick(model, "node_agent_value", situation, [*choices], f"For {field}:")
    if label != OTHER or item.family == "list":
        return choices[label]
    listed = "".join(f"\n{name}: {text}" for name, text in facts.items())
    return (await write(model, situation + listed, field),)
