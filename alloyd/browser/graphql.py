"""Tells a GraphQL query from a change, by the rule that `extension/graphql.js` also reads."""

import json
import re
from contextlib import suppress
from importlib.resources import files

_RULE = json.loads((files("alloyd.extension") / "rules" / "graphql.json").read_bytes())


def is_graphql_query(body: bytes) -> bool:
    """Whether a request's body only reads. In doubt, the answer is no."""
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        sent = json.loads(body.decode("utf-8-sig")) if len(body) <= _RULE["max_body_bytes"] else []
        texts = [each["query"] for each in (sent if isinstance(sent, list) else [sent])]
        return bool(texts) and all(re.match(_RULE["read_only"], text, re.ASCII) for text in texts)
    return False
