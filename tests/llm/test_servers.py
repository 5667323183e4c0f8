"""Each well-known server, played by a mock that gives that server's published answers."""

import asyncio
import json
from typing import Literal

import pytest
from pydantic import BaseModel

from alloyd.domain.model_calls import Endpoint
from alloyd.llm.client import ModelClient
from alloyd.llm.errors import ModelError, TooLongError
from support.model import ModelServer, Reply, called, failure, said

GOOD = {"city": "Paris"}


class City(BaseModel):
    city: str


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


async def ask(model, user="Where?"):
    return (await model.structured("Name a city.", user, City)).city


async def test_a_thinking_model_is_given_no_limit_to_spend_on_its_thoughts(server):
    server.otherwise = lambda asked: (
        said("", "length") if asked.body.get("max_tokens", 10**6) < 5000 else GOOD
    )
    assert (await ask(server.model()), len(server.asked)) == ("Paris", 1)


async def test_openai_is_sent_no_quotation_mark_in_an_enum(server):
    class Screen(BaseModel):
        size: Literal['13"', '15"']

    complaint = (
        "Invalid schema for response_format 'answer': In context=('properties', 'size'), "
        '" is not allowed in string literals for structured outputs (strict=true).'
    )
    server.otherwise = lambda asked: (
        failure(400, complaint) if "enum" in asked.fields["size"] else {"size": '15"'}
    )
    assert (await server.model().structured("Pick.", "Large.", Screen)).size == '15"'
    assert len(server.asked) == 1
    server.script(failure(400, complaint), GOOD)
    assert await ask(server.model()) == "Paris", "its word “context” is not about length"


async def test_a_reasoning_model_of_openai_keeps_its_schema_in_parallel_first_calls(server):
    refusal = failure(400, "Unsupported parameter: 'max_tokens' is not supported with this model.")
    server.otherwise = lambda asked: (
        refusal if {"max_tokens", "temperature"} & {*asked.body} else GOOD
    )
    model = server.model()
    assert await asyncio.gather(ask(model), ask(model)) == ["Paris", "Paris"]
    assert [bool(each.fields) for each in server.asked] == [True, True]


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (400, {"error": "No models loaded. Please load a model."}, "rejected.*No models loaded"),
        (
            400,
            [{"error": {"code": 400, "message": "API key not valid."}}],
            "accept the key.*not valid",
        ),
        (
            402,
            {"error": {"code": 402, "message": "Insufficient credits."}},
            "no credit.*Insufficient",
        ),
        (404, {"error": {"message": 'model "x" not found, try pulling it first'}}, "try pulling"),
        (422, {"detail": [{"msg": "Field required"}]}, "Field required"),
    ],
    ids=["LM Studio", "Gemini", "OpenRouter", "Ollama", "FastAPI"],
)
async def test_an_error_keeps_the_servers_own_words(server, status, body, words):
    server.otherwise = Reply(json.dumps(body), status)
    with pytest.raises(ModelError, match=words):
        await ask(server.model())


async def test_anthropic_ignores_the_response_format_and_still_answers_at_once(server):
    server.otherwise = lambda asked: said(
        '```json\n{"city": "Paris"}\n```' if '"city"' in asked.system else "Paris."
    )
    assert (await ask(server.model()), len(server.asked)) == ("Paris", 1)


@pytest.mark.parametrize("ending", ["", "/chat/completions"])
async def test_azures_classic_address_keeps_its_version_and_takes_its_key(server, ending):
    path, query = "/openai/deployments/big", "?api-version=2024-10-21"
    url = server.url.replace("/v1", path + ending + query)
    server.script(GOOD)
    assert await ask(ModelClient(Endpoint(model="big", url=url), "abc123")) == "Paris"
    assert server.asked[0].path == f"{path}/chat/completions{query}"
    assert server.asked[0].headers["api-key"] == "abc123"
    assert not Endpoint(model="big", url=f"{url}&key=abc123").host


async def test_an_answer_to_what_ollama_has_cut_short_is_not_used(server):
    body = json.loads(said(GOOD).body) | {"system_fingerprint": "fp_ollama"}
    server.otherwise = Reply(json.dumps(body))
    assert await ask(server.model(), "word " * 5000) == "Paris", "a gateway does not tell the size"
    loaded = {"models": [{"name": "scripted:latest", "context_length": 4096}]}
    server.pages["/api/ps"] = Reply(json.dumps(loaded))
    assert await ask(server.model()) == "Paris"
    with pytest.raises(TooLongError, match=r"only 4,096 tokens.*OLLAMA_CONTEXT_LENGTH"):
        await ask(server.model(), "word " * 5000)


async def test_gemini_gets_its_thought_signature_back(server):
    signed, body = {"google": {"thought_signature": "c2ln"}}, json.loads(called(("go", {})).body)
    body["choices"][0]["message"]["tool_calls"][0]["extra_content"] = signed
    server.script(Reply(json.dumps(body)), said("Done."))
    model, history = server.model(), [{"role": "user", "content": "Go."}]
    await model.chat([*history, (await model.chat(history)).message])
    assert server.asked[1].body["messages"][1]["tool_calls"][0]["extra_content"] == signed
