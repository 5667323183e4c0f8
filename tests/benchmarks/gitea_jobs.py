"""Three jobs in Gitea, as a suite for the acceptance scorer, judged by Gitea's own database.

score.py tests/benchmarks/gitea_jobs.py        with `gitea` and `git` on PATH
"""

import base64
import json
import os
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import Request, urlopen

SETTINGS = """I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
"""
ISSUES = ["Login fails", "Printer jams again", "Printer jams", "Order paper"]
LABELS = ["bug", "urgent later", "urgent", "chore"]


def call(port, path, body=None):
    from sites import PASSWORD

    basic = base64.b64encode(f"boss:{PASSWORD}".encode()).decode()
    headers = {"Authorization": f"Basic {basic}", "Content-Type": "application/json"}
    data = body and json.dumps(body).encode()
    with (
        suppress(OSError),
        urlopen(Request(f"http://127.0.0.1:{port}/api/v1{path}", data, headers)),
    ):
        return True
    return False


def served(query):
    from sites import PASSWORD, rows, wait_until

    @contextmanager
    def serve(_variant, port):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "app.ini").write_text(SETTINGS.format(port=port, folder=folder))
            gitea = ["gitea", "--work-path", name, "--config", str(folder / "app.ini")]
            quiet = {"stdout": subprocess.DEVNULL, "env": os.environ | {"HOME": name}}
            user = ["--username", "boss", "--password", PASSWORD, "--email", "boss@example.test"]
            subprocess.run([*gitea, "migrate"], check=True, **quiet)
            create = ["admin", "user", "create", *user, "--must-change-password=false"]
            subprocess.run([*gitea, *create], check=True, **quiet)
            with subprocess.Popen([*gitea, "web"], **quiet) as server:
                try:
                    assert wait_until(lambda: call(port, "/version"), 60)
                    call(port, "/user/repos", {"name": "office", "auto_init": True})
                    for label in LABELS:
                        call(port, "/repos/boss/office/labels", {"name": label, "color": "#cc3333"})
                    for title in ISSUES:
                        call(port, "/repos/boss/office/issues", {"title": title})
                    yield lambda: rows(folder / "gitea.db", query)
                finally:
                    server.terminate()

    return serve


def open_issues(person, values):
    person.fill("#user_name", "boss")
    person.fill("#password", values["password"])
    person.press("Enter")
    person.click(".repo-owner-name-list a >> nth=0")
    person.click("overflow-menu a[href$='/issues']")


def report(person, values, _variant):
    open_issues(person, values)
    person.click("a[href$='/issues/new']")
    person.fill("#issue_title", values["title"])
    person.type("textarea[name=content]", values["body"])
    person.click(".issue-sidebar-combo:has([name=label_ids]) .dropdown")
    person.click(f".menu .item:has(:text-is('{values['label']}'))")
    person.click("#issue_title")
    person.click("role=button[name='Create Issue']")


def close(person, values, _variant):
    open_issues(person, values)
    person.click(f"#issue-list a:text-is('{values['title']}')")
    person.type("#comment-form textarea", values["comment"])
    person.click("#status-button")


def delete_label(person, values, _variant):
    open_issues(person, values)
    person.click("a[href$='/labels']")
    person.click(f"li:has(:text-is('{values['label']}')) >> text=Delete")
    person.pause(600)
    person.click(".modal.active .ok")


def job(name, query, perform, adds, shown, other, removes=lambda _: []):
    from case import Case, Trial
    from sites import PASSWORD

    secret = {"password": PASSWORD}
    trials = Trial("shown", shown | secret), [Trial("other", other | secret)]
    return Case(name, "/user/login", served(query), perform, adds, *trials, removes)


def cases():
    """A generator, so that the beds are needed only once the scorer takes the cases."""
    yield from [
        job(
            "gitea-report",
            """select i.name, content, l.name from issue i left join issue_label on issue_id = i.id
           left join label l on l.id = label_id""",
            report,
            lambda v: [(v["title"], v["body"], v["label"])],
            {"title": "Lamp flickers", "body": "In the hall", "label": "chore"},
            {"title": "Lift cannot stop", "body": "Second floor", "label": "urgent"},
        ),
        job(
            "gitea-close",
            """select name, c.content from issue i
           left join comment c on issue_id = i.id and c.type = 0 where is_closed or c.id""",
            close,
            lambda v: [(v["title"], v["comment"])],
            {"title": "Order paper", "comment": "Ordered"},
            {"title": "Printer jams", "comment": "Roller replaced"},
        ),
        job(
            "gitea-delete-label",
            "select name from label",
            delete_label,
            lambda _: [],
            {"label": "chore"},
            {"label": "urgent"},
            removes=lambda v: [(v["label"],)],
        ),
    ]


CASES = cases()
