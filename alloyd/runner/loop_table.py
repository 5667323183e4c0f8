"""The table that a loop gives: its list's columns, what each row's steps read, and its outcome."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from alloyd.domain.runs import RowFinished
from alloyd.runner.survey import Survey, SurveyedRow, unused
from alloyd.sheets.safe_csv import as_csv


@dataclass(slots=True)
class TableLine:
    row: SurveyedRow
    end: RowFinished | None = None
    """None for a row that was only copied."""
    read: Mapping[str, str] = field(default_factory=dict)
    inner: Survey | None = None
    """The list on the row's own page."""


def table_csv(
    lines: Sequence[TableLine],
    listed: Sequence[str],
    read: Sequence[str],
    renamed: Mapping[str, str],
    safe: Callable[[str], str],
    *,
    has_outcomes: bool,
) -> str:
    """`renamed` gives a column another name, or with an empty one drops it."""
    inner = dict.fromkeys(name for line in lines if line.inner for name in line.inner.columns())
    parts = listed, read, inner, ("outcome", "reason") * has_outcomes
    sources: dict[tuple[int, str], str] = {}
    for place, names in enumerate(parts):
        for name in names:
            sources[place, name] = unused(name, sources.values())
    wanted = {name.casefold(): new for name, new in renamed.items()}
    columns: dict[tuple[int, str], str] = {}
    for source, name in sources.items():
        if new := wanted.get(name.casefold(), name):
            columns[source] = unused(safe(new), columns.values())

    def records() -> Iterator[dict[str, str]]:
        for line in lines:
            end = line.end
            outcome: dict[str, str] = {"outcome": end.status if end else "succeeded"}
            outcome["reason"] = (end and end.reason) or ""
            for own in [row.values for row in (line.inner.rows if line.inner else ())] or [{}]:
                values = line.row.values, line.read, own, outcome
                yield {new: safe(values[at].get(old, "")) for (at, old), new in columns.items()}

    return as_csv(list(columns.values()), records())
