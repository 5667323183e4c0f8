import pytest
from jsonschema import validate
from openapi_spec_validator import OpenAPIV31SpecValidator

from alloyd.web.routes import all_routes


@pytest.fixture
def served(shared_daemon):
    return shared_daemon.client.get("/openapi.json")


def test_the_served_document_is_valid_and_has_every_route(served):
    OpenAPIV31SpecValidator(served).validate()
    listed = {(method.upper(), path) for path, each in served["paths"].items() for method in each}
    assert listed == {(route.method, route.path) for route in all_routes()}


def test_a_field_is_in_the_path_or_else_in_the_query_or_body(served):
    read = served["paths"]["/workflows/{name}"]["get"]
    places = [(each["name"], each["in"], each["required"]) for each in read["parameters"]]
    assert places == [("name", "path", True), ("version", "query", False)]
    rename = served["paths"]["/workflows/{name}/rename"]["post"]
    body = rename["requestBody"]["content"]["application/json"]["schema"]
    assert (list(body["properties"]), body["required"]) == (["to"], ["to"])


@pytest.mark.parametrize("path", ["/status", "/preferences", "/model"])
def test_an_answer_fits_its_schema(shared_daemon, served, path):
    content = served["paths"][path]["get"]["responses"]["200"]["content"]
    schema = content["application/json"]["schema"] | {"components": served["components"]}
    validate(shared_daemon.client.get(path), schema)


def test_no_route_hides_another():
    places = [(each.method, each.path) for each in all_routes()]
    assert len(set(places)) == len(places)
