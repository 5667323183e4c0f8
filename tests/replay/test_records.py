"""Finding a run's own record: on other pages, among search hits, and in rows of any make."""

import pytest

from alloyd.editing.loops import shape_of
from support.stage import field, form, press, type_in

NAMES = ["Ada Holm", "Bo Ek", "Cy Ott", "Di Roux", "Ed Voss", "Flo Nagy", "Gus Pike", "Hal Sato"]
ARCHIVE = "<button onclick=\"post({{who: '{0}'}})\">Archive</button>"
CHEVRON = "<svg class=chevron-{} width=16 height=16><path d='M5 2l6 6-6 6'/></svg>"
PAGERS = {
    "worded": lambda at: f"<a href=/?p={at + 1}>Next</a>" * (at < 3),
    "icons": lambda at: "".join(
        f"<button {'disabled' * (not 0 < to < 4)} onclick=\"location = '/?p={to}'\">"
        f"{CHEVRON.format(side)}</button>"
        for side, to in (("left", at - 1), ("right", at + 1))
    ),
    "numbered": lambda at: " ".join(
        f"<b>{n}</b>" if n == at else f"<a href=/?p={n}>{n}</a>" for n in (1, 2, 3)
    ),
}


def table(names, cell=ARCHIVE):
    rows = (f"<tr><td>{n}<td>Open<td>{cell.format(n, 101 + NAMES.index(n))}" for n in names)
    return f"<table><tr><th>Name<th>State<th>{''.join(rows)}</table>"


def archive_second(page):
    page.get_by_role("button", name="Archive").nth(1).click()


@pytest.mark.parametrize("pager", PAGERS)
def test_a_record_is_looked_for_to_the_last_page(stage, pager):
    def listing(query):
        at = int(query.get("p", 1))
        return (
            table(NAMES[at * 3 - 3 : at * 3]) + f"<div class=pagination>{PAGERS[pager](at)}</div>"
        )

    workflow = stage.show(listing, archive_second)
    assert shape_of(workflow.nodes[0])
    assert "not in the list" in stage.refusal(values={"name": "Hal"})
    assert stage.posted(values={"name": "Hal Sato"}) == [{"who": "Hal Sato"}]


def test_a_record_is_found_down_a_list_that_draws_only_what_is_in_view(stage):
    page = """<div id=box style="height: 200px; overflow: auto">
    <div id=all role=list style="height: 2400px; position: relative"></div></div><script>
    (box.onscroll = () => {
      const first = Math.min(54, Math.floor(box.scrollTop / 40));
      all.innerHTML = [0, 1, 2, 3, 4, 5].map((n) => n + first).map((n) =>
        `<div role=listitem style="position: absolute; top: ${n * 40}px"><b>Crate ${n}</b>
        <button onclick="post({crate: ${n}})">Archive</button></div>`).join('');
    })()</script>"""
    stage.show(page, archive_second)
    assert stage.posted(ask="Crate 47 instead of Crate 1") == [{"crate": "47"}]


@pytest.mark.parametrize(
    ("typed", "times"), [("Bo Ek", 1), ("Bo Ek", 2), ("Bo", 1)], ids=["only", "twice", "letters"]
)
def test_a_search_hit_follows_what_was_searched_for(stage, typed, times):
    def search(query):
        hits = [n for n in NAMES if query.get("q", "?").lower() in n.lower()]
        items = "".join(f"<li><a href='/person?is={n}'>{n}</a>" for n in hits)
        box = "<form><label>Search <input name=q type=search></label></form>"
        return box + "".join(f"<h2>{h}</h2><ul>{items}</ul>" for h in ("Best", "All")[:times])

    def task(page):
        type_in(page, "Search", typed)
        page.keyboard.press("Enter")
        page.wait_for_timeout(300)
        page.get_by_role("link", name="Bo Ek").first.click()
        page.wait_for_timeout(300)
        press(page, "Archive")

    person = lambda query: f"<h1>{query['is']}</h1>" + ARCHIVE.format(query["is"])  # noqa: E731
    [parameter] = stage.show({"/": search, "/person": person}, task).parameters
    assert stage.posted(values={parameter.name: "Gus Pike"}) == [{"who": "Gus Pike"}]


@pytest.mark.parametrize(
    "more",
    [
        "aria-label='Select customer {1}'",
        "onclick=\"this.toggleAttribute('checked', this.checked); this.outerHTML += ''\"",
    ],
    ids=["numbered", "replaced"],
)
def test_another_rows_box_is_ticked(stage, more):
    def task(page):
        page.get_by_role("checkbox").nth(1).click()
        press(page, "Archive")

    boxes = table(NAMES[:4], f"<input type=checkbox name=n{{1}} {more}>")
    stage.show(form(boxes, "<button>Archive</button>"), task)
    assert stage.posted(ask="Di Roux instead of Bo Ek") == [{"n104": "on"}]


def test_unnamed_icon_buttons_in_a_row_are_told_apart(stage):
    icons = "".join(
        f"<button onclick=\"post({{{{{job}: '{{0}}'}}}})\">"
        f"<svg width=16 height=16><path d='{path}'/></svg></button>"
        for job, path in (("copy", "M1 1h9v9z"), ("lock", "M2 2h5v9z"), ("bin", "M3 3h9v5z"))
    )
    stage.show(table(NAMES[:4], icons), lambda page: page.locator("button").nth(4).click())
    assert stage.posted(ask="Di Roux instead of Bo Ek") == [{"lock": "Di Roux"}]


def test_a_grid_of_divs_has_rows_and_columns(stage):
    def grid(columns):
        def line(cells):
            inside = "".join(f"<div style='width: 120px'>{each}</div>" for each in cells)
            return f"<div class=line style='display: flex'>{inside}</div>"

        box = "<input type=checkbox onchange=\"post({{{0}: '{1}'}})\">"
        rows = (line([n, *(box.format(c, n) for c in columns)]) for n in NAMES[:4])
        return f"<div>{line(['Name', *columns])}{''.join(rows)}</div>"

    stage.show(grid(["Billing", "Admin"]), lambda page: page.locator("input").nth(3).click())
    posts = stage.posted(grid(["Admin", "Billing"]), "Di Roux instead of Bo Ek")
    assert posts == [{"Admin": "Di Roux"}]


def test_links_with_the_same_words_keep_to_their_headings(stage):
    def home(part, *headings):
        return "".join(part.format(each) for each in headings)

    def task(page):
        page.get_by_role("link").nth(1).click()
        page.wait_for_timeout(300)
        type_in(page, "Memo", "Ring Monday")
        press(page, "Save")

    old = home("<section><h2>{0}</h2><a href=/new?in={0}>Add new</a></section>", "Sales", "Costs")
    new = home("<div><h3>{0}</h3><p><a href=/new?v=2&in={0}>Add new</a></div>", "Costs", "Sales")
    entry = lambda q: form(field("Memo") + f"<input type=hidden name=in value={q['in']}>")  # noqa: E731
    workflow = stage.show({"/": old, "/new": entry}, task)
    assert workflow.nodes[0].name != "Add a new"
    assert stage.posted({"/": new, "/new": entry}) == [{"memo": "Ring Monday", "in": "Costs"}]
