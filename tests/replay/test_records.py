"""Finding a run's own record: on other pages, down a windowed list, and as a search hit."""

import pytest

from alloyd.editing.loops import shape_of
from support.stage import press, type_in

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


def test_the_only_search_hit_follows_what_was_searched_for(stage):
    def search(query):
        hits = [n for n in NAMES if query.get("q", "?").lower() in n.lower()]
        items = "".join(f"<li><a href='/person?is={n}'>{n}</a>" for n in hits)
        box = "<form><label>Search <input name=q type=search></label></form>"
        return box + f"<h2>Best</h2><ul>{items}</ul>"

    def task(page):
        type_in(page, "Search", "Bo Ek")
        page.keyboard.press("Enter")
        page.wait_for_timeout(300)
        page.get_by_role("link", name="Bo Ek").first.click()
        page.wait_for_timeout(300)
        press(page, "Archive")

    person = lambda query: f"<h1>{query['is']}</h1>" + ARCHIVE.format(query["is"])  # noqa: E731
    [parameter] = stage.show({"/": search, "/person": person}, task).parameters
    assert stage.posted(values={parameter.name: "Gus Pike"}) == [{"who": "Gus Pike"}]
