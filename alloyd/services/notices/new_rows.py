"""Words the notice that names the new rows which a scheduled run found."""

from collections.abc import Iterator, Mapping

from alloyd.domain.wording import quoted
from alloyd.domain.workflows import Workflow
from alloyd.sheets.collected import Table

MAX_NAMED = 10
_MAX_NAME_LENGTH = 90


def new_rows(workflow: Workflow, outputs: Mapping[str, str]) -> Iterator[str]:
    """Yields a message for each loop that takes only new rows, and found some."""
    for loop in (node.loop for node in workflow.in_order()):
        if not (loop and loop.only_new):
            continue
        table = Table.from_csv(outputs.get(loop.table, ""))
        if rows := [row for row in table.rows if not _was_skipped(row)]:
            names = [quoted(_name(row), _MAX_NAME_LENGTH) for row in rows[:MAX_NAMED]]
            more = f", and {len(rows) - MAX_NAMED:,} more" * (len(rows) > MAX_NAMED)
            yield f"{len(rows):,} new row{'s' * (len(rows) > 1)}: {', '.join(names)}{more}."


def _was_skipped(row: Mapping[str, str]) -> bool:
    return row.get("outcome") == "skipped"


def _name(row: Mapping[str, str]) -> str:
    """The row's cells, since any of them may be what tells it from the others."""
    cells = (text for column, text in row.items() if text and column != "outcome")
    return " · ".join(text for text in cells if not text.startswith(("http://", "https://")))
