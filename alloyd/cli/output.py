"""Prints what commands say, without the control codes that text from web pages may hold."""

import json
import re
import sys
from collections.abc import Sequence
from time import localtime, strftime
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on stdout.")

# Control codes drive the terminal, and direction overrides reorder what an approval says.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with each character that could drive a terminal replaced."""
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    """The text with each run of white space, line breaks included, as one space."""
    return " ".join(text.split())


def out(text: str = "", **style: Any) -> None:
    """Prints a result on stdout. `style` is as for `click.style`."""
    _echo(text, False, style)


def say(text: str = "", **style: Any) -> None:
    """Prints progress, a question or an error on stderr."""
    _echo(text, True, style)


def _echo(text: str, err: bool, style: dict[str, Any]) -> None:
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    safe = printable(text).encode(encoding, "replace").decode(encoding)
    click.echo(click.style(safe, **style) if style else safe, err=err)


def out_json(value: Any, indent: int | None = 2) -> None:
    click.echo(json.dumps(value, indent=indent))


def out_table(rows: Sequence[Sequence[str]], indent: str = "") -> None:
    """Prints rows in aligned columns."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        out(indent + "  ".join(map(str.ljust, row, widths)).rstrip())


def counted(number: int, noun: str) -> str:
    """The number with its noun, such as “1 row” or “2 rows”."""
    return f"{number} {noun}{'' if number == 1 else 's'}"


def local_time(seconds: float) -> str:
    return strftime("%Y-%m-%d %H:%M:%S", localtime(seconds))


def on_terminal() -> bool:
    """Whether there is someone to see a question and answer it."""
    return sys.stdin.isatty() and sys.stderr.isatty()


def batches_and_schedules(loss: dict[str, Any]) -> list[str]:
    """One line for each batch and schedule that would be destroyed."""
    batches = [f"the batch {each}, with its results" for each in loss["batches"]]
    return batches + [f"the schedule {each}" for each in loss["schedules"]]


def difference_lines(differences: list[dict[str, Any]]) -> list[str]:
    """The differences between two versions of a workflow, laid out like a diff."""
    lines = []
    for each in differences:
        lines.append(one_line(each["words"]))
        sides = (("-", each["before"]), ("+", each["after"]))
        lines += [f"  {sign} {one_line(text)}" for sign, text in sides if text is not None]
    return lines


def say_differences(preview: dict[str, Any]) -> None:
    """Shows what a sentence changes, with the notes on how it was read."""
    for line in (
        *difference_lines(preview["differences"]),
        *map(one_line, preview.get("notes", ())),
    ):
        say(line)
