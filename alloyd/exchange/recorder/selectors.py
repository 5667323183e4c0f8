"""Builds a `Target` from the selectors of a Recorder step."""

import re
import sys
from collections.abc import Sequence

from alloyd.domain.targets import Target
from alloyd.exchange.recorder.schema import SelectorChain
from alloyd.parsing.meaning import plain

_ARIA_FILTER = re.compile(r"""\[\s*(\w+)\s*=\s*(["'])(.*?)\2\s*\]""")
_DECORATION = {"generic", "img", "image", "none", "presentation", "paragraph", "strong"}
_ROLES = {"a": "link", "button": "button", "select": "combobox", "textarea": "textbox"}
_ESCAPE = r"\\[0-9a-fA-F]{1,6} ?|\\."
_CSS_PART = re.compile(
    rf"\[(?P<key>[\w-]+)=(?P<value>(?:{_ESCAPE}|[^\]\\])*+)\]|\[[^\]]*\]|\([^)]*\)"
    rf"|(?P<sign>[#.:]?)(?P<word>(?:{_ESCAPE}|[\w-])++)|(?P<gap>[\s>+~]+)"
)
_XPATH_PART = re.compile(
    r"""\[@(?P<key>[\w-]+)=(?P<value>"[^"]*"|'[^']*')\]|\[[^\]]*\]"""
    r"|(?P<gap>/+)|(?P<word>[\w-]+)"
)


def is_wording(chain: SelectorChain) -> bool:
    return any(part.startswith(("aria/", "text/")) for part in chain)


def described(chains: Sequence[SelectorChain]) -> Target:
    lines = [_line(chain[-1]) for chain in chains if not is_wording(chain)]
    own = [line[-1] for line in lines]
    attributes = {key: value for level in own for key, value in level.items()}
    tag, classes = attributes.pop("", ""), attributes.pop("class", "")
    name, role = next((_aria(c) for c in chains if c[-1].startswith("aria/")), ("", ""))
    text = next((c[-1].removeprefix("text/") for c in chains if c[-1].startswith("text/")), "")
    # A click on a picture or a word is meant for the link or button around it.
    around = [level.get("", "") for line in lines for level in reversed(line)]
    role = role or next((_ROLES[each] for each in around if each in _ROLES), "")
    is_field = role in ("textbox", "searchbox", "spinbutton")
    return Target(
        tag=tag,
        family="field" if is_field else "control",
        role=role,
        name=plain(name or text),
        attributes=attributes,
        classes=tuple(classes.split()),
        selectors=tuple(c for c in chains if not (name and c[-1].startswith("text/"))),
    )


def _aria(chain: SelectorChain) -> tuple[str, str]:
    for part in reversed(chain):
        if not part.startswith("aria/"):
            break
        filters = {key: value for key, _, value in _ARIA_FILTER.findall(part)}
        name = _ARIA_FILTER.sub("", part.removeprefix("aria/")) or filters.get("name", "")
        role = filters.get("role", "")
        if name or role not in _DECORATION:
            return name, "" if role in _DECORATION else role
    return "", ""


def _line(selector: str) -> list[dict[str, str]]:
    """The attributes that it states for each level, outside in. The tag's key is empty."""
    is_xpath = selector.startswith("xpath/")
    body = selector.removeprefix("xpath/").removeprefix("pierce/").strip()
    levels: list[dict[str, str]] = [{}]
    for match in (_XPATH_PART if is_xpath else _CSS_PART).finditer(body):
        level, sign, word = levels[-1], match.groupdict().get("sign"), match["word"]
        if match["gap"]:
            levels.append({})
        elif match["key"]:
            level[match["key"]] = _unescaped(match["value"].strip("\"'"))
        elif sign == "#":
            level["id"] = _unescaped(word)
        elif sign == ".":
            level["class"] = f"{level.get('class', '')} {_unescaped(word)}"
        elif word and not sign:
            level[""] = word.lower()
    return levels


def _unescaped(text: str) -> str:
    def letter(match: re.Match[str]) -> str:
        code = match[0][1:]
        if not re.match("[0-9a-fA-F]", code):
            return code
        found = chr(min(int(code, 16), sys.maxunicode))
        return found if found.isprintable() else "\ufffd"

    return re.sub(_ESCAPE, letter, text)
