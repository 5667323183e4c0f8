"""Reads the bytes of a CSV or .xlsx file into grids of cells."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from alloyd.errors import UsageError
from alloyd.sheets.grid import MAX_MB, Cell, Grid, grid_of
from alloyd.sheets.workbook import tabs

_SEPARATORS = ",;\t|"
_OLD_OR_LOCKED_WORKBOOK = b"\xd0\xcf\x11\xe0"
_ADVICE = "save it as “CSV UTF-8” or .xlsx."
_GARBLED = re.compile(
    r"[\x00\ufffd]|[À-ÿ]{4}|[ÂÃ][^\x00-\x7fÀ-ÿ]|[a-z][ŠŽŸŒ]|[A-Z]Ÿ"
    r"|[^\W\d][ƒ†‡\u02c6‰¡-©«¬¯±-³¶\xb8¹¼-¿][^\W\d]|£[a-zó]"
)
"""What text in another encoding looks like when it is read as Windows-1252."""


def grids(content: bytes) -> list[Grid]:
    """Each visible tab of a workbook, or text as each separator would divide it."""
    if len(content) > MAX_MB * 2**20:
        raise UsageError(f"The sheet is over {MAX_MB} MB; split it.")
    if content.startswith(_OLD_OR_LOCKED_WORKBOOK):
        raise UsageError("The sheet is an old .xls or has a password; save it as plain .xlsx.")
    if content.startswith(b"PK\x03\x04"):
        return tabs(content)
    text = _decoded(content)
    return [grid_of(_divided(text, each)) for each in _SEPARATORS if each == "," or each in text]


def _decoded(content: bytes) -> str:
    with suppress(UnicodeError):
        return content.decode(json.detect_encoding(content)).encode().decode()
    # Excel's plain "CSV" on Windows, in western Europe and the Americas.
    text = content.decode("cp1252", errors="replace")
    if garbled := _GARBLED.search(text):
        line = text.count("\n", 0, garbled.start()) + 1
        raise UsageError(f"Row {line} of the sheet is not UTF-8 or western Windows text; {_ADVICE}")
    import chardet

    # On a few names the guess is too weak to decode by, so it only ever leads to a refusal.
    guess = chardet.detect(content, max_bytes=len(content), include_encodings=["cp1252", "cp1250"])
    if content.decode(guess["encoding"] or "cp1252", errors="replace") != text:
        raise UsageError(
            f"The sheet's accented letters could be western or central European; {_ADVICE}"
        )
    return text


def _divided(text: str, separator: str) -> Iterator[list[Cell]]:
    # Spaces after a closing quote would otherwise count as a broken quote.
    text = re.sub(
        rf'(?<!")((?:"")*") +(?={re.escape(separator)}|\r|$)', r"\1", text, flags=re.MULTILINE
    )
    file = io.StringIO(text, newline="")
    for row in csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True):
        yield list(row)
