"""A node's name, tools and six-part prompt, worked out from its steps alone."""

import re
from collections.abc import Mapping, Sequence

from alloyd.domain.literals import is_action_button
from alloyd.domain.step_kinds import TOOLS, has
from alloyd.domain.steps import Step
from alloyd.domain.text import Text, outline, references
from alloyd.domain.traffic import host
from alloyd.domain.wording import quoted, step_words
from alloyd.domain.workflows import SUMMARY, Node, Prompt
from alloyd.parsing.meaning import deed, is_command, segments, whole, words

_MAX_NAME_LENGTH = 60
_TAKES_AN = re.compile(r"[aeio]|u(?![a-z][aeiou]|rl)", re.IGNORECASE)
_CHOICES = ("option", "radio", "treeitem")
_NEW_THING = re.compile(
    r"\W*(?:(?:add|create|insert|register) )?(?:(?<=\w )|(?=new ))(?:an? )?(?:new )?"
    r"(?P<thing>(?!new\b)[^\W\d]+(?: [^\W\d]+){0,2}?)(?: ?[:(].*)?",
    re.IGNORECASE,
)


def name_for(steps: Sequence[Step], title: str, defaults: Mapping[str, str]) -> str:
    """The task in a few words, in which a demonstrated value appears as its parameter."""
    # A number in a title is that of the demonstrated record.
    titles = [*segments(title), *(text for step in steps for text in step.expect.headings[:1])]
    page = next((each for each in titles if not re.search(r"\d", each)), "")
    name = _name(list(map(_as_reworded, steps)), page or _site_words(steps[-1].site))
    for parameter, value in defaults.items():
        name = whole(value).sub(f"‹{parameter}›", name) if len(value) > 2 else name
    return name if len(name) <= _MAX_NAME_LENGTH else name[: _MAX_NAME_LENGTH - 1] + "…"


def _as_reworded(step: Step) -> Step:
    """A click whose button was reworded, as if the new wording had been demonstrated."""
    aim = step.aim
    if step.kind != "click" or not (aim and aim.name) or references(aim.name.text):
        return step
    wording = outline(aim.name.text)
    if wording == aim.name.was or not is_action_button(aim.target):
        return step
    return step.but(aim=aim.but(name=None, target=aim.target.but(name=wording)))


def _site_words(site: str) -> str:
    name = host(site).removeprefix("www.")
    return "the page" if re.fullmatch(r"[\d.:]+|localhost", name) else name


def _name(steps: Sequence[Step], page: str) -> str:
    commit = next((step for step in reversed(steps) if step.commits), None)
    if commit:
        return _commit_name(steps[: steps.index(commit) + 1], page)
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


def _commit_name(steps: Sequence[Step], page: str) -> str:
    """`steps` end in the commit."""
    commit, record = steps[-1], _records(steps)
    pressed = [s.aim.target.name for s in steps if s.kind == "click" and s.aim and not s.aim.name]
    if commit.destination and commit.destination.name:
        return f"Move {record or 'a card'} to {outline(commit.destination.name.text)}"
    verb = next((each for each in pressed[::-1][:3] if deed(each) not in (None, "save")), "")
    if verb and record:
        return f"{_verb(verb)} {record}"
    section = commit.aim.target.section if commit.aim else ""
    headings = [text for step in steps[-2::-1] for text in step.expect.headings[:2]][:3]
    titles = [section, *headings, page, *pressed[::-1][:4]]
    if added := next(filter(None, map(_NEW_THING.fullmatch, titles)), None):
        thing = added["thing"] if added["thing"].isupper() else added["thing"].lower()
        return f"{_verb(verb) if verb else 'Add'} {'an' if _TAKES_AN.match(thing) else 'a'} {thing}"
    if not record and words(section)[1:2] in (["a"], ["an"], ["the"]):
        return section
    if changes := _changes(steps, record):
        return changes
    for text in titles[: -len(pressed[-4:]) or None]:
        if words(text)[:1] != ["back"] and is_command(text) and 1 < len(words(text)) <= 6:
            return text
    button = verb or next(iter(pressed[-1:] if commit.kind == "click" else ()), "")
    if record and button:
        return f"{_verb(button)} {record}"
    is_generic = not button or deed(button) == "save" or words(button) in (["ok"], ["yes"])
    return f"Fill in {quoted(section or page)}" if is_generic else f"{button} on {page}"


def _verb(button: str) -> str:
    """Of "Yes, delete selected", "Delete"."""
    said = [word for word in words(button) if word != "yes"]
    return (said[0] if deed(button) and deed(said[0]) else " ".join(said)).capitalize()


def _records(steps: Sequence[Step]) -> str:
    """The records that the steps act on. A form's section is none, and nor is a chosen value."""
    names: list[Text] = []
    for step in steps:
        aim = step.aim
        if aim is None or not (aim.row or aim.name) or aim.target.role in _CHOICES:
            continue
        text = (aim.row or aim.pins())[0].text
        is_listed = aim.target.within is not None and step.kind in ("click", "tick", "drag")
        is_value = step is steps[-1] and step.kind == "click" and not aim.row and names
        is_line_of_it = has(step.kind, "text") and names
        if (references(text) or is_listed) and not (is_value or is_line_of_it):
            names.append(text)
    names = [each for each in names if references(each)] or names[:1]
    return " and ".join(list(dict.fromkeys(map(outline, names)))[-2:])


def _changes(steps: Sequence[Step], record: str) -> str:
    """Such as "Change the email of ‹name›", if just a few fields of a record are set."""
    searched = {
        ref.name
        for step in steps
        if step.aim
        for pin in step.aim.pins()
        for ref in references(pin.text)
    }
    refs = [
        r.name
        for s in steps
        if s.kind in ("enter", "choose", "set", "upload")
        for r in references(s.value)
    ]
    picked = steps[-1].aim.name if steps[-1].aim and steps[-1].kind == "click" else None
    fields = [each for each in refs if each not in searched]
    fields += (
        [ref.name for ref in references(picked.text) if f"‹{ref.name}›" not in record]
        if picked
        else []
    )
    fields = list(dict.fromkeys(re.sub(r"_\d+$", "", each) for each in fields))
    listed = " and ".join(each.replace("_", " ") for each in fields)
    if any(step.kind == "upload" for step in steps) and len(fields) <= 2:
        return f"Attach ‹file› to {record}" if record else "Upload ‹file›"
    if not fields or len(fields) > 2:
        return f"Edit {record}" if record and fields else ""
    if not record:
        saves = steps[-1].aim and deed(steps[-1].aim.target.name) in (None, "save")
        return f"Set the {listed}" if saves else ""
    if any(step.appends for step in steps):
        return f"Add ‹{fields[0]}› to {record}"
    return f"Set the {listed} of {record}"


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
