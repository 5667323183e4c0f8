import subprocess
import sys

import pytest

from alloyd import environment


@pytest.mark.parametrize("name", ["ALLOY_PASSPHRASE", "ALLOY_SECRET_PIN", "OPENAI_API_KEY"])
def test_a_secret_variable_is_readable_here_and_not_in_a_child(name, monkeypatch):
    monkeypatch.setattr(environment, "_withheld", {})
    monkeypatch.setenv(name, "plum-Orchard-41")
    environment.withhold_secrets()
    inherited = subprocess.check_output([sys.executable, "-c", "import os; print(os.environ)"])
    assert b"plum-Orchard-41" not in inherited
    assert environment.secret_variable(name) == "plum-Orchard-41"
