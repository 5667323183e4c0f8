import subprocess
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_data_file_of_a_package_is_installed_with_it():
    """An editable install reads the clone, so no other test would miss one."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = settings["package-dir"]
    listed = ["git", "ls-files", *folders.values(), ":!*.py", ":!alloyd/ui"]
    tracked = subprocess.check_output(listed, cwd=ROOT, text=True).splitlines()
    packaged = {
        file.relative_to(ROOT).as_posix()
        for package, patterns in settings["package-data"].items()
        for pattern in patterns
        for file in (ROOT / folders[package]).glob(pattern)
    }
    assert tracked
    assert set(tracked) - packaged == set()
