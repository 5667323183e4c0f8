"""Hides secrets whose values are known, however a page, an address or an error spells them."""

import re
from collections.abc import Iterable
from functools import cache
from html.entities import html5

from alloyd.parsing.meaning import whole

HOLE = "•••"
SHORTEST_SECRET = 4
"""A shorter secret, such as a card's code, is also found in ordinary text."""
_SHORTEST_DISTINCTIVE = 6
_CONTROL_ESCAPES = {"\n": r"\\n", "\r": r"\\r", "\t": r"\\t"}


class Scrubber:
    """A function from a text to that text with `hole` in place of each secret.

    With `spares_words`, a secret such as "admin", which may be the site's own word too, is hidden
    only as the value of a parameter in an address.
    """

    def __init__(
        self, secrets: Iterable[str], hole: str = HOLE, spares_words: bool = False
    ) -> None:
        longest_first = sorted({each.strip() for each in secrets} - {""}, key=len, reverse=True)
        options = (_pattern(each, spares_words) for each in longest_first)
        self._pattern = re.compile("|".join(options) or "(?!)")
        self._hole = hole

    def __call__(self, text: str) -> str:
        return self._pattern.sub(self._hole, text)


def _pattern(secret: str, spares_words: bool) -> str:
    is_word = secret.isalpha() and (secret.islower() or secret.istitle())
    # The password "orders" is no reason to hide the heading "Orders".
    spelled = (
        f"{_spelled(secret)}|{_spelled(secret.upper())}" if is_word else f"(?i:{_spelled(secret)})"
    )
    if spares_words and (is_word or len(secret) < _SHORTEST_DISTINCTIVE):
        return f"(?<==)(?:{spelled})(?=[&#]|$)"
    if len(secret) < SHORTEST_SECRET and secret.isascii() and secret.isalnum():
        return f"(?i:{whole(secret).pattern})"
    return spelled


def _spelled(secret: str) -> str:
    """Each character is matched by itself, as encoders differ in which ones they escape."""
    spaces = "|".join(map(_character, dict.fromkeys(" \xa0" + "".join(re.findall(r"\s", secret)))))
    words = ("".join(map(_character, word)) for word in secret.split())
    return rf"(?:[\s+]|%2[Bb]|(?!\s)(?:{spaces}))+".join(words)


@cache
def _character(character: str) -> str:
    """Matches it plain, percent-encoded up to three times, or escaped for HTML, JSON or Python."""
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    escapes = [
        "".join(f"%(?:25){{0,2}}{byte:02x}" for byte in character.encode(errors="replace")),
        f"&(?:amp;)?(?:#0*{code};|#x0*{code:x};"
        + "".join(f"|{name}" for name, each in html5.items() if each == character and ";" in name)
        + ")",
        "".join(rf"\\u{unit}" for unit in units),
        rf"\\x{code:02x}",
        _CONTROL_ESCAPES.get(character, r"\\" + re.escape(character)),
    ]
    return f"(?:(?i:{'|'.join(escapes)})|{re.escape(character)})"
