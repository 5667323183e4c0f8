import time
from typing import Literal

import pytest
from pydantic import BaseModel

from alloyd.llm.client import Budget, BudgetError, ModelError
from support.model import ModelServer, Reply, failure, html, said, silence

GOOD = {"city": "Paris"}


class City(BaseModel):
    city: str


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


async def ask(model, user="Where?"):
    return (await model.ask("test", "Name a city.", user, City)).city


async def test_asks_with_a_strict_flat_schema_and_no_tools(server):
    calls = []

    async def note(call):
        calls.append(call)

    server.script(GOOD)
    assert await ask(server.model(on_call=note)) == "Paris"
    assert server.asked[0].fields == {"city": {"type": "string"}}
    assert "tools" not in server.asked[0].body
    assert [(c.user, c.host, c.prompt_tokens) for c in calls] == [("Where?", "127.0.0.1", 100)]


@pytest.mark.parametrize(
    "fault",
    [
        failure(500),
        html(502),
        said('{"city": "Pa', "length"),
        said("{city: Paris}"),
        said(""),
        said({"town": "Paris"}),
        said('{"city": "\\ud800"}'),
        said('{"city":' + "[" * 100_000),
    ],
    ids=["500", "html", "cut", "malformed", "empty", "other field", "surrogate", "nested"],
)
async def test_tries_again_after_a_passing_fault(server, fault):
    server.script(fault, GOOD)
    assert await ask(server.model()) == "Paris"


@pytest.mark.parametrize(
    ("fault", "words", "requests"),
    [
        (failure(429), "rate limit", 3),
        (failure(401), "did not accept the key", 1),
        (failure(404), "was not found", 1),
        (failure(400, "No."), r"rejected the request \(No\.\)", 3),
        (failure(400, "Context exceeded."), "rejected the request", 7),
        (html(502), "failed with 502", 3),
        (html(200), "other than a completion", 1),
        (Reply('{"choices": []}'), "other than a completion", 1),
        (said(None, refusal="I cannot."), "refused", 1),
        (said(None, "content_filter"), "refused", 1),
        (said("I cannot help with that."), "did not answer in the form", 3),
        (said('{"city": "Pa', "length"), "cut short", 3),
    ],
)
async def test_a_lasting_fault_ends_in_one_sentence(server, fault, words, requests):
    server.otherwise = fault
    with pytest.raises(ModelError, match=words) as error:
        await ask(server.model())
    assert len(server.asked) == requests
    assert "<" not in str(error.value)


async def test_waits_as_long_as_retry_after_says(server):
    times = []

    def busy_once(_):
        times.append(time.monotonic())
        return GOOD if times[1:] else failure(429, retry_after="1")

    server.otherwise = busy_once
    assert await ask(server.model()) == "Paris"
    assert times[1] - times[0] >= 1


async def test_gives_up_on_a_silent_server(server):
    server.otherwise = silence()
    with pytest.raises(ModelError, match="did not answer in time"):
        await ask(server.model(budget=Budget(seconds_a_call=0.1)))
    with pytest.raises(BudgetError, match="seconds"):
        await ask(server.model(budget=Budget(seconds=0.1)))


async def test_says_when_nothing_listens():
    with ModelServer() as closed:
        model = closed.model()
    with pytest.raises(ModelError, match="cannot be reached"):
        await ask(model)


async def test_stops_at_its_budget_of_tokens(server):
    server.otherwise = GOOD
    model = server.model(budget=Budget(tokens=112))
    await ask(model)
    with pytest.raises(BudgetError, match="112 tokens"):
        await ask(model)
    assert len(server.asked) == 1


async def test_puts_the_schema_in_words_for_a_server_that_takes_none(server):
    server.otherwise = lambda asked: (
        failure(400, "response_format is not supported")
        if "response_format" in asked.body
        else said('Sure!\n```json\n{"city": "Paris"}\n```')
    )
    model = server.model()
    assert [await ask(model), await ask(model)] == ["Paris", "Paris"]
    assert len(server.asked) == 4
    assert '"city"' in server.asked[-1].system


async def test_gives_a_reasoning_model_its_own_settings(server):
    server.script(failure(400, "Use 'max_completion_tokens' instead."), GOOD)
    assert await ask(server.model()) == "Paris"
    assert not {"max_tokens", "temperature"} & set(server.asked[1].body)


async def test_cuts_a_page_that_exceeds_the_context_and_again_if_the_server_objects(server):
    server.otherwise = lambda asked: (
        failure(400, "maximum context length exceeded") if len(asked.user) > 4000 else GOOD
    )
    assert await ask(server.model(), "Task " + "页面 text " * 100_000 + "Question") == "Paris"
    assert len(server.asked[0].user.encode()) < 8192 * 3
    assert all(a.user.startswith("Task") and a.user.endswith("Question") for a in server.asked)


async def test_scrubs_the_texts_the_choices_and_the_servers_complaint(server):
    class Pick(BaseModel):
        link: Literal["Reset hunter2", "Home"]

    key = "sk-0123456789abcdef"
    model = server.model(key, scrub=lambda text: text.replace("hunter2", "[secret]"))
    server.script({"link": "Reset [secret]"})
    picked = await model.ask("test", "hunter2", "hunter2 " * 50_000, Pick)
    assert picked.link == "Reset hunter2"
    assert "hunt" not in server.heard()
    server.otherwise = failure(400, f"Bad {key}")
    with pytest.raises(ModelError, match=r"Bad \[key\]"):
        await ask(model)


async def test_neither_a_proxy_nor_a_redirect_takes_the_text_elsewhere(server, monkeypatch):
    with ModelServer() as other:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        server.script(GOOD, Reply("", 307, {"Location": f"{other.url}/chat/completions"}))
        assert await ask(server.model()) == "Paris"
        with pytest.raises(ModelError, match="307"):
            await ask(server.model())
        assert other.asked == []
