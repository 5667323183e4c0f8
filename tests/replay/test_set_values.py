"""Calendars, steppers, sliders and divided fields, shown once and set to other values."""

import pytest

from support.stage import field, form, press, type_in

WORDED_ARROWS = ("Previous month", "Next month")
ICON_ARROWS = tuple(
    f"<svg width=12 height=12><path d='{outline}'/></svg>"
    for outline in ("M9 0 3 6 9 12", "M3 0 9 6 3 12")
)


def calendar(opens_on, arrows, on_pick, *, neighbours=False):
    """A script with `draw()`, which fills #days. It opens on a month of 2031."""
    return f"""<style>#days {{background: white; width: 16em}} #days td {{cursor: pointer}}</style>
    <script>let month = {opens_on - 1};
    function draw() {{
      const first = new Date(Date.UTC(2031, month, 1));
      let cells = '';
      for (let n = 0; n < 42; n++) {{
        const day = new Date(Date.UTC(2031, month, n + 1 - first.getUTCDay()));
        const isShown = {str(neighbours).lower()} || day.getUTCMonth() == first.getUTCMonth();
        cells += (n % 7 ? '' : '<tr>') + (isShown
          ? `<td data-on=${{day.toISOString().slice(0, 10)}}>${{day.getUTCDate()}}` : '<td>');
      }}
      const title = first.toLocaleString('en', {{month: 'long', year: 'numeric', timeZone: 'UTC'}});
      days.innerHTML = `<div>
        <button type=button onclick="month--; draw()">{arrows[0]}</button> <span>${{title}}</span>
        <button type=button onclick="month++; draw()">{arrows[1]}</button></div>
        <table>${{cells}}</table>`;
    }}
    days.onclick = ({{target}}) => {{ const day = target.dataset.on; if (day) {{ {on_pick} }} }};
    </script>"""


def date_picker(opens_on, arrows=WORDED_ARROWS, **more):
    due = field("Due", "id=due readonly onclick='days.hidden = false; draw()'")
    pick = "due.value = day.split('-').reverse().join('/'); days.hidden = true"
    popup = "<div id=days hidden style='position: absolute; top: 3em'></div>"
    return form(due) + popup + calendar(opens_on, arrows, pick, **more)


@pytest.mark.parametrize("arrows", [WORDED_ARROWS, ICON_ARROWS], ids=["words", "icons"])
def test_a_calendar_that_opens_on_another_month_is_turned(stage, arrows):
    def task(page):
        page.get_by_label("Due").click()
        page.locator("#days button").last.click()
        page.locator("[data-on='2031-04-23']").click()
        press(page, "Save")

    assert stage.show(date_picker(3, arrows), task).defaults() == {"due": "23/04/2031"}
    assert stage.posted(date_picker(5, arrows)) == [{"due": "23/04/2031"}]
    assert stage.posted(values={"due": "02/09/2031"})[1:] == [{"due": "02/09/2031"}]


def test_days_of_the_neighbouring_months_are_told_from_the_months_own(stage):
    def task(page):
        page.get_by_label("Due").click()
        page.locator("[data-on='2031-04-29']").click()
        press(page, "Save")

    workflow = stage.show(date_picker(5, neighbours=True), task)
    assert workflow.defaults() == {"due": "29/04/2031"}
    assert stage.posted(values={"due": "29/05/2031"}) == [{"due": "29/05/2031"}]


def test_a_calendar_that_belongs_to_no_field_takes_another_day(stage):
    def booking(opens_on):
        days = calendar(opens_on, ICON_ARROWS, "window.chosen = day")
        book = '<button onclick="post({chosen})">Book</button>'
        return f"<div id=days></div>{days}{book}<script>draw()</script>"

    def task(page):
        page.locator("#days button").last.click()
        page.locator("[data-on='2031-04-23']").click()
        press(page, "Book")

    assert stage.show(booking(3), task).defaults() == {"date": "2031-04-23"}
    assert stage.posted(booking(7), values={"date": "2031-06-05"}) == [{"chosen": "2031-06-05"}]


