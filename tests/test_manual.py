"""The manual's links lead somewhere, and the source files that it names exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_its_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_every_source_file_that_is_named_exists():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    named = set(re.findall(r"`((?:\w+/)+\w+\.py)`", text))
    assert {
        n for n in named if not ((ROOT / n).exists() or (ROOT / "alloyd" / n).exists())
    } == set()


def test_the_architecture_names_every_package():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    found = [*ROOT.glob("alloyd/*/__init__.py"), *ROOT.glob("alloyd/services/*/__init__.py")]
    assert [each for each in found if f"{each.parent.name}`" not in text] == []
