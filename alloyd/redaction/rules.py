"""The rules of `extension/rules/secrets.json`, compiled. The extension reads the same file."""

import json
import re
from importlib.resources import files

_FOLDER = files("alloyd.extension") / "rules"
RULES = json.loads((_FOLDER / "secrets.json").read_bytes())
LIMITS: dict[str, int] = RULES["limits"]


def _expanded(rule: str | list[str]) -> str:
    lines = [rule] if isinstance(rule, str) else rule
    joined = "".join(line for line in lines if not line.startswith("// "))
    return re.sub(r"«(\w+)»", lambda part: f"(?:{_expanded(RULES['parts'][part[1]])})", joined)


def _compiled(section: str, ignores_case: bool = False) -> dict[str, re.Pattern[str]]:
    # JavaScript's \d, \w and \b know only ASCII.
    return {
        name: re.compile(
            _expanded(rule),
            re.ASCII | (re.IGNORECASE if ignores_case or name.endswith("Cue") else 0),
        )
        for name, rule in RULES[section].items()
        if name != "//"
    }


VALUES = _compiled("values")
NUMBERS = _compiled("numbers")
SHAPES = _compiled("shapes")
WORDS = _compiled("words")
TOPICS = _compiled("topics", ignores_case=True)
NEARBY = _compiled("nearby")
PHRASE_WORDS = frozenset(
    " ".join(json.loads((_FOLDER / "phrase-words.json").read_bytes())["words"]).split()
)
IBAN_LENGTHS = {
    country: int(length)
    for length, countries in RULES["iban_countries_by_length"].items()
    for country in countries.split()
}
