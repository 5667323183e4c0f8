"""What a demonstration's values become in a run and in an export."""

from alloyd.exchange.files import exported
from alloyd.exchange.script import script
from support.stage import field, form, press


def test_a_pasted_text_keeps_its_trailing_space(stage):
    def copy_over(page):
        page.get_by_label("From").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.press("ControlOrMeta+c")
        page.get_by_label("To").click()
        page.keyboard.press("ControlOrMeta+v")
        press(page, "Save")

    def holding(text):
        return field("From", f"value='{text}'") + form(field("To"))

    stage.show(holding("red fox "), copy_over)
    assert stage.posted(holding("grey owl ")) == [{"to": "grey owl "}]


def test_an_export_holds_no_option_that_was_not_chosen(stage):
    def pay(page):
        page.get_by_label("Payee").focus()
        page.keyboard.press("ArrowDown")
        press(page, "Save")

    options = "<option>Ash Ltd<option>Birch Ltd<option>Cedar Clinic"
    workflow = stage.show(form(f"<label>Payee <select name=payee>{options}</select></label>"), pay)
    assert "Cedar Clinic" in workflow.model_dump_json()
    for text in exported(workflow), script(workflow):
        assert [name for name in ("Ash", "Birch", "Cedar") if name in text] == ["Birch"]
