"""The extension's `redaction/rules.js`, compiled, so that page and daemon share the rules."""

import re
from importlib.resources import files

_SOURCE = (files("alloyd.extension") / "redaction" / "rules.js").read_text(encoding="utf-8")


def _section(title: str) -> dict[str, str]:
    body = _SOURCE.split(f"\n    {title}: {{\n")[1].split("\n    },\n")[0]
    rules = re.findall(r"(\w+): String\.raw`([^`]*)`", body)
    return {name: "".join(rule.split()) for name, rule in rules}


def _compiled(title: str) -> dict[str, re.Pattern[str]]:
    # JavaScript's \d, \w and \b know only ASCII.
    return {
        name: re.compile(rule, re.ASCII | (re.IGNORECASE if name.endswith("Cue") else 0))
        for name, rule in _section(title).items()
    }


VALUES = _compiled("values")
NUMBERS = _compiled("numbers")
SHAPES = _compiled("shapes")
WORDS = _compiled("words")
IBAN_LENGTHS = {
    country: int(length)
    for length, countries in re.findall(r"(\d+)(\D+)", _section("ibans")["lengths"])
    for country in re.findall("..", countries)
}
