"""Two tasks that need a model, in real applications, judged by the application's database.

    PYTHONPATH=tests:BEDS python tests/benchmarks/model_tasks.py [judgement] [repair]

The model comes from ALLOY_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY. Every question is approved,
so a wrong choice shows as a wrong record.
"""

import sqlite3
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

SENTENCE = "do this for every customer that is a place of education, and for no other"
TEACHES = {
    "Lycée Voltaire": True,
    "Old School Brewery": False,
    "St Brigid's Primary": True,
    "University Road Taxis": False,
    "ETH Zürich": True,
}
USERS = [
    ("mokafor", "maya@press.example", "Maya", "Okafor"),
    ("tlind", "tove@desk.example", "Tove", "Lindqvist"),
    ("rbanerjee", "ravi@wire.example", "Ravi", "Banerjee"),
]
NEW_PASSWORD = "tall-Heron-4417"


@contextmanager
def recording(daemon, port):
    """Gives a person who has signed in. Afterwards, stores the secrets that they typed."""
    import paper
    import sites
    from person import Person

    with daemon.browser() as context:
        daemon.call("record", "start", paper.NAME)
        person = Person(context.new_page())
        person.page.goto(f"http://127.0.0.1:{port}/admin/")
        person.fill("#id_username", "admin")
        person.fill("#id_password", sites.PASSWORD)
        person.click("[type=submit]")
        yield person
        person.page.wait_for_timeout(1000)
        print(daemon.call("record", "stop").stdout)
    parameters = daemon.json("show", paper.NAME)["parameters"]
    for place, name in enumerate(each["name"] for each in parameters if each["kind"] == "secret"):
        secret = NEW_PASSWORD if place else sites.PASSWORD
        daemon.call("secret", "set", paper.NAME, name, stdin=secret)
    while daemon.json("model")["refining"]:
        time.sleep(3)
    report(daemon, "the draft")


def report(daemon, stage):
    calls = [each["call"] for each in daemon.json("model", "calls", "--limit", "500")]
    tokens = sum(call["prompt_tokens"] + call["answer_tokens"] for call in calls)
    print(f"after {stage}: {len(calls)} calls and {tokens} tokens in all", flush=True)


def run(daemon, values):
    import paper

    ended = paper.run(daemon, SimpleNamespace(is_attended=True), values)
    print(ended["status"], ended["result"], *ended["notes"], sep="\n")
    report(daemon, "a run")
    assert ended["status"] == "succeeded", ended["reason"]
    return ended


def judgement(daemon, port):
    """One invoice is marked paid in Django admin. No word of a name tells which others are due."""
    import paper
    import sites

    with sites.application(
        Path(sites.__file__).parent / "recipes" / "django.sh", "new", port
    ) as folder:
        path = folder / "db.sqlite3"
        with closing(sqlite3.connect(path)) as database, database:
            for key, name in enumerate(TEACHES, 6):
                database.execute("insert into shop_customer(id, name) values (?, ?)", (key, name))
                database.execute(
                    "insert into shop_invoice(number, customer_id, due, status)"
                    " values (?, ?, '2026-02-15', 'sent')",
                    (f"INV-{99 + key}", key),
                )
        with recording(daemon, port) as person:
            person.click(".model-invoice th a")
            person.click("#result_list a:text-is('INV-102')")
            person.choose("#id_status", "Paid")
            person.click("[name=_save]")
        query = """select number, name, due, status from shop_invoice
                   join shop_customer c on c.id = customer_id order by number"""
        before = sites.rows(path, query)
        print(daemon.call("adapt", paper.NAME, SENTENCE, "--yes").stdout)
        report(daemon, "the sentence")
        run(daemon, {})
        wanted = [(*row[:3], "paid") if TEACHES.get(row[1]) else row for row in before]
        assert sites.rows(path, query) == wanted, sites.rows(path, query)


def repair(daemon, port):
    """An editor is added in Wagtail 2.15, from a bookmark that leads nowhere in Wagtail 7.4."""
    import sites

    shown, *others = USERS
    recipe = Path(sites.__file__).parent / "recipes" / "wagtail.sh"
    with sites.application(recipe, "old", port), recording(daemon, port) as person:
        person.page.wait_for_selector(".summary")
        person.page.goto(f"http://127.0.0.1:{port}/admin/users/add/")
        for field, text in zip(
            ("username", "email", "first_name", "last_name"), shown, strict=True
        ):
            person.fill(f"#id_{field}", text)
        person.fill("#id_password1", NEW_PASSWORD)
        person.fill("#id_password2", NEW_PASSWORD)
        person.click(".tab-nav a:text-is('Roles')")
        person.click("label:has-text('Editors') input")
        person.click("button:text-is('Add user')")
    with sites.application(recipe, "new", port) as folder:
        first, second = (run(daemon, dict(zip(shown, user, strict=True))) for user in others)
        query = """select username, email, first_name, last_name, is_superuser, name
                   from auth_user u left join auth_user_groups on user_id = u.id
                   left join auth_group g on g.id = group_id
                   where username != 'admin' order by u.id"""
        saved = sites.rows(folder / "db.sqlite3", query)
    assert saved == [(*user, 0, "Editors") for user in others], saved
    assert first["model_calls"], "replay did not break"
    assert not second["model_calls"], "the repair was not learned"


if __name__ == "__main__":
    import sites
    from product import Daemon

    tasks = {"judgement": judgement, "repair": repair}
    for name in sys.argv[1:] or tasks:
        with Daemon() as alloy:
            tasks[name](alloy, sites.free_port())
        print(f"{name}: met")
