"""Whether a field holds a secret, from its fingerprint. `page/sensitive.js` sees more of it."""

import re
import unicodedata
from functools import lru_cache

from alloyd.domain.actions import SecretKind
from alloyd.domain.targets import Target
from alloyd.redaction.rules import LIMITS, RULES, TOPICS, WORDS

_NAMED_KINDS: list[SecretKind] = RULES["named_kinds"]
_HINTED_KINDS: list[SecretKind] = RULES["hinted_kinds"]
_NEVER_SECRET_TYPES = RULES["never_secret_types"]
_MAX_PHRASE_LENGTH = LIMITS["short_phrase_words"]


def words_of(text: str) -> str:
    """The text in lower case, without accents, and with one space between words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", text[:200])
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced.lower()))
    parted = re.sub(r"[\x00-/:-@\[-`{-\xbf\u2010-\u2027]+", " ", bare)
    return unicodedata.normalize("NFC", parted).strip(" ")


def named_kind(words: str) -> SecretKind | None:
    """The kind of secret that the words name, if any.

    A phrase is about its last noun ("password hint"), a sentence about its first.
    """
    if WORDS["question"].search(words):
        return "password"
    for kind in _NAMED_KINDS:
        found = list(WORDS[kind].finditer(words))
        if not found:
            continue
        if words.count(" ") < _MAX_PHRASE_LENGTH:
            rest = words[found[-1].end() :]
        else:
            rest = words[: found[0].start()] if kind == "password" else ""
        if not WORDS["ordinary"].search(rest):
            return kind
    return None


def _hinted_kind(words: str) -> SecretKind | None:
    return next((kind for kind in _HINTED_KINDS if WORDS[f"weak_{kind}"].search(words)), None)


@lru_cache(maxsize=512)
def parameter_kind(name: str) -> tuple[SecretKind | None, bool]:
    """What a parameter of an address holds, and whether its name alone settles that."""
    words = words_of(name)
    kind = named_kind(words) or ("key" if WORDS["parameter"].search(words) else None)
    if kind or words in ("pass", "pin"):
        return kind or "password", True
    if WORDS["weak_parameter"].search(words):
        return ("code" if words.endswith("code") else "key"), False
    return None, False


def field_kind(target: Target) -> SecretKind | None:
    """The kind of secret that the field holds, if any."""
    if target.family != "field":
        return None
    attribute = target.attributes.get
    own = (target.name, attribute("placeholder", ""), attribute("name", ""), attribute("id", ""))
    type_ = attribute("type", "").lower()
    kind = _kind_from_markup(type_, attribute("autocomplete", "").lower(), own, target.label)
    return kind or (None if type_ in _NEVER_SECRET_TYPES else _kind_by_topic(target))


def _kind_by_topic(target: Target) -> SecretKind | None:
    """What a field holds, when only the text around it tells."""
    name, texts = target.name or target.label, (target.label, target.section, target.near)
    called, is_phrase = words_of(name), TOPICS["key_phrase"].search
    is_part = WORDS["phrase_part"].search(called) or is_phrase(name)
    if is_part and not WORDS["ordinary"].search(called) and any(map(is_phrase, (name, *texts))):
        return "key"
    if WORDS["answer"].search(called) and any(map(_is_question, texts)):
        return "password"
    asks = WORDS["asks"].search(called) or re.search("[?\uff1f]", name)
    return "password" if asks and _is_question(target.section) else None


def _is_question(text: str) -> bool:
    return any(WORDS[rule].search(words_of(text)) for rule in ("questions", "question"))


@lru_cache(maxsize=512)
def _kind_from_markup(
    type_: str, autocomplete: str, own: tuple[str, ...], label: str
) -> SecretKind | None:
    if "cc-number" in autocomplete or "cc-csc" in autocomplete:
        return "card"
    clues = [words_of(each) for each in own if each]
    named = next(filter(None, map(named_kind, clues)), None)
    if "one-time-code" in autocomplete:
        return "card" if named == "card" else "code"
    if type_ == "password" or "current-password" in autocomplete:
        return named or "password"
    if type_ in _NEVER_SECRET_TYPES:
        return None
    return _kind_from_words(clues, words_of(label), "new-password" in autocomplete)


def _kind_from_words(clues: list[str], beside: str, new_password: bool) -> SecretKind | None:
    # An id often carries its form's name, so what the user reads comes first.
    for clue in clues:
        if kind := named_kind(clue):
            return kind
        if WORDS["ordinary"].search(clue) and not WORDS["weak_code"].search(clue):
            return None
    # Sites also use this token to switch autofill off, so it counts only after the words.
    if new_password:
        return "password"
    if kind := named_kind(beside):
        return kind
    if WORDS["ordinary"].search(beside) and not WORDS["asking"].search(beside):
        return None
    phrases = [each for each in (*clues, beside) if each.count(" ") < _MAX_PHRASE_LENGTH]
    return next(filter(None, map(_hinted_kind, phrases)), None)
