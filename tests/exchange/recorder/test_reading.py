from contextlib import suppress
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.domain.wording import step_words
from alloyd.errors import UsageError
from alloyd.exchange.files import exported, imported
from alloyd.exchange.recorder.selectors import described
from exchange.recorder.recorder_files import (
    SITE,
    by_id,
    change,
    click,
    down,
    file,
    go,
    lands,
    press,
    up,
)

SECRET = "Tr0ub4dor &3"
SAVE = click("aria/Save", "#save")


def steps(*given):
    return [step for step in imported(file(go(), *given)).steps() if step.aim]


def said(*given):
    workflow = imported(file(go(), *given))
    return [step_words(step, workflow.defaults()) for step in workflow.steps() if step.aim]


@pytest.mark.parametrize(
    ("chains", "expected"),
    [
        ([('aria/Go [on][role="button"]',)], {"name": "Go [on]", "role": "button"}),
        ([("aria/Add", 'aria/[role="generic"]'), ("button > span",)], {"name": "Add"}),
        ([("aria/Basket", 'aria/[role="button"]')], {"name": "", "role": "button"}),
        ([("text/Next",), ("xpath//html/body/a[2]/img",)], {"name": "Next", "role": "link"}),
        ([(r"#\31 a\ b",)], {"attributes": {"id": "1a b"}}),
        ([("x-app", "li:nth-child(2) > b.x.y")], {"tag": "b", "classes": ("x", "y")}),
        ([("pierce/[data-qa='a > b']",)], {"attributes": {"data-qa": "a > b"}}),
        ([('xpath///*[@id="nav"]/input',)], {"tag": "input", "attributes": {}}),
    ],
)
def test_selectors_give_what_they_tell_of_the_element(chains, expected):
    assert described(chains).model_dump(include=set(expected)) == expected


def test_keys_and_changes_collapse_into_final_values():
    city, note = by_id("City", "city"), by_id("Note", "note")
    assert said(
        *(click(*city), change("Pa", *city), up("a"), down("Meta"), *press("a"), up("Meta")),
        *(change("Romx", *city), *press("Backspace"), *press("e"), *press("Tab")),
        *(change("a", *note), *press("Enter"), change("a\nb", *note)),
        *(down("Control"), *press("Enter"), up("Control")),
    ) == ["Enter “Rome” in “City”", "Enter “a b” in “Note”", "Press Control+Enter in “Note”"]


def test_a_key_after_tab_goes_to_whatever_has_the_focus():
    found = steps(change("x", "#a"), *press("Tab"), *press("Enter"))
    assert [(step.value, step.commits) for step in found[1:]] == [
        (("Tab",), False),
        (("Enter",), True),
    ]
    assert found[-1].aim.target.selectors == ((":focus",),)


def test_frames_and_other_tabs_are_kept():
    opener, inner = steps(click("a"), click("#ok", target=f"{SITE}/help", frame=[0]))
    assert opener.expect.opened_tab == inner.tab != opener.tab
    assert inner.aim.target.frame is not None


@pytest.mark.parametrize(
    "step",
    [
        {"type": "customStep", "name": "x", "parameters": {"password": SECRET}},
        {"type": "waitForExpression", "expression": f"login('{SECRET}')"},
        {"type": "waitForElement", "selectors": [".done"]},
        {"type": "scroll"},
        {"type": "teleport"},
        {"type": "navigate", "url": "file:///etc/passwd"},
        click("a", button="auxiliary"),
    ],
)
def test_a_step_that_is_left_out_is_named(step):
    workflow = imported(file(go(), step))
    assert f"step 2 of the file ({step['type']})" in workflow.warnings[0]
    assert SECRET not in exported(workflow)


@pytest.mark.parametrize(
    "entry",
    [
        [change(SECRET, "aria/Passwort", "#f2")],
        [change(SECRET, "#user_pwd")],
        [change(SECRET, "input[type=password]")],
        [change(SECRET, "div.password > input")],
        [change("ann", "p > input"), change(SECRET, "p:nth-child(2) > input")],
        [click("#password"), *(each for key in SECRET for each in press(key))],
        [change(SECRET, "#pw", f"text/{SECRET[:9]}"), click("#pw", f"text/{SECRET}")],
    ],
)
def test_a_password_is_handed_over_and_appears_nowhere(entry):
    kept = {}
    send = click("aria/Log in", **lands(f"{SITE}/in?x={quote(SECRET, safe='')}", SECRET))
    text = file(go(), *entry, send, click(f"aria/Hello {SECRET}"), title=f"With {SECRET}")
    workflow = imported(text, keep=kept.__setitem__)
    assert kept == {each.name: SECRET for each in workflow.parameters if each.site == SITE} != {}
    assert SECRET[:6] not in exported(workflow)


