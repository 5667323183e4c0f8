"""Rich-text and code editors, and text that is added to what a field holds."""

import pytest

from support.stage import field, form, press


def editor(html=""):
    return f"""<div role=toolbar><button onmousedown="event.preventDefault()"
      onclick="document.execCommand('bold')">Bold</button></div>
    <div id=note contenteditable aria-label=Note style="min-height: 6em">{html}</div>
    <button onclick="post({{note: note.innerHTML.replaceAll('&amp;nbsp;', ' ')}})">Save</button>
    <script>document.execCommand('defaultParagraphSeparator', false, 'p')</script>"""


def given(workflow, changes):
    """The values for a run, from what each was in the demonstration."""
    names = {default: name for name, default in workflow.defaults().items()}
    return {names[old]: new for old, new in changes.items()}


def test_paragraphs_are_kept(stage):
    def task(page):
        page.get_by_label("Note").click()
        page.keyboard.type("Dear Bo\nSee you soon")
        press(page, "Save")

    stage.show(editor("<p><br></p>"), task)
    posts = stage.posted(values={"note": "Dear Cy\nIt is late\nGoodbye"})
    assert posts == [{"note": "<p>Dear Cy</p><p>It is late</p><p>Goodbye</p>"}]


@pytest.mark.parametrize(
    "bold",
    [lambda page: page.keyboard.press("ControlOrMeta+b"), lambda page: press(page, "Bold")],
    ids=["keys", "toolbar"],
)
def test_words_typed_in_bold_are_bold(stage, bold):
    def task(page):
        page.get_by_label("Note").click()
        page.keyboard.type("Pay by ")
        bold(page)
        page.keyboard.type("Monday")
        bold(page)
        page.keyboard.type(" please")
        press(page, "Save")

    workflow = stage.show(editor("<p><br></p>"), task)
    posts = stage.posted(values=given(workflow, {"Monday": "Friday"}))
    assert posts == [{"note": "<p>Pay by <b>Friday</b> please</p>"}]


def test_a_word_that_is_selected_first_is_made_bold(stage):
    def task(page):
        page.get_by_label("Note").click()
        page.keyboard.type("Urgent call for Bo")
        page.locator("#note p").dblclick(position={"x": 10, "y": 8})
        press(page, "Bold")
        press(page, "Save")

    stage.show(editor("<p><br></p>"), task)
    posts = stage.posted(values={"note": "This is Urgent too"})
    assert posts == [{"note": "<p>This is <b>Urgent</b> too</p>"}]


def test_one_added_word_keeps_the_rest(stage):
    def task(page):
        page.get_by_label("Note").click()
        page.keyboard.press("ControlOrMeta+End")
        page.keyboard.type(" Approved")
        press(page, "Save")

    workflow = stage.show(editor("<p>Order <b>desks</b></p><p>For May.</p>"), task)
    assert workflow.defaults() == {"note": "Approved"}
    posts = stage.posted(editor("<p><i>Lamps</i></p><p>By June.</p>"), values={"note": "Declined"})
    assert posts == [{"note": "<p><i>Lamps</i></p><p>By June. Declined</p>"}]


@pytest.mark.parametrize(
    "frame",
    [
        "<iframe id=note title=Note srcdoc='<body contenteditable><p><br></p>'></iframe>",
        """<iframe id=note title=Note></iframe><script>const inner = note.contentDocument;
        inner.write('<!doctype html><body><p><br></p>'); inner.close();
        inner.designMode = 'on'</script>""",
    ],
    ids=["editable body", "written in design mode"],
)
def test_an_editor_in_a_frame_gets_other_paragraphs(stage, frame):
    def task(page):
        page.frame_locator("#note").locator("p").click()
        page.keyboard.type("Dear Bo\nSee you")
        press(page, "Save")

    save = "<button onclick='post({note: note.contentDocument.body.innerHTML})'>Save</button>"
    assert stage.show(frame + save, task).defaults() == {"note": "Dear Bo\nSee you"}
    posts = stage.posted(values={"note": "Dear Cy\nGoodbye"})
    assert posts == [{"note": "<p>Dear Cy</p><p>Goodbye</p>"}]


def test_a_code_editor_with_a_hidden_input_gets_other_lines(stage):
    page_html = """<div style="position: relative; height: 8em; border: 1px solid"
      onmousedown="event.preventDefault(); keys.focus()">
      <textarea id=keys aria-label=Query style="position: absolute; opacity: 0; width: 1px;
        height: 1px"></textarea><div id=lines style="white-space: pre"></div></div>
    <button onclick="post({text})">Save</button>
    <script>let text = 'select 1', isAllSelected = false;
    const draw = () => lines.innerHTML = text.split('\\n')
      .map(e => `<div>${e || '<br>'}</div>`).join('');
    keys.onkeydown = event => {
      isAllSelected ||= (event.ctrlKey || event.metaKey) && event.key == 'a';
    };
    keys.oninput = () => {
      text = (isAllSelected ? '' : text) + keys.value;
      keys.value = '';
      isAllSelected = false;
      draw();
    };
    draw()</script>"""

    def task(page):
        page.locator("#lines").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type("select name\nfrom staff")
        press(page, "Save")

    assert stage.show(page_html, task).defaults() == {"query": "select name\nfrom staff"}
    query = "select town\nfrom sites\n  limit 3"
    assert stage.posted(values={"query": query}) == [{"text": query}]


@pytest.mark.parametrize(
    ("key", "typed", "saved"),
    [("End", " (urgent)", "Door stuck (later)"), ("Home", "(urgent) ", "(later) Door stuck")],
)
def test_adding_to_a_filled_field_keeps_what_it_holds_in_the_run(stage, key, typed, saved):
    def task(page):
        page.get_by_label("Subject").click()
        page.keyboard.press(key)
        page.keyboard.type(typed)
        press(page, "Save")

    stage.show(form(field("Subject", "value='Printer jams'")), task)
    posts = stage.posted(
        form(field("Subject", "value='Door stuck'")), values={"subject": "(later)"}
    )
    assert posts == [{"subject": saved}]
