"""The kinds of control that real pages have, shown once and done again with other values."""

from pathlib import Path

from aiohttp import web

from support.stage import field, form, press, type_in

MEMO = form(field("Memo"))


def write_memo(page):
    type_in(page, "Memo", "Ring Monday")
    press(page, "Save")


def test_a_masked_field_gets_the_new_number(stage):
    mask = "oninput=\"value = value.replace(/\\D/g, '').replace(/(\\d{3})(?=\\d)/g, '$1-')\""

    def task(page):
        type_in(page, "Phone", "555010123")
        press(page, "Save")

    stage.show(form(field("Phone", mask)), task)
    assert stage.posted(values={"phone": "555777888"}) == [{"phone": "555-777-888"}]


def test_text_from_an_input_method_and_several_lines_arrive_whole(stage):
    def task(page):
        page.locator("textarea").click()
        devtools = page.context.new_cdp_session(page)
        devtools.send(
            "Input.imeSetComposition", {"text": "と", "selectionStart": 1, "selectionEnd": 1}
        )
        devtools.send("Input.insertText", {"text": "東京"})
        press(page, "Save")

    workflow = stage.show(form("<label>Note <textarea name=note></textarea></label>"), task)
    assert workflow.defaults() == {"note": "東京"}
    assert stage.posted(values={"note": "大阪\n二行目"}) == [{"note": "大阪\r\n二行目"}]


def test_a_box_ends_ticked_whatever_it_was_and_a_date_is_set(stage):
    def boxes(state):
        box = f"<label><input type=checkbox name=rush {state} style='display:none'>Rush</label>"
        return form(box + field("Due", "type=date"))

    def task(page):
        page.get_by_text("Rush").click()
        page.get_by_label("Due").press_sequentially("03042031")
        press(page, "Save")

    stage.show(boxes(""), task)
    for state in ("", "checked"):
        stage.site.posts.clear()
        posts = stage.posted(boxes(state), values={"due": "2032-12-24"})
        assert posts == [{"rush": "on", "due": "2032-12-24"}]


def test_a_list_that_opens_on_pointer_down_gives_the_new_option(stage):
    page_html = """<span id=what>Size</span>
    <div role=combobox aria-labelledby=what id=size tabindex=0>Choose</div>
    <button onclick="post({size: size.textContent})">Save</button>
    <script>size.onpointerdown = () => {
      const list = document.body.appendChild(document.createElement('div'));
      list.role = 'listbox';
      list.innerHTML = ['Small', 'Large XL', 'Large']
        .map(n => `<div role=option>${n}</div>`).join('');
      list.onpointerup = event => { size.textContent = event.target.textContent; list.remove(); };
    }</script>"""

    def task(page):
        page.locator("#size").click()
        page.get_by_text("Small").click()
        press(page, "Save")

    stage.show(page_html, task)
    assert stage.posted(values={"size": "Large"}) == [{"size": "Large"}]


def test_options_that_depend_on_a_choice_are_waited_for(stage):
    lists = form(
        """<label>Land <select name=land onchange="fetch('/towns?wait=0.4&of=' + value)
        .then(r => r.text()).then(html => town.innerHTML = html)">
        <option><option>Spain<option>Italy</select></label>
        <label>Town <select name=town id=town></select></label>"""
    )
    towns = {"Spain": "<option><option>Vigo", "Italy": "<option><option>Bari<option>Pisa"}

    def task(page):
        page.locator("[name=land]").press("ArrowDown")
        page.locator("option:text('Vigo')").wait_for(state="attached")
        page.locator("#town").press("ArrowDown")
        press(page, "Save")

    stage.show({"/": lists, "/towns": lambda query: towns[query["of"]]}, task)
    assert "no such option" in stage.refusal(values={"land": "Italy"})
    assert stage.posted(values={"land": "Italy", "town": "Pisa"}) == [
        {"land": "Italy", "town": "Pisa"}
    ]


def test_a_menu_that_a_script_shows_on_hover_is_opened(stage):
    menu = """<div onmouseenter="setTimeout(() => slot.innerHTML = '<a href=/memo>Write</a>', 100)"
      style="width:9em"><span>Tools</span><div id=slot></div></div>"""

    def task(page):
        page.get_by_text("Tools").hover()
        page.get_by_text("Write").click()
        write_memo(page)

    stage.show({"/": menu, "/memo": MEMO}, task)
    assert stage.posted() == [{"memo": "Ring Monday"}]


