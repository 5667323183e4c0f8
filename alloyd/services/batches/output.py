"""Writes a batch's results as CSV or .xlsx: its sheet, plus each row's status and outputs."""

from typing import Literal

from alloyd.services.batches.log import BatchState
from alloyd.sheets.exported import RESULT_HEADINGS
from alloyd.sheets.writing import csv_file, distinct, xlsx_file

Format = Literal["csv", "xlsx"]


def output(state: BatchState, form: Format) -> bytes:
    ends = [state.rows[each.row] for each in state.sheet.rows]
    outputs = list(dict.fromkeys(name for end in ends for name in end.outputs))
    # Whoever reads the file looks for `status`, so a column of the sheet gives way to it.
    own, added = state.sheet.headings, len(RESULT_HEADINGS)
    headings = distinct([*RESULT_HEADINGS, *own, *outputs])[added:]
    headings[len(own) : len(own)] = RESULT_HEADINGS
    rows = (
        [*row.cells, end.status, end.reason or "", end.result]
        + [end.outputs.get(name, "") for name in outputs]
        for row, end in zip(state.sheet.rows, ends, strict=True)
    )
    return (xlsx_file if form == "xlsx" else csv_file)(headings, rows)
