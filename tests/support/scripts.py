"""Bundles a script that a test puts in a page."""

import os
import subprocess
from pathlib import Path

MODULES = Path(__file__).parents[2] / "alloyd" / "ui" / "node_modules"


def bundled(entry: Path) -> str:
    command = [MODULES / ".bin" / "esbuild", "--bundle", entry]
    return subprocess.check_output(command, env=os.environ | {"NODE_PATH": str(MODULES)}, text=True)
