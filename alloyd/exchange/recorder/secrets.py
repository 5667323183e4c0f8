"""Removes a Recorder file's plain-text passwords before anything else sees them."""

from collections.abc import Iterable
from typing import get_args

from alloyd.domain.actions import Action, SecretKind
from alloyd.domain.targets import Target
from alloyd.exchange.recorder.actions import as_field
from alloyd.exchange.recorder.schema import SelectorChain
from alloyd.exchange.recorder.selectors import described
from alloyd.parsing.meaning import says_sign_in
from alloyd.redaction import Mask
from alloyd.redaction.fields import field_kind, named_kind, words_of
from alloyd.redaction.scrubber import Scrubber

_HOLE = "⟦password:00000000⟧"


def withheld(actions: list[Action], mask: Mask) -> tuple[list[Action], dict[str, str], Mask]:
    """The actions without secrets, each secret by its action's id, and a mask for other text."""
    entries = [each for each in actions if each.kind == "enter" and each.value]
    kinds = {each.id: _kind(each, mask) for each in entries}
    kinds |= dict.fromkeys(_unnamed_passwords(actions, kinds), "password")
    known = {each.value or "": kind for each in entries if (kind := kinds[each.id])}
    scrub = Scrubber(known, _HOLE, spares_words=True)

    def hide(text: str) -> str:
        return mask(scrub(text))

    fields = {each.target.path for each in entries if each.target}
    kept, values = [], {}
    for action in actions:
        text, url = action.value or "", action.followed.url
        changes: dict[str, object] = {
            "url": hide(action.url),
            "title": hide(action.title),
            "target": action.target and _cleaned(action.target, fields, known, hide),
            "followed": action.followed.but(url=url and hide(url)),
        }
        if action.kind == "enter" and (text in known or hide(text) != text):
            values[action.id] = text
            changes |= {"secret": kinds[action.id] or known.get(text, "password"), "value": None}
        elif action.kind == "navigate":
            changes["value"] = hide(text)
        kept.append(action.model_copy(update=changes))
    return kept, values, hide


def _kind(entry: Action, mask: Mask) -> SecretKind | None:
    assert entry.target
    masked = mask(entry.value or "")
    by_value = (kind for kind in get_args(SecretKind) if f"⟦{kind}:" in masked)
    return _field_kind(entry.target) or next(by_value, None)


def _field_kind(target: Target) -> SecretKind | None:
    marks = [*target.attributes.values(), *target.classes]
    if not (target.name or target.attributes):
        # All that is known is what stands around it, as in `div.password > input`.
        marks += [mark for chain in target.selectors for mark in chain[-1].split(">")[-3:]]
    named = (named_kind(words_of(each)) for each in marks)
    return field_kind(target.but(family="field")) or next(filter(None, named), None)


def _unnamed_passwords(actions: list[Action], kinds: dict[str, SecretKind | None]) -> list[str]:
    """The last entry of a sign-in form in which no field says that it is the password."""
    found: list[str] = []
    form: list[Action] = []
    for action in actions:
        name = action.target.name if action.target else ""
        if action.id in kinds:
            form.append(action)
        elif action.followed.url or action.value == "Enter" or says_sign_in(name):
            is_sign_in = says_sign_in(f"{action.url} {action.title} {name}")
            if is_sign_in and form and not any(kinds[each.id] for each in form):
                last = form[-1].target
                is_blank = last is not None and not (last.name or last.attributes)
                found += [form[-1].id] if len(form) > 1 or is_blank else []
            form = []
    return found


def _cleaned(target: Target, fields: set[str], secrets: Iterable[str], hide: Mask) -> Target:
    def quotes_a_secret(chain: SelectorChain) -> bool:
        # Chrome keeps only the start of a text.
        text = chain[-1].removeprefix("text/")
        return text != chain[-1] and any(each.startswith(text) for each in secrets)

    chains = [tuple(map(hide, chain)) for chain in target.selectors if not quotes_a_secret(chain)]
    clean = described(chains or [(_HOLE,)]).but(path=target.path, frame=target.frame)
    bare = as_field(clean)
    if target.family == "field" or target.path in fields:
        return bare
    # "Forgot password" is no field, but what a password field held must not stay as its name.
    return bare.but(family=clean.family) if not clean.role and _field_kind(bare) else clean
