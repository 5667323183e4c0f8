"""Secrets that are given in environment variables, kept from every program that Alloy starts.

Playwright copies `os.environ` for its driver and has no setting for it, so they are moved out.
"""

import os

_withheld: dict[str, str] = {}


def withhold_secrets() -> None:
    """Moves them out of the environment. Each entry point calls this before anything else."""
    for name in list(os.environ):
        if name.startswith(("ALLOY_PASSPHRASE", "ALLOY_SECRET_")) or name.endswith("_API_KEY"):
            _withheld[name] = os.environ.pop(name)


def secret_variable(name: str) -> str:
    """The variable's value, withheld or not. Empty if it is unset."""
    return os.environ.get(name) or _withheld.get(name, "")
