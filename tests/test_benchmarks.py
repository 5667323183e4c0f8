"""The benchmarks are not run with the tests, so this keeps them from falling behind the code."""

import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("benchmarks")


@pytest.mark.parametrize("name", sorted(each.name for each in FOLDER.glob("*.py")))
def test_a_benchmark_imports_without_the_beds(name, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    assert any(map(callable, runpy.run_path(str(FOLDER / name), run_name="imported").values()))
