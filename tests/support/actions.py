"""Small builders of actions, so that a test reads like the demonstration that it stands for."""

from alloyd.compiler.draft import draft
from alloyd.domain.actions import Action, Effects, Message, Request
from alloyd.domain.targets import Record, Target

SHOP = "https://shop.example"


def element(tag, name, **more):
    return Target(tag=tag, name=name, **{"path": f"{tag}:{name}", "box": (0, 0, 90, 20)} | more)


def field(name, **more):
    return element("input", name, **{"family": "field", "role": "textbox", "label": name} | more)


def button(name, **more):
    return element("button", name, role="button", **more)


def link(name, **more):
    return element("a", name, role="link", **more)


def option(name, **more):
    return element("li", name, **{"role": "option", "rank": 0} | more)


def row(*cells, column="Name"):
    """A table row that is named by its first cell."""
    return Record(cells=cells, key=cells[0], column=column)


def request(path, method="POST", **more):
    return Request(method=method, url=_address(path), status=200, **more)


def act(kind, target=None, *, to=None, says=None, sends=(), tab=1, **more):
    """`more` holds any other fields of the action or of its effects."""
    effects = Effects(
        url=to and _address(to),
        messages=(Message(text=says),) if says else (),
        requests=tuple(request(each) if isinstance(each, str) else each for each in sends),
        **{key: more.pop(key) for key in more.keys() - Action.model_fields.keys()},
    )
    blank = {"id": "", "at": -1, "url": ""}
    return Action(kind=kind, tab=tab, target=target, followed=effects, **blank | more)


def go(path, **more):
    return act("navigate", value=_address(path), url=_address(path), **more)


def click(target, **more):
    return act("click", button(target) if isinstance(target, str) else target, **more)


def enter(target, value=None, **more):
    return act("enter", field(target) if isinstance(target, str) else target, value=value, **more)


def choose(label, *options, **more):
    target = element("select", label, family="list", role="combobox", label=label)
    return act("choose", target, options=options, **more)


def tick(label, checked=True, **more):
    target = element("input", label, family="box", role="checkbox")
    return act("tick", target, checked=checked, **more)


def select(value, target=None, **more):
    return act("select", target or element("p", value, family="text"), value=value, **more)


def save(**more):
    return click("Save", **{"sends": ["/save"], "says": "Saved."} | more)


def sign_in(site=SHOP):
    return [
        go(f"{site}/login"),
        enter("Username", "admin"),
        enter("Password", secret="password"),
        click("Sign in", sends=[f"{site}/login"], to=f"{site}/home"),
    ]


def shown(*actions):
    """Gives each action an id, a time a second after the last, and the address of its tab."""
    timeline, addresses, now = [], {}, 0.0
    for place, action in enumerate(actions):
        now = now + 1 if action.at < 0 else action.at
        url = action.url or addresses.get(action.tab, f"{SHOP}/")
        addresses[action.tab] = action.followed.url or url
        timeline.append(action.but(id=action.id or f"a{place}", at=now, url=url))
    return timeline


def compiled(*actions):
    return draft("Task", shown(*actions))


def steps(*actions):
    """One for each action that survives: without those that the compiler adds by itself."""
    return [step for step in compiled(*actions).steps() if "-" not in step.id]


def _address(path):
    return SHOP + path if path.startswith("/") else path
