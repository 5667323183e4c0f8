"""A run's pictures are the same whichever secret the page prints."""

import pytest

from alloyd.redaction.redactor import Redactor
from support.stage import press, staged

PAGE = """<style>* {{font-family: monospace}}</style><button>Look</button>
<p>{note}, card <b>{card}</b>, password {password}, badge {badge}</p><input value="{card}" size=30>
<iframe srcdoc="<tt>{card}</tt>"></iframe>
<div><template shadowrootmode=open><h2>Backup codes</h2><p>{codes}</p></template></div>"""
FIRST = {
    "card": "4111 1111 1111 1111",
    "password": "plum-orchard",
    "badge": "EMP-111111",
    "codes": "a1b2c-d3e4f g5h6i-j7k8l",
}
SECOND = {
    "card": "5555 5555 5555 4444",
    "password": "WWWW-mmmmmmm",
    "badge": "EMP-808080",
    "codes": "z9y8x-w7v6u t5s4r-q3p2o",
}


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("stage")) as stage:
        yield stage


def test_a_picture_shows_ordinary_text_and_no_printed_secret(stage):
    def picture(note, shown):
        taken = {}

        async def keep(node, step, jpeg):
            taken[step] = jpeg

        stage.run(
            PAGE.format(note=note, **shown),
            secrets={"password": shown["password"]},
            mask=Redactor(b"key", [r"EMP-\d{6}"]).text,
            on_picture=keep,
        )
        return taken[list(stage.workflow.steps())[-1].id]

    stage.show(PAGE.format(note="Rent", **FIRST), lambda page: press(page, "Look"))
    first = picture("Rent", FIRST)
    assert first == picture("Rent", SECOND)
    assert first != picture("Wood", FIRST)
