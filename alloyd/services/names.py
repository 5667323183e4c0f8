"""Comparing and checking the names that users type, and suggesting near matches."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from alloyd.domain.wording import quoted
from alloyd.errors import UsageError
from alloyd.parsing.meaning import words
from alloyd.remedies import RemedyCode, advise

MAX_NAME_LENGTH = 100


def folded(name: str) -> str:
    """The name in the form used to compare it: without letter case or extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def checked(name: str) -> str:
    """A new workflow's name, with its spaces tidied."""
    name = " ".join(name.split())
    if len(name) > MAX_NAME_LENGTH or not name.isprintable() or not any(map(str.isalnum, name)):
        raise UsageError(
            f"A name needs a letter or digit, and at most {MAX_NAME_LENGTH} printable characters; "
            "choose another."
        )
    return name


def suggestion(cause: str, name: str, known: Iterable[str], otherwise: RemedyCode) -> str:
    """The cause, followed by the closest names as a question, or else by a remedy."""
    by_fold = {folded(each): each for each in known}
    close = get_close_matches(folded(name)[:MAX_NAME_LENGTH], by_fold)
    if not close:
        return advise(cause, otherwise)
    return f"{cause}; did you mean {' or '.join(quoted(by_fold[each]) for each in close)}?"


def as_filename(name: str) -> str:
    return "-".join(words(name)) or "workflow"
