"""One cell is shown, and the whole list is collected, whatever brings the rest of it."""

import csv
import io
import json
import re

import pytest
from aiohttp import web

from alloyd.domain.edits import RenameColumn, SetLoop
from alloyd.domain.lists import RowsListed
from alloyd.editing.apply import edited
from support.lists import repeat, select, table_of
from support.stage import form

ROWS = [(f"Crate {n * 7 % 100:02}", f"Dock {n % 4}", f"{n * 3 + 10}.25") for n in range(23)]
HEAD = "<thead><tr><th>Name<th>Place<th>Price</thead>"
CHEVRON = "<svg width=16 height=16><path d='M{0} 2 l{1} 6 l{2} 6' stroke=black /></svg>"
SCRIPT = f"""<script>const all = {json.dumps(ROWS)};
const line = row => '<tr><td>' + row.join('<td>');
let at = 0;
const lines = () => all.slice(at * 10, at * 10 + 10).map(line).join('');
function draw(page) {{ at = page; body.innerHTML = lines(); }}
function more() {{ at++; body.insertAdjacentHTML('beforeend', lines()); }}
</script>"""


def table(rows):
    return (
        f"<table>{HEAD}<tbody id=body>{''.join('<tr><td>' + '<td>'.join(r) for r in rows)}</table>"
    )


def in_place(controls):
    return f"<main>{table(ROWS[:10])}{controls}</main>{SCRIPT}"


def linked(pager, draw=table, rows=ROWS):
    """`pager` is given the page's number, from 1, and the number of the last."""

    def page(query):
        at = int(query.get("n", 1))
        return f"<h1>Stock</h1>{draw(rows[at * 10 - 10 : at * 10])}<div>{pager(at, 3)}</div>"

    return page


def onward(link):
    return lambda at, last: link.format(at + 1) * (at < last)


def numbers(at, last):
    return " ".join(
        f"<a href=?n={n}>{n}</a>" if n != at else f"<b>{n}</b>" for n in range(1, last + 1)
    )


def with_cursors(query):
    """Its links have unknown words, and positions that say nothing."""
    at = int(query.get("c", "x000")[1:])
    back, on = f"<a href=?c=x{at - 10:03}>Atgal</a>", f"<a href=?c=x{at + 10:03}>Toliau</a>"
    return f"{table(ROWS[at : at + 10])}<p>{back * (at > 0)} {on * (at < 20)}"


def options(at, last):
    return "".join(f"<option {'selected' * (n == at)}>{n}" for n in range(1, last + 1))


