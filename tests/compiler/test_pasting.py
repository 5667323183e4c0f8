"""What was copied is pasted exactly, with the spaces at its ends."""

import pytest

from alloyd.domain.text import render
from alloyd.runner.reading import copied
from support.actions import enter, field, go, select, steps


@pytest.mark.parametrize(
    ("copy", "pasted", "on_the_page", "typed"),
    [
        (select("red fox ", field("From")), "red fox ", "grey owl ", "grey owl "),
        (select("red fox ", field("From")), "red fox ", " grey  owl", " grey  owl"),
        (select("red fox ", field("From")), "a red fox ran", "grey owl ", "a grey owl ran"),
        (select("red fox"), "red fox ", "\ngrey owl\n", "grey owl "),
        (select("40 m²", around=("Size:", "")), "40 m²", "Size: 7½ m²", "7½ m²"),
    ],
)
def test_a_copied_text_is_pasted_exactly(copy, pasted, on_the_page, typed):
    *_, read, paste = steps(go("/"), copy, enter("To", pasted))
    assert render(paste.value, {read.saves: copied(on_the_page, read)}) == typed
