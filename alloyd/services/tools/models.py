"""All that an assistant learns: what a tool takes, and what a call of it gave."""

import re
from collections import Counter
from collections.abc import Sequence

from alloyd.domain.base import Frozen
from alloyd.domain.commitments import may_change_a_site
from alloyd.domain.workflows import Parameter, Workflow
from alloyd.runner.preflight import commits_of
from alloyd.services.files.tables import list_tables
from alloyd.services.runs.log import SHORT_ID, Run
from alloyd.services.workflows.repository import SavedWorkflow

MAX_ROWS = 1000
MAX_RESULT_LENGTH = 10_000
_MAX_NAME_LENGTH = 48
"""Models take names of 64 characters, and a client puts the server's name in front."""
_ONLY_THE_USER = "; it needs the user, who can approve it in Alloy by resuming the run {run}"


class OfferedTool(Frozen):
    name: str
    """The workflow's name, in the characters that every assistant takes."""
    workflow: str
    workflow_id: str
    description: str
    parameters: list[Parameter]
    """Never a secret or a file."""
    changes: bool
    """A run may change a site."""
    approved: bool
    """Its changes are made without asking."""
    lapsed: bool
    """It was approved, and has since been edited to change something else."""


class ToolResult(Frozen):
    run: str
    status: str
    reason: str | None
    result: str
    outputs: dict[str, str]
    """Without `table`."""
    table: list[dict[str, str]] | None
    """The first loop's table, up to 1,000 rows."""
    rows_left_out: int
    files: tuple[str, ...]


def tool_names(offered: Sequence[SavedWorkflow]) -> list[str]:
    """A name for each. One that would be empty or shared ends in the workflow's id."""
    plain = (re.sub(r"[^A-Za-z0-9_-]+", "_", each.workflow.name) for each in offered)
    names = [name.strip("_")[:_MAX_NAME_LENGTH] for name in plain]
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name or 'workflow'}_{saved.id[:6]}"
        for name, saved in zip(names, offered, strict=True)
    ]


def tool_of(name: str, saved: SavedWorkflow, approved: bool, lapsed: bool) -> OfferedTool:
    workflow = saved.workflow
    commits = commits_of(workflow, {})
    changes = may_change_a_site(workflow)
    lines = [
        f"Runs the user's browser workflow “{workflow.name}” on {', '.join(workflow.sites())}.",
        f"Its parts: {'; '.join(node.name for node in workflow.in_order())}.",
        *(f"It changes {each.site}: {each.words}." for each in commits),
    ]
    if changes and not approved:
        lines.append("A call makes no change by itself: the user approves that in Alloy.")
    return OfferedTool(
        name=name,
        workflow=workflow.name,
        workflow_id=saved.id,
        description="\n".join(lines),
        # With a file parameter, a caller could send any file of the user's to the site.
        parameters=[each for each in workflow.parameters if each.kind not in ("secret", "file")],
        changes=changes,
        approved=approved,
        lapsed=lapsed,
    )


def result_of(run: Run, workflow: Workflow) -> ToolResult:
    name, table = next(iter(list_tables(workflow, run.outputs).items()), (None, None))
    reason = run.reason
    for remedy in run.remedies:
        if reason and remedy.code == "approve":
            reason = reason.replace(remedy.text, _ONLY_THE_USER.format(run=run.id[:SHORT_ID]))
    return ToolResult(
        run=run.id[:SHORT_ID],
        status=run.status,
        reason=reason,
        result=run.result[:MAX_RESULT_LENGTH] + "…" * (len(run.result) > MAX_RESULT_LENGTH),
        outputs={key: text for key, text in run.outputs.items() if key != name},
        table=table.rows[:MAX_ROWS] if table else None,
        rows_left_out=len(table.rows[MAX_ROWS:]) if table else 0,
        files=run.files,
    )
