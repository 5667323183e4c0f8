import subprocess
import sys
from pathlib import Path

PROGRAM = """\
from alloyd.domain.text import Ref
ref = Ref(kind="output", name="a")
ref.but(name="b").but(kind="parameter")
ref.but(nmae="b")
ref.but(name=3)
"""


def test_the_type_checker_refuses_a_misspelt_field_and_a_wrong_type(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--no-error-summary", str(program)]
    done = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False
    )
    misspelt, mistyped = (line for line in done.stdout.splitlines() if ": error: " in line)
    assert ':4: error: Unexpected keyword argument "nmae"' in misspelt
    assert ':5: error: Argument "name" to "but" of "Frozen" has incompatible type "int"' in mistyped
