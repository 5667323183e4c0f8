"""How many adaptation sentences give the right workflow, with any model or with none.

    python tests/benchmarks/model_sentences.py

The model is that of ALLOY_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY. A sentence is judged by what
the adapted workflow would enter, and where. "Asked" is a refusal where a change was due.
"""

import asyncio
import json
import os
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from alloyd.domain.model_calls import DEFAULT_URL, Endpoint
from alloyd.domain.text import outline, render
from alloyd.domain.traffic import host
from alloyd.errors import AlloyError
from alloyd.llm.client import ModelClient
from alloyd.parsing.meaning import words
from alloyd.services.workflows.generalization_model import read
from support.actions import choose, click, compiled, enter, go, save


def search(site, label, text, tab):
    return [
        go(f"https://{site}/", tab=tab),
        enter(label, text, tab=tab),
        click("Go", to=f"https://{site}/results", tab=tab),
    ]


TASKS = {
    "prices": compiled(
        *search("shop.example", "Search", "iPhone 17 Pro", 1),
        *search("reviews.example", "Find reviews", "iPhone 17 Pro review", 2),
    ),
    "trip": compiled(
        go("https://flights.example/"),
        enter("From", "Boston"),
        enter("To", "Chicago"),
        enter("Date", "2027-01-15"),
        enter("Travellers", "2"),
        click("Search", to="https://flights.example/results"),
        *search("maps.example", "Search the map", "Chicago restaurants", 2),
    ),
    "post": compiled(
        go("https://x.example/home"),
        enter("Post text", "What a weekend in Chicago!"),
        click("Post", sends=["https://x.example/posts"], says="Your post was sent."),
    ),
    "news": compiled(
        *search("agency.example", "Search the site", "H1B visa changes", 1),
        *search("news.example", "Search news", "H1B visa changes", 2),
        *search("forum.example", "Search posts", "H1B visa changes", 3),
    ),
    "customer": compiled(
        go("/customers/new"),
        enter("Name", "Ada Lovelace"),
        enter("Email", "ada@engine.example"),
        enter("City", "London"),
        choose("Plan", "Basic"),
        save(),
    ),
}


def entries(workflow):
    return {
        (host(step.site), "_".join(words(step.aim.target.label))): render(
            step.value, workflow.defaults()
        )
        for step in workflow.steps()
        if step.kind in ("enter", "choose")
    }


def is_right(case, old, new):
    agents = [node for node in new.nodes if node.id != "summary" and node.mode != "replay"]
    if "moves" in case:
        starts = [host(outline(node.start)) for node in agents]
        is_there = bool(starts) and all(case["moves"] in each for each in starts)
        return is_there and not new.sites() and new.defaults() == old.defaults()
    due = {
        (site, label): case.get("values", {}).get(label, value)
        for (site, label), value in entries(old).items()
        if site not in case.get("drops", ())
    }
    added = [case["adds"]] if "adds" in case else []
    return entries(new) == due and [node.mode for node in agents] == added


async def judged(case, model):
    old = TASKS[case["task"]]
    try:
        reading = await read(old, case["text"], model)
        new = reading.applied(old)
    except AlloyError as error:
        return "right" if case.get("refused") else "asked", str(error)
    if new == old:
        return "right" if case.get("refused") else "asked", "It changes nothing."
    if not case.get("refused") and is_right(case, old, new):
        return "right", ""
    return "wrong, flagged" if reading.assumed else "wrong", str(new.defaults())


async def main():
    name = os.environ.get("ALLOY_MODEL")
    endpoint = Endpoint(model=name or "", url=os.environ.get("OPENAI_BASE_URL") or DEFAULT_URL)
    cases = json.loads(Path(__file__).with_name("sentences.json").read_text())["sentences"]
    counts, by_model = Counter(), Counter()
    for case in cases:
        model = ModelClient(endpoint, os.environ.get("OPENAI_API_KEY", "")) if name else None
        verdict, detail = await judged(case, model)
        counts[verdict] += 1
        cost = ""
        if model and model.calls:
            by_model[verdict] += 1
            cost = f" [{model.tokens} tokens, {model.seconds:.0f} s]"
        detail = "" if verdict == "right" else f"\n{'':17}{detail}"
        print(f"{verdict:15}{case['text']}{cost}{detail}", flush=True)
    print(f"{name or 'No model'}: {counts['right']} of {len(cases)} right; {dict(counts)}")
    print(f"Of those for which the model was asked: {dict(by_model)}")


if __name__ == "__main__":
    asyncio.run(main())
