"""What an agent puts into a field. A secret goes by reference, and only into a secret's field."""

import re
from collections.abc import Mapping

from alloyd.browser.errors import SignedOutError
from alloyd.browser.outline import OutlineItem
from alloyd.domain.text import Ref, Text
from alloyd.domain.traffic import host
from alloyd.domain.wording import quoted
from alloyd.llm.agent import pick, write
from alloyd.llm.client import ModelClient
from alloyd.runner.context import RunContext

OTHER = "Other text"
_QUOTED = re.compile(r"[“\"]([^“”\"\n‹]+)[”\"](?!:)")
_MAX_CHOICES = 30
_MAX_SHOWN_LENGTH = 60


async def value_for(
    item: OutlineItem,
    site: str,
    task: str,
    facts: Mapping[str, str],
    scope: RunContext,
    model: ModelClient,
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
        choices = {option: (option,) for option in options[:_MAX_CHOICES]} or {"": ()}
    else:
        known = {text: text for text in _QUOTED.findall(task) if text != item.called()}
        for name, text in facts.items():
            known[text] = text if 0 < len(text) <= _MAX_SHOWN_LENGTH else f"{name}: {quoted(text)}"
        choices = {label: (text,) for text, label in [*known.items()][-_MAX_CHOICES:]}
        choices[OTHER] = ()
    label = next(iter(choices))
    if len(choices) > 1:
        label = await pick(model, "node_agent_value", situation, [*choices], f"For {field}:")
    if label != OTHER or item.family == "list":
        return choices[label]
    listed = "".join(f"\n{name}: {text}" for name, text in facts.items())
    return (await write(model, situation + listed, field),)
