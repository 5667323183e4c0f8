"""The secret for HTTP authentication, which the browser asks for and no page does.

It is named after its origin, such as `https://intranet.example`, and holds `user:password`.
"""

from base64 import b64encode
from collections.abc import Mapping

from alloyd.domain.traffic import origin
from alloyd.domain.workflows import Parameter, Workflow
from alloyd.errors import UsageError


def http_secret(site: str) -> Parameter:
    about = "The user name and password that the browser asks for, as user:password"
    return Parameter(name=site, kind="secret", secret="password", site=site, description=about)  # noqa: S106


def is_http_secret(name: str, workflow: Workflow) -> bool:
    """Whether the name is that of such a secret. The workflow need not have it as a parameter."""
    own = (each for each in workflow.parameters if each.name == name)
    is_origin = bool(name) and origin(name) == name
    return is_origin and all((each.kind, each.site) == ("secret", name) for each in own)


def user_and_password(value: str) -> tuple[str, str]:
    user, colon, password = value.partition(":")
    if not colon:
        raise UsageError("This secret is a user name and a password; give it as user:password.")
    return user, password


def credentials(secrets: Mapping[str, str], workflow: Workflow) -> dict[str, tuple[str, str]]:
    """The user name and password for each origin."""
    ours = (name for name in secrets if is_http_secret(name, workflow))
    return {site: user_and_password(secrets[site]) for site in ours}


def for_steps(secrets: Mapping[str, str], workflow: Workflow) -> dict[str, str]:
    """The secrets, with each of these as a page might echo it, under names that no step can use."""
    found = dict(secrets)
    for site, (user, password) in credentials(secrets, workflow).items():
        found[f"{site}=header"] = b64encode(found.pop(site).encode()).decode()
        # An API key is often given as the user name, with no password.
        found[f"{site}=password"] = password or user
    return found
