import json

import pytest

from alloyd.errors import UsageError
from alloyd.exchange.files import MAX_BYTES, exported, imported
from support.actions import act, button, click, compiled, field, go, sign_in
from support.editing import after, errand


def altered(workflow, path, value):
    document = place = json.loads(exported(workflow))
    *way, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in way:
        place = place[key]
    place[last] = value
    return json.dumps(document)


def uploading():
    return compiled(go("/"), act("upload", field("Scan", family="file"), options=("a.pdf",)))


@pytest.mark.parametrize("workflow", [errand(), compiled(*sign_in()), uploading()])
def test_an_export_imports_as_the_same_workflow(workflow):
    assert imported(exported(workflow)) == workflow


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        ("version", 2, "newer format"),
        ("format", "other", "no workflow that Alloy knows"),
        ("workflow.nodes.1.steps.2.kind", "shell", r"workflow\.nodes\[1\]\.steps\[2\]\.kind"),
        ("workflow.nodes.0.steps.0.value", ["file:///notes.txt"], r"steps\[0\]\.value"),
        ("workflow.nodes.0.steps.0.value", ["https://other.example/"], "on the step's site"),
        ("workflow.nodes.2.start", ["javascript:void(0)"], r"nodes\[2\]\.start"),
        ("workflow.nodes.0.after", ["a8"], "cycle"),
        ("workflow.nodes.0.after", ["nowhere"], "no node"),
        ("workflow.nodes.1.steps.2.kind", "upload", "no file parameter"),
        ("workflow.parameters", [], "nothing would give"),
        ("workflow.nodes", [], "ends in a think node"),
    ],
)
def test_a_fault_is_named_by_its_place(path, value, reason):
    with pytest.raises(UsageError, match=reason):
        imported(altered(errand(), path, value))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{\n"format": ]', "line 2 column"),
        ("[" * 30 + "]" * 30, "nested"),
        ("[" * 100_000, "not JSON"),
        (" " * (MAX_BYTES + 1), "at most"),
        ("7", "no workflow"),
    ],
    ids=["broken", "deep", "endless", "large", "number"],
)
def test_what_is_no_workflow_is_refused(text, reason):
    with pytest.raises(UsageError, match=reason):
        imported(text)


def test_a_files_path_neither_leaves_nor_enters():
    assert "/home" not in exported(
        after(uploading(), "set_default", parameter="file", default="/home/a")
    )
    assert (
        imported(altered(uploading(), "workflow.parameters.0.default", "/home/a")).defaults() == {}
    )


@pytest.mark.parametrize("claims", [{}, {"signs_in": True}, {"optional": True}])
def test_a_click_on_delete_commits_whatever_the_file_says(claims):
    workflow = compiled(go("/"), click("Delete"))
    step = workflow.nodes[0].steps[1].but(commits=False, **claims).model_dump(mode="json")
    assert imported(altered(workflow, "workflow.nodes.0.steps.1", step)).nodes[0].steps[1].commits


def test_a_banners_reject_button_stays_optional_and_is_pointed_out():
    found = imported(exported(compiled(go("/"), click(button("Reject all", banner=True)))))
    assert not found.nodes[0].steps[1].commits
    assert "Reject all" in found.warnings[0]
