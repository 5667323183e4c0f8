"""Turns a sentence into edits by the rules of `adapting`, and by the model if they are unsure."""

import re
from contextlib import suppress
from datetime import date, datetime
from hashlib import sha256

from alloyd.adapting import reader
from alloyd.adapting.edits import SentenceEdits
from alloyd.adapting.kinds import kind_of, written_like
from alloyd.adapting.subjects import Subjects, hosts_of
from alloyd.adapting.tokens import QUOTED
from alloyd.domain.step_kinds import TOOLS
from alloyd.domain.traffic import host
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Node, Prompt, Workflow
from alloyd.errors import UsageError
from alloyd.llm import filler
from alloyd.llm.client import ModelClient, ModelError
from alloyd.llm.phrases import ADDRESS, VERBS, is_name, phrases
from alloyd.parsing.meaning import words
from alloyd.remedies import advise
from alloyd.runner.summary import titled

_PAIR = re.compile(r"\b(?:instead of|rather than|in place of)\b|->|→", re.IGNORECASE)
_DROP = re.compile(
    r"(?:(?:please|now|just|also|i|we) )*(?:skip|drop|omit|remove|leave out|forget|without"
    r"|no need (?:for|to)|no more|don['’]t|do not) (?P<what>.+)",
    re.IGNORECASE,
)
_THINKS = "compare|summari[sz]e|translate|rewrite|rank|list|explain|extract|draft"
_ADD = re.compile(
    r"(?:^|[,;] | and )(?:(?:please|now|and) )*"
    r"(?:add (?:an?|another|one more) (?:step|task|node) (?:that |to |for )?"
    rf"|(?:also|afterwards|finally) (?=(?:{_THINKS}|{'|'.join(sorted(VERBS))})\b))(?P<what>.+)",
    re.IGNORECASE | re.DOTALL,
)
_MOVE = re.compile(
    r"(?:(?P<lead>.*\b(?:on|at|to|use|from)) )?(?P<new>\S+(?: \S+)?) "
    r"(?:instead of|rather than|in place of) (?:on )?(?P<old>\S+?)[.!]?",
    re.IGNORECASE,
)


async def read(workflow: Workflow, sentence: str, model: ModelClient | None) -> SentenceEdits:
    """The edits that a sentence asks for. Raises UsageError with a question if it is unclear."""
    today = datetime.now().astimezone().date()
    result = reader.read(workflow, sentence, today)
    if isinstance(result, reader.Settled):
        return result.edits
    hidden = QUOTED.sub(lambda match: "\0" * len(match[0]), sentence)
    if (added := _ADD.search(hidden)) and not _PAIR.search(added[0]):
        _needed(model, "A task that was not shown")
        rest = sentence[: added.start()]
        edits = await read(workflow, rest, model) if rest else SentenceEdits()
        edits.adds.append(_new_task(workflow, sentence[added.start("what") :]))
        return edits
    found = await _moved(workflow, hidden, model)
    # Beside "instead of", the model would take old values for new ones.
    if model and not _PAIR.search(hidden):
        with suppress(ModelError):
            if _DROP.fullmatch(sentence):
                found = await _dropped(workflow, sentence, model)
            else:
                found = await _filled(workflow, sentence, model, today)
    if found is None:
        raise reader.UnclearSentenceError(result)
    return found


async def _filled(
    workflow: Workflow, sentence: str, model: ModelClient, today: date
) -> SentenceEdits | None:
    about = {each.name: each.description for each in workflow.parameters}
    variables = [
        filler.Variable(each.parameter, each.old, about[each.parameter])
        for each in Subjects(workflow).independent
        if each.parameter and each.old
    ]
    if not (filling := await filler.fill(sentence, variables, model)):
        return None
    values = {
        each.name: written_like(value, each.value, today) for each, value in filling.values.items()
    }
    edits = SentenceEdits(values=values, assumed=filling.assumed)
    reader.add_followers(edits, workflow)
    return edits


async def _dropped(workflow: Workflow, sentence: str, model: ModelClient) -> SentenceEdits | None:
    subjects, defaults = Subjects(workflow), workflow.defaults()
    if len(subjects.tasks) < 2 or any(map(subjects.named, words(sentence)[-1:])):
        return None
    titles = [f"{titled(node, defaults)} ({hosts_of(node)})" for node in subjects.tasks]
    if (place := await filler.task_meant(sentence, titles, model)) is None:
        names = ", ".join(quoted(node.name) for node in subjects.tasks[:6])
        raise UsageError(f"It is not clear what {quoted(sentence)} drops. Which of these: {names}?")
    node = subjects.tasks[place]
    return SentenceEdits(
        drops=[node], assumed=[f"Assumed that {quoted(sentence)} drops {quoted(node.name)}."]
    )


async def _moved(
    workflow: Workflow, sentence: str, model: ModelClient | None
) -> SentenceEdits | None:
    """The same task on another site, as in "post on Threads instead of X"."""
    if not (match := _MOVE.fullmatch(sentence)) or re.search(r"\0|[,;]| and ", sentence):
        return None
    old, new = match["old"].lower(), re.sub(r"(?i)^now ", "", match["new"])
    is_address = kind_of(new) == "address"
    named = [h for h in {*map(host, workflow.sites())} if old in (h, *h.split(".")[:-1])]
    if len(named) != 1 or not (is_address or (is_name(new) and match["lead"])):
        return None
    model, edits = _needed(model, "Doing a task on another site"), SentenceEdits()
    if not is_address:
        if not (guess := await filler.host_of_site(new, model)):
            raise UsageError(f"Where is {quoted(new)}? Give its address in place of its name.")
        edits.assumed.append(f"Assumed that {quoted(new)} is at {guess}.")
        new = guess
    edits.moves[named[0]] = _address(new)
    edits.notes.append(f"The model does on {new} what was shown on {named[0]}.")
    return edits


def _new_task(workflow: Workflow, what: str) -> Node:
    what, subjects = what[0].upper() + what[1:], Subjects(workflow)
    site = next((each.text for each in phrases(what) if ADDRESS.fullmatch(each.text)), None)
    thinks = site is None and re.match(rf"(?:{_THINKS})s?\b", what, re.IGNORECASE)
    inputs = ", ".join(f"‹{each.parameter}›" for each in subjects.independent)
    return Node(
        id=sha256(f"{len(subjects.tasks)} {what}".encode(errors="replace")).hexdigest()[:16],
        name=quoted(what)[1:-1],
        mode="think" if thinks else "agent",
        prompt=Prompt(purpose=what, inputs=inputs),
        tools=() if thinks else tuple(TOOLS.values()),
        start=(_address(site),) if site else (),
    )


def _needed(model: ModelClient | None, what: str) -> ModelClient:
    if model is None:
        raise UsageError(advise(f"{what} takes a model", "model_or_record"))
    return model


def _address(text: str) -> str:
    return text if host(text) else f"https://{text}"