def test_secrets_are_known_by_value_and_a_code_is_not_kept():
    kept, card = {}, "4111 1111 1111 1111"
    entries = change(card, "#f1"), change("492817", "aria/Verification code")
    start = go("https://ann:hunter22@shop.example/?token=s3cr3tvalue")
    workflow = imported(file(start, *entries, SAVE), keep=kept.__setitem__)
    assert ([each.secret for each in workflow.parameters], kept) == (
        ["card", "code"],
        {"card": card},
    )
    assert not [x for x in ("4111", "492817", "hunter22", "s3cr3t") if x in exported(workflow)]


def test_a_password_that_is_a_common_word_leaves_the_site_s_own_words_alone():
    workflow = imported(file(go(f"{SITE}/admin"), change("admin", "#admin-password"), SAVE))
    opens, enters, _ = workflow.steps()
    assert (opens.value, workflow.defaults()) == ((f"{SITE}/admin",), {})
    assert enters.aim.target.selectors == (("#admin-password",),)


@pytest.mark.parametrize(
    ("given", "methods"),
    [
        ([click("nav > a", **lands(f"{SITE}/a"))], [None]),
        ([click("aria/Delete", "td > a", **lands(f"{SITE}/a"))], ["POST"]),
        ([click("div > a")], ["POST"]),
        ([change("x", "aria/Search"), *press("Enter")], [None, None]),
        ([change("x", "aria/Title"), *press("Enter")], [None, "POST"]),
        ([change("x", "aria/Title")], ["POST"]),
        ([click("#tick"), SAVE], ["", "POST"]),
        ([click("aria/Delete"), click("aria/Yes")], ["", "POST"]),
        ([SAVE, click("#next")], ["POST", "POST"]),
        ([click("#a"), go(), click("#b")], ["POST", "POST"]),
        ([click("#a"), change("x", "#pwd"), click("#b", **lands(SITE))], ["", None, "POST"]),
    ],
)
def test_a_step_commits_when_in_doubt(given, methods):
    found = [step.expect.requests[0].method if step.commits else None for step in steps(*given)]
    assert found == methods


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (file(go(), {"type": "click"}), "steps[1].selectors"),
        (file(go(), change([SECRET], "#pw")), "steps[1].value"),
        (file(go(), click(["#a", 7])), "steps[1].selectors[0][1]"),
        (file(SECRET), "steps[0]"),
        (file(*[go()] * 1001), "at most 1,000"),
        ('{"title": "x"}', "at steps"),
        (file(click("#a")), "no step on an http(s) page"),
        (file(go(), change(SECRET, "#pw"))[:-9], "line 1 column"),
    ],
    ids=range(8),
)
def test_a_broken_file_is_refused_with_the_place_of_the_fault(text, place):
    with pytest.raises(UsageError) as refusal:
        imported(text)
    assert place in str(refusal.value)
    assert SECRET not in str(refusal.value)


SELECTORS = st.builds(
    str.__add__,
    st.sampled_from(["", "aria/", "text/", "xpath/", "pierce/"]),
    st.text("ab1#.[]=\\\"'/>: ", min_size=1, max_size=12),
)
STEPS = st.one_of(
    st.builds(click, SELECTORS),
    st.builds(change, st.text(max_size=4), SELECTORS),
    st.builds(down, st.sampled_from(["a", " ", "Tab", "Enter", "Meta", "Backspace", "F2"])),
    st.builds(go, st.sampled_from([SITE, "about:blank", "http://[", f"{SITE}/login"])),
    st.builds(click, st.just("a"), target=st.sampled_from([f"{SITE}/b", "", "about:blank"])),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(STEPS, max_size=8))
def test_any_file_is_refused_or_gives_a_workflow_that_survives_an_export(recorded):
    workflow = None
    with suppress(UsageError):
        workflow = imported(file(go(), *recorded))
    assert workflow is None or imported(exported(workflow)).nodes == workflow.nodes
