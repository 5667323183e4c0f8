"""A workflow with a loop, and runs of it that give scripted rows in place of a browser."""

from alloyd.domain.flow import Loop
from alloyd.domain.runs import RunFinished
from alloyd.runner import graph
from alloyd.sheets.safe_csv import as_csv
from support.actions import compiled, go, select


def listing(**loop):
    workflow = compiled(go("/parts"), select("Bolt")).but(name="Report")
    first = workflow.nodes[0].but(loop=Loop(item="part", table="table", **loop))
    return workflow.but(nodes=(first, *workflow.nodes[1:]))


def script_rows(monkeypatch, *runs, status="succeeded", downloads=()):
    """Each of `runs` names the rows of one run."""
    coming = list(runs)

    async def execute(workflow, inputs, browsers, report):
        rows = [{"part": name, "outcome": "succeeded"} for name in coming.pop(0)]
        table = as_csv(["part", "outcome"], rows)
        inputs.downloads.mkdir(parents=True)
        for name in ("table.csv", *downloads):
            (inputs.downloads / name).write_text(name)
        reason = None if status == "succeeded" else "The list was cut short."
        return RunFinished(status=status, reason=reason, outputs={"table": table})

    monkeypatch.setattr(graph, "execute", execute)
