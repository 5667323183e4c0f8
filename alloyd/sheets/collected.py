"""The table that a run collected, as a CSV, .xlsx or JSON file, new or appended to."""

import csv
import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from alloyd.errors import AlloyError
from alloyd.sheets.safe_csv import inert
from alloyd.sheets.writing import csv_file, distinct, put_row, xlsx_file

Format = Literal["csv", "xlsx", "json"]
FORMATS: dict[str, Format] = {".csv": "csv", ".xlsx": "xlsx", ".json": "json"}
_BOM = "\ufeff"
_LOST_ON_SAVING = ("xl/charts/", "xl/drawings/drawing", "xl/pivot", "xl/slicer")
"""Parts of a workbook that openpyxl would drop or alter."""


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[dict[str, str]]

    @classmethod
    def from_csv(cls, text: str) -> Self:
        """Reads a loop's table, less the apostrophes that kept its cells from being formulas."""
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))
        lines = [list(map(_original, line)) for line in csv.reader(io.StringIO(text, newline=""))]
        columns = distinct(lines[0] if lines else ())
        return cls(columns, [dict(zip(columns, line, strict=False)) for line in lines[1:]])

    def file(self, form: Format) -> bytes:
        if form == "json":
            return _json_file(self.rows)
        cells = self._cells(self.columns)
        if form == "xlsx":
            return xlsx_file(self.columns, cells)
        # Excel reads UTF-8 only after a byte order mark.
        return _BOM.encode() + csv_file(self.columns, cells)

    def appended_to(self, old: bytes, form: Format) -> bytes:
        """The file with these rows below its own, each cell under the heading of its name.

        Raises AlloyError, with a clause, if the file is no such table.
        """
        if not old.strip():
            return self.file(form)
        append = {"csv": self._after_csv, "xlsx": self._after_xlsx, "json": self._after_json}
        try:
            return append[form](old)
        except (ValueError, KeyError, SyntaxError, csv.Error, zipfile.BadZipFile):
            kind = "CSV in UTF-8" if form == "csv" else f"a .{form} table"
            raise AlloyError(f"it is not {kind}") from None

    def _cells(self, columns: Sequence[str]) -> list[list[str]]:
        return [[row.get(name, "") for name in columns] for row in self.rows]

    def _merged(self, headings: Sequence[str]) -> list[str]:
        """A file's headings, followed by the columns that it lacks."""
        if self.columns[0] not in headings:
            raise AlloyError(f"it holds another table, with no column “{self.columns[0]}”")
        return [*headings, *(name for name in self.columns if name not in headings)]

    def _after_csv(self, old: bytes) -> bytes:
        text = old.decode("utf-8-sig")
        # A spreadsheet may have saved it with the separator of its own region.
        separator = max(",;\t", key=text.splitlines()[0].count)
        headings, *lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        columns = self._merged(list(map(_original, headings)))
        new = io.StringIO()
        csv.writer(new, delimiter=separator, lineterminator="\n").writerows(
            [map(inert, columns), *lines, *(map(inert, row) for row in self._cells(columns))]
        )
        return (_BOM + new.getvalue()).encode()

    def _after_xlsx(self, old: bytes) -> bytes:
        from openpyxl import load_workbook

        parts = zipfile.ZipFile(io.BytesIO(old)).namelist()
        if any(part.startswith(_LOST_ON_SAVING) for part in parts):
            raise AlloyError("it has charts, pictures or pivot tables, which would be lost")
        book = load_workbook(io.BytesIO(old), rich_text=True)
        tab = book.worksheets[0]
        headings = [str(cell.value or "") for cell in tab[1]]
        columns = self._merged(headings)
        put_row(tab, 1, columns[len(headings) :], len(headings) + 1)
        last = max(n for n, row in enumerate(tab.values, 1) if any(v is not None for v in row))
        for number, row in enumerate(self._cells(columns), last + 1):
            put_row(tab, number, row)
        new = io.BytesIO()
        book.save(new)
        return new.getvalue()

    def _after_json(self, old: bytes) -> bytes:
        rows = json.loads(old)
        if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
            raise ValueError
        if rows:
            self._merged(list(rows[0]))
        return _json_file([*rows, *self.rows])


def _original(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and inert(cell[1:]) == cell else cell


def _json_file(rows: Sequence[object]) -> bytes:
    return (json.dumps(rows, ensure_ascii=False, indent=2) + "\n").encode(errors="replace")