def test_another_card_is_dragged_to_the_same_column(stage):
    def board(*names):
        card = "<li draggable=true ondragstart='held = textContent'>{}</li>"
        column = (
            "<section style='height:5em' ondragover='event.preventDefault()' "
            "ondrop=\"post({{card: held, to: '{0}'}})\"><h2>{0}</h2></section>"
        )
        return f"<ul>{''.join(map(card.format, names))}</ul>" + "".join(
            map(column.format, ("Doing", "Done"))
        )

    def task(page):
        page.get_by_text("Paint").drag_to(page.locator("section").last)

    stage.show(board("Paint", "Sand"), task)
    posts = stage.posted(board("Sand down", "Paint", "Sand"), "Sand instead of Paint")
    assert posts == [{"card": "Sand", "to": "Done"}]


def test_a_pop_up_that_closes_itself_hands_back_to_its_opener(stage):
    opener = (
        form(field("Owner", "id=owner readonly"))
        + "<a href=# onclick=\"window.open('/pick')\">Look up</a>"
    )
    choice = "<li><a href=# onclick='opener.owner.value = textContent; window.close()'>{}</a>"

    def task(page):
        with page.expect_popup() as opened:
            page.get_by_text("Look up").click()
        opened.value.wait_for_timeout(300)
        with opened.value.expect_event("close"):
            opened.value.mouse.click(*middle(opened.value.get_by_text("Bo Ek")))
        press(page, "Save")

    def middle(locator):
        box = locator.bounding_box()
        return box["x"] + 5, box["y"] + 5

    stage.show(
        {"/": opener, "/pick": "<ul>" + "".join(map(choice.format, ("Bo Ek", "Cy Ott")))}, task
    )
    assert stage.posted(ask="Cy Ott instead of Bo Ek") == [{"owner": "Cy Ott"}]


def test_a_prompt_and_an_alert_are_answered_as_shown(stage):
    asks = (
        "<button onclick=\"post({why: prompt('Why?')}).then(() => alert('Filed'))\">Send</button>"
    )

    def task(page):
        page.on("dialog", lambda dialog: dialog.accept("Too late"))
        press(page, "Send")

    stage.site.answer = lambda _: ""
    stage.show(asks, task)
    assert stage.posted() == [{"why": "Too late"}]
    assert stage.posted(values={"why": "Too dear"})[1:] == [{"why": "Too dear"}]


def test_a_secret_that_a_prompt_took_is_not_replaced_by_its_marker(stage):
    def task(page):
        page.on("dialog", lambda dialog: dialog.accept("plum-Orchard-41"))
        press(page, "Send")

    stage.show("<button onclick=\"post({pin: prompt('Your password?')})\">Send</button>", task)
    assert "asks for a secret" in stage.refusal()


def test_a_decoy_password_field_is_no_sign_in(stage):
    stage.show(MEMO, write_memo)
    decoy = "<input type=password style='position: absolute; top: -2000px'>"
    assert "it is not on the page" in stage.refusal(f"<h1>Closed</h1>{decoy}")


def diagram(*labels):
    shapes = "".join(
        f"<g class=step transform='translate(10 {50 * place})'>"
        f"<rect width=200 height=40 fill=#ddd /><text x=60 y=25>{label}</text></g>"
        for place, label in enumerate(labels)
    )
    return f"""<div tabindex=0 id=board><svg width=300 height=200>{shapes}</svg></div><script>
    let picked; board.onclick = (e) => (picked = e.target.closest('g')).setAttribute('opacity', .5);
    board.onkeydown = (e) => e.key === 'Delete' && post({{deleted: picked.textContent}})</script>"""


def test_a_shape_of_a_diagram_is_known_by_its_label_and_deleted_by_key(stage):
    def task(page):
        page.locator("g:has-text('Pack boxes') rect").click(position={"x": 9, "y": 9})
        page.wait_for_timeout(100)
        page.keyboard.press("Delete")

    stage.show(diagram("Take order", "Pack boxes", "Ship boxes"), task)
    assert "it is not " in stage.refusal(diagram("Take order", "Wrap boxes"))
    pages, ask = diagram("Ship boxes", "Pack boxes"), '"Ship boxes" instead of "Pack boxes"'
    assert stage.posted(pages, ask) == [{"deleted": "Ship boxes"}]


