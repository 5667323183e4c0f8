"""One module a noun, each with `ROUTES`. A new module is found without being listed."""

import pkgutil
from importlib import import_module

from alloyd.web.route import Route


def all_routes() -> list[Route]:
    modules = (import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__))
    return [route for module in modules for route in module.ROUTES]
