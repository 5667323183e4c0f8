"""A batch's sheet given back, with each row's status, reason and outputs."""

from typing import Literal

from alloyd.services.batches.log import BatchState
from alloyd.sheets.exported import RESULT_HEADINGS
from alloyd.sheets.writing import csv_file, distinct, xlsx_file

Format = Literal["csv", "xlsx"]


def output(ledger: BatchState, form: Format) -> bytes:
    ends = [ledger.rows[each.row] for each in ledger.sheet.rows]
    outputs = list(dict.fromkeys(name for end in ends for name in end.outputs))
    # Whoever reads the file looks for `status`, so a column of the sheet gives way to it.
    headings = distinct([*RESULT_HEADINGS, *ledger.sheet.headings, *outputs])[
        len(RESULT_HEADINGS) :
    ]
    headings[len(ledger.sheet.headings) : len(ledger.sheet.headings)] = RESULT_HEADINGS
    rows = (
        [*row.cells, end.status, end.reason or "", end.result]
        + [end.outputs.get(name, "") for name in outputs]
        for row, end in zip(ledger.sheet.rows, ends, strict=True)
    )
    return (xlsx_file if form == "xlsx" else csv_file)(headings, rows)