HAND = "style='cursor: pointer'"
LISTEN = "<script>on.addEventListener('click', () => { more(); on.hidden = at > 1 })</script>"
WHOLE = {
    "older": linked(onward("<a href=?n={}>← Older entries</a>")),
    "an unknown word": linked(onward("<a href=?n={}>Toliau</a>")),
    "cursors": with_cursors,
    "a link in the head alone": linked(onward("<link rel=next href=?n={}>")),
    "a select": in_place(f"<p>Page <select onchange=draw(selectedIndex)>{options(1, 3)}</select>"),
    "a select and its button": linked(
        lambda *at: f"<form><select name=n>{options(*at)}</select><button>OK</button></form>"
    ),
    "show more in a plain box": in_place(f"<div id=on>Show more</div>{LISTEN}"),
    "an unknown word with a telling class": in_place(
        f"<div id=on class=load-more {HAND}>Rodyti daugiau</div>{LISTEN}"
    ),
    "numbers in plain boxes": in_place(
        "<p id=on>" + "".join(f"<span {HAND}>{n}</span> " for n in (1, 2, 3)) + "</p><script>"
        "on.addEventListener('click', e => draw(e.target.textContent - 1))</script>"
    ),
    "unknown words around a number": in_place(
        "<p><button disabled>Atgal</button> <b id=n>1</b> <button onclick='draw(at + 1); "
        "n.textContent = at + 1; this.disabled = at > 1'>Toliau</button>"
    ),
    "next beside a link to another list": lambda query: (
        table([("Sold", "Dock 9", "1")])
        if "k" in query
        else linked(onward("<a href=?n={}>Next</a>"))(query) + "<p><a href=?k=2>Sold</a>"
    ),
    "bare numbers": linked(numbers),
    "an icon's class": linked(onward("<a href=?n={}><i class='fa-angle-right'>&nbsp;</i></a>")),
    "another language": linked(onward("<a href=?n={}>Volgende ›</a>")),
    "an empty page after the last": linked(lambda at, _: f"<a href=?n={at + 1}>Next</a>"),
    "next beside last": linked(onward("<a href=?n={}>›</a> <a href=?n=3>»</a>")),
    "nameless arrows": in_place(
        f"<p><button onclick='at && draw(at - 1)'>{CHEVRON.format(10, -5, 5)}</button>"
        f"<button onclick='draw(at + 1); this.disabled=at>1'>{CHEVRON.format(5, 5, -5)}</button>"
    ),
    "unmarked numbered buttons": in_place(
        "<p>" + "".join(f"<button onclick=draw({n})>{n + 1}</button>" for n in range(3))
    ),
    "load more": in_place("<button onclick='more(); this.hidden = at > 1'>Show 10 more</button>"),
    "endless scrolling": in_place(
        "<style>td { height: 120px }</style><p id=end>.</p><script>new IntersectionObserver("
        "([e]) => e.isIntersecting && setTimeout(more, 400)).observe(end)</script>"
    ),
}
CUT_SHORT = {
    "there are 13 more": in_place("<p>… and 13 more</p>"),
    "“Next” would send a form": in_place(form("<input name=note>", "<button>Next</button>")),
    "did not give": in_place(f"<p>Page <select>{options(1, 3)}</select>"),
    "the page says that there are 23": in_place("<p>Showing 1 to 10 of 23 entries</p>"),
    "that is page 1 of 3": in_place("<p>Page <b>1</b> of <b>3</b></p>"),
    "there are 23": in_place("").replace("<table>", "<table aria-rowcount=24>"),
    "did not give the next page": in_place("<button>Next</button>"),
    "did not give the next": lambda query: (
        web.Response(status=500, text="Sorry") if query else linked(numbers)(query)
    ),
    "the site did not give": in_place("<p><button onclick='post({a: 1})'>→</button>"),
}
CARD = """<div class=item><h3><a href=/c/{0[6]}{0[7]}>{0}</a></h3>{3}
<p class=item__place>{1}</p><dl><dt>Price:<dd>{2}</dl><button>Buy</button></div>"""
WINDOWED = f"""<div role=grid><div role=row style='display: flex'><b role=columnheader>Name</b>
<b role=columnheader>Place</b><b role=columnheader>Price</b></div>
<div id=view style='height: 120px; overflow: auto'>
<div id=tall style='position: relative; height: {len(ROWS) * 30}px'>
</div></div></div><style>[role=row] > * {{ width: 120px }}</style>
<script>const all = {json.dumps(ROWS)};
(view.onscroll = () => {{
  const first = Math.floor(view.scrollTop / 30);
  tall.innerHTML = all.slice(first, first + 6).map((row, n) =>
    `<div role=row style="display: flex; position: absolute; top: ${{(first + n) * 30}}px">` +
    row.map(cell => `<div role=gridcell>${{cell}}</div>`).join('') + '</div>').reverse().join('');
}})()</script>"""


def boxes(rows):
    line = "<div class='{}' style='display: grid; grid-template-columns: 9em 9em 9em'>{}</div>"
    lines = [("line head", ("Name", "Place", "Price")), *(("line", row) for row in rows)]
    drawn = (line.format(mark, "".join(f"<div>{c}</div>" for c in row)) for mark, row in lines)
    return f"<div>{''.join(drawn)}</div>"


def collect(stage, page):
    stage.show(page, lambda shown: select(shown, ROWS[0][0]))
    repeat(stage)


