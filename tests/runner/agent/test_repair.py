from alloyd.editing.check import check
from alloyd.exchange.files import exported
from alloyd.services.runs.repairs import repaired
from support.model import failure
from support.stage import field, form, press, type_in

NEW = "<h1>New invoice</h1>" + form(field("Customer"))
SHOWN = {"/": "<h1>Desk</h1><button onclick=\"location='/new'\">New invoice</button>", "/new": NEW}
MOVED = {
    "/": "<h1>Desk</h1><div><p><a href=/refund>Money back</a> <a href=/new>Bill someone</a></div>",
    "/new": NEW,
    "/refund": "<h1>Credit note</h1>" + form(field("Customer")),
}
_shown = {}


def invoice(stage):
    def task(page):
        press(page, "New invoice")
        type_in(page, "Customer", "Ann Lee")
        press(page, "Save")

    if not _shown:
        _shown["invoice"] = stage.show(SHOWN, task)
    stage.workflow = _shown["invoice"]


def keeping(stage):
    async def keep(steps):
        stage.workflow = repaired(stage.workflow, {step.id: step for step in steps})
        check(stage.workflow)

    return keep


def test_a_verified_repair_is_kept_and_the_next_run_calls_no_model(stage, server, daemon, tmp_path):
    invoice(stage)
    (tmp_path / "invoice.json").write_text(exported(stage.workflow))
    daemon.call("import", str(tmp_path / "invoice.json"), "--name", "Bill")
    daemon.client.post("/model", {"model": "scripted", "url": server.url})
    stage.serve(MOVED)
    server.picks("Bill someone")
    for _ in range(2):
        daemon.call("run", "Bill", "--yes")
    assert stage.site.posts == [{"customer": "Ann Lee"}] * 2
    assert len(server.asked) == len(daemon.client.get("/model/calls")) == 1
    assert daemon.client.get("/workflows/Bill/history")[-1]["author"] == "repair"


def test_a_wrong_pick_stops_although_its_page_has_the_same_form(stage, server):
    invoice(stage)
    assert "leads elsewhere" in stage.refusal(MOVED, model=server.picks("Money back"))


def test_a_pick_that_would_change_something_is_held_back(stage, server):
    invoice(stage)
    pages = MOVED | {"/": "<div><p><a href=/new onclick='post({all: 1})'>Tidy up</a></div>"}
    assert "held back" in stage.refusal(pages, model=server.picks("Tidy up"))


def test_a_new_page_on_the_way_becomes_a_step(stage, server):
    invoice(stage)
    pages = SHOWN | {"/new": lambda query: NEW if query else "<h1>Tips</h1><a href=?on=1>Skip</a>"}
    model = server.picks("Skip", "Skip")
    assert "would: Enter" in stage.refusal(pages, model=model, status="needs_you")
    assert stage.posted(model=model, person=_yes, on_repairs=keeping(stage))
    assert stage.posted(model=model) == [{"customer": "Ann Lee"}] * 2
    assert len(server.asked) == 2


async def _yes(_):
    return ""


def test_a_commit_moves_only_with_approval_and_is_sent_once(stage, server, person):
    invoice(stage)
    pages = SHOWN | {"/new": NEW.replace("Save", "Save and publish")}
    model = server.picks("Save and publish", "Save and publish")
    assert "Save and publish" in stage.refusal(pages, model=model, status="needs_you")
    stage.site.answer = lambda _: "<p role=alert>That is not allowed.</p>"
    end = stage.run(model=model, person=person, on_repairs=keeping(stage))
    assert (end.status, len(stage.site.posts), len(person.questions)) == ("failed", 1, 1)
    assert stage.workflow == _shown["invoice"]


def test_another_field_is_not_written_to_on_a_models_word(stage, server):
    invoice(stage)
    pages = SHOWN | {"/new": "<h1>New invoice</h1>" + form("<textarea title=Remarks></textarea>")}
    assert "Remarks" in stage.refusal(pages, model=server.picks("Remarks"), status="needs_you")


def test_a_model_fault_leaves_the_first_reason(stage, server):
    invoice(stage)
    assert "not on the page" in stage.refusal(MOVED, model=server.picks(failure(404)))


def test_a_missing_or_ambiguous_record_never_reaches_the_model(stage, server):
    def table(*names):
        button = "<button onclick='post({row: this.value})' value={}>Delete</button>"
        rows = (f"<tr><td>{n}<td>{button.replace('{}', str(at))}" for at, n in enumerate(names))
        return "<table><tr><th>Name<th></tr>" + "".join(rows) + "</table>"

    stage.show(table("Ann Lee", "Bo Ek"), lambda page: page.get_by_text("Delete").first.click())
    assert "not on the page" in stage.refusal(table("Ann Leeds", "Bo Ek"), model=server.model())
    assert "more than one" in stage.refusal(table("Ann Lee", "Ann Lee"), model=server.model())
    assert not server.asked
