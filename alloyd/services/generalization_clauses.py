"""Reads a sentence clause by clause. The model is asked only what code cannot settle."""

import re
from hashlib import sha256

from alloyd.compiler.adapt import literals
from alloyd.compiler.describe import TOOLS
from alloyd.compiler.sentence import NAMED, UnclearError, pairs_in
from alloyd.domain.meaning import words
from alloyd.domain.traffic import host
from alloyd.domain.wording import quoted
from alloyd.domain.workflows import SUMMARY, Node, Prompt, Workflow
from alloyd.errors import UsageError
from alloyd.llm import filler
from alloyd.llm.client import Model, ModelError
from alloyd.llm.phrases import ADDRESS, PLAIN, QUOTED, VERBS, is_name, kind_of, phrases
from alloyd.llm.variables import following, full_name, variables
from alloyd.services.generalization_reading import Reading

_BREAK = re.compile(r",? (?:and|but) |[,;] ")
_PAIR = re.compile(r"\b(?:instead of|rather than|in place of)\b|->|→", re.IGNORECASE)
_DROP = re.compile(
    r"(?:(?:please|now|just|also|i|we) )*(?:skip|drop|omit|remove|leave out|forget|without"
    r"|no need (?:for|to)|no more|don['’]t|do not) (?P<what>.+)",
    re.IGNORECASE,
)
_THINKS = "compare|summari[sz]e|translate|rewrite|rank|list|explain|extract|draft"
_ADD = re.compile(
    r"(?:(?:please|now|and) )*"
    r"(?:add (?:an?|another|one more) (?:step|task|node) (?:that |to |for )?"
    rf"|(?:also|afterwards|finally) (?=(?:{_THINKS}|{'|'.join(sorted(VERBS))})\b))(?P<what>.+)",
    re.IGNORECASE | re.DOTALL,
)
_MOVE = re.compile(
    r"(?:(?P<lead>.*\b(?:on|at|to|use|from)) )?(?P<new>\S+(?: \S+)?) "
    r"(?:instead of|rather than|in place of) (?:on )?(?P<old>\S+?)[.!]?",
    re.IGNORECASE,
)
_FRAMED = re.compile(r"(\w[\w'’]*)(?: [a-z'’]+)* (?:in|to|for|at|on|from|about) ([A-Z\d].*)")
_OF_TASKS = PLAIN | {"step", "task", "part", "node", "site", "page"}


async def read(workflow: Workflow, sentence: str, model: Model | None) -> Reading:
    """Raises UsageError with a question if the sentence is unclear. No clause is passed over."""
    reader = _Reader(workflow, model)
    rest = await reader.without_tasks(sentence)
    if rest.strip() or rest == sentence:
        await reader.take_values(rest)
    reader.follow()
    return reader.reading


