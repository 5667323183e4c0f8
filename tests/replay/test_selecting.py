"""Selecting several records with a key held down, and moving a card to another column."""

import pytest

from support.stage import press


def letters(*names):
    items = "".join(f"<li aria-selected=false>{name}</li>" for name in names)
    return f"""<ul id=list style="user-select: none">{items}</ul>
    <button onclick="post({{archived: items.filter(e => e.ariaSelected == 'true')
      .map(e => e.textContent)}})">Archive</button>
    <script>const items = [...list.children];
    let anchor = 0;
    list.onclick = event => {{
      const at = items.indexOf(event.target);
      if (!event.shiftKey) anchor = at;
      items.forEach((item, n) => item.ariaSelected = (n - anchor) * (n - at) <= 0
        || ((event.ctrlKey || event.metaKey) && item.ariaSelected == 'true'));
    }}</script>"""


@pytest.mark.parametrize(
    ("key", "archived"),
    [("ControlOrMeta", "Gas bill,Tax form"), ("Shift", "Gas bill,Lease,Tax form")],
)
def test_a_click_with_a_key_held_adds_to_the_selection(stage, key, archived):
    def task(page):
        page.get_by_text("Lease").click()
        page.get_by_text("Payslip").click(modifiers=[key])
        press(page, "Archive")

    workflow = stage.show(letters("Lease", "Gas bill", "Payslip", "Tax form"), task)
    values = dict(zip(workflow.defaults(), ("Gas bill", "Tax form"), strict=True))
    posts = stage.posted(letters("Payslip", "Gas bill", "Lease", "Tax form"), values=values)
    assert posts == [{"archived": archived}]


NATIVE_DRAG = """for (const card of document.querySelectorAll('.card')) card.draggable = true;
document.ondragstart = ({target}) => window.held = target;
document.ondragover = event => event.preventDefault();
document.ondrop = ({target}) => move(held, target);"""
POINTER_DRAG = """document.onpointerdown = ({target: card}) => {
  if (!card.matches('.card')) return;
  document.onpointermove = ({x, y}) => card.style =
    `position: fixed; pointer-events: none; width: 9em; left: ${x - 30}px; top: ${y - 15}px`;
  document.onpointerup = ({x, y}) => {
    document.onpointermove = document.onpointerup = null;
    move(card, document.elementFromPoint(x, y));
    card.style = '';
  };
};"""


def board(script, **columns):
    card = "<div class=card>{}</div>"
    drawn = "".join(
        f"<div class=lane><h2>{name}</h2><div>{''.join(map(card.format, cards))}</div></div>"
        for name, cards in columns.items()
    )
    return f"""<style>.lane {{width: 11em; min-height: 14em}}
    .card {{padding: 8px; border: 1px solid; user-select: none}}</style>
    <div style="display: flex; gap: 1em">{drawn}</div>
    <script>function move(card, onto) {{
      const lane = onto.closest('.lane');
      lane.lastChild.append(card);
      post({{card: card.textContent, to: lane.firstChild.textContent}});
    }}
    {script}</script>"""


@pytest.mark.parametrize("script", [POINTER_DRAG, NATIVE_DRAG], ids=["pointer", "native"])
def test_a_card_dropped_on_another_goes_to_that_column_wherever_the_other_is(stage, script):
    def task(page):
        page.get_by_text("Paint").drag_to(page.get_by_text("Wire"), steps=5)

    workflow = stage.show(
        board(script, Open=["Paint", "Sand"], Doing=["Tile"], Done=["Wire"]), task
    )
    assert workflow.defaults() == {"item": "Paint", "destination": "Done"}
    later = board(script, Open=["Paint", "Sand"], Doing=["Wire", "Tile"], Done=[])
    stage.posted(later)
    posts = stage.posted(values={"item": "Sand", "destination": "Doing"})
    assert posts == [{"card": "Paint", "to": "Done"}, {"card": "Sand", "to": "Doing"}]
