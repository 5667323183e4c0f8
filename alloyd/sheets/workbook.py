"""Reads the visible tabs of an .xlsx file, within limits on its size."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from alloyd.errors import UsageError
from alloyd.sheets.grid import Cell, Grid, grid_of
from alloyd.sheets.number_formats import formatted

MAX_UNPACKED_MB = 50
MAX_ELEMENTS = 2_500_000
"""XML elements in a tab, or in the workbook's texts."""
MAX_ELEMENTS_AT_ONCE = 100_000
"""In what openpyxl holds whole: one row, one text, or a part such as the styles."""
_RECORD = re.compile(rb"<(?:\w{1,20}:)?(?:(row)|si)\b([^<>]*)")
_ROW_NUMBER = re.compile(rb"""\sr=["'](\d+)""")
_HIDDEN = re.compile(rb"""\shidden=["'](1|true)""")
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")
_TOO_LARGE = "The workbook has too many cells or styles; save its table as CSV."


class _CheckedArchive(zipfile.ZipFile):
    """Measures each part before openpyxl parses it, and notes which rows it hides."""

    def __init__(self, content: bytes) -> None:
        super().__init__(io.BytesIO(content))
        self.hidden_rows: dict[str, frozenset[int]] = {}
        # zipfile never gives more of a member than its stated size.
        if sum(each.file_size for each in self.infolist()) > MAX_UNPACKED_MB * 2**20:
            raise UsageError(
                f"The sheet unpacks to over {MAX_UNPACKED_MB} MB; split it, or save as CSV."
            )

    def read(self, name: Any, *_: Any, **__: Any) -> bytes:
        return self._part(name, MAX_ELEMENTS_AT_ONCE)

    def open(self, name: Any, *_: Any, **__: Any) -> IO[bytes]:
        if name not in self.hidden_rows:
            self.hidden_rows[name] = frozenset(_hidden_rows(self._part(name, MAX_ELEMENTS)))
        return super().open(name)

    def _part(self, name: str, limit: int) -> bytes:
        with super().open(name) as file:
            xml = file.read(self.getinfo(name).file_size)
        _check_size(xml, 0, len(xml), limit)
        return xml


def tabs(content: bytes) -> list[Grid]:
    from openpyxl.reader.excel import ExcelReader

    try:
        with _CheckedArchive(content) as archive, warnings.catch_warnings(action="ignore"):
            file = io.BytesIO(content)
            reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
            reader.archive = archive
            reader.read()
            shown: list[Any] = [t for t in reader.wb.worksheets if t.sheet_state == "visible"]
            return [
                grid_of(_rows(tab), tab.title, archive.hidden_rows[tab._worksheet_path])
                for tab in shown
            ]
    except UsageError:
        raise
    except Exception:  # noqa: BLE001 - openpyxl passes on whatever its parsers raise
        raise UsageError("The sheet is not a sound .xlsx file; save it as .xlsx or CSV.") from None


def _check_size(xml: bytes, start: int, end: int, limit: int) -> None:
    if end - start > limit and xml.count(b"<", start, end) - xml.count(b"</", start, end) > limit:
        raise UsageError(_TOO_LARGE)


def _hidden_rows(xml: bytes) -> Iterator[int]:
    """The numbers of the hidden rows. Refuses a row or text that is too large on the way."""
    start = number = 0
    for record in _RECORD.finditer(xml):
        _check_size(xml, start, record.start(), MAX_ELEMENTS_AT_ONCE)
        start = record.start()
        if record[1]:
            stated = _ROW_NUMBER.search(record[2])
            number = int(stated[1]) if stated else number + 1
            if _HIDDEN.search(record[2]):
                yield number
    _check_size(xml, start, len(xml), MAX_ELEMENTS_AT_ONCE)


def _rows(tab: Any) -> Iterator[list[Cell]]:
    # Some programs state a wrong size, which would cut the table short.
    tab.reset_dimensions()
    for row in tab.iter_rows():
        yield ["" if cell.value is None else _cell(cell.value, cell.number_format) for cell in row]


def _cell(value: Cell | float, number_format: str) -> Cell:
    if isinstance(value, str):
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    return formatted(value, number_format) if isinstance(value, int | float) else value
