"""Rewrites a value that the user gives for a parameter in the site's date or number format."""

from datetime import date, datetime

from alloyd.domain.workflows import Parameter
from alloyd.errors import UsageError
from alloyd.parsing.errors import UnclearError
from alloyd.parsing.hints import Hints
from alloyd.parsing.spelling import respell


def as_site_writes(value: str, parameter: Parameter, today: date | None = None) -> str:
    """The value in the format of the parameter's default.

    Only typed text is rewritten: an option of a list must be named as it stands.
    """
    if parameter.kind != "text" or not parameter.default:
        return value
    today = today or datetime.now().astimezone().date()
    try:
        return respell(value, parameter.default, Hints(today=today))
    except UnclearError as error:
        raise UsageError(f"For ‹{parameter.name}›, {error}.") from None
