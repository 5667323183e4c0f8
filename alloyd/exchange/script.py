"""A workflow as a Python script. Users' text enters it only as a literal or a one-line comment."""

import keyword
import re
from collections.abc import Iterator
from pprint import pformat
from typing import Any

from alloyd.domain.base import Frozen
from alloyd.domain.steps import Step
from alloyd.domain.text import Text
from alloyd.domain.wording import step_words
from alloyd.domain.workflows import Node, Workflow
from alloyd.exchange.trust import without_files

_HEAD = '''#!/usr/bin/env python3
"""An Alloy workflow. It needs the `alloyd` package and a browser, but no daemon.

Run it with --help for its parameters, and for the variables that its secrets come from.
Each function is a node, and yields its steps in order.
"""

from alloyd.runner.standalone import Script, output, parameter
'''
_OWN_NAMES = {"script", "output", "parameter"}
_IN_THE_CALL = {"id", "kind", "value", "commits"}
_WIDTH = 96


def script(workflow: Workflow) -> str:
    workflow = without_files(workflow)
    parameters = _literal([_plain(each) for each in workflow.parameters], 15)
    parts = [_HEAD, f"script = Script(\n    {workflow.name!r},\n    parameters={parameters},\n)\n"]
    taken = set(_OWN_NAMES)
    parts += ["\n" + "\n".join(_function(node, taken)) + "\n" for node in workflow.in_order()]
    shown = "".join(
        f"    {step.id!r}:\n        {_literal(_plain(step, *_IN_THE_CALL), 8)},\n"
        for step in workflow.steps()
    )
    parts.append(f"\n# Each step's element, and what followed it.\nSHOWN = {{\n{shown}}}\n")
    parts.append('if __name__ == "__main__":\n    script.main(SHOWN)')
    # ASCII survives any terminal and any redirection, and its escapes mean the same in a literal.
    return "\n".join(parts).encode("ascii", "backslashreplace").decode()


def _function(node: Node, taken: set[str]) -> Iterator[str]:
    yield "@script.node("
    for key, value in _plain(node, "steps").items():
        yield f"    {key}={_literal(value, len(key) + 5)},"
    yield ")"
    yield f"async def {_identifier(node.name, taken)}():"
    for step in node.steps:
        yield f"    # {_comment(step_words(step))}"
        yield f"    yield script.step({', '.join(_arguments(step))})"
    if not node.steps:
        yield '    """It has no steps: its prompt says what it does."""'


def _arguments(step: Step) -> list[str]:
    return [repr(step.id), repr(step.kind), *_parts(step.value), *["commits=True"] * step.commits]


def _parts(text: Text) -> list[str]:
    return [repr(p) if isinstance(p, str) else f"{p.kind}({p.name!r})" for p in text]


def _comment(text: str) -> str:
    text = text.translate(str.maketrans("“”‹›", '""<>')).replace("…", "...")
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _identifier(name: str, taken: set[str]) -> str:
    stem = "_".join(re.findall(r"[a-z0-9]+", name.lower())[:8])
    stem = stem if stem.isidentifier() and not keyword.iskeyword(stem) else f"node_{stem}"
    names = (f"{stem}_{n}" if n > 1 else stem for n in range(1, len(taken) + 2))
    free = next(each for each in names if each not in taken)
    taken.add(free)
    return free


def _plain(model: Frozen, *without: str) -> dict[str, Any]:
    return model.model_dump(mode="json", exclude_defaults=True, exclude=set(without))


def _literal(value: object, indent: int) -> str:
    text = pformat(value, width=_WIDTH - indent, sort_dicts=False, compact=True)
    return text.replace("\n", "\n" + " " * indent)