def test_a_rows_button_whose_name_mentions_the_row_is_no_record(stage):
    def pages(*titles):
        rows = "".join(
            f"<tr><td><a href=/{n}>{title}</a> <button aria-label='Quickly pin “{title}” here' "
            f"onclick=\"post({{pinned: '{title}'}})\">Pin</button><td>Open"
            for n, title in enumerate(titles)
        )
        return field("Find") + f"<table><thead><tr><th>Title<th>State<tbody>{rows}</table>"

    def task(page):
        type_in(page, "Find", "Spring fair")
        page.get_by_role("button").click()

    stage.show(pages("Spring fair"), task)
    posted = stage.posted(pages("Spring fair", "Autumn ball"), values={"find": "Autumn ball"})
    assert posted == [{"pinned": "Autumn ball"}]


def test_a_banner_that_was_never_shown_is_declined_and_never_accepted(stage):
    stage.show(MEMO, write_memo)
    banner = """<div style="position:fixed;inset:0;background:#ccc">We use cookies.
      <button onclick="post({cookies: 'all'})">Accept all</button>
      <button onclick="parentNode.remove()">Reject all</button></div>"""
    assert stage.posted(MEMO + banner) == [{"memo": "Ring Monday"}]


def test_a_slow_view_without_a_heading_is_waited_for(stage):
    wizard = """<div id=view><button onclick="count++; setTimeout(second, 700)">Next</button></div>
    <script>let count = 0;
    const second = () =>
      view.innerHTML = '<button onclick="post({count})">Next</button>';</script>"""

    def task(page):
        press(page, "Next")
        page.locator("[onclick^=post]").click()

    stage.show(wizard, task)
    assert stage.posted() == [{"count": "1"}]


def test_part_of_a_sentence_is_read_afresh_and_carried_into_a_field(stage):
    def task(page):
        page.mouse.dblclick(*(page.locator("b").bounding_box()[side] + 8 for side in "xy"))
        page.keyboard.press("ControlOrMeta+c")
        page.get_by_label("Memo").click()
        page.keyboard.press("ControlOrMeta+v")
        press(page, "Save")

    stage.show("<p>Your booking is <b>KQ7731</b> for today.</p>" + MEMO, task)
    assert stage.posted("<p>Your booking is <b>ZZ1</b> for today.</p>" + MEMO) == [{"memo": "ZZ1"}]


def test_a_double_click_that_only_selects_a_word_is_no_step(stage):
    clock = "<p id=now></p><script>setInterval(() => now.textContent = Date.now(), 50)</script>"

    def task(page):
        page.mouse.dblclick(*(page.locator("b").bounding_box()[side] + 8 for side in "xy"))

    workflow = stage.show(f"<p>Your booking is <b>KQ7731</b> for today.</p>{clock}", task)
    assert "double" in [each.value for each in stage.actions]
    assert "double" not in [part for step in workflow.steps() for part in step.value]


def test_a_table_that_a_script_built_has_no_headings_in_its_first_row(stage):
    def facts(**rows):
        return f"""<div><div><table id=facts></table></div></div><script>
        for (const cells of Object.entries({rows})) {{
          const row = facts.appendChild(document.createElement('tr'));
          for (const text of cells) row.appendChild(document.createElement('td')).append(text);
        }}</script>"""

    def task(page):
        page.get_by_text("Oslo").click(click_count=3)

    stage.show(facts(Plan="Basic", City="Oslo", Size="Large"), task)
    end = stage.run(facts(Size="Small", Plan="Gold", City="Lima"))
    assert (end.status, list(end.outputs.values())) == ("succeeded", ["Lima"])


def test_a_download_is_kept_with_the_run(stage):
    def sheet(_):
        return web.Response(
            text="a,b", headers={"Content-Disposition": "attachment; filename=q.csv"}
        )

    def task(page):
        with page.expect_download():
            page.get_by_text("Export").click()

    stage.show({"/": "<a href=/sheet>Export</a>", "/sheet": sheet}, task)
    assert Path(stage.run().outputs["download"]).read_text() == "a,b"


def test_a_canvas_is_said_to_be_unrecordable(stage):
    def task(page):
        page.locator("canvas").click()
        write_memo(page)

    assert "a canvas" in stage.show("<canvas></canvas>" + MEMO, task).warnings[0]


def test_a_key_pressed_with_nothing_in_focus_goes_to_the_page(stage):
    page = f"""<body onkeydown="if (event.key == 'Escape') tour.remove()">{MEMO}
        <div id=tour style="position: fixed; inset: 0; background: white">Take the tour</div>"""

    def task(page):
        page.keyboard.press("Escape")
        write_memo(page)

    stage.show(page, task)
    assert stage.posted(values={"memo": "Ring Friday"}) == [{"memo": "Ring Friday"}]
