"""Applies an Excel number format where it is part of the value, as for a postcode's zeros."""

import re
from decimal import Decimal

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|.')
_LIMIT = re.compile(r"\[([<>])(=?)(\d{1,20})\]")
_THOUSANDS = re.compile(r"#+([ '’\xa0]###)*[ '’\xa0]##0")
_MAX_LENGTH = 255
"""Of a format, as in Excel."""


def formatted(value: float, number_format: str) -> str | Decimal:
    """The number with the zeros and gaps that its format shows, and every digit that it hides."""
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if number_format == "General":
        return number
    tokens = _section(number_format[:_MAX_LENGTH], number)
    if "%" in tokens:
        return f"{(number * 100).normalize():f}%"
    if decimals := re.search(r"[0#]\.(0+)", "".join(each for each in tokens if len(each) == 1)):
        padded = Decimal(f"{number:.{len(decimals[1])}f}")
        return padded if padded == number else number
    if number == int(number) and number >= 0 and _is_code(tokens):
        return _filled(tokens, str(int(number)))
    return number


def _section(number_format: str, number: Decimal) -> list[str]:
    """The tokens of the first section whose condition holds, without colours and padding."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    fitting = (each for each in sections if all(_holds(token, number) for token in each))
    return [token for token in next(fitting, []) if token[0] not in "[_*"]


def _holds(token: str, number: Decimal) -> bool:
    if not (limit := _LIMIT.fullmatch(token)):
        return True
    bound = int(limit[3])
    return bool(limit[2]) if number == bound else (number < bound) == (limit[1] == "<")


def _literal(token: str) -> str:
    return token.removeprefix("\\").strip('"')


def _is_code(tokens: list[str]) -> bool:
    """Whether it lays out digits, as for a postcode or a phone, and is no format of an amount."""
    places = [place for place, token in enumerate(tokens) if token in ("0", "#")]
    if not places or {".", ",", "?", "E"} & set(tokens):
        return False
    digits = "".join(map(_literal, tokens[places[0] : places[-1] + 1]))
    return not (re.fullmatch("#*0?", digits) or _THOUSANDS.fullmatch(digits))


def _filled(tokens: list[str], digits: str) -> str:
    """Digits fill the places from the right, and the first place takes all that are left."""
    first = next(place for place, token in enumerate(tokens) if token in ("0", "#"))
    text = ""
    for place, token in reversed(list(enumerate(tokens))):
        if token in ("0", "#"):
            taken, digits = (digits, "") if place == first else (digits[-1:], digits[:-1])
            text = (taken or token.strip("#")) + text
        else:
            text = _literal(token) + text
    return text
