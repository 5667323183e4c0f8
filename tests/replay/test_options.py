"""Custom lists, suggestions and chips, shown once and given other options."""

import pytest

from support.stage import field, form, press, type_in

POPUP = "position: absolute; background: white; cursor: pointer; width: 12em"


def test_a_list_with_no_roles_takes_another_option(stage):
    page_html = f"""<div><label>Team</label>
      <div><button id=team onclick="menu.hidden = false">Choose</button>
      <div id=menu hidden style="{POPUP}"
        onclick="team.textContent = event.target.textContent; hidden = true">
      <div>Sales</div><div>Support desk</div><div>Support</div></div></div></div>
    <p><button onclick="post({{team: team.textContent}})">Save</button>"""

    def task(page):
        press(page, "Choose")
        page.get_by_text("Sales").click()
        press(page, "Save")

    assert stage.show(page_html, task).defaults() == {"team": "Sales"}
    assert "no such option" in stage.refusal(values={"team": "Legal"})
    assert stage.posted(values={"team": "Support"}) == [{"team": "Support"}]


SUGGESTING = f"""{form(field("Town", "id=town autocomplete=off") + "<input type=hidden name=code>")}
<ul id=hits style="{POPUP}; top: 2em; left: 6em"></ul>
<script>const towns = ['Bergen', 'Berlin', 'Porto Alegre', 'Porto'];
let place = -1;
const take = hit => {{
  town.value = hit.textContent;
  town.form.code.value = towns.indexOf(town.value);
  hits.innerHTML = '';
}};
town.oninput = () => setTimeout(() => {{
  place = -1;
  hits.innerHTML = towns.filter(each => each.toLowerCase().startsWith(town.value.toLowerCase()))
    .map(each => `<li onclick="take(this)">${{each}}</li>`).join('');
}}, 80);
town.onkeydown = event => {{
  if (event.key == 'ArrowDown') hits.children[++place].className = 'active';
  if (event.key == 'Enter') {{ event.preventDefault(); take(hits.children[place]); }}
}};</script>"""


@pytest.mark.parametrize("keys", [(), ("ArrowDown", "ArrowDown", "Enter")], ids=["click", "keys"])
def test_the_suggestion_for_another_value_is_taken(stage, keys):
    def task(page):
        type_in(page, "Town", "ber")
        page.wait_for_timeout(300)
        for key in keys:
            page.keyboard.press(key)
        if not keys:
            page.get_by_text("Berlin").click()
        press(page, "Save")

    assert stage.show(SUGGESTING, task).defaults() == {"town": "Berlin"}
    assert stage.posted(values={"town": "Porto"}) == [{"town": "Porto", "code": "3"}]


def test_chips_take_more_items_than_were_shown_or_fewer(stage):
    page_html = f"""<label for=tags>Tags</label>
    <div><span id=chips></span><input id=tags autocomplete=off></div>
    <div id=menu role=listbox style="{POPUP}; left: 6em"></div>
    <p><button onclick="post({{tags: chosen}})">Save</button>
    <script>const chosen = [];
    tags.onclick = tags.oninput = () => menu.innerHTML = ['Billing', 'Legal', 'Travel', 'Urgent']
      .filter(each => !chosen.includes(each) && each.includes(tags.value))
      .map(each => `<div role=option>${{each}}</div>`).join('');
    menu.onclick = ({{target}}) => {{
      chosen.push(target.textContent);
      chips.innerHTML = chosen.map(each => `<span>${{each}} <button>x</button></span>`).join('');
      menu.innerHTML = tags.value = '';
    }};</script>"""

    def task(page):
        for name in ("Billing", "Urgent"):
            page.get_by_label("Tags").click()
            page.get_by_role("option", name=name).click()
        press(page, "Save")

    assert stage.show(page_html, task).defaults() == {"tags": "Billing, Urgent"}
    stage.posted(values={"tags": "Travel, Legal, Billing"})
    posts = stage.posted(values={"tags": "Legal"})
    assert posts == [{"tags": "Travel,Legal,Billing"}, {"tags": "Legal"}]


def test_a_windowed_list_is_scrolled_to_the_option(stage):
    page_html = f"""<span id=what>Room</span>
    <div id=room role=combobox aria-labelledby=what tabindex=0
      onclick="menu.hidden = false; draw()">Choose</div>
    <div id=menu role=listbox hidden onscroll="draw()"
      style="{POPUP}; height: 200px; overflow: auto; left: 6em">
      <div id=rows style="height: 3000px; position: relative"></div></div>
    <p><button onclick="post({{room: room.textContent}})">Save</button>
    <script>function draw() {{
      const first = Math.floor(menu.scrollTop / 20);
      rows.innerHTML = Array.from({{length: Math.min(11, 150 - first)}}, (_, n) => first + n)
        .map(n => `<div role=option
          style="position: absolute; top: ${{n * 20}}px">Room ${{n}}</div>`)
        .join('');
    }}
    rows.onclick = ({{target}}) => {{ room.textContent = target.textContent; menu.hidden = true; }};
    </script>"""

    def task(page):
        page.locator("#room").click()
        page.get_by_text("Room 3").click()
        press(page, "Save")

    stage.show(page_html, task)
    assert stage.posted(values={"room": "Room 131"}) == [{"room": "Room 131"}]
