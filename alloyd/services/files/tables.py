"""Finds the tables among a run's outputs."""

import re
from collections.abc import Mapping

from alloyd.domain.workflows import Workflow
from alloyd.sheets.collected import Table

_DOWNLOAD = re.compile(r"download(_\d+)?")


def list_tables(workflow: Workflow, outputs: Mapping[str, str]) -> dict[str, Table]:
    """The table of each loop that ran, by the name of its output."""
    names = [node.loop.table for node in workflow.in_order() if node.loop]
    return {name: Table.from_csv(outputs[name]) for name in names if name in outputs}


def tables_of(workflow: Workflow, outputs: Mapping[str, str]) -> dict[str, Table]:
    """The loops' tables or, in a workflow with no loop, one row of the values that it read."""
    if any(node.loop for node in workflow.nodes):
        return list_tables(workflow, outputs)
    row = {name: text for name, text in outputs.items() if not _DOWNLOAD.fullmatch(name)}
    return {"values": Table(list(row), [row])} if row else {}
