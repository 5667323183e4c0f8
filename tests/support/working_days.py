"""A seeded log of working days: browsing, searching and one-off work, with routines planted in it.

Routines share sites, first steps and button names with each other and with the one-off work.
"""

import random
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from alloyd.domain.actions import Action, Message
from alloyd.domain.targets import Record
from support.actions import act, button, choose, click, element, enter, go, link, row, select
from support.actions import field as box

MONDAY = 1_900_000_000 // 604_800 * 604_800 + 4 * 86_400
SHAPES = ("create", "edit", "row", "export", "publish", "carry", "look up", "wizard")
_SYLLABLES = "ba re mi to lu ka so ne vi da po gu fe zi ha".split()
_LABELS = "Name Email City Phone Amount Note Owner Title Street Code Due Team Size Topic".split()
_SITTING = 350


@dataclass
class Log:
    actions: list[Action] = field(default_factory=list)
    planted: dict[str, int] = field(default_factory=dict)
    """By action id, the routine that it was done for."""
    times: dict[int, int] = field(default_factory=dict)
    """How often each routine was done."""


class Score(NamedTuple):
    found: int
    false: int
    counted: int
    """Of those found, how many have the right number of times."""


@dataclass(frozen=True)
class Job:
    shape: str
    site: str
    noun: str
    labels: tuple[str, ...]
    slugs: bool
    other: str


class Person:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.apps = [f"https://{self.word()}.example" for _ in range(7)]
        self.papers = [f"https://www.{self.word()}.test" for _ in range(40)]

    def word(self):
        return "".join(self.random.choices(_SYLLABLES, k=4))

    def name(self):
        return f"{self.word()} {self.word()}".title()

    def chance(self, share):
        return self.random.random() < share

    def job(self, shape, beside=None):
        site, other = self.random.sample(self.apps, 2)
        labels = tuple(self.random.sample(_LABELS, self.random.randint(2, 6)))
        site, noun = (beside.site, beside.noun) if beside else (site, self.word())
        return Job(shape, site, noun, labels, self.chance(0.25), other)

    def sign_in(self, site):
        form = [enter("Username", "sam"), enter("Password", secret="password")]
        sent = click("Sign in", sends=[f"{site}/login"], to=f"{site}/")
        return [go(f"{site}/login"), *form, sent]

    def opening(self, job):
        listing = f"{job.site}/{job.noun}"
        if self.chance(0.2):
            return [go(listing)]
        home = self.sign_in(job.site) if self.chance(0.3) else [go(f"{job.site}/")]
        lost = self.wander(job.site, 2) if self.chance(0.2) else []
        return [*home, *lost, click(link(job.noun.title(), region="nav"), to=listing)]

    def record(self, job):
        name = self.name()
        key = name.lower().replace(" ", "-") if job.slugs else self.random.randint(1, 9999)
        page = f"{job.site}/{job.noun}/{key}"
        item = link(name, rank=self.random.randint(0, 9), column="Name", within=row(name, "Open"))
        search = self.search(f"{job.site}/{job.noun}", name) if self.chance(0.3) else []
        return page, [*search, click(item, to=page)]

    def search(self, page, text):
        field_ = box("Search", role="searchbox")
        found = f"{page}?q={text.replace(' ', '+')}"
        return [enter(field_, text), act("key", field_, value="Enter", to=found)]

    def form(self, job, page, to, name="Save", first=None):
        labels = list(job.labels)
        if len(labels) > 2 and self.chance(0.2):
            labels.pop()
        entries = [
            choose(each, self.word()) if each in ("Team", "Size") else enter(each, self.name())
            for each in labels
        ]
        entries += [enter("Reference", first)] if first else []
        if self.chance(0.4):
            self.random.shuffle(entries)
        if self.chance(0.3):
            entries.insert(1, click(element("div", self.name(), family="text")))
        if self.chance(0.1):
            entries[1:1] = [
                click(link("Help"), to=f"{job.site}/help"),
                act("back", value=page, to=page),
            ]
        if self.chance(0.1):
            refused = click(name, sends=[page])
            said = refused.followed.but(messages=(Message(text="Check it.", tone="bad"),))
            entries += [refused.but(followed=said), enter(labels[0], self.name())]
        by_key = self.chance(0.15)
        sender = act("key", box(labels[0]), value="Enter") if by_key else click(name)
        return [*entries, sender, act("submit"), act("effect", sends=[page], to=to, says="Saved.")]

    def do(self, job):
        listing, steps = f"{job.site}/{job.noun}", self.opening(job)
        new, made = f"{listing}/new", f"{listing}/{self.random.randint(1, 9999)}"
        page, opened = self.record(job)
        add = click(link("Add"), to=new)
        total = f"{self.random.randint(10_000, 99_999)}.00"
        figure = select(total, element("dd", total, family="text", label="Total"))
        match job.shape:
            case "create":
                return [*steps, add, *self.form(job, new, made)]
            case "edit":
                edit = click(link("Edit"), to=f"{page}/edit")
                return [*steps, *opened, edit, *self.form(job, f"{page}/edit", page)]
            case "row":
                approve = button("Approve", alike=9, within=row(self.name(), "Approve"))
                return [*steps, click(approve, sends=[f"{made}/approve"], says="Approved.")]
            case "export":
                return [*steps, choose("Month", self.word()), click("Export", download="all.csv")]
            case "publish":
                publish = click("Publish", sends=[f"{made}/publish"], says="Published.")
                return [*steps, add, *self.form(job, new, made), publish]
            case "carry":
                there = f"{job.other}/{job.noun}/new"
                form = self.form(job, there, f"{job.other}/", first=total)
                return [*steps, *opened, figure, *(a.but(tab=2) for a in (go(there), *form))]
            case "look up":
                return [*steps, *opened, figure]
        onward = [enter("Reason", self.name()), click("Next", to=f"{listing}/details")]
        begin = click(link("Request"), to=f"{listing}/request")
        return [*steps, begin, *onward, *self.form(job, f"{listing}/details", listing, "Submit")]

    def wander(self, site, pages):
        steps = []
        for _ in range(pages):
            title = self.name()
            section = self.random.choice(["news", "wiki", "docs", "reports"])
            key = (
                title.lower().replace(" ", "-") if self.chance(0.5) else self.random.randint(1, 999)
            )
            steps.append(
                click(link(title, rank=self.random.randint(0, 20)), to=f"{site}/{section}/{key}")
            )
            if self.chance(0.15):
                steps.append(select(self.name(), element("p", self.name(), family="text")))
            if self.chance(0.05):
                like = button("Like", within=Record(cells=(title,), key=title))
                steps.append(click(like, sends=[f"{site}/api/reactions"]))
            if self.chance(0.3):
                steps.append(act("effect", sends=[f"{site}/collect", f"{site}/api/seen"]))
            if self.chance(0.2):
                steps.append(act("back", value=f"{site}/", to=f"{site}/"))
        return steps

    def noise(self):
        draw, app = self.random.random(), self.random.choice(self.apps)
        site = self.papers[int(self.random.paretovariate(0.8)) % len(self.papers)]
        if draw < 0.5:
            consent = click(button("Accept all", banner=True), sends=[f"{site}/consent"])
            begun = [go(f"{site}/"), *[consent] * self.chance(0.2)]
            return [*begun, *self.wander(site, self.random.randint(1, 12))]
        if draw < 0.75:
            return [
                go(f"{site}/"),
                *self.search(f"{site}/search", self.name()),
                *self.wander(site, 2),
            ]
        if draw < 0.85:
            out = click("Sign out", sends=[f"{app}/logout"], to=f"{app}/login")
            return [*self.sign_in(app), *self.wander(app, 3), *[out] * self.chance(0.5)]
        if draw < 0.9:
            return self.do(self.job("create"))[:-3]
        return self.do(self.job(self.random.choice(SHAPES)))


