import pytest
from playwright.sync_api import Page

from alloyd.errors import UsageError
from alloyd.redaction.patterns import check_pattern


@pytest.mark.parametrize(
    "pattern",
    [
        r"EMP-\d{6}",
        r"\bProject (?:Red|Blue)\b",
        r"(\d{4}[- ]?){3}",
        r"[\w.]+@corp\.example",
        r"[A-Z]+-\d+",
        r"(?<=ref )[*+?]\w{4,12}",
        r"C:\\Users",
        r"[(|]\d+-\d+\.\d+?\)",
    ],
)
def test_accepts_a_pattern_that_both_languages_run(pattern: str, page: Page) -> None:
    check_pattern(pattern)
    assert page.evaluate("pattern => new RegExp(pattern).source", pattern) == pattern


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("(", "not a regular expression"),
        (r"\p{L}", "not a regular expression"),
        ("a{99999999999999}", "not a regular expression"),
        ("a" * 201, "at most"),
        ("", "empty"),
        (" ", "empty"),
        (r"\s+", "lone space"),
        (r"\d*", "empty"),
        (r"(?=a)", "empty"),
        (r"a|\b", "empty"),
        ("(?i)secret", "JavaScript"),
        ("(?P<n>a)", "JavaScript"),
        (r"\Aabc", "JavaScript"),
        ("a++", "JavaScript"),
        (r"(a)\1", "JavaScript"),
        ("(a+)+b", "very long"),
        ("(a|aa)+b", "very long"),
        (r"\w+\w+\w+!", "very long"),
        ("(a?){30}a{30}", "very long"),
    ],
)
def test_refuses_a_pattern_with_its_reason(pattern: str, reason: str) -> None:
    with pytest.raises(UsageError, match=reason):
        check_pattern(pattern)