class _Reader:
    def __init__(self, workflow: Workflow, model: Model | None) -> None:
        self.reading = Reading()
        self._workflow = workflow
        self._model = model
        self._variables = variables(workflow)
        self._literals = list(literals(workflow))
        self._tasks = [node for node in workflow.nodes if node.id != SUMMARY]

    async def without_tasks(self, sentence: str) -> str:
        """Takes the clauses that stand by themselves, and gives back the others."""
        hidden = QUOTED.sub(lambda match: "\0" * len(match[0]), sentence)
        breaks = [(0, 0), *(each.span() for each in _BREAK.finditer(hidden))]
        ends = [*(start for start, _ in breaks[1:]), len(sentence)]
        has_pairs, kept = bool(_PAIR.search(hidden)), ""
        for (joint, start), end in zip(breaks, ends, strict=True):
            clause = sentence[start:end].strip()
            if _PAIR.search(hidden[start:end]):
                is_taken = await self._move(clause)
            elif any(clause in each for each in self._literals):
                is_taken = False
            elif _ADD.fullmatch(clause) and not _PAIR.search(hidden[start:]):
                self._add(sentence[start:].strip())
                break
            else:
                is_taken = await self._drop(clause) or (has_pairs and self._named_value(clause))
            if not is_taken:
                kept += sentence[joint if kept else start : end]
        return kept

    async def take_values(self, sentence: str) -> None:
        try:
            pairs = pairs_in(sentence, self._workflow.defaults(), self._literals)
        except UnclearError as unclear:
            self._take(await self._filling(sentence, unclear))
            return
        for old, new in pairs.items():
            if old.startswith(NAMED):
                self.reading.values[old.removeprefix(NAMED)] = new
            elif QUOTED.search(sentence):
                self.reading.pairs[old] = new
            else:
                value = _unframed(new, old)
                self.reading.pairs[full := full_name(old, value, self._workflow)] = value
                if full != old:
                    self.reading.notes.append(f"Took {quoted(old)} to mean {quoted(full)}.")

    def follow(self) -> None:
        old = self._workflow.defaults()
        new = self.reading.applied(self._workflow).defaults()
        changed = {name: value for name, value in new.items() if value != old[name]}
        for name, value in following(self._workflow, changed).items():
            if name in new and name not in self.reading.values:
                self.reading.values[name] = value
                self.reading.notes.append(f"‹{name}› follows, and becomes {quoted(value)}.")

    async def _filling(self, sentence: str, unclear: UnclearError) -> filler.Filling:
        # Its old values would be taken for new ones.
        if _PAIR.search(QUOTED.sub("", sentence)):
            raise unclear
        filling = filler.fill_in_code(sentence, self._variables)
        if filling is None and self._model:
            try:
                filling = await filler.fill(sentence, self._variables, self._model)
            except ModelError as error:
                raise UnclearError(f"{unclear} {error}") from None
        if filling is None:
            names = " or ".join(f"‹{each.name}›" for each in self._variables[:6])
            raise (
                UnclearError(f"{unclear} Should {names} change, and to what?") if names else unclear
            )
        return filling

    def _take(self, filling: filler.Filling) -> None:
        for variable, value in filling.values.items():
            self.reading.values |= variable.set_to(value, self._workflow.defaults())
        self.reading.assumed += filling.assumed

    def _named_value(self, clause: str) -> bool:
        if filling := filler.fill_in_code(clause, self._variables, only_named=True):
            self._take(filling)
        return filling is not None

    async def _drop(self, clause: str) -> bool:
        if not (match := _DROP.fullmatch(clause)):
            return False
        said = _stems(" ".join(word for word in words(match["what"]) if word not in _OF_TASKS))
        said = said or _stems(match["what"]) - {"the"}
        by_site = [node for node in self._tasks if said and said <= _stems(_hosts(node))]
        by_name = [node for node in self._tasks if said and said <= _stems(_called(node))]
        found = by_site if len({*map(_hosts, by_site)}) == 1 else by_name
        if found is by_name and len(found) != 1:
            if not found and any(each.marked for each in phrases(match["what"])):
                return False
            found = [await self._task_meant(clause, said)]
        self.reading.drops += found
        return True

    async def _task_meant(self, clause: str, said: set[str]) -> Node:
        is_field = any(said <= _stems(each.name) for each in self._workflow.parameters)
        if self._model and len(self._tasks) > 1 and not is_field:
            defaults = self._workflow.defaults()
            tasks = [_called(node, defaults) for node in self._tasks]
            if (place := await filler.task_meant(clause, tasks, self._model)) is not None:
                node = self._tasks[place]
                self.reading.assumed.append(
                    f"Assumed that {quoted(clause)} drops {quoted(node.name)}."
                )
                return node
        names = ", ".join(quoted(node.name) for node in self._tasks[:6])
        raise UnclearError(f"It is not clear what {quoted(clause)} drops. Which of these: {names}?")

    async def _move(self, clause: str) -> bool:
        """A site that is called by its name. One address for another is only a change of text."""
        if not (match := _MOVE.fullmatch(clause)) or QUOTED.search(clause):
            return False
        old, new = match["old"].lower(), re.sub(r"(?i)^now ", "", match["new"])
        is_address = kind_of(new) == "address"
        hosts = {host(site) for site in self._workflow.sites()}
        named = [h for h in hosts if old in h.split(".")[:-1] or (old == h and not is_address)]
        texts = (each for each in self._literals if not host(each))
        is_value = any(old in words(each) for each in texts)
        # A word of a value is a value, and "staging instead of www" a part of an address.
        if len(named) != 1 or not (is_address or (is_name(new) and match["lead"] and not is_value)):
            return False
        model = self._needs_model("Doing a task on another site")
        if not is_address:
            if not (guess := await filler.host_of_site(new, model)):
                raise UnclearError(
                    f"Where is {quoted(new)}? Give its address in place of its name."
                )
            self.reading.assumed.append(f"Assumed that {quoted(new)} is at {guess}.")
            new = guess
        self.reading.moves[named[0]] = _address(new)
        self.reading.notes.append(f"The model does on {new} what was shown on {named[0]}.")
        return True

    def _add(self, clause: str) -> None:
        self._needs_model("A task that was not shown")
        match = _ADD.fullmatch(clause)
        assert match
        what = match["what"][0].upper() + match["what"][1:]
        site = next((each.text for each in phrases(what) if ADDRESS.fullmatch(each.text)), None)
        thinks = site is None and re.match(rf"(?:{_THINKS})s?\b", what, re.IGNORECASE)
        inputs = [f"‹{each.parameters[0]}›" for each in self._variables]
        self.reading.adds.append(
            Node(
                id=sha256(f"{len(self._tasks)} {what}".encode(errors="replace")).hexdigest()[:16],
                name=quoted(what)[1:-1],
                mode="think" if thinks else "agent",
                prompt=Prompt(purpose=what, inputs=", ".join(inputs)),
                tools=() if thinks else tuple(TOOLS.values()),
                start=(_address(site),) if site else (),
            )
        )

    def _needs_model(self, what: str) -> Model:
        if self._model is None:
            raise UsageError(
                f"{what} takes a model; choose one with `alloyd model set`, or record that part."
            )
        return self._model


def _unframed(new: str, old: str) -> str:
    """In "find flights to Rome instead of Oslo", the value is Rome."""
    match = _FRAMED.fullmatch(new)
    frames = match and match[1].lower() in VERBS | {"i", "i'm", "we", "we're"}
    return match[2] if match and frames and all(map(is_name, old.split())) else new


def _address(text: str) -> str:
    return text if host(text) else f"https://{text}"


def _hosts(node: Node) -> str:
    return " ".join(dict.fromkeys(host(step.site) for step in node.steps))


def _called(node: Node, values: dict[str, str] | None = None) -> str:
    name = re.sub("‹(.*?)›", lambda match: (values or {}).get(match[1], ""), node.name)
    return f"{name} ({_hosts(node)})"


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=...)(?:ing|e?s|e)$", "", word) for word in words(text)}
