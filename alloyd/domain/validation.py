"""Puts pydantic's validation errors in plain words. No value is quoted: it may be a secret."""

from pydantic import GetPydanticSchema
from pydantic_core import ErrorDetails, core_schema

_OWN = "must_be"
_WORDS = {
    "missing": "is missing",
    "extra_forbidden": "has a field that Alloy does not know",
    "greater_than": "must be more than {gt:,.10g}",
    "greater_than_equal": "must be at least {ge:,.10g}",
    "less_than": "must be less than {lt:,.10g}",
    "less_than_equal": "must be at most {le:,.10g}",
    "string_too_short": "must have at least {min_length:,} characters",
    "string_too_long": "must have at most {max_length:,} characters",
    "string_pattern_mismatch": "is too long, or has a character that is not allowed",
    "too_short": "must have at least {min_length:,} entries",
    "too_long": "must have at most {max_length:,} entries",
    "literal_error": "must be {expected}",
    "union_tag_invalid": "must have one of the kinds {expected_tags}",
    "union_tag_not_found": "must give its kind in {discriminator}",
    _OWN: "must be {shape}",
}
# By the first word of the error's type, as in `int_parsing` and `int_type`.
_KINDS = {
    "bool": "true or false",
    "int": "a whole number",
    **dict.fromkeys(("float", "finite"), "a number"),
    **dict.fromkeys(("string", "path"), "text"),
    **dict.fromkeys(("list", "tuple", "set", "frozen"), "a list"),
    **dict.fromkeys(("dict", "model", "dataclass"), "a set of named fields"),
}


def fault_words(fault: ErrorDetails) -> str:
    """What is wrong with a field, as the rest of a sentence that begins with its name."""
    kind, limits = fault["type"], fault.get("ctx", {})
    is_blank = kind in ("string_pattern_mismatch", _OWN) and fault["input"] == ""
    if is_blank or limits.get("min_length") == 1:
        return "must not be empty"
    if kind in _WORDS:
        return _WORDS[kind].format(**limits)
    wanted = _KINDS.get(kind.partition("_")[0])
    return f"must be {wanted}" if wanted else "cannot be read"


def must_be(shape: str) -> GetPydanticSchema:
    """An annotation that says in words what the constraints before it allow, such as a pattern."""
    return GetPydanticSchema(
        lambda kind, schema_of: core_schema.custom_error_schema(
            schema_of(kind), _OWN, custom_error_message=shape, custom_error_context={"shape": shape}
        )
    )
