from alloyd.domain.history import RecordingPaused, TabDropped
from alloyd.domain.wording import step_words
from alloyd.editing.check import check
from alloyd.editing.merge_draft import live, noted
from alloyd.editing.merge_recorded import appended, rerecorded
from support.actions import SHOP, click, compiled, enter, field, go, save, select, shown
from support.editing import after, ask, errand


def so_far(actions, *events):
    return live("Task", actions, events, lambda fresh: fresh)


def words(workflow):
    return [step_words(step) for step in workflow.steps() if step.kind != "read"]


def anew(*actions):
    return compiled(*(each.but(id=f"b{n}") for n, each in enumerate(actions)))


def test_node_ids_stay_while_the_demonstration_grows():
    actions = shown(
        click(field("City")),
        enter("City", "Tokyo"),
        save(),
        click(field("Note")),
        enter("Note", "Hi"),
        enter("Note", "Hello"),
        save(),
    )
    ids = [[n.id for n in so_far(actions[:count]).workflow.nodes[:-1]] for count in range(1, 8)]
    assert ids == [["a0-start"]] * 3 + [["a0-start", "a3"]] * 4


def test_further_demonstration_keeps_the_edits():
    actions = shown(go("/"), enter("City", "Tok"), enter("City", "Tokyo"), save())
    asked = [
        ask("rename_node", node="a0", name="Mine"),
        ask("change_step", step="a1", value=["Oslo"]),
    ]
    grown = so_far(actions, noted(so_far(actions[:2]), asked)).workflow
    assert grown.nodes[0].name == "Mine"
    assert words(grown)[1:] == ["Enter “Oslo” in “City”", "Click “Save”"]


def test_a_dropped_step_stays_out_and_what_follows_it_comes_in():
    actions = shown(go("/"), click("Help"), click(field("City")), enter("City", "Tokyo"))
    asked = [ask("remove_step", step="a1"), ask("remove_step", step="a2")]
    dropped = noted(so_far(actions[:3]), asked)
    assert words(so_far(actions[:3], dropped).workflow) == [f"Open {SHOP}/"]
    assert words(so_far(actions, dropped).workflow)[1:] == ["Enter “‹city›” in “City”"]


def test_deleting_the_only_node_leaves_the_recording_going():
    actions = shown(go("/"), go("https://other.example/"))
    deleted = noted(so_far(actions[:1]), [ask("delete_node", node="a0")])
    assert words(so_far(actions, deleted).workflow) == ["Open https://other.example/"]


def test_an_edit_follows_its_parameter_when_a_stray_tab_is_dropped():
    stray = [go("https://news.example/", tab=2), enter("City", "Lima", tab=2)]
    actions = shown(*stray, go("/"), enter("City", "Tokyo"))
    changed = noted(so_far(actions), [ask("set_default", parameter="city_2", default="Oslo")])
    now = so_far(actions, changed, TabDropped(tab=2, dropped=True))
    assert (now.workflow.sites(), now.workflow.defaults()) == ([SHOP], {"city": "Oslo"})
    assert (now.tabs[0].site, now.tabs[0].dropped) == ("news.example", True)


def test_a_pause_is_left_out_and_the_page_reached_in_it_is_opened():
    actions = shown(go("/"), click("Private", to="/later"), enter("City", "Tokyo"))
    pause = RecordingPaused(at=1.5, paused=True), RecordingPaused(at=2.5, paused=False)
    assert words(so_far(actions, *pause).workflow)[1:] == [
        f"Open {SHOP}/later",
        "Enter “‹city›” in “City”",
    ]


def test_recording_more_keeps_every_node_and_reuses_only_the_same_value():
    base = after(errand(), "rename_node", node="a4", name="Mine")
    more = appended(base, anew(go("/b"), enter("Town", "Tokyo"), enter("Note", "Other"), save()))
    check(more)
    assert more.nodes[:3] == base.nodes[:3]
    assert more.node("b0").after == ("a8",)
    assert words(more)[-3:-1] == ["Enter “‹city›” in “Town”", "Enter “‹note_2›” in “Note”"]


def test_a_node_recorded_anew_keeps_its_given_name_parameters_and_inputs():
    base = after(errand(), "rename_node", node="a4", name="File it")
    base = after(base, "rename_parameter", parameter="city", name="place")
    shown_again = [go("/v2"), enter("City", "Lima"), enter("Price", "EUR 1"), save()]
    new = rerecorded(base, "a4", anew(*(each.but(tab=9) for each in shown_again)))
    check(new)
    node = new.node("a4")
    assert (new.defaults(), node.name) == (
        base.defaults() | {"place": "Lima"},
        base.node("a4").name,
    )
    assert [(s.tab, step_words(s)) for s in node.steps[1:3]] == [
        (1, "Enter “‹place›” in “City”"),
        (1, "Enter “‹selection›” in “Price”"),
    ]
    assert (new.node("a0"), new.node("a8")) == (base.node("a0"), base.node("a8"))


def test_a_node_recorded_anew_still_gives_its_output_and_goes_on_in_its_page():
    new = rerecorded(
        errand(), "a0", anew(go("https://p.example/"), select("9", around=("Cost", "")))
    )
    check(new)
    assert new.node("a0").steps[-1].saves == "selection"
    new = rerecorded(errand(), "a8", anew(enter("Note", "Hi", url=f"{SHOP}/done"), save()))
    assert [step.kind for step in new.node("a8").steps] == ["enter", "click"]
