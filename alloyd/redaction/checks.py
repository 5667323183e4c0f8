"""Check digits, which tell a card or an id from an order number. The twin of `checks.js`."""

from collections.abc import Callable


def luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(each // 10 + each % 10 for each in doubled) % 10 == 0


def iban(code: str) -> bool:
    return int("".join(str(int(each, 36)) for each in code[4:] + code[:4])) % 97 == 1


def _spain(code: str) -> bool:
    number = int(code[:8].translate(str.maketrans("XYZ", "012")))
    return "TRWAGMYFPDXBNJZSQVHLCKE"[number % 23] == code[8]


def _china(code: str) -> bool:
    total = sum(int(digit) * 2 ** (17 - place) for place, digit in enumerate(code[:17]))
    return "10X98765432"[total % 11] == code[17]


def _finland(code: str) -> bool:
    return "0123456789ABCDEFHJKLMNPRSTUVWXY"[int(code[:6] + code[-4:-1]) % 31] == code[-1]


BY_RULE: dict[str, Callable[[str], bool]] = {
    "identifier_spain": _spain,
    "identifier_france": lambda code: 97 - int(code[:13]) % 97 == int(code[13:]),
    "identifier_china": _china,
    "identifier_sweden": lambda code: luhn(code[-10:]),
    "identifier_finland": _finland,
}
