"""Bundles the studio when the package is built, so that no bundle is committed."""

import shutil
import subprocess
import sys
from pathlib import Path

from setuptools.command.build_py import build_py

UI = Path("alloyd", "ui").absolute()


def node(program: str, *words: str) -> None:
    found = shutil.which(program)
    if not found:
        sys.exit("Building Alloy's studio needs Node 20 or later; install it, or install a wheel.")
    subprocess.run([found, *words], cwd=UI, check=True)


class BuildWithStudio(build_py):
    def run(self) -> None:
        super().run()
        # The Makefile shares this mark, which says that the lock file's packages are installed.
        mark, lock = UI / "node_modules" / ".installed", UI / "package-lock.json"
        if not mark.exists() or mark.stat().st_mtime < lock.stat().st_mtime:
            node("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
            mark.touch()
        root = Path() if self.editable_mode else Path(self.build_lib)
        node("node", "scripts/build.js", str((root / "alloyd" / "web" / "static").absolute()))