def test_a_typed_date_is_confirmed_with_tab(stage):
    confirms = "onkeydown=\"if (event.key == 'Tab') form.taken.value = value\""

    def task(page):
        type_in(page, "Due", "23/04/2031")
        page.keyboard.press("Tab")
        press(page, "Save")

    stage.show(form(field("Due", confirms) + "<input type=hidden name=taken>"), task)
    posts = stage.posted(values={"due": "05/06/2031"})
    assert posts == [{"due": "05/06/2031", "taken": "05/06/2031"}]


@pytest.mark.parametrize(
    ("number", "held"),
    [
        ("<input id=seats readonly size=2 value=2>", "value"),
        ("<span id=seats>2</span>", "innerText"),
    ],
    ids=["input", "text"],
)
def test_a_stepper_goes_up_or_down_to_another_number(stage, number, held):
    stepper = f"""<div><label for=seats>Seats</label> <span>
      <button onclick="seats.{held}--">-</button>{number}<button onclick="seats.{held}++">+</button>
    </span></div><p><button onclick="post({{seats: seats.{held}}})">Save</button>"""

    def task(page):
        press(page, "+")
        press(page, "+")
        press(page, "Save")

    assert stage.show(stepper, task).defaults() == {"seats": "4"}
    stage.posted(values={"seats": "7"})
    assert stage.posted(values={"seats": "1"}) == [{"seats": "7"}, {"seats": "1"}]


def test_a_slider_with_no_roles_is_dragged_to_another_number(stage):
    slider = """<div><span>Volume</span> <span id=level>20</span>
      <div id=track style="position: relative; width: 300px; height: 16px; background: #ccc">
      <div id=grip style="position: absolute; left: 52px; width: 16px; height: 16px;
        background: black"></div></div></div>
    <p><button onclick="post({level: level.textContent})">Save</button>
    <script>grip.onpointerdown = event => {
      event.preventDefault();
      document.onpointermove = ({clientX}) => {
        const share = Math.round((clientX - track.offsetLeft) / 3);
        level.textContent = Math.max(0, Math.min(100, share));
        grip.style.left = level.textContent * 3 - 8 + 'px';
      };
      document.onpointerup = () => document.onpointermove = null;
    }</script>"""

    def task(page):
        page.locator("#grip").drag_to(page.locator("#track"), steps=4)
        press(page, "Save")

    assert stage.show(slider, task).defaults() == {"volume": "50"}
    assert stage.posted(values={"volume": "83"}) == [{"level": "83"}]


def test_a_date_in_three_boxes_is_one_value(stage):
    boxes = " / ".join(
        f"<input name={part} aria-label={part} maxlength={size} size={size}>"
        for part, size in (("day", 2), ("month", 2), ("year", 4))
    )

    def task(page):
        for part, text in (("day", "23"), ("month", "04"), ("year", "1990")):
            type_in(page, part, text)
        press(page, "Save")

    workflow = stage.show(form(f"<fieldset><legend>Born</legend>{boxes}</fieldset>"), task)
    assert list(workflow.defaults()) == ["born"]
    posts = stage.posted(values={"born": "05/11/1984"})
    assert posts == [{"day": "05", "month": "11", "year": "1984"}]


@pytest.mark.parametrize(
    "more", ["oninput='nextElementSibling?.focus()'", ""], ids=["moves", "stays"]
)
def test_a_code_is_spread_over_a_box_for_each_digit(stage, more):
    boxes = "".join(
        f"<input name={name} maxlength=1 size=1 inputmode=numeric {more}>" for name in "abcdef"
    )

    def task(page):
        for place, digit in enumerate("481516"):
            if not (more and place):
                page.locator("input").nth(place).click()
            page.keyboard.type(digit)
        press(page, "Save")

    workflow = stage.show(form(f"<p>Verification code</p><div>{boxes}</div>"), task)
    (code,) = workflow.parameters
    assert code.kind == "secret"
    assert stage.posted(secrets={code.name: "902734"}) == [
        dict(zip("abcdef", "902734", strict=True))
    ]
