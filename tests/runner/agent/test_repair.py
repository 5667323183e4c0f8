import pytest
from aiohttp import web

from alloyd.editing.check import check
from alloyd.exchange.files import exported
from alloyd.services.runs.repairs import repaired
from support.model import failure
from support.stage import field, form, press, type_in

from .calls import GIVE_UP, click, fill, finish, hand_back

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
    server.plays([click("Bill someone"), hand_back(3)])
    for _ in range(2):
        daemon.call("run", "Bill", "--yes")
    assert stage.site.posts == [{"customer": "Ann Lee"}] * 2
    assert len(server.asked) == len(daemon.client.get("/model/calls")) == 1
    assert daemon.client.get("/workflows/Bill/history")[-1]["author"] == "repair"
    first = daemon.json("runs")[-1]["id"]
    steps = daemon.client.get(f"/runs/{first}/detail")["nodes"][0]["steps"]
    assert [(each["status"], each["words"]) for each in steps[1:3]] == [
        ("done", "Click “Bill someone”"),
        ("done", "Enter “Ann Lee” in “Customer”"),
    ]


def test_a_wrong_page_with_the_same_form_needs_a_person(stage, server):
    invoice(stage)
    model = server.plays([click("Money back"), hand_back(3)])
    assert "from “Credit note” would go on" in stage.refusal(MOVED, model=model, status="needs_you")


def test_a_click_that_also_sends_something_is_held_back_and_not_learned(stage, server, person):
    invoice(stage)
    pages = MOVED | {"/": "<div><p><a href=/new onclick='post({all: 1})'>Tidy up</a></div>"}
    model = server.plays([click("Tidy up"), hand_back(3)])
    posts = stage.posted(pages, model=model, person=person, on_repairs=keeping(stage))
    assert (posts, len(person.questions)) == ([{"customer": "Ann Lee"}], 1)
    assert stage.workflow == _shown["invoice"]


def wizard(query):
    if query:
        kept = f"<input type=hidden name=who value='{query['who']}'>"
        return "<h1>Check</h1>" + form(kept + field("Again"), "<button>Issue</button>")
    return "<h1>Who pays?</h1><form><textarea name=who title=Payer></textarea><button>On</button>"


@pytest.mark.parametrize(("again", "is_saved"), [("‹customer›", True), ("Dear Bo Ek", False)])
def test_mechanical_work_is_saved_with_its_parameters(stage, server, person, again, is_saved):
    invoice(stage)
    model = server.plays(
        [fill(Payer="Bo Ek"), click("On"), finish()],
        [fill(Again=again), click("Issue", changes=True), finish(repeatable=True)],
    )
    given = {"model": model, "person": person, "on_repairs": keeping(stage)}
    [post] = stage.posted(SHOWN | {"/new": wizard}, values={"customer": "Bo Ek"}, **given)
    assert (post["who"], len(person.questions)) == ("Bo Ek", 1)
    assert "leaves out a change" in server.told()
    assert (stage.workflow != _shown["invoice"]) == is_saved
    if is_saved:
        assert stage.posted(values={"customer": "Cy Ng"})[1] == {"who": "Cy Ng", "again": "Cy Ng"}


def test_a_new_page_on_the_way_becomes_a_step(stage, server, person):
    invoice(stage)
    pages = SHOWN | {"/new": lambda query: NEW if query else "<h1>Tips</h1><a href=?on=1>Skip</a>"}
    model = server.plays(hand_back(3), [click("Skip"), hand_back(3)])
    assert stage.posted(pages, model=model, person=person, on_repairs=keeping(stage))
    assert "is not on this page" in server.told()
    assert stage.posted() == [{"customer": "Ann Lee"}] * 2


def test_a_commit_moves_only_with_approval_and_is_sent_once(stage, server, person):
    invoice(stage)
    pages = SHOWN | {"/new": NEW.replace("Save", "Save and publish")}
    model = server.plays(*[[click("Save and publish"), finish(repeatable=True)]] * 2)
    assert "Save and publish" in stage.refusal(pages, model=model, status="needs_you")
    stage.site.answer = lambda _: "<p role=alert>That is not allowed.</p>"
    end = stage.run(model=model, person=person, on_repairs=keeping(stage))
    assert (end.status, len(stage.site.posts), len(person.questions)) == ("failed", 1, 1)
    assert stage.workflow == _shown["invoice"]


def test_another_field_is_not_sent_on_a_models_word(stage, server):
    invoice(stage)
    pages = SHOWN | {"/new": "<h1>New invoice</h1>" + form("<textarea title=Remarks></textarea>")}
    model = server.plays([fill(Remarks="‹customer›"), hand_back(4)])
    assert "Remarks" in stage.refusal(pages, model=model, status="needs_you")


@pytest.mark.parametrize("answer", [failure(404), GIVE_UP])
def test_a_failed_repair_leaves_the_first_reason(stage, server, answer):
    invoice(stage)
    assert "not on the page" in stage.refusal(MOVED, model=server.plays(answer))


def test_a_missing_or_ambiguous_record_never_reaches_the_model(stage, server):
    def table(*names):
        button = "<button onclick='post({row: this.value})' value={}>Delete</button>"
        rows = (f"<tr><td>{n}<td>{button.replace('{}', str(at))}" for at, n in enumerate(names))
        return "<table><tr><th>Name<th></tr>" + "".join(rows) + "</table>"

    stage.show(table("Ann Lee", "Bo Ek"), lambda page: page.get_by_text("Delete").first.click())
    assert "not on the page" in stage.refusal(table("Ann Leeds", "Bo Ek"), model=server.model())
    assert "more than one" in stage.refusal(table("Ann Lee", "Ann Lee"), model=server.model())
    assert not server.asked


@pytest.mark.parametrize(("address", "is_repaired"), [("/desk/add", True), ("/desk/17", False)])
def test_a_page_that_moved_is_looked_for_unless_it_is_a_records(
    stage, server, person, address, is_repaired
):
    def task(page):
        page.goto(stage.site.url(address))
        type_in(page, "Customer", "Ann Lee")
        press(page, "Save")

    steps = stage.show({"/": "<h1>Desk</h1>", address: NEW}, task).nodes[0].steps
    entry = [step.kind for step in steps].index("enter") + 1
    model = server.plays([("open", {"url": "/desk/new"}), hand_back(entry)])
    gone = {address: lambda _: web.Response(status=404, text="No such page.")}
    given = {"model": model, "person": person, "on_repairs": keeping(stage)}
    # The address holds this value by chance.
    end = stage.run(MOVED | gone | {"/desk/new": NEW}, values={"customer": "Desk"}, **given)
    if is_repaired:
        assert (end.status, len(person.questions)) == ("succeeded", 1), end.reason
        assert stage.posted() == [{"customer": "Desk"}, {"customer": "Ann Lee"}]
    else:
        assert ("404" in end.reason, server.asked, stage.site.posts) == (True, [], [])


def test_a_form_that_warns_of_unsaved_changes_is_sent_without_a_trial(stage, server, person):
    invoice(stage)
    button = "<button>Issue</button>"
    guarded = "<form data-action='beforeunload->form#confirm' "
    page = "<h1>New invoice</h1>" + form(field("Customer"), button).replace("<form ", guarded)
    model = server.plays([click("Issue", changes=True), finish()])
    posts = stage.posted(SHOWN | {"/new": page}, model=model, person=person)
    assert posts == [{"customer": "Ann Lee"}]
    assert "held back" not in repr(stage.events)
