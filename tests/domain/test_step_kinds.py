from typing import get_args

import pytest

from alloyd.domain.actions import ActionKind
from alloyd.domain.step_kinds import STEP_KIND_OF, STEP_KINDS, StepKind, has
from alloyd.domain.steps import Step
from alloyd.domain.wording import step_words


def test_every_kind_has_a_row_and_an_action_of_its_own():
    assert set(STEP_KINDS) == {*STEP_KIND_OF.values(), "set"} == set(get_args(StepKind))
    assert set(get_args(ActionKind)) - set(STEP_KIND_OF) == {"submit", "unrecordable", "effect"}


@pytest.mark.parametrize("kind", STEP_KINDS)
@pytest.mark.parametrize("value", [(), ("x",)])
def test_every_phrase_is_filled_in(kind, value):
    assert "{" not in step_words(Step(id="a", kind=kind, value=value, checked=bool(value)))


def test_braces_in_a_value_stay_text():
    assert step_words(Step(id="a", kind="enter", value=("{it}",))) == "Enter “{it}” in the page"


def test_an_action_has_the_traits_of_its_step():
    assert has("select", "passive")
    assert has("read", "passive")
    assert not has("submit", "passive")
