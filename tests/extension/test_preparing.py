"""A target that was described ahead of its click is still the one that the user saw."""

import pytest

REST_MS = 300
ROWS = """<table><tr><td id=first>Ann<td><button id=go onclick="{}">Delete</button>
<tr><td>Bob<td><button>Delete</button></table>"""
IN_SHADOW = "first.innerHTML = '<p id=host>'; host.attachShadow({mode: 'open'}).innerHTML = 'Ann'"


def rest_on(page, selector):
    page.hover(selector)
    page.wait_for_timeout(REST_MS)


def press(page):
    page.mouse.down()
    page.mouse.up()


@pytest.mark.parametrize("event", ["onclick", "onpointerdown"])
@pytest.mark.parametrize(
    "effect", ["this.closest('tr').remove()", "first.textContent = 'Cy'", "location = '/next'"]
)
def test_the_row_is_the_one_from_before_the_pages_handlers(rig, page, record, event, effect):
    if event == "onpointerdown":
        # A page that leaves before the button is up has had no click.
        effect = effect.replace("location =", "this.onclick = () => location =")
    record(ROWS.format(effect).replace("onclick=", f"{event}=", 1))
    rest_on(page, "#go")
    press(page)
    page.wait_for_timeout(100)
    assert [click.target.within.key for click in rig.seen("click")] == ["Ann"]


@pytest.mark.parametrize(
    ("setup", "change"),
    [
        ("0", "first.firstChild.data = 'Cy'"),
        ("0", "first.innerHTML = '<span>Cy</span>'"),
        (IN_SHADOW, "host.shadowRoot.innerHTML = 'Cy'"),
        ("first.innerHTML = '<p>Ann<p hidden>Cy'", "[...first.children].map(p => p.hidden ^= 1)"),
    ],
)
def test_a_row_that_changes_under_the_pointer_is_described_again(rig, page, record, setup, change):
    record(ROWS.format(""))
    page.evaluate(f"() => {{ {setup}; first.style.width = '99px' }}")
    rest_on(page, "#go")
    page.evaluate(f"() => {{ {change} }}")
    press(page)
    assert [click.target.within.key for click in rig.seen("click")] == ["Cy"]


@pytest.mark.parametrize("rests", [True, False])
@pytest.mark.parametrize("event", ["onclick", "onpointerdown"])
def test_a_printed_secret_stays_hidden_when_the_click_removes_it(rig, page, record, rests, event):
    record(f"""<p>{"Filler. " * 200}<div id=box><h2 id=about>Numbers</h2>
        <ul><li>48201937<li>90173345</ul><button {event}="box.remove()">Done</button></div>""")
    rest_on(page, "button")
    page.evaluate("about.textContent = 'Recovery codes'")
    page.wait_for_timeout(REST_MS * rests)
    press(page)
    (click,) = rig.seen("click")
    assert "⟦key:" in click.target.near
    assert "90173345" not in click.model_dump_json()


def test_a_text_once_found_clean_is_hidden_after_it_is_typed_as_a_secret(rig, page, record):
    record("<input type=password aria-label=Password><p>plum-orchard</p><button>Go</button>")
    page.click("button")
    page.get_by_label("Password").press_sequentially("plum-orchard")
    rest_on(page, "button")
    press(page)
    first, second = rig.seen("click")
    assert "plum-orchard" in first.target.near
    assert "plum-orchard" not in second.model_dump_json()


def test_space_held_for_long_still_clicks(rig, page, record):
    record("<button autofocus>Go</button>")
    page.focus("button")
    page.keyboard.down(" ")
    page.wait_for_timeout(1200)
    page.keyboard.up(" ")
    assert [click.target.name for click in rig.seen("click")] == ["Go"]
