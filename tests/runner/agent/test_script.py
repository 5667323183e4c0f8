import ast
import asyncio
import json
import os
import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from alloyd.exchange.script import script
from support.actions import compiled, enter, go, save
from support.stage import field, form, press, type_in

HOSTILE = ["'''\nimport os", '"""', "\r\nraise SystemExit", "\\", "{now}", "\\N{", "script", "def"]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.sampled_from(HOSTILE) | st.text(min_size=1))
def test_a_script_gives_back_its_workflow_whatever_the_text(text):
    shown = compiled(go("/"), enter("Note", "Hello"), save())
    task, summary = shown.nodes
    steps = tuple(each.but(value=(*each.value, text)) for each in task.steps)
    task = task.but(name=text, steps=steps, prompt=task.prompt.but(purpose=text))
    workflow = shown.but(name=text, nodes=(task, summary.but(name=text)))
    source, names = script(workflow), {"__name__": "exported"}
    exec(source, names)
    assert asyncio.run(names["script"].workflow(names["SHOWN"])) == workflow
    functions = [e.name for e in ast.parse(source).body if isinstance(e, ast.AsyncFunctionDef)]
    assert len(set(functions)) == 2


def test_a_script_runs_alone_with_its_secret_and_approval(stage, tmp_path):
    def task(page):
        type_in(page, "Note", "Hello")
        type_in(page, "Password", "shown-Secret-91")
        press(page, "Save")

    source = script(stage.show(form(field("Note") + field("Password", "type=password")), task))
    assert "shown-Secret" not in source
    (tmp_path / "task.py").write_text(source)

    def run(*words, **env):
        command = [sys.executable, "task.py", "--json", *words]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | env, capture_output=True, check=False
        )
        return done.returncode, json.loads(done.stdout)["reason"]

    secret = {"ALLOY_SECRET_PASSWORD": "other-Secret-17"}
    assert run("--yes") == (3, "“password” has no value; set ALLOY_SECRET_PASSWORD.")
    assert "--yes" in run(**secret)[1]
    assert not stage.site.posts
    assert run("--yes", "--set", "note=Bye", **secret) == (0, None)
    assert stage.site.posts == [{"note": "Bye", "password": "other-Secret-17"}]


def test_the_command_exports_a_script(daemon):
    daemon.record("Weather", "https://a.example", "Lyon")
    assert "async def" in daemon.call("export", "Weather", "--python").stdout
