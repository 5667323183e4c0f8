"""Lists the actions on a page from which an agent may choose, limited to its node's tools."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urljoin

from alloyd.browser.outline import OutlineItem
from alloyd.compiler.aims import literal
from alloyd.domain.step_kinds import TOOLS, StepKind
from alloyd.domain.steps import Aim, Step
from alloyd.domain.traffic import origin
from alloyd.parsing.meaning import deed, words

MAX_CONTROLS = 20
MAX_TEXTS = 12
_KINDS: dict[str, StepKind] = {
    "control": "click",
    "field": "enter",
    "list": "choose",
    "box": "tick",
    "text": "read",
}
_INPUTS = ("field", "list", "box", "file")
_VERBS = {"click": "Click", "enter": "Fill", "choose": "Choose in", "read": "Read"}


@dataclass(frozen=True)
class Move:
    label: str
    kind: StepKind
    item: OutlineItem | None = None
    value: str = ""

    def step(self, id_: str, tab: int, site: str) -> Step:
        """Pinned to the very wording and record that the model chose."""
        step = Step(id=id_, kind=self.kind, tab=tab, site=site)
        step = step.but(value=(self.value,)) if self.value else step
        if (item := self.item) is None:
            return step
        row = (literal(item.within.key),) if item.within and item.is_listed() else ()
        aim = Aim(target=item.target(), name=literal(item.name) if item.name else None, row=row)
        return step.but(aim=aim, checked=not item.filled if self.kind == "tick" else None)


def moves(
    items: Sequence[OutlineItem], url: str, sites: Sequence[str], tools: Collection[str], task: str
) -> list[Move]:
    usable = [each for each in items if each.enabled and stays_on(each, url, sites)]
    usable = [each for each in usable if not _sends_a_blank_form(each, items)]
    controls = likeliest([each for each in usable if each.family != "text"], task, MAX_CONTROLS)
    texts = likeliest([each for each in usable if each.family == "text"], task, MAX_TEXTS)
    found = [move for item in (*controls, *texts) for move in _moves_on(item)]
    found.append(Move("Read the whole page", "read"))
    found += [Move(f"Open {site}", "navigate", value=site) for site in sites if site != origin(url)]
    found.append(Move("Go back", "back"))
    return _distinct([move for move in found if TOOLS[move.kind] in tools])


def stays_on(item: OutlineItem, url: str, sites: Collection[str]) -> bool:
    """Whether the link stays on the allowed sites. A hint: `OriginGuard` enforces it."""
    href = item.attributes.get("href", "#")
    try:
        return href.startswith("javascript:") or origin(urljoin(url, href)) in sites
    except ValueError:
        return False


def _sends_a_blank_form(item: OutlineItem, items: Sequence[OutlineItem]) -> bool:
    if item.region != "form" or deed(item.name) not in ("publish", "send", "save"):
        return False
    inputs = [
        each
        for each in items
        if each.region == "form" and each.section == item.section and each.family in _INPUTS
    ]
    is_blank = bool(inputs) and all(each.family == "field" and not each.filled for each in inputs)
    return item.family == "control" and is_blank


def likeliest(items: list[OutlineItem], task: str, most: int) -> list[OutlineItem]:
    wanted = set(words(task))

    def weight(item: OutlineItem) -> float:
        is_aside = item.region in ("nav", "header", "footer")
        is_form = item.region in ("form", "search", "dialog") or item.family == "field"
        return len(wanted & set(words(item.words()))) + is_form - is_aside / 2

    kept = {each.index for each in sorted(items, key=weight, reverse=True)[:most]}
    return [each for each in items if each.index in kept]


def _moves_on(item: OutlineItem) -> Iterator[Move]:
    if (kind := _KINDS.get(item.family)) is None:
        return
    if kind == "tick" and item.filled and item.role == "radio":
        return
    verb = _VERBS.get(kind) or ("Untick" if item.filled else "Tick")
    yield Move(f"{verb} {item.words()}", kind, item)
    if kind == "enter" and item.filled and item.tag == "input":
        yield Move(f"Press Enter in {item.words()}", "key", item, "Enter")


def _distinct(found: list[Move]) -> list[Move]:
    """Two that read alike cannot be chosen between, unless they are links to one address."""
    ends = {(m.label, m.item.attributes.get("href", m.item.path) if m.item else "") for m in found}
    counts = Counter(label for label, _ in ends)
    return list({move.label: move for move in found if counts[move.label] == 1}.values())
