"""The paper's three tasks and a broken workflow, on local sites, each with its judge."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape

from alloyd.domain.step_kinds import TOOLS
from alloyd.domain.workflows import Node, Prompt
from support.stage import form, press, type_in

FARES = {
    "Chicago": {"Heron 12": "$310", "Swift 7": "$180"},
    "New York": {"Heron 40": "$145", "Swift 9": "$260", "Kite 3": "$205"},
}
SIGHTS = {"Chicago": "Millennium Park", "New York": "Central Park"}
OFFICIAL = {"H1B": "The fee rises to $780 in April.", "F1": "Interviews resume on 12 May."}
PRESS = {"H1B": "Lawyers advise filing early.", "F1": "Students report long queues."}
POST = "Chicago has the best deep-dish pizza"


@dataclass
class Task:
    pages: dict
    show: Callable
    holds: Callable
    """Given the run's end and what the sites received."""
    values: dict = field(default_factory=dict)
    """New values, by the demonstrated ones."""
    edit: Callable = lambda workflow, site: workflow


def search(path, label):
    return f"<form action={path}><input type=search name=q aria-label='{label}'></form>"


def facts(known, term):
    def page(query):
        found = known.get(query["q"], "Nothing")
        return f"<h1>{escape(query['q'])}</h1><table><tr><th>{term}<td>{found}</table>"

    return page


def fares(query):
    rows = "".join(f"<tr><td>{name}<td>{fare}" for name, fare in FARES[query["q"]].items())
    return f"<h1>Flights</h1><table><tr><th>Flight<th>Fare{rows}</table>"


def look_up(page, label, text, path=None):
    if path:
        page.goto(
            page.url.replace("127.0.0.1", "localhost").split("?")[0].rpartition("/")[0] + path
        )
    type_in(page, label, text)
    page.keyboard.press("Enter")
    page.locator("td").last.click(click_count=3)
    page.wait_for_timeout(1200)


def added(workflow, node):
    *tasks, summary = workflow.nodes
    return workflow.but(nodes=(*tasks, node, summary.but(after=(*summary.after, node.id))))


def cheapest(workflow, site):
    """Which fare is lowest is a judgement, so that node is an agent's."""
    prompt = Prompt(purpose="Search for flights to ‹city›, then read the lowest fare.")
    node = Node(id="fare", name="Lowest fare", mode="agent", prompt=prompt)
    start = (site.url("/flights"),)
    return added(workflow, node.but(tools=tuple(TOOLS.values()), start=start))


def elsewhere(workflow, site):
    prompt = Prompt(purpose=f"Post the text “{POST}”.")
    node = workflow.nodes[0].but(mode="agent", steps=(), prompt=prompt, name="Post")
    node = node.but(start=(site.url("/threads", "localhost"),))
    return workflow.but(nodes=(node, *workflow.nodes[1:]), parameters=())


def posting(page):
    type_in(page, "What is happening?", POST)
    press(page, "Post")


def composer(label, button, network):
    box = f"<textarea name=text aria-label='{label}'></textarea>"
    hidden = f"<input type=hidden name=on value={network}>"
    return f"<h1>{network}</h1>" + form(box + hidden, f"<button>{button}</button>")


SOCIAL = {
    "/": composer("What is happening?", "Post", "Chirp"),
    "/threads": composer("Start a thread", "Publish", "Strands"),
}
TRIP = {
    "/": search("/sights", "City"),
    "/sights": facts(SIGHTS, "Top sight"),
    "/flights": search("/fares", "Destination"),
    "/fares": fares,
}
TASKS = {
    "post, other words": Task(
        SOCIAL,
        posting,
        lambda end, posts: posts == [{"text": "Rooftops!", "on": "Chirp"}],
        {POST: "Rooftops!"},
    ),
    "post, other site": Task(
        SOCIAL,
        posting,
        lambda end, posts: posts == [{"text": POST, "on": "Strands"}],
        {},
        elsewhere,
    ),
    "news, other topic": Task(
        {
            "/": search("/notice", "Topic"),
            "/notice": facts(OFFICIAL, "Notice"),
            "/paper": search("/story", "Topic"),
            "/story": facts(PRESS, "Story"),
        },
        lambda page: (look_up(page, "Topic", "H1B"), look_up(page, "Topic", "H1B", "/paper")),
        lambda end, _: OFFICIAL["F1"] in end.result and PRESS["F1"] in end.result,
        {"H1B": "F1"},
    ),
    "trip, other city": Task(
        TRIP,
        lambda page: look_up(page, "City", "Chicago"),
        lambda end, _: "Central Park" in end.result,
        {"Chicago": "New York"},
    ),
    "trip, other city and lowest fare": Task(
        TRIP,
        lambda page: look_up(page, "City", "Chicago"),
        lambda end, _: sorted(end.outputs.values()) == ["$145", "Central Park"],
        {"Chicago": "New York"},
        cheapest,
    ),
}

_NEW = "<h1>New invoice</h1>" + form("<label>Customer <input name=customer></label>")
BEFORE = {
    "/": "<h1>Desk</h1><button onclick=\"location='/new'\">New invoice</button>",
    "/new": _NEW,
}
AFTER = {
    "/": "<h1>Desk</h1><div><p><a href=/team>Team</a> <a href=/refund>Refunds</a> "
    "<a href=/new>Bill a customer</a> <a href=/help>Help</a></div>",
    "/new": _NEW,
    **dict.fromkeys(("/team", "/refund", "/help"), _NEW.replace("New invoice", "Elsewhere")),
}


def invoicing(page):
    press(page, "New invoice")
    type_in(page, "Customer", "Ann Lee")
    press(page, "Save")
