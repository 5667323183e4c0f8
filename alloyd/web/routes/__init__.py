"""The API's routes. Each module below has `ROUTES`, and is found without being listed."""

import pkgutil
from importlib import import_module

from alloyd.web.route import Route


def all_routes() -> list[Route]:
    found = pkgutil.walk_packages(__path__, f"{__name__}.")
    return [route for each in found if not each.ispkg for route in import_module(each.name).ROUTES]