def generate(seed, size, routines=20):
    """About `size` actions. Routines are done three to eight times, and ten near misses twice."""
    person, log = Person(seed), Log()
    dice, jobs = person.random, []
    for number in range(routines):
        shape = SHAPES[number % len(SHAPES)]
        jobs.append(person.job(shape, jobs[-1] if shape in ("edit", "row", "export") else None))
    bouts = []
    for number, job in enumerate(jobs):
        left = log.times[number] = dice.randint(3, 8)
        while left:
            running = min(left, dice.choice([1, 1, 1, 2, 3]))
            bouts.append((number, [step for _ in range(running) for step in person.do(job)]))
            left -= running
    for job in [person.job(dice.choice(SHAPES)) for _ in range(10)]:
        bouts += [(None, person.do(job)), (None, person.do(job))]
    total = sum(len(steps) for _, steps in bouts)
    while total < size:
        bouts.append((None, person.noise()))
        total += len(bouts[-1][1])
    dice.shuffle(bouts)
    _play(bouts, dice, log)
    return log


def _play(bouts, dice, log):
    """A bout may be broken off for the next one, which is then done in another tab."""
    now, tabs, addresses, tab, sat = MONDAY + 9 * 3600, count(10, 2), {}, 0, 0

    def perform(number, steps, tab):
        nonlocal now
        for step in steps:
            now += 0.2 if step.kind in ("effect", "submit") else dice.uniform(1, 12)
            at = tab + step.tab
            url = step.url or addresses[at]
            addresses[at] = step.followed.url or url
            log.actions.append(step.but(id=f"a{len(log.actions)}", at=now, tab=at, url=url))
            if number is not None:
                log.planted[log.actions[-1].id] = number

    while bouts:
        number, steps = bouts.pop()
        tab = next(tabs) if dice.random() < 0.4 else tab
        cut = dice.choice([n for n, s in enumerate(steps) if s.kind not in ("effect", "submit")])
        perform(number, steps[:cut], tab)
        if bouts and dice.random() < 0.3:
            perform(*bouts.pop(), next(tabs))
        perform(number, steps[cut:], tab)
        now += dice.choice([0, 0, 5, 30, 200])
        if len(log.actions) - sat > _SITTING:
            now, sat = now + dice.choice([2, 3, 16]) * 3600, len(log.actions)


def score(log, routines):
    """A suggestion is true if all its occurrences belong to one planted routine, and no other
    suggestion stands for that one."""
    found = {}
    for routine in routines:
        owners = {log.planted.get(p.ids[-1]) for each in routine.occurrences for p in each}
        if len(owners) == 1 and None not in owners:
            found.setdefault(owners.pop(), len(routine.occurrences))
    counted = sum(log.times[number] == times for number, times in found.items())
    return Score(len(found), len(routines) - len(found), counted)
