"""How alike two fingerprints are, from 0 to 1. Every weight is named here."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import urlsplit

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from alloyd.domain.targets import Target
from alloyd.parsing.meaning import deed, means_the_same, words

WEIGHTS = {
    "name": 3.0,
    "label": 1.5,
    "column": 1.5,
    "identity": 2.0,
    "href": 2.0,
    "hints": 1.0,
    "tag": 1.5,
    "family": 0.75,
    "role": 0.75,
    "type": 0.5,
    "classes": 1.0,
    "near": 1.0,
    "section": 1.0,
    "region": 0.5,
    "path": 1.0,
    "position": 1.0,
    "size": 0.75,
}
ANCHORS = {
    "wording": 1.0,
    "identity": 0.85,
    "href": 0.85,
    "deed": 0.95,
    "hints": 0.75,
    "classes": 0.7,
    "looks": 0.75,
}
"""A redesign keeps few features, but nearly always one that is enough by itself."""
ANCHOR_SHARE = 0.5
HALF_WAY_PIXELS = 150

_IDENTITY = re.compile(r"id|name|data-.*")
_HINTS = ("placeholder", "title", "alt", "autocomplete", "value", "icon")
_GENERATED = re.compile(
    r"\d{3}|(\d[a-z]+){2}|^[:«_]r|^(ember|ext|mui|radix|react|css|sc)\b", re.IGNORECASE
)


def likeness(old: Target, new: Target) -> float:
    found = features(old, new)
    mean = sum(WEIGHTS[key] * value for key, value in found.items())
    mean /= sum(WEIGHTS[key] for key in found)
    return (1 - ANCHOR_SHARE) * mean + ANCHOR_SHARE * _anchor(old, new, found)


def features(old: Target, new: Target) -> dict[str, float]:
    """Only those that the old element had."""
    given, now = old.attributes, new.attributes
    hints = [key for key in _HINTS if key in given]
    found = {
        "name": wording(old.name, new.name) if old.name else None,
        "label": wording(old.label, new.label) if old.label else None,
        "column": wording(old.column, new.column) if old.column else None,
        "identity": _best(_code(given[key], now.get(key, "")) for key in _marks(old)),
        "href": _address(given["href"], now.get("href", "")) if _leads(old) else None,
        "hints": _best(_code(given[key], now.get(key, "")) for key in hints),
        "tag": float(old.tag == new.tag) if old.tag else None,
        "family": float(old.family == new.family),
        "role": float(old.role == new.role) if old.role else None,
        "type": float(given["type"] == now.get("type")) if "type" in given else None,
        "classes": _overlap(" ".join(old.classes), " ".join(new.classes)) if old.classes else None,
        "near": _overlap(old.near, new.near) if old.near else None,
        "section": wording(old.section, new.section) if old.section else None,
        "region": float(old.region == new.region),
        "path": _path(old.path, new.path) if old.path else None,
        "position": _position(old, new) if any(old.box) and any(new.box) else None,
        "size": _size(old, new) if any(old.box) and any(new.box) else None,
    }
    return {key: value for key, value in found.items() if value is not None}


def _anchor(old: Target, new: Target, found: dict[str, float]) -> float:
    is_input = old.family in ("field", "list", "file")
    ours = [old.name] if old.name and not is_input else [old.name, old.label]
    theirs = [new.name] if old.name and not is_input else [new.name, new.label]
    looks = [found[key] for key in ("classes", "path", "tag", "near") if key in found]
    strengths = {
        "wording": max((wording(a, b) for a in ours for b in theirs if a and b), default=0.0),
        "identity": float(any(old.attributes[k] == new.attributes.get(k) for k in _marks(old))),
        "classes": float(not old.name and _has_same_classes(old, new)),
        "deed": float(old.role == new.role == "button" and _has_same_deed(old, new)),
        "href": found.get("href", 0.0) ** 2,
        "hints": found.get("hints", 0.0) ** 2 * (not old.name),
        "looks": (sum(looks) / max(len(looks), 2)) ** 2 * (1.0 if not old.name else 0.5),
    }
    return max(ANCHORS[key] * value for key, value in strengths.items())


def _marks(target: Target) -> list[str]:
    """Its identifying attributes that a person chose, and so may be the same tomorrow."""
    given = target.attributes
    return [key for key in given if _IDENTITY.fullmatch(key) and not _GENERATED.search(given[key])]


def _has_same_classes(old: Target, new: Target) -> bool:
    return bool(old.classes) and old.tag == new.tag and set(old.classes) == set(new.classes)


def _has_same_deed(old: Target, new: Target) -> bool:
    return deed(old.name) is not None and means_the_same(old.name, new.name)


def shares_identity(old: Target, new: Target) -> bool:
    """They bear the same mark, and it is no row number."""
    return any(
        value == new.attributes.get(key) and not re.search(r"\d", value)
        for key, value in old.attributes.items()
        if _IDENTITY.fullmatch(key) or (key == "href" and _leads(old))
    )


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    return tuple(words(text))


def wording(old: str, new: str) -> float:
    """1 only for the same words. A longer or reworded text earns less."""
    ours, theirs = _words(old), _words(new)
    if ours == theirs:
        return float(bool(ours) or old == new)
    shared = len(set(ours) & set(theirs)) / max(min(len(set(ours)), len(set(theirs))), 1)
    spelling = fuzz.ratio("".join(ours), "".join(theirs)) / 100
    return 0.9 * max(spelling**2, 0.4 * shared + 0.6 * _overlap(old, new))


def _overlap(old: str, new: str) -> float:
    ours, theirs = set(_words(old)), set(_words(new))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _code(old: str, new: str) -> float:
    return 1.0 if old == new else 0.8 * (fuzz.ratio(old.lower(), new.lower()) / 100) ** 2


def _leads(target: Target) -> bool:
    return not re.match(r"#?$|javascript:", target.attributes.get("href", ""))


def _address(old: str, new: str) -> float:
    if old == new or not new:
        return float(old == new)
    try:
        ours, theirs = (urlsplit(each)._replace(scheme="", query="") for each in (old, new))
    except ValueError:
        return 0.0
    return 0.92 * _code(ours.geturl().rstrip("/"), theirs.geturl().rstrip("/"))


def _path(old: str, new: str) -> float:
    exact = Indel.normalized_similarity(old.split("/"), new.split("/"))
    tags = Indel.normalized_similarity(re.findall(r"/([^[/]+)", old), re.findall(r"/([^[/]+)", new))
    return (exact + tags) / 2


def _position(old: Target, new: Target) -> float:
    return HALF_WAY_PIXELS / (HALF_WAY_PIXELS + math.dist(old.box[:2], new.box[:2]))


def _size(old: Target, new: Target) -> float:
    sides = zip(old.box[2:], new.box[2:], strict=True)
    return math.prod(min(one, other) / max(one, other, 1) for one, other in sides)


def _best(values: Iterable[float]) -> float | None:
    """Mostly the best of them, but one that differs still costs."""
    found = list(values)
    return 0.8 * max(found) + 0.2 * min(found) if found else None
