"""One or two rows are shown, and every row is done."""

from aiohttp import web

from alloyd.domain.edits import SetLoop
from alloyd.domain.runs import CommitSent, RowFinished
from alloyd.editing.apply import edited
from alloyd.runner.inputs import EarlierProgress
from support.lists import repeat, table_of
from support.stage import SAVED, field, form, press, type_in

BILLS = {f"Bill {n}": f"${n * 300:,}" for n in range(1, 8)}


def paged(bills, row, size=3):
    def page(query):
        number = int(query.get("page", 0))
        shown = list(bills.items())[number * size : (number + 1) * size]
        more = f"<a href=/?page={number + 1}>Next</a>" * (len(bills) > (number + 1) * size)
        rows = "".join(row.format(*each) for each in shown)
        return f"<table><tr><th>Bill<th>Amount<th>{rows}</table>{more}"

    return page


def paying(stage, bills):
    """Paying a bill takes it off the list."""

    def pay(fields):
        if fields["bill"] == "Bill 5" and "refuses" in bills:
            return "<p role=alert>It is disputed.</p>"
        del bills[fields["bill"]]
        return SAVED

    row = "<tr><td>{0}<td>{1}<td>" + form(
        "<input type=hidden name=bill value='{0}'>", "<button>Pay</button>"
    )
    stage.site.answer = pay
    stage.show(paged(bills, row), lambda page: page.get_by_role("button").first.click())


def test_values_are_collected_over_every_page_up_to_the_limit(stage):
    def task(page):
        for row in (1, 2):
            page.locator("tr").nth(row).locator("td").nth(1).click(click_count=3)
            page.wait_for_timeout(1100)

    stage.show(paged(BILLS, "<tr><td>{}<td>{}<td>"), task)
    repeat(stage)
    end = stage.run()
    assert {line["Bill"]: line["Amount"] for line in table_of(end)} == BILLS
    assert (stage.folder / "downloads/table.csv").read_text("utf-8-sig") == end.outputs["table"]
    repeat_node = stage.workflow.nodes[0].id
    stage.workflow, _ = edited(stage.workflow, [SetLoop(op="set_loop", node=repeat_node, limit=4)])
    end = stage.run()
    assert len(table_of(end)) == 4
    assert (end.status, "has 7 rows" in end.reason) == ("failed", True)


def test_a_list_of_plain_boxes_gives_each_row_its_own_values(stage):
    row = "<div class=bill><div><a href=#>{}</a></div><div class=foot><b>{}</b></div></div>"

    def task(page):
        for part in ("a", "b"):
            page.locator(part).first.select_text()
            page.keyboard.press("ControlOrMeta+c")
            page.wait_for_timeout(1100)

    stage.show("".join(row.format(*each) for each in BILLS.items()), task)
    repeat(stage)
    assert [(line["Text"], line["Foot"]) for line in table_of(stage.run())] == list(BILLS.items())


def test_a_list_that_shrinks_is_neither_skipped_nor_repeated(stage):
    bills = dict(BILLS)
    paying(stage, bills)
    repeat(stage, only_if="amount above 1000")
    assert [each["bill"] for each in stage.posted()] == ["Bill 4", "Bill 5", "Bill 6", "Bill 7"]
    ends = [each.status for each in stage.events if isinstance(each, RowFinished)]
    assert ends == ["skipped"] * 2 + ["succeeded"] * 4


def test_one_refused_row_fails_the_run_but_not_the_other_rows(stage):
    bills = {"Bill 1": "$1", "Bill 5": "$5", "refuses": "$6"}
    paying(stage, bills)
    repeat(stage)
    end = stage.run()
    assert (end.status, list(bills)) == ("failed", ["Bill 5"])
    assert "It is disputed" in end.reason
    assert [line["outcome"] for line in table_of(end)] == ["failed", "succeeded"]


def test_each_card_behind_load_more_is_opened_and_changed_once(stage):
    card = "<div class=job><a href=/job?n=${n}>Job ${n}</a><p>Open</p></div>"
    jobs = f"""<div id=list></div><button id=more onclick="load()">Load more</button><script>
    const left = ['Ash', 'Elm', 'Fir'];
    function load() {{
      for (const n of left.splice(0, 2)) list.insertAdjacentHTML('beforeend', `{card}`);
      more.hidden = !left.length;
    }} load()</script>"""

    def job(query):
        return form(field("Note") + f"<input type=hidden name=job value={query['n']}>")

    def task(page):
        for name in ("Job Ash", "Job Elm"):
            page.get_by_text(name).click()
            type_in(page, "Note", "Seen")
            press(page, "Save")
            page.get_by_text("Load more").wait_for()
            page.wait_for_timeout(200)

    stage.site.answer = lambda _: web.Response(status=303, headers={"Location": "/"})
    stage.show({"/": jobs, "/job": job}, task)
    repeat(stage)
    assert [each["job"] for each in stage.posted()] == ["Ash", "Elm", "Fir"]
    first = next(each.step for each in stage.events if isinstance(each, CommitSent))
    stage.site.posts.clear()
    resumed = stage.posted(earlier=EarlierProgress(commits=frozenset([first])))
    assert [each["job"] for each in resumed] == ["Elm", "Fir"]


def test_a_toolbar_that_a_rows_page_draws_twice_is_not_taken_for_the_list(stage):
    tools = "<div class=tools><a href=#note>Edit</a> <a href=#>Watch</a> <a href=#>Print</a></div>"

    def bill(query):
        note = form(field("Note") + f"<input type=hidden name=bill value='{query['n']}'>")
        return f"{tools}{note}{tools}"

    def task(page):
        page.get_by_text("Bill 1").click()
        page.get_by_text("Edit").first.click()
        type_in(page, "Note", "Seen")
        press(page, "Save")

    row = "<tr><td><a href='/bill?n={0}'>{0}</a><td>{1}<td>"
    stage.show({"/": paged({"Bill 1": "$1", "Bill 2": "$2"}, row), "/bill": bill}, task)
    repeat(stage)
    assert [each["bill"] for each in stage.posted()] == ["Bill 1", "Bill 2"]
