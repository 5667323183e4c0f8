"""Shows a cell of a list on the stage, makes a loop of it, and reads the loop's table."""

import csv
import io

from alloyd.domain.conditions.reader import condition_in
from alloyd.domain.edits import SetConditions, SetLoop
from alloyd.editing.apply import edited
from alloyd.editing.loops import shape_of
from support.stage import Office
from support.workflow_page import bring, step

GROW = """<script>onclick = async event => {
  event.preventDefault();
  const [rows, more] = (await (await fetch(event.target.href)).text()).split('</table>');
  document.querySelector('tbody').insertAdjacentHTML('beforeend', rows);
  event.target.outerHTML = more;
}</script>"""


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


class StockList:
    """A site with a paged table of `rows`, and a daemon's workflow "Stock" that reads one cell.

    With `orders`, the workflow presses the row's button instead. While `grows` is set, the next
    rows are added below the others.
    """

    def __init__(self, servers, daemon, page_size=2, orders=False):
        self.rows = [("Ash", "Dock 1", "5"), ("Elm", "Dock 2", "6"), ("Fir", "Dock 1", "7")]
        self.site, self._size, self._orders = Office(servers), page_size, orders
        self.grows = False
        self.site.pages["/"] = self._page
        origin, path = self.site.url(""), "/html[1]/body[1]/table[1]/tbody[1]/tr[2]/td[1]"
        row = {"cells": list(self.rows[0]), "key": "Ash", "column": "Name", "shape": "tr."}
        row["columns"] = ["Name", "Place", "Price"]
        cell = {"tag": "td", "family": "text", "name": "Ash", "column": "Name", "rank": 0}
        target = {"tag": "button", "name": "Order", "column": "Do"} if orders else cell
        target |= {"within": row, "path": path + "/button[1]" * orders}
        work = step("work", "click" if orders else "read", origin, target=target)
        if orders:
            work["aim"]["row"] = [{"text": ["Ash"], "was": "Ash"}]
            sent = {"method": "POST", "url": f"{origin}/save", "kind": "fetch", "status": 200}
            work |= {"commits": True, "expect": {"requests": [sent]}}
        else:
            work["saves"] = "name"
        steps = [step("open", "navigate", origin, f"{origin}/"), work]
        bring(daemon, "Stock", [{"id": "stock", "name": "Go through stock", "steps": steps}])

    def _page(self, query):
        at = int(query.get("at", 0))
        button = "<td><button onclick=\"post({{name: '{}'}})\">Order</button>" * self._orders
        shown = self.rows[at : at + self._size]
        rows = "".join(f"<tr><td>{'<td>'.join(e)}{button.format(e[0])}" for e in shown)
        more = f"<a href=?at={at + self._size}>Next</a>" * (at + self._size < len(self.rows))
        if self.grows and at:
            return f"{rows}</table>{more}"
        more += GROW * self.grows
        return f"<table><tr><th>Name<th>Place<th>Price{'<th>Do' * self._orders}{rows}</table>{more}"
