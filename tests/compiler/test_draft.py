"""The graph as a whole: its nodes, their order and their prompts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.compiler.draft import draft
from alloyd.domain.text import references
from alloyd.domain.traffic import registrable_domain
from alloyd.domain.workflows import SUMMARY, Workflow
from support.actions import (
    SHOP,
    act,
    button,
    choose,
    click,
    compiled,
    enter,
    go,
    link,
    option,
    row,
    save,
    select,
    shown,
    sign_in,
    steps,
    tick,
)

NEWS, MAPS = "https://news.example/", "https://maps.example/"
ADD_A_CUSTOMER = [
    *sign_in(),
    click(link("Add customer"), to="/customers/new", headings=("Add a customer",)),
    enter("Company", "Birch Ltd"),
    choose("Plan", "Trade"),
    save(to="/customers/48213"),
]


def order(*actions):
    """For each node but the summary, the places of those that it waits for."""
    nodes = compiled(*actions).nodes[:-1]
    ids = [node.id for node in nodes]
    return [sorted(map(ids.index, node.after)) for node in nodes]


def test_a_demonstration_becomes_a_few_named_tasks_and_a_summary():
    nodes = compiled(*ADD_A_CUSTOMER).nodes
    assert [node.name for node in nodes] == ["Sign in", "Add a customer", "Summarize"]
    assert nodes[1].tools == ("browser.click", "browser.fill", "browser.select")
    assert "‹company›" in nodes[1].prompt.inputs
    assert "Birch" not in nodes[1].prompt.model_dump_json()


def test_a_name_holds_the_parameter_and_not_its_demonstrated_value():
    edit = click(link("Acme"), to="/1", headings=("Edit Acme",))
    assert compiled(enter("Company", "Acme"), edit, save()).nodes[0].name == "Edit ‹company›"


@pytest.mark.parametrize("actions", [[], [act("effect", says="Hi")], [go("about:blank")]])
def test_an_empty_demonstration_has_no_nodes(actions):
    assert compiled(*actions).nodes == ()


def test_what_cannot_be_recorded_is_a_warning():
    (warning,) = compiled(go("/"), act("unrecordable", value="a canvas")).warnings
    assert "a canvas on shop.example" in warning


@pytest.mark.parametrize(
    ("actions", "reads"),
    [
        ([go(NEWS)], ["page_text"]),
        ([go(NEWS), go(f"{NEWS}sport")], ["page_text", "page_text_2"]),
        ([go(NEWS), click(link("Story"), to=f"{NEWS}story")], ["page_text"]),
        ([go(NEWS), select("Rain tomorrow")], ["selection"]),
        ([go(NEWS), click("Export", download="news.csv")], []),
        (ADD_A_CUSTOMER, []),
    ],
)
def test_a_page_that_was_only_read_gives_its_main_text(actions, reads):
    assert [step.saves for step in compiled(*actions).steps() if step.saves] == reads


@pytest.mark.parametrize(
    ("actions", "waits"),
    [
        ([go(NEWS), go(MAPS)], [[], []]),
        ([go(NEWS), go(MAPS, tab=2)], [[], []]),
        ([go(NEWS), go(MAPS), go("https://m.news.example/")], [[], [], [0]]),
        ([go(NEWS), go(MAPS), go("/new"), save()], [[], [], [0, 1]]),
        ([go("/new"), save(), go(NEWS), go(MAPS)], [[], [0], [0]]),
        ([go("/new"), save(), go(NEWS), save(sends=[f"{NEWS}save"])], [[], [0]]),
        ([go(NEWS), select("Lisbon"), go(MAPS), enter("Place", "Lisbon")], [[], [0]]),
        ([go(NEWS), click(link("Map"), opened_tab=2), select("Here", tab=2, url=MAPS)], [[], [0]]),
        (ADD_A_CUSTOMER, [[], [0]]),
    ],
)
def test_only_parts_that_just_read_on_different_sites_run_at_once(actions, waits):
    assert order(*actions) == waits


@pytest.mark.parametrize(("then", "or_rank"), [([], True), ([save()], False)])
def test_another_search_result_will_do_only_if_nothing_is_changed(then, or_rank):
    search = [enter("Query", "Tokyo"), click("Search", to="/find")]
    result = click(link("Tokyo", rank=0), to="/tokyo")
    assert steps(*search, result, *then)[2].aim.or_rank is or_rank


texts = st.sampled_from(
    ["Tokyo", "2", "48213", "A-1042", "New York", "", " ", "{x}", "\\1", "東京"]
)
labels = st.sampled_from(["Name", "City", "", "New id", "Page text", "Save", "Delete", "Sign in"])
urls = st.sampled_from([NEWS, MAPS, f"{SHOP}/o/48213", f"{SHOP}/?q=Tokyo", "about:blank"])
rows = st.none() | st.builds(row, texts, texts)
targets = st.one_of(
    st.builds(button, labels, within=rows, alike=st.integers(1, 2)),
    st.builds(link, texts, within=rows, rank=st.none() | st.just(0)),
    st.builds(option, texts),
)
tabs = st.integers(1, 2)
actions = st.one_of(
    st.builds(go, urls, tab=tabs),
    st.builds(act, st.just("back"), value=urls, tab=tabs),
    st.builds(enter, labels, texts, tab=tabs),
    st.builds(enter, labels, secret=st.sampled_from(["password", "code"])),
    st.builds(choose, labels, texts),
    st.builds(tick, labels),
    st.builds(select, texts, tab=tabs),
    st.builds(click, targets, to=st.none() | urls, opened_tab=st.none() | st.just(2)),
    st.builds(save, to=st.none() | urls, says=texts, tab=tabs),
    st.builds(act, st.sampled_from(["effect", "submit"]), says=texts, tab=tabs),
)
demonstrations = st.lists(actions, min_size=3, max_size=12).map(lambda them: shown(go("/"), *them))
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


@seeded
@given(demonstrations)
def test_any_graph_ends_in_one_summary_and_every_prompt_has_six_parts(demonstration):
    workflow = draft("Task", demonstration)
    *tasks, summary = workflow.nodes
    assert (summary.id, summary.steps) == (SUMMARY, ())
    assert sorted(workflow.ancestors()[SUMMARY]) == sorted(node.id for node in tasks)
    assert all(node.name and node.steps and node.tools for node in tasks)
    for node in workflow.nodes:
        assert len([part for part in node.prompt.model_dump().values() if part]) == 6
    assert Workflow.model_validate_json(workflow.model_dump_json()) == workflow


@seeded
@given(demonstrations)
def test_every_reference_has_a_value_by_the_time_it_is_needed(demonstration):
    workflow = draft("Task", demonstration)
    parameters = [each.name for each in workflow.parameters]
    names = parameters + [name for step in workflow.steps() for name in step.outputs()]
    assert len(names) == len(set(names))
    for node_id, ancestors in workflow.ancestors().items():
        earlier = [step for each in ancestors for step in workflow.node(each).steps]
        known = {*parameters, *(name for step in earlier for name in step.outputs())}
        assert {ref.name for ref in references(workflow.node(node_id).start)} <= known
        for step in workflow.node(node_id).steps:
            assert {ref.name for ref in step.references()} <= known
            known.update(step.outputs())


@seeded
@given(demonstrations)
def test_tasks_keep_their_order_unless_both_just_read_on_different_sites(demonstration):
    workflow = draft("Task", demonstration)
    ancestors = workflow.ancestors()
    for place, node in enumerate(workflow.nodes):
        for other in (each for each in workflow.nodes[:place] if each.id not in ancestors[node.id]):
            assert not any(step.commits for step in (*node.steps, *other.steps))
            assert not {registrable_domain(s.site) for s in node.steps} & {
                registrable_domain(s.site) for s in other.steps
            }


@seeded
@given(demonstrations)
def test_the_order_in_which_actions_arrive_does_not_matter(demonstration):
    assert draft("Task", reversed(demonstration)) == draft("Task", demonstration)
