"""Shows a cell of a list on the stage, makes a loop of it, and reads the loop's table."""

import csv
import io

from alloyd.domain.conditions.reader import condition_in
from alloyd.domain.edits import SetConditions, SetLoop
from alloyd.editing.apply import edited
from alloyd.editing.loops import shape_of


def select(page, text):
    page.get_by_text(text, exact=True).first.select_text()
    page.keyboard.press("ControlOrMeta+c")
    page.wait_for_timeout(300)


def repeat(stage, only_if=None, **options):
    node = next(each.id for each in stage.workflow.nodes if each.loop or shape_of(each))
    asked = [SetLoop(op="set_loop", node=node, **options)]
    if only_if:
        asked += [SetConditions(op="set_conditions", node=node, conditions=[condition_in(only_if)])]
    stage.workflow, _ = edited(stage.workflow, asked)


def table_of(end):
    assert "table" in end.outputs, end.reason
    return list(csv.DictReader(io.StringIO(end.outputs["table"])))
