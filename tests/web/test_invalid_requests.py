"""A request that does not fit its model is refused in plain words, which quote no value."""

import pytest
from pydantic import ValidationError

from alloyd.web.app import invalid_request
from alloyd.web.routes import all_routes

REQUESTS = {route.path: route.request for route in all_routes() if route.method == "POST"}
EDITS = "/workflows/{name}/edits"
RUNS = "/workflows/{name}/runs"


def limit(value):
    return {"name": "W", "edits": [{"op": "set_loop", "node": "a", "limit": value}]}


@pytest.mark.parametrize(
    ("path", "fields", "words"),
    [
        ("/model", {"model": "hunter2 mini"}, "“Model” must be the name as its server lists it"),
        ("/model", {"model": ""}, "“Model” must not be empty"),
        ("/model", {}, "“Model” is missing"),
        ("/model", {"model": "m", "context": 10**9}, "“Context” must be at most 10,000,000;"),
        (EDITS, limit(0), "“Limit” must be at least 1;"),
        (EDITS, limit(2.5), "“Limit” must be a whole number"),
        (EDITS, {"name": "W", "edits": []}, "“Edits” must not be empty"),
        (EDITS, {"name": "W", "edits": [{"op": "hunter2"}]}, "“Edits” must have one of the kinds"),
        (EDITS, {"name": "W", "edits": "hunter2"}, "“Edits” must be a list"),
        (RUNS, {"name": "W", "values": {"hunter2": 7}}, "“Values” must be text"),
        (RUNS, {"name": "W", "hunter2": 7}, "The request has a field that Alloy does not know"),
        (RUNS, {"name": "W", "ask": "hunter2" * 300}, "“Ask” must have at most 2,000 characters"),
        ("/forget", {"last_minutes": 0}, "“Last minutes” must be more than 0;"),
    ],
)
def test_the_field_and_what_it_takes_are_named(path, fields, words):
    with pytest.raises(ValidationError) as caught:
        REQUESTS[path].model_validate(fields)
    said = invalid_request(REQUESTS[path], caught.value)
    assert said.startswith(words)
    assert "hunter2" not in said
