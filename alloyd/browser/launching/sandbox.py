"""Chromium's sandbox. It is on for everyone but root, as whom Chromium cannot start with it."""

import os
import re
import subprocess
from pathlib import Path

from alloyd import operating_system
from alloyd.errors import AlloyError
from alloyd.remedies import advise

PROFILE_FILE = "/etc/apparmor.d/alloyd-chromium"


class SandboxError(AlloyError):
    """The browser could not make its sandbox."""


class SandboxDeniedError(SandboxError):
    """AppArmor denies the browser its sandbox. A profile would help."""


def is_on() -> bool:
    return not operating_system.is_root()


def browser_environment() -> dict[str, str]:
    """The environment for a browser. Chromium uses the helper only where it has no other way."""
    helper = operating_system.sandbox_helper()
    return ({"CHROME_DEVEL_SANDBOX": str(helper)} if helper else {}) | dict(os.environ)


def launch_failure(program: Path, error: Exception) -> AlloyError:
    """Playwright's pages of launch log, as one sentence."""
    if missing := re.search(r"error while loading shared libraries: ([\w.+-]+)", str(error)):
        return AlloyError(
            f"The browser {program} needs the library {missing[1]}; "
            "install it with your system's package manager."
        )
    if not (is_on() and "sandbox" in str(error).lower()):
        return AlloyError(
            f"The browser {program} did not start; run it by hand to see why, "
            "or set ALLOY_BROWSER to another."
        )
    if operating_system.restricts_user_namespaces():
        cause = f"This system does not let the browser {program} make its sandbox"
        return SandboxDeniedError(advise(cause, "allow_sandbox"))
    return SandboxError(
        f"The browser {program} could not make its sandbox; allow user namespaces on this system, "
        "or install Google Chrome or Debian's chromium-sandbox, whose helper Alloy then uses."
    )


def apparmor_profile(program: Path) -> str:
    """A profile that lets this one program make user namespaces, and changes nothing else."""
    path = str(program.resolve())
    # AppArmor would read these as a pattern or a variable.
    if not path.isprintable() or set(path) & set('"\\*?[]{}^'):
        raise AlloyError(f"AppArmor cannot name {program}; move it to a folder with a plain name.")
    return (
        "abi <abi/4.0>,\ninclude <tunables/global>\n\n"
        f'profile alloyd-chromium "{path}" flags=(unconfined) {{\n  userns,\n}}\n'
    )


def install_profile(profile: str) -> None:
    """Saves and loads an AppArmor profile. sudo asks for the user's password."""
    try:
        save = ["sudo", "tee", PROFILE_FILE]
        subprocess.run(save, input=profile.encode(), stdout=subprocess.DEVNULL, check=True)
        load = ["sudo", "apparmor_parser", "--replace", PROFILE_FILE]
        subprocess.run(load, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise AlloyError(
            f"The profile could not be loaded; ask an administrator to save it as {PROFILE_FILE} "
            "and reload AppArmor, or to install Google Chrome."
        ) from None
