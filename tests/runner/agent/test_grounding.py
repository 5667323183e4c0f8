import pytest

from alloyd.runner.agent.grounding import ungrounded

PAGE = "Heron costs $1,099 on 03 Dec 2026. Swift costs $120.50. We fly the quiet way."


@pytest.mark.parametrize(
    ("answer", "calculations", "missing"),
    [
        ("1. Heron: $1099, 2026-12-03", [], []),
        ("2 flights, from $120.5", [], []),
        ("Swift costs $12", [], ["12"]),
        ("$1,219.50 in all", [], ["1,219.50"]),
        ("$1,219.50 in all", ["$1,099 + 120.50 = 1219.5"], []),
        ("$366.33 each", ["1099 / 3"], []),
        ("$500", ["500"], ["500"]),
        ("$500", ["499 + 1", "1099 / 0", "9 ** 9 ** 9", "(" * 900], ["500"]),
        ("They fly “the Quiet way”", [], []),
        ('They fly "the loud way"', [], ["“the loud way”"]),
    ],
)
def test_figures_and_quotations_need_a_source(answer, calculations, missing):
    assert ungrounded(answer, PAGE, calculations) == missing
