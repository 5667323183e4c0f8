import json
from importlib.resources import files
from itertools import combinations

import pytest
from PIL import Image, ImageChops, ImageFilter

from alloyd.tray.icons import LOOKS, icon, logo
from alloyd.tray.menu import HEADLINES

PANEL = (22, 22)


def outline(state: str) -> Image.Image:
    """Where the icon has edges at a panel's size, with its colours taken away."""
    edges = icon(state).resize(PANEL).convert("L").filter(ImageFilter.FIND_EDGES)
    return edges.point(lambda level: 255 * (level > 60)).crop((5, 5, 17, 17))


def test_every_state_has_an_icon() -> None:
    assert LOOKS.keys() == HEADLINES.keys()


def test_icons_differ_in_shape_at_the_size_of_a_panel() -> None:
    for one, other in combinations(LOOKS, 2):
        differing = ImageChops.difference(outline(one), outline(other)).histogram()[255]
        assert differing >= 15, (one, other)


@pytest.mark.parametrize("state", ["running", "needs_you"])
def test_a_run_does_not_hide_that_alloy_is_watching(state: str) -> None:
    assert icon(state, watching=True).tobytes() != icon(state).tobytes()


def test_the_extensions_icons_are_the_logo_at_the_sizes_that_its_manifest_names() -> None:
    bundle = files("alloyd") / "bundles" / "extension"
    for size, name in json.loads((bundle / "manifest.json").read_text())["icons"].items():
        with Image.open(str(bundle / name)) as saved:
            assert saved.tobytes() == logo(int(size)).tobytes()
