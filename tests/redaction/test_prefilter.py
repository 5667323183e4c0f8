"""Leaving out the rules that cannot match changes nothing that redaction finds."""

import re

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from alloyd.redaction.prefilter import Prefilter
from alloyd.redaction.rules import TOPICS, VALUES

RULES = VALUES | TOPICS
PREFILTER = Prefilter(RULES)
quick = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def test_ordinary_text_meets_no_rule():
    assert PREFILTER.rules_for("Order 1234 Customer 12") == {}


def test_every_rule_has_a_name_of_its_own():
    assert len(RULES) == len(VALUES) + len(TOPICS)


# Small expressions over a few letters, so that random texts often match them.
ATOMS = st.sampled_from(
    ["a", "b", "S", "ß", "ab", "[Ss]", "[ab]", "[^a]", ".", r"\b", "(?<=a)", ""]
)
FORMS = ["{}{}", "(?:{}|{})", "({})?{}", "(?:{})+{}", "(?:{}){{0,2}}{}", "(?={}){}", "(?!{}){}"]
EXPRESSIONS = st.recursive(
    ATOMS, lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner), max_leaves=6
)


@settings(quick, max_examples=600)
@given(EXPRESSIONS, st.booleans(), st.lists(st.text("abABsSß ", max_size=6), min_size=8))
def test_no_kind_of_expression_is_left_out_where_it_matches(expression, any_case, texts):
    rule = re.compile(expression, re.ASCII | (re.IGNORECASE if any_case else 0))
    prefilter = Prefilter({"rule": rule, "other": re.compile("unrelated")})
    assert all("rule" in prefilter.rules_for(text) for text in texts if rule.search(text))
