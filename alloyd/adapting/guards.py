"""Checks a model's edits against the sentence, since page text in a workflow can sway a model."""

import re
from collections.abc import Iterator, Sequence

from alloyd.adapting.kinds import in_digits
from alloyd.adapting.proposed import NAMED
from alloyd.domain.sentence_edits import (
    DEFAULT_ROWS,
    ID_FIELDS,
    EditStep,
    Repeat,
    ReplaceText,
    SentenceEdit,
    SetValue,
)
from alloyd.domain.text import texts_in
from alloyd.domain.traffic import host, origin, registrable_domain
from alloyd.domain.wording import quoted, step_words
from alloyd.domain.workflows import SUMMARY, Workflow
from alloyd.editing.check import site_of
from alloyd.editing.nodes import place_of
from alloyd.errors import UsageError
from alloyd.parsing.meaning import words


def assumptions(
    old: Workflow, new: Workflow, proposed: Sequence[SentenceEdit], sentence: str
) -> list[str]:
    """What the edits hold that the sentence does not say, a sentence each.

    Raises UsageError for what may not be assumed: a site, a file, or another place for a secret.
    """
    _check_secrets_and_files(old, new, sentence)
    _check_names(old, new)
    _check_numbers(old, proposed, sentence)
    return [*_guessed_sites(old, new, sentence), *_supplied_texts(old, proposed, sentence)]


def _sites(workflow: Workflow) -> set[str]:
    starts = (site_of(node.start, workflow) for node in workflow.nodes if node.start)
    return {*workflow.sites(), *filter(None, starts)}


def _guessed_sites(old: Workflow, new: Workflow, sentence: str) -> Iterator[str]:
    """A new site's address must be in the sentence, or else bear a name that is."""
    pieces = [each.rstrip(".!?:") for each in re.split(r"[\s,;\"“”'()<>]+", sentence)]
    given = {
        origin(address)
        for each in pieces
        for address in ([each] if "://" in each else [f"http://{each}", f"https://{each}"])
    }
    for site in sorted(_sites(new) - _sites(old) - given):
        domain = registrable_domain(site)
        name = next((p for p in pieces if p.lower() == domain.partition(".")[0] != p), None)
        is_home = site in (f"https://{domain}", f"https://www.{domain}")
        if not (is_home and (name or f"https://{domain}" in given)):
            raise UsageError(f"The sentence does not give the site {site}; ask for its address.")
        yield f"Assumed that {quoted(name or domain)} is at {host(site)}."


def _check_secrets_and_files(old: Workflow, new: Workflow, sentence: str) -> None:
    secrets = {each.name for each in old.parameters if each.kind == "secret"}

    def entries(workflow: Workflow) -> set[tuple[str, str, str]]:
        return {
            (step.id, step.site, ref.name)
            for step in workflow.steps()
            for ref in step.references()
            if ref.name in secrets
        }

    for _, _, name in entries(new) - entries(old):
        raise UsageError(f"The secret ‹{name}› stays in its own field on its own site.")
    was = old.defaults()
    for each in new.parameters:
        is_new_file = each.kind == "file" and each.default != was.get(each.name)
        if is_new_file and each.default and each.default not in sentence:
            raise UsageError(f"The sentence does not name the file {quoted(each.default)}.")


def _check_names(old: Workflow, new: Workflow) -> None:
    """Each ‹name› in a changed task must have a value by the time that the task runs."""
    ancestors = new.ancestors()
    for node in new.nodes:
        if node.mode == "replay" or node.id == SUMMARY or node in old.nodes:
            continue
        known = {each.name for each in new.parameters if each.kind != "secret"}
        known.update(n for id_ in (node.id, *ancestors[node.id]) for n in new.node(id_).outputs())
        was = {
            n
            for each in old.nodes
            if each.id == node.id and each.mode != "replay"
            for _, text in each.prompt
            for n in NAMED.findall(text)
        }
        for name in {n for _, text in node.prompt for n in NAMED.findall(text)} - known - was:
            raise UsageError(
                f"{quoted(node.name)} mentions ‹{name}›, which is a secret, or else neither a "
                "parameter nor the output of a node that it waits for."
            )


def _check_numbers(old: Workflow, proposed: Sequence[SentenceEdit], sentence: str) -> None:
    """A number that the edits pass over is often a limit, without which a change goes too far."""
    written = [text for edit in proposed for text in texts_in(edit.model_dump(exclude=ID_FIELDS))]
    limits = [str(e.limit) for e in proposed if isinstance(e, Repeat) and e.limit != DEFAULT_ROWS]
    shown = [*old.defaults().values(), *(step_words(step) for step in old.steps())]
    known = " ".join(map(in_digits, words(" ".join([*written, *limits, *shown]).replace(",", ""))))
    for number in re.findall(r"\b[1-9]\d+\b", re.sub(r"(?<=\d),(?=\d{3})", "", sentence)):
        if number not in known:
            raise UsageError(f"The edits leave out the sentence's {number}.")


def _supplied_texts(
    old: Workflow, proposed: Sequence[SentenceEdit], sentence: str
) -> Iterator[str]:
    said = {spelling for word in words(sentence) for spelling in (word, in_digits(word))}
    steps = {step.id: step for step in old.steps()}
    for edit in proposed:
        match edit:
            case SetValue():
                name = edit.parameter
                text, was, place = edit.value, old.defaults().get(name, ""), f"‹{name}›"
            case ReplaceText():
                text, was, place = edit.new, edit.old, quoted(edit.old)
            case EditStep() if edit.step in steps:
                text, was = edit.text or edit.target or "", step_words(steps[edit.step])
                place = f"a step of {quoted(place_of(old, edit.step)[0].name)}"
            case _:
                continue
        if not set(words(NAMED.sub("", text))) <= said | set(words(was)):
            yield f"Assumed {quoted(text)} for {place}; the sentence does not say so."
