"""A remedy's code and facts travel with its sentence, into errors, events and JSON."""

from alloyd.browser.errors import SignedOutError
from alloyd.domain.runs import RunFinished
from alloyd.errors import NotFoundError
from alloyd.remedies import Message, advise
from alloyd.services.runs.log import masked
from alloyd.web.guard import error_body


def test_an_error_is_sent_with_its_code_and_facts():
    error = NotFoundError(advise("It was resumed", "resume_later", run="ab12"))
    text = "; go on with `alloyd resume ab12`"
    assert error_body(str(error)) == {
        "error": f"It was resumed{text}.",
        "remedies": [{"code": "resume_later", "facts": {"run": "ab12"}, "text": text}],
    }
    assert error_body("It is gone.") == {"error": "It is gone.", "remedies": []}


def test_a_stopped_run_stores_its_remedy_masked_like_its_reason():
    stop = SignedOutError("private.test")
    end = RunFinished(status="needs_you", reason=Message(f"Click: {stop} (step 1).", stop))
    stored = masked(end, lambda text: text.replace("private", "•••")).model_dump_json()
    assert "private" not in stored
    read = RunFinished.model_validate_json(stored)
    [remedy] = read.remedies
    assert (remedy.code, remedy.facts) == ("sign_in", {"host": "•••.test"})
    assert remedy.text in read.reason


def test_words_quoted_from_a_page_are_no_remedy():
    assert RunFinished(status="failed", reason=f"“{SignedOutError('a.test')}”").remedies == ()