def cells_of(end):
    return [tuple(line) for line in csv.reader(io.StringIO(end.outputs["table"]))]


@pytest.fixture(scope="module")
def shown_on_a_table():
    """The workflow of the first test that shows it, since a demonstration takes seconds."""
    return []


def run_on(stage, kept, page, **more):
    if not kept:
        collect(stage, table(ROWS[:10]))
        kept.append(stage.workflow)
    stage.workflow = kept[0]
    return stage.run(page, **more)


@pytest.mark.parametrize("pager", WHOLE)
def test_the_whole_list_is_collected(stage, shown_on_a_table, pager):
    end = run_on(stage, shown_on_a_table, WHOLE[pager])
    assert (end.status, end.reason) == ("succeeded", None)
    assert cells_of(end) == [("Name", "Place", "Price"), *ROWS]


@pytest.mark.parametrize("sign", CUT_SHORT)
def test_a_list_with_signs_of_more_fails_and_says_how_many_rows_it_saw(
    stage, shown_on_a_table, sign
):
    end = run_on(stage, shown_on_a_table, CUT_SHORT[sign])
    assert (end.status, stage.site.posts) == ("failed", [])
    assert "saw 10 rows" in end.reason
    assert sign in end.reason
    assert cells_of(end)[1:] == ROWS[:10]


def test_a_short_list_is_whole_and_nothing_else_near_it_is_pressed(stage, shown_on_a_table):
    pressed = 'onclick="post({{a: 1}})">{}</button>'
    page = in_place(
        "<p><a href=?status=2>Closed</a> <a href=?year=2025>2025</a> <a href=/help>Help ›</a>"
        f"<p>1 chosen <button disabled>Edit</button><button {pressed.format('Delete')}"
        f"<p><button {pressed.format('Išvalyti')}"
        f"<p><label>Guests <select onchange=more()>{options(1, 3)}</select></label>"
    )
    end = run_on(stage, shown_on_a_table, lambda query: table(ROWS[10:]) if query else page)
    assert (end.status, cells_of(end)[1:], stage.site.posts) == ("succeeded", ROWS[:10], [])


def test_codes_that_only_the_page_shows_to_be_secret_stay_out_of_the_table(stage, shown_on_a_table):
    def mask(text):
        return re.sub(r"k\d+x7\S+", "•••", text) if "Backup codes" in text else text

    rows = [(f"Crate {n}", f"k{n}x7-9q{n}m4", "1") for n in range(23)]
    page = linked(numbers, rows=rows)
    end = run_on(
        stage, shown_on_a_table, lambda query: f"<h2>Backup codes</h2>{page(query)}", mask=mask
    )
    assert len(cells_of(end)) == 24
    assert [code for _, code, _ in rows if code in end.outputs["table"]] == []


def test_a_form_that_only_asks_for_a_page_is_sent(stage, shown_on_a_table):
    def page(fields):
        at = int(fields.get("page", 0))
        on = form(f"<input type=hidden name=page value={at + 1}>", "<button>Next</button>")
        return table(ROWS[at * 10 : at * 10 + 10]) + on * (at < 2)

    stage.site.answer = page
    assert cells_of(run_on(stage, shown_on_a_table, page({})))[1:] == ROWS


def test_rows_that_look_the_same_are_all_kept_and_another_table_is_left(stage, shown_on_a_table):
    rows = [ROWS[0], ROWS[0], *ROWS[2:10], ROWS[0], *ROWS[11:]]
    page = linked(numbers, rows=rows)
    end = run_on(stage, shown_on_a_table, lambda q: f"{page(q)}<h2>Sold</h2>{table(ROWS[5:9])}")
    assert cells_of(end)[1:] == rows


@pytest.mark.parametrize("page", [WINDOWED, linked(numbers, boxes)], ids=["windowed", "boxes"])
def test_a_grid_without_a_tables_tags_has_its_columns(stage, page):
    collect(stage, page)
    assert cells_of(stage.run()) == [("Name", "Place", "Price"), *ROWS]


