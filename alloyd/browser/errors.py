"""The errors that stop a step, each with the status that its run then gets."""

from typing import Literal

from alloyd.remedies import advise, retry

StopStatus = Literal["failed", "needs_you", "unknown", "rehearsed", "skipped"]
BEFORE_REPEATING = (retry("", " before running it again"), retry("", " before running this again"))
"""The advice with which a verdict in doubt may end."""


class StopError(Exception):
    """A step cannot go on. Its message is one sentence for the user."""

    def __init__(self, reason: str, status: StopStatus = "failed") -> None:
        super().__init__(reason)
        self.status = status


class SignedOutError(StopError):
    def __init__(self, host: str) -> None:
        super().__init__(
            advise(f"{host} asks for a sign-in", "sign_in", end="", host=host),
            "needs_you",
        )
        self.host = host


class CaptchaError(StopError):
    def __init__(self) -> None:
        super().__init__(
            advise("the site shows a captcha", "solve_captcha", end=""),
            "needs_you",
        )


class StuckError(StopError):
    """The browser or its page can do no more. The message is the cause alone, with no advice."""


class PageGoneError(StopError):
    """The site says that it has no page at the address that was opened."""


class EmptyError(StopError):
    """The element that was to be read has no text."""


class ElementNotFoundError(StopError):
    """The step's element is not there, or is in doubt. Nothing was done."""


class AmbiguousError(ElementNotFoundError):
    """More than one element fits."""


class OutOfReachError(ElementNotFoundError):
    """The element was found, but something covers it or has replaced it. Nothing was done."""
