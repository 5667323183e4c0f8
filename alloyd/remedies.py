"""What a user can do about an error: a code with its facts.

`remedies.json` has each code's words for the `command` and for the `studio`, and may name a
`button` of `ui/src/kit/RemedyButton.tsx`. Sentences are made with the command's words, and the
studio swaps them for its own.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

# Codes are stored with runs, so none may be renamed or removed.
RemedyCode = Literal[
    "retry", "approve", "give_value", "give_code", "give_file", "give_again", "give_to_run",
    "give_instead", "give_when_asked", "give_values", "set_secret", "make_secret", "check_secret",
    "sign_in", "share_login", "sign_in_elsewhere", "use_desktop", "connect_browser",
    "solve_captcha", "resume", "resume_later", "settle_doubt", "see_later_run", "see_answer",
    "give_run_id", "list_runs", "list_workflows", "list_parameters", "list_values", "list_versions",
    "list_batches", "list_schedules", "list_logins", "list_entries", "list_banks",
    "list_suggestions", "name_node", "rename", "choose_export", "start_recording", "end_recording",
    "record_again", "start_capture", "choose_model", "model_or_record", "correct_key",
    "check_model", "edit_schedule", "show_date_format", "only_new_or_again", "repeat_rows",
    "stop_batch", "choose_date_order", "choose_hidden_rows", "allow_empty", "correct_heading",
    "install_browser", "start_alloy", "unlock", "save_files", "choose_scope", "drop_value",
    "approve_schedule", "give_passphrase", "omit_passphrase", "wait_for_site",
    "correct_refused", "resend_refused", "allow_sandbox", "set_http_secret",
    "use_my_browser", "pass_in_my_browser", "name_browser", "connect_my_browser", "browser_refused",
]  # fmt: skip

WORDS: dict[RemedyCode, dict[str, str]] = json.loads(
    Path(__file__).with_suffix(".json").read_bytes()
)


@dataclass(frozen=True)
class Remedy:
    """One thing that the user can do about an error or a stopped run."""

    code: RemedyCode
    facts: dict[str, str]
    text: str
    """The part of the sentence that words it for the command. A client may put its own there."""

    def rewritten(self, change: Callable[[str], str]) -> "Remedy":
        """A copy with the change that its sentence gets, such as masking."""
        facts = {name: change(value) for name, value in self.facts.items()}
        return Remedy(self.code, facts, change(self.text))


class Message(str):
    """A sentence for the user that knows the remedies in it.

    A sentence built around others names them as `sources`: messages, errors or stopped runs.
    """

    remedies: tuple[Remedy, ...]

    def __new__(cls, text: str, *sources: object) -> Self:
        message = super().__new__(cls, text)
        found = {each.text: each for source in sources for each in remedies_of(source)}
        # Longest first, since one remedy's text can begin with another's.
        texts = sorted(found, key=len, reverse=True)
        message.remedies = tuple(found[each] for each in texts if each in text)
        return message

    def __str__(self) -> str:
        # So `str(error)` keeps the remedies of the message that the error was raised with.
        return self


def remedies_of(source: object) -> tuple[Remedy, ...]:
    """The remedies of a message, an error or a stopped run. Plain text has none."""
    if isinstance(source, Remedy):
        return (source,)
    return getattr(str(source) if isinstance(source, Exception) else source, "remedies", ())


def advise(cause: str, code: RemedyCode, /, end: str = ".", **facts: str) -> Message:
    """The cause, followed by the command's words for the remedy."""
    remedy = Remedy(code, facts, WORDS[code]["command"].format(**facts))
    return Message(cause + remedy.text + end, remedy)


def retry(cause: str, advice: str = "; run it again", end: str = ".") -> Message:
    """The cause, with advice to repeat the work. A run that has made a change leaves that out."""
    return advise(cause, "retry", end, advice=advice)
