import time

import pytest
from pydantic import BaseModel

from alloyd.llm.client import Budget, BudgetError, ModelError
from support.model import ModelServer, Reply, called, failure, html, said, silence

GOOD = {"city": "Paris"}


class City(BaseModel):
    city: str


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


async def ask(model, user="Where?"):
    return (await model.structured("Name a city.", user, City)).city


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
        said("{city: Paris}"),
        said(""),
        said({"town": "Paris"}),
        said('{"city": "\\ud800"}'),
        said('{"city":' + "[" * 100_000),
    ],
    ids=["500", "html", "malformed", "empty", "other field", "surrogate", "nested"],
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
        (failure(400, "No."), "rejected the request. The server said: No", 2),
        (failure(400, "Context length exceeded."), "cannot read this much", 1),
        (html(502), "failed with 502", 3),
        (html(200), "other than a completion", 1),
        (Reply('{"choices": []}'), "other than a completion", 1),
        (said(None, refusal="I cannot."), "refused", 1),
        (said(None, "content_filter"), "refused", 1),
        (said("I cannot help with that."), "unusable answer", 2),
        (said('{"city": "Pa', "length"), "cut short", 1),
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
    model = server.model(budget=Budget(tokens=150))
    await ask(model)
    with pytest.raises(BudgetError, match="150 tokens"):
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
    assert len(server.asked) == 3
    assert '"city"' in server.asked[-1].system


async def test_sends_a_fault_back_once(server):
    def check(answer):
        if answer.city != "Paris":
            raise ValueError("It must be in France.")

    server.script({"city": "Rome"}, GOOD)
    assert (
        await server.model().structured("Name one.", "Where?", City, check=check)
    ).city == "Paris"
    assert "It must be in France." in server.asked[1].user


async def test_a_chat_gives_tool_calls_and_logs_its_history_once(server):
    calls = []

    async def note(call):
        calls.append(call)

    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,hunter2"}}
    history = [{"role": "user", "content": [{"type": "text", "text": "See hunter2"}, image]}]
    tools = [{"type": "function", "function": {"name": "click", "parameters": {"type": "object"}}}]
    model = server.model(on_call=note, scrub=lambda text: text.replace("hunter2", "[secret]"))
    server.script(called(("click", {"ref": "e1"})), said("<think>Hm.</think> Done."))
    reply = await model.chat(history, tools)
    assert [(each.name, each.arguments) for each in reply.tool_calls] == [("click", {"ref": "e1"})]
    history += [reply.message, {"role": "tool", "tool_call_id": "call_0", "content": "Clicked."}]
    assert (await model.chat(history, tools)).text == "Done."
    assert server.asked[0].user == [{"type": "text", "text": "See [secret]"}, image]
    assert calls[0].user == "See [secret]\n[image]"
    assert "See" not in calls[1].user
    assert (model.calls, model.tokens) == (2, 220)


async def test_scrubs_the_texts_and_the_servers_complaint(server):
    key = "sk-0123456789abcdef"
    model = server.model(key, scrub=lambda text: text.replace("hunter2", "[secret]"))
    server.script(GOOD)
    await model.structured("hunter2", "hunter2", City)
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
