"""Finding the same element in a changed page, and never another."""

from support.stage import field, form, press, type_in

MEMO = form(field("Memo"))


def write_memo(page):
    type_in(page, "Memo", "Ring Monday")
    press(page, "Save")


def cards(*names):
    card = "<div class=card><h3>{0}</h3><p>Active</p>"
    card += "<button onclick=\"post({{who:'{0}'}})\">Suspend</button></div>"
    return "".join(map(card.format, names))


def test_a_reworded_and_reordered_form_is_filled_and_the_repair_is_offered(stage):
    def task(page):
        type_in(page, "Town", "Ghent")
        type_in(page, "Street", "Kouter 1")
        press(page, "Save")

    stage.show(form(field("Town") + field("Street")), task)
    changed = "<div><label>Road <input name=street></label><label>City <input name=town></label>"
    repairs = []

    async def keep(steps):
        repairs.extend(step.aim.target.name for step in steps)

    posts = stage.posted(form(changed, "<button>Save address</button>"), on_repairs=keep)
    assert posts == [{"town": "Ghent", "street": "Kouter 1"}]
    assert repairs == ["City", "Road", "Save address"]


def test_a_card_is_known_by_its_exact_name(stage):
    stage.show(cards("Bo Ek", "Cy Ott"), lambda page: page.locator("button").nth(1).click())
    ask = "Ann Lee instead of Cy Ott"
    reason = stage.refusal(cards("Ann Leeds", "Bo Ek"), ask)
    assert "Ann Lee”" in reason
    assert "nearest are “Suspend” for" in reason
    assert "more than one" in stage.refusal(cards("Ann Lee", "Bo Ek", "Ann Lee"), ask)
    assert stage.posted(cards("Ann Leeds", "Bo Ek", "Ann Lee"), ask) == [{"who": "Ann Lee"}]


def test_the_row_is_found_far_down_a_long_table_by_its_wordless_button(stage):
    def table(count):
        row = (
            '<tr><td>P-{0}<td>Open<td><button class=icon onclick="post({{edit:{0}}})">'
            '<i class=pen>&nbsp;</i></button><button class=icon onclick="post({{bin:{0}}})">'
            "<i class=bin>&nbsp;</i></button>"
        )
        return "<table><tr><th>Part<th>State<th>" + "".join(map(row.format, range(1, count)))

    stage.show(table(5), lambda page: page.locator(".bin").nth(1).click())
    assert stage.posted(table(400), "P-31 instead of P-2") == [{"bin": "31"}]


def test_the_same_field_in_two_sections_keeps_to_its_own(stage):
    def part(name):
        inside = f"<label>Town <input name={name}></label>"
        return f"<fieldset><legend>{name} address</legend>{inside}</fieldset>"

    def task(page):
        page.locator("[name=Delivery]").press_sequentially("Ghent")
        press(page, "Save")

    stage.show(form(part("Billing") + part("Delivery")), task)
    stage.refusal(form(part("Billing")))
    swapped = form(part("Delivery") + part("Billing"))
    assert stage.posted(swapped) == [{"Billing": "", "Delivery": "Ghent"}]


def test_a_commit_is_never_healed_towards_another_meaning(stage):
    stage.show(form(field("Memo"), "<button id=go>Save</button>"), write_memo)
    stage.refusal(form(field("Memo"), "<button id=go>Save and publish</button>"))
    stage.refusal(form(field("Memo"), "<button id=go>Delete</button>"))


def test_a_target_is_reached_behind_a_closed_section_tab_or_menu(stage):
    stage.show(MEMO, write_memo)
    section = form(f"<details><summary>More</summary>{field('Memo')}</details>")
    tab = form(
        "<a role=tab href=#two onclick='two.hidden=false'>Notes</a>"
        f"<div role=tabpanel id=two hidden>{field('Memo')}</div>"
    )
    menu = form(
        field("Memo"),
        "<button type=button aria-expanded=false "
        "onclick=\"this.outerHTML='<button>Save</button>'\">Actions</button>",
    )
    for page in (section, tab, menu):
        stage.site.posts.clear()
        assert stage.posted(page) == [{"memo": "Ring Monday"}]


def test_a_search_that_only_reads_takes_the_same_rank_and_says_so(stage):
    def results(query):
        names = {"plum": ["Plum jam", "Plum cake"], "fig": ["Dried figs", "Figgy roll"]}[query["q"]]
        return "<ul>" + "".join(f"<li><a href='/item?n={name}'>{name}</a>" for name in names)

    def task(page):
        type_in(page, "Search", "plum")
        page.keyboard.press("Enter")
        page.get_by_text("Plum cake").click()

    search = "<form action=/find><input type=search name=q aria-label=Search></form>"
    stage.show({"/": search, "/find": results, "/item": lambda q: f"<h1>All on {q['n']}"}, task)
    end = stage.run(ask="fig instead of plum")
    assert "All on Figgy roll" in end.result
    assert "no result has that name" in end.notes[0]


def test_a_frame_is_known_by_its_identity_at_any_depth(stage):
    def frames(*names):
        inner = {
            f"/{name}": form(field("Memo") + f"<input type=hidden name=at value={name}>")
            for name in names
        }
        boxes = "".join(f"<iframe src=ELSEWHERE/{name}></iframe>" for name in names)
        return {"/": "<iframe src=/outer width=700></iframe>", "/outer": boxes, **inner}

    def task(page):
        write_memo(page.frame_locator("iframe").frame_locator("[src$=sales]"), page)

    def write_memo(frame, page):
        frame.get_by_label("Memo").press_sequentially("Hello")
        frame.get_by_role("button").click()

    stage.show(frames("sales", "stock"), task)
    stage.refusal(frames("stock"))
    assert stage.posted(frames("stock", "sales")) == [{"memo": "Hello", "at": "sales"}]


def test_rows_inside_shadow_roots_are_told_apart(stage):
    def page_of(*names):
        return (
            "".join(f"<job-row name='{name}'></job-row>" for name in names)
            + """<script>customElements.define('job-row', class extends HTMLElement {
            connectedCallback() {
              const root = this.attachShadow({mode: 'open'}), who = this.getAttribute('name');
              root.innerHTML = `<p><span>${who}</span> <button>Approve</button></p>`;
              root.querySelector('button').onclick = () => post({who});
            }})</script>"""
        )

    stage.show(page_of("Roof", "Gate"), lambda page: page.locator("button").last.click())
    posts = stage.posted(page_of("Fence post", "Fence", "Gate"), "Fence instead of Gate")
    assert posts == [{"who": "Fence"}]
