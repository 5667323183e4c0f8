"""The extension's `redaction/rules.js`, compiled, so that page and daemon share the rules."""

import re
from importlib.resources import files

_SOURCE = (files("alloyd.extension") / "redaction" / "rules.js").read_text(encoding="utf-8")


def _section(title: str) -> dict[str, str]:
    body = _SOURCE.split(f"\n  {title}: {{\n")[1].split("\n  },\n")[0]
    rules = re.findall(r"(\w+): String\.raw`([^`]*)`", body)
    return {name: "".join(rule.split()) for name, rule in rules}


_PARTS = _section("parts")


def _expanded(rule: str) -> str:
    return re.sub(r"«(\w+)»", lambda part: f"(?:{_expanded(_PARTS[part[1]])})", rule)


def _compiled(title: str, ignores_case: bool = False) -> dict[str, re.Pattern[str]]:
    # JavaScript's \d, \w and \b know only ASCII.
    return {
        name: re.compile(
            _expanded(rule),
            re.ASCII | (re.IGNORECASE if ignores_case or name.endswith("Cue") else 0),
        )
        for name, rule in _section(title).items()
    }


VALUES = _compiled("values")
NUMBERS = _compiled("numbers")
SHAPES = _compiled("shapes")
WORDS = _compiled("words")
TOPICS = _compiled("topics", ignores_case=True)
NEARBY = _compiled("nearby")
PHRASE_WORDS = frozenset(_section("lists")["phrase_words"].split(","))
IBAN_LENGTHS = {
    country: int(length)
    for length, countries in re.findall(r"(\d+)(\D+)", _section("ibans")["lengths"])
    for country in re.findall("..", countries)
}