def test_cards_give_columns_and_links_that_can_be_renamed_dropped_and_tested(stage):
    def cards(rows):
        badge = "<span class=badge>New</span>"
        return f"<div>{''.join(CARD.format(*row, badge * (row == ROWS[1])) for row in rows)}</div>"

    collect(stage, linked(numbers, cards))
    lines = table_of(stage.run())
    assert list(lines[0]) == ["Title", "Title link", "Badge", "Place", "Price"]
    assert [(e["Title"], e["Place"], e["Price"]) for e in lines] == ROWS
    assert (lines[1]["Title link"], lines[1]["Badge"]) == (stage.site.url("/c/07"), "New")
    node = stage.workflow.nodes[0].id
    names = {"Title link": "", "Badge": "", "place": "Where"}
    renames = [
        RenameColumn(op="rename_column", node=node, column=a, name=b) for a, b in names.items()
    ]
    stage.workflow, _ = edited(stage.workflow, renames)
    repeat(stage, only_if="where is Dock 1 and price below 30")
    assert cells_of(stage.run()) == [("Title", "Where", "Price"), ROWS[1], ROWS[5]]
    stage.workflow, _ = edited(stage.workflow, [SetLoop(op="set_loop", node=node, limit=4)])
    assert "has 23 rows, and the node's limit is 4" in stage.run().reason


def test_a_rows_own_page_and_a_list_on_it_join_the_table(stage):
    parts = {"Ash": ["Leg", "Top", "Rail"], "Elm": [], "Fir": ["Door"]}
    rows = "".join(f"<tr><td><a href=/order?id={name}>{name}</a><td>Open" for name in parts)

    def order(query):
        own, at = parts[query["id"]], int(query.get("at", 0))
        lines = "".join(f"<tr><td>{part}<td>{len(part)}" for part in own[at : at + 2])
        more = f"<a href=?id={query['id']}&at=2>Next</a>" * (len(own) > at + 2)
        buyer = f"<dl><dt>Buyer<dd>Buyer of {query['id']}</dl>"
        return f"<h1>{query['id']}</h1>{buyer}<table><tr><th>Part<th>Count{lines}</table>{more}"

    def task(page):
        page.get_by_text("Ash").click()
        select(page, "Buyer of Ash")
        select(page, "Leg")

    stage.show({"/": f"<table><tr><th>Order<th>State{rows}</table>", "/order": order}, task)
    repeat(stage)
    assert [(e["Order"], e["buyer"], e["Part"], e["Count"]) for e in table_of(stage.run())] == [
        (name, f"Buyer of {name}", part, str(len(part) or ""))
        for name, own in parts.items()
        for part in own or [""]
    ]


@pytest.mark.parametrize("shown", [1, 2])
def test_matching_rows_are_ticked_and_sent_together_page_by_page(stage, shown):
    def ticking(rows):
        boxed = [
            (f"{a} <input type=checkbox name=r{a[-2:]} aria-label=Select>", b, c)
            for a, b, c in rows
        ]
        return f"<form method=post action=/save>{table(boxed)}<button>Archive</button></form>"

    def task(page):
        for place in range(shown):
            page.get_by_role("checkbox").nth(place).click()
        page.get_by_text("Archive").click()

    stage.show(linked(numbers, ticking), task)
    repeat(stage, only_if="place is Dock 2")
    assert [list(each) for each in stage.posted()] == [
        ["r14", "r42"],
        ["r70", "r98", "r26"],
        ["r54"],
    ]
    listed = next(each for each in stage.events if isinstance(each, RowsListed))
    assert listed.names == tuple(row[0] for row in ROWS if row[1] == "Dock 2")
    stage.site.posts.clear()
    reason = stage.refusal(linked(lambda *_: "1–10 of 23", ticking))
    assert "nothing was changed, because Alloy saw 10 rows" in reason
