"""What runs ask a person, and the wait for the answer. An answer's text is never stored."""

import asyncio
import secrets
import time
from dataclasses import dataclass

from alloyd.domain.runs import Question, QuestionAsked, QuestionClosed
from alloyd.errors import AlloyError, UsageError
from alloyd.remedies import advise
from alloyd.runner.inputs import Through
from alloyd.services.notices.notice import Notice
from alloyd.services.notices.service import Notices
from alloyd.services.runs.log import RunLog

WAIT_MINUTES = 10
MAX_CODE_LENGTH = 200


@dataclass(frozen=True)
class _OpenQuestion:
    run: str
    question: Question
    answer: asyncio.Future[str | None]


class Questions:
    def __init__(self, log: RunLog, notices: Notices, seconds: float = WAIT_MINUTES * 60) -> None:
        self._log = log
        self._notices = notices
        self._seconds = seconds
        self._open: dict[str, _OpenQuestion] = {}

    async def ask(
        self, run: str, question: Question, notice: Notice, through: Through | None = None
    ) -> str | None:
        """Gives the code, or "" to go on, or None to stop. Raises TimeoutError."""
        id_ = secrets.token_hex(8)
        answer: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self._open[id_] = _OpenQuestion(run, question, answer)
        watch = asyncio.create_task(_go_on_when(through, answer))
        try:
            until = time.time() + self._seconds
            await self._log.append(run, QuestionAsked(id=id_, until=until, **dict(question)))
            await self._notices.tell(notice)
            given = await asyncio.wait_for(answer, self._seconds)
        except TimeoutError:
            await self._log.append(run, QuestionClosed(id=id_, outcome="unanswered"))
            raise
        finally:
            watch.cancel()
            del self._open[id_]
            self._notices.withdraw(notice)
        closed = QuestionClosed(id=id_, outcome="declined" if given is None else "answered")
        await self._log.append(run, closed)
        return given

    def answer(self, run: str, id_: str, go_on: bool, code: str) -> None:
        """Answers an open question, named by its id so that a late yes cannot approve the next."""
        asked = self._open.get(id_)
        if asked is None or asked.run != run or asked.answer.done():
            raise AlloyError(advise("That question is no longer open", "see_answer"))
        code = code.strip() if asked.question.kind == "code" else ""
        is_code = 0 < len(code) <= MAX_CODE_LENGTH and code.isprintable()
        if go_on and asked.question.kind == "code" and not is_code:
            raise UsageError(
                f"A code is one line of 1 to {MAX_CODE_LENGTH} characters; give it again."
            )
        asked.answer.set_result(code if go_on else None)


async def _go_on_when(through: Through | None, answer: asyncio.Future[str | None]) -> None:
    if through:
        await through()
        if not answer.done():
            answer.set_result("")
