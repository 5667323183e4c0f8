"""What a user can do about an error: a code with its facts, and the command's words for each code.

The studio has its own words for each, in `ui/src/api/remedies.ts`.
"""

from collections.abc import Callable
from dataclasses import dataclass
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
    "install_browser", "start_alloy", "unlock", "save_files",
]  # fmt: skip

COMMAND_WORDS: dict[RemedyCode, str] = {
    "retry": "{advice}",
    "approve": "; run it again with --yes",
    "give_value": "; give one with --set {name}={what}",
    "give_code": "; run this on a terminal to be asked for it, or give it with --set {name}=CODE",
    "give_file": "; give the path of one with --set",
    "give_again": "; give it with --set",
    "give_to_run": "; give it with `run --set`",
    "give_instead": "; give it with `run --set` instead",
    "give_when_asked": "; give it when the run asks, or with `run --set`",
    "give_values": "; give the values with --set, or check the change with `alloyd adapt`",
    "set_secret": "; store it with `alloyd secret set {names}`",
    "make_secret": "; make its parameter a secret and store it with `alloyd secret set`",
    "check_secret": "; check the secret with `alloyd secret set`",
    "sign_in": "; sign in there in your browser, then let runs use that with `alloyd login share "
    "{host}`",
    "share_login": "; share a sign-in with `alloyd login share`, and remove that step",
    "sign_in_elsewhere": "; sign in in the connected browser, then use `alloyd login share {host}`",
    "use_desktop": "; start it from a desktop with `alloyd up`, or share a login with `alloyd "
    "login share`",
    "connect_browser": "; open one with `alloyd up`, or sign in with `alloyd login open {host}`",
    "solve_captcha": "; solve it yourself with `alloyd resume RUN --visible`",
    "resume": " To do only the rest, resume it with `alloyd resume {run}`",
    "resume_later": "; go on with `alloyd resume {run}`",
    "settle_doubt": "; look at the site, then resume with --made or --not-made",
    "see_later_run": "; `alloyd runs` shows how that run went",
    "see_answer": "; `alloyd runs` shows what came of it",
    "give_run_id": "; give it as `alloyd runs` shows it",
    "list_runs": "; `alloyd runs` lists those that exist",
    "list_workflows": "; `alloyd list` shows those that exist",
    "list_parameters": "; `alloyd show` lists those that it has",
    "list_values": "; `alloyd show` lists its values",
    "list_versions": "; `alloyd history` lists the versions",
    "list_batches": "; `alloyd batch list` shows those that exist",
    "list_schedules": "; `alloyd schedule list` shows them",
    "list_logins": "; `alloyd login list` shows those that are",
    "list_entries": "; `list` shows what is",
    "list_banks": "; `alloyd banks list` shows those that are",
    "list_suggestions": "; `alloyd suggestions` lists them",
    "name_node": "; give its number in `alloyd show`",
    "rename": "; choose another name, or remove it with `alloyd delete NAME`",
    "choose_export": "; choose one from `alloyd export` or from Chrome's Recorder",
    "start_recording": "; begin with `alloyd record start NAME`",
    "end_recording": "; end it with `alloyd record stop` or `alloyd record cancel`",
    "record_again": "; record again, and do the task in the browser that `alloyd up` opens",
    "start_capture": "; `alloyd capture on` starts it",
    "choose_model": "; choose one with `alloyd model set`",
    "model_or_record": "; choose one with `alloyd model set`, or record that part",
    "correct_key": "; give the right one with `alloyd model set`",
    "check_model": "; check its name and address with `alloyd model`",
    "edit_schedule": "; change it with `alloyd schedule edit`",
    "show_date_format": "; say so with {options}",
    "only_new_or_again": "; use `alloyd batch start` with --only-new for the others, or with "
    "--again to repeat them",
    "repeat_rows": "; put those that you want again in a sheet, and start it with --again",
    "stop_batch": "; wait for it, or stop it with `alloyd batch cancel {batch}`",
    "choose_date_order": ", or give the order with `alloyd batch start --dates day-first` or "
    "`month-first`",
    "choose_hidden_rows": "; say whether such rows count with `alloyd batch start --hidden-rows "
    "run` or `skip`",
    "allow_empty": "; fill it in, or enter nothing with `alloyd batch start --allow-empty`",
    "correct_heading": "; correct the heading, or give that parameter with --set",
    "save_files": "; the run still has its files, so use `alloyd files save {run} PATH`",
    "install_browser": "; run `alloyd browser install`, or set ALLOY_BROWSER to one",
    "start_alloy": "; start it again with `alloyd up`",
    "unlock": "; open it with `alloyd unlock`",
}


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
    remedy = Remedy(code, facts, COMMAND_WORDS[code].format(**facts))
    return Message(cause + remedy.text + end, remedy)


def retry(cause: str, advice: str = "; run it again", end: str = ".") -> Message:
    """The cause, with advice to repeat the work. A run that has made a change leaves that out."""
    return advise(cause, "retry", end, advice=advice)
