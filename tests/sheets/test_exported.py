"""A batch's output, given back as a sheet."""

import pytest

from alloyd.domain.workflows import Parameter
from alloyd.errors import UsageError
from alloyd.sheets.table import read_table
from alloyd.sheets.writing import csv_file, xlsx_file

PARAMETERS = [
    Parameter(name=name, kind="text", default="some words") for name in ("note", "reason")
]
HEADINGS = ["note", "Reason 2", "status", "reason", "result"]


def values(content):
    return [row.values for row in read_table(content, PARAMETERS).rows]


@pytest.mark.parametrize("write", [csv_file, xlsx_file])
@pytest.mark.parametrize("note", ["-5 off", "=1+1", "@ann", "+44 20 7946 0000", "'tis", "'007"])
def test_the_output_gives_the_values_of_its_sheet(write, note):
    content = write(HEADINGS, [[note, "late", "failed", "The site is down.", ""]])
    assert values(content) == [{"note": note, "reason": "late"}]


def test_a_sheet_of_the_users_own_keeps_those_headings():
    assert values(b"note,status,reason,result\nink,open,late,none") == [
        {"note": "ink", "reason": "late"}
    ]


@pytest.mark.parametrize("note", ["Pay with ⟦card:0a1b2c3d⟧", "•••"])
def test_a_redacted_cell_is_refused(note):
    with pytest.raises(UsageError, match=r"Row 2, column A .* was redacted"):
        values(csv_file(HEADINGS, [[note, "late", "failed", "", ""]]))
