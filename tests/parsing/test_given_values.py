"""A value given for a run is written as the site writes it."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from alloyd.domain.workflows import Parameter, Workflow
from alloyd.errors import UsageError
from alloyd.exchange.script import script
from alloyd.runner.preflight import Preflight
from alloyd.services.runs.parameters import values_and_secrets
from alloyd.services.schedules.options import ScheduleRequest, terms_of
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


@pytest.mark.parametrize("value", ["⟦card:3fa91c07⟧", "Pay ⟦iban:3fa91c07⟧ now", "•••"])
def test_a_redaction_marker_keeps_a_run_or_schedule_from_starting(value):
    workflow = compiled(go("/"), enter("Memo", "Rent"), save())
    preflight = Preflight(workflow, {"memo": value}, secrets=(), has_model=False)
    assert "was redacted" in preflight.obstacle(approved=True)


def test_a_schedule_refuses_a_relative_time_that_would_go_stale():
    workflow = compiled(go("/"), enter("Due", "24.12.2031 14:30"), save())
    wish = ScheduleRequest(when="@daily", zone="UTC", values={"due": "yesterday at 9:00"})
    with pytest.raises(UsageError, match="anew for each run"):
        terms_of(wish, SimpleNamespace(workflow=workflow, version=1), str)
