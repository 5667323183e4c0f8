"""A value given for a run is written as the site writes it."""

import subprocess
import sys

import pytest

from alloyd.domain.workflows import Parameter, Workflow
from alloyd.errors import UsageError
from alloyd.exchange.script import script
from alloyd.services.runs.parameters import values_and_secrets
from support.actions import compiled, enter, go, save

WORKFLOW = Workflow(
    name="Bill",
    parameters=(
        Parameter(name="due", default="25.03.2026"),
        Parameter(name="amount", default="49,90"),
        Parameter(name="limit", kind="choice", default="500"),
    ),
)


def test_typed_values_are_rewritten_and_options_are_not():
    given = {"due": "2026-04-03", "amount": "12.5", "limit": "1,000,000"}
    written = {"due": "03.04.2026", "amount": "12,5", "limit": "1,000,000"}
    assert values_and_secrets(WORKFLOW, given, None)[0] == written


def test_an_unclear_value_is_refused_by_its_parameter():
    with pytest.raises(UsageError, match=r"‹due›.*day or the month"):
        values_and_secrets(WORKFLOW, {"due": "03/04/2026"}, None)


def test_an_exported_script_reads_its_values_in_the_same_way(tmp_path):
    path = tmp_path / "bill.py"
    path.write_text(script(compiled(go("/"), enter("Due", "25.03.2026"), save())))
    command = [sys.executable, path, "--set", "due=03/04/2026"]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ended.returncode == 1
    assert "day or the month" in ended.stderr
