"""The scorer on real redesigns: is the right element first, and how often is its choice wrong?

    python tests/benchmarks/elements.py elements.jsonl.gz

Each line has `pairs` of an old element and its place in a later version of the page, and all the
`candidates` of that page. The pairs were labelled by Nass et al. for Similo.
"""

import gzip
import json
import sys
from collections import Counter

from alloyd.browser.choice import choose, ranking
from alloyd.browser.probe import Candidate
from alloyd.browser.query import TargetQuery

FAMILIES = {"input": "field", "textarea": "field", "select": "list", "a": "control"}


def fingerprint(element):
    tag, place = element["tag"].lower(), element["location"]
    given = {key: element.get(key) for key in ("id", "name", "href", "alt")}
    return Candidate(
        tag=tag,
        family="control" if element["isButton"] else FAMILIES.get(tag, "text"),
        role="button" if element["isButton"] else {"a": "link"}.get(tag, ""),
        name=" ".join(element["visibleText"] or ())[:160] or element["alt"] or "",
        attributes={key: value for key, value in given.items() if value},
        classes=tuple(element["classList"] or ())[:8],
        near=" ".join(element["neighborText"] or ()),
        path=element["xpath"],
        shown=place["y"] + place["height"] > 0,
        box=tuple(round(place[key]) for key in ("x", "y", "width", "height")),
    )


def outcomes(page):
    candidates = [fingerprint(each) for each in page["candidates"]]
    for pair in page["pairs"]:
        sought, true = TargetQuery(fingerprint(pair["old"])), pair["new_xpath"]
        yield "pairs"
        if ranking(sought, candidates)[0][1].path == true:
            yield "ranked first"
        chosen = choose(sought, candidates).seen
        yield "refused" if chosen is None else "right" if chosen.path == true else "wrong"


def main(path):
    with gzip.open(path, "rt") as lines:
        counts = Counter(each for line in lines for each in outcomes(json.loads(line)))
    for name in ("ranked first", "right", "wrong", "refused"):
        print(
            f"{name:13}{counts[name]:4} of {counts['pairs']}  {counts[name] / counts['pairs']:.1%}"
        )


if __name__ == "__main__":
    main(sys.argv[1])
