"""The values that a demonstration has shown so far, and where they come back."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, quote_plus

from alloyd.domain.targets import Target
from alloyd.domain.text import Ref, Text
from alloyd.domain.workflows import Parameter
from alloyd.parsing.meaning import is_command, plain, whole, words

_MAX_NAME_WORDS = 4
_HINT = re.compile(
    r"^(type|enter|select|choose|search|filter|pick|e\.?g)\b|[\d@…]|\.{3}", re.IGNORECASE
)
_FILLER = {"a", "an", "the", "your", "please", "enter", "optional", "required"}


@dataclass(frozen=True)
class KnownValue:
    value: str
    ref: Ref
    after: str = ""
    """For an id too short to tell from any other number: the text that must come before it."""
    exact: str = ""
    """The value with the spaces at its ends, as a run will have it."""


def is_distinctive(value: str) -> bool:
    """It would not turn up elsewhere by chance, as "2" or "ok" would."""
    return len(value) >= (5 if re.fullmatch(r"[\d\s.,]+", value) else 3)


def edges(text: str) -> tuple[str, str]:
    """The white space at the start of the text, and that at its end."""
    return text.removesuffix(text.lstrip()), text.removeprefix(text.rstrip())


def split(text: Text, piece: str, ref: Ref, after: str = "") -> Text:
    """`text` with the reference wherever the piece stands whole."""
    parts: list[str | Ref] = []
    for part in text:
        if isinstance(part, Ref):
            parts.append(part)
            continue
        start = 0
        for match in whole(piece).finditer(part):
            if part[: match.start()].endswith(after):
                parts += [part[start : match.start()], ref]
                start = match.end()
        parts.append(part[start:])
    return tuple(part for part in parts if part != "")


@dataclass
class ValueTracer:
    parameters: dict[str, Parameter] = field(default_factory=dict)
    known: list[KnownValue] = field(default_factory=list)
    search: Ref | None = None
    """What has just been typed and not saved, and so may be what brought up the next record."""
    prefixes: dict[str, str] = field(default_factory=dict)
    """By parameter, the few letters that were typed to find its value."""
    _names: set[str] = field(default_factory=set)
    _standing: set[str] = field(default_factory=set)
    """Starts of addresses that were there before any value, and so are no result of one."""

    def name_for(self, *suggestions: str) -> str:
        """A new name, from the first suggestion that has words in it."""
        spaced = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", each) for each in suggestions)
        said = ([word for word in words(each) if not word.isdigit()] for each in spaced)
        options = (
            each if len(each) == 1 else [w for w in each if w not in _FILLER] for each in said
        )
        base = "_".join(next(filter(None, options), ["value"])[:_MAX_NAME_WORDS])
        name, count = base, 1
        while name in self._names:
            count += 1
            name = f"{base}_{count}"
        self._names.add(name)
        return name

    def add(self, parameter: Parameter, *, linked: bool = True) -> Ref:
        self.parameters[parameter.name] = parameter
        ref = Ref(kind="parameter", name=parameter.name)
        if linked and parameter.default:
            self.known.append(KnownValue(plain(parameter.default), ref, exact=parameter.default))
        return ref

    def complete(self, ref: Ref, value: str) -> None:
        """Gives a parameter the whole name of the record that its few letters found."""
        parameter = self.parameters[ref.name]
        self.prefixes[ref.name] = parameter.default or ""
        self.known = [each for each in self.known if each.ref != ref]
        self.add(parameter.but(default=value))

    def add_output(self, name: str, value: str, after: str = "") -> None:
        self.known.append(KnownValue(plain(value), Ref(kind="output", name=name), after, value))

    def exactly(self, text: str, *, short: bool = False) -> Ref | None:
        """The latest value that is this very text."""
        wanted = plain(text)
        if not (short or is_distinctive(wanted)):
            return None
        return next(
            (k.ref for k in reversed(self.known) if k.value == wanted and not k.after), None
        )

    def within(self, text: str, kind: str | None = None) -> Text:
        """`text` with references for the distinctive values that stand whole in it."""
        found: Text = (text,)
        for each in self._longest_first():
            if kind in (None, each.ref.kind) and each.value in text:
                found = split(found, each.value, each.ref, each.after)
        return found

    def spaced(self, text: Text) -> Text:
        """`text` without the spaces beside a reference that its value brings along itself."""
        exact = {each.ref: each.exact for each in self.known}
        parts: list[str | Ref] = []
        for before, part, after in zip(("", *text), text, (*text[1:], ""), strict=False):
            if isinstance(part, Ref):
                parts.append(part)
                continue
            own_end = edges(exact.get(before, ""))[1] if isinstance(before, Ref) else ""
            own_start = edges(exact.get(after, ""))[0] if isinstance(after, Ref) else ""
            parts.append(part.removeprefix(own_end).removesuffix(own_start))
        return tuple(part for part in parts if part != "")

    def in_address(self, url: str) -> Text:
        """A value counts only as a whole segment of the path or a whole value of the query."""
        head, slash, rest = re.split(r"((?<![:/])/|$)", url, maxsplit=1)
        parts: list[str | Ref] = [head + slash]
        before = head + slash
        is_file = any(k.ref.kind == "output" and f"/{k.value}." in url for k in self.known)
        for piece in re.split(r"([/?&=#.])" if is_file else r"([/?&=#])", rest):
            ref = next((k.ref for k in self._longest_first() if _is_piece(k, piece, before)), None)
            ref = None if before + piece in self._standing else ref
            if ref is None:
                self._standing.add(before + piece)
            if ref is None and isinstance(parts[-1], str):
                parts[-1] += piece
            elif piece:
                parts.append(ref or piece)
            before += piece
        return tuple(parts)

    def _longest_first(self) -> list[KnownValue]:
        usable = [each for each in self.known if each.after or is_distinctive(each.value)]
        return sorted(usable, key=lambda each: len(each.value))[::-1]


def _is_piece(known: KnownValue, piece: str, before: str) -> bool:
    spellings = (known.value, quote(known.value, safe=""), quote_plus(known.value))
    return piece in spellings and before.endswith(known.after)


def callings(target: Target | None) -> list[str]:
    """What a field might be called, best first."""
    if target is None:
        return []
    given = target.attributes
    own = target.name
    # A placeholder is often an example or an instruction, and not the field's name.
    is_hint = own == given.get("placeholder") and _HINT.search(own)
    kind = given.get("type", "") if given.get("type") in ("date", "time", "email", "month") else ""
    label = "" if kind and is_command(target.label) else target.label
    names = [target.column, label, target.group, given.get("name", ""), kind, given.get("id", "")]
    if target.role == "searchbox" or (is_hint and words(own)[:1] in (["search"], ["filter"])):
        names.insert(0, "search")
    return [*names, own] if is_hint else [own, *names]
