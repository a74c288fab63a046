import re

import pytest
from fastapi.routing import iter_route_contexts

from pincite.api.app import create_app
from pincite.errors import ConfigurationError
from tests.api.serving import FERRY, from_gateway, machine, person, variant

CALLERS = {
    "stranger": {},
    "id token": from_gateway(person("ada", "writers") | {"token_use": "id"}),
    "person without a group": from_gateway(person("bo")),
    "reader": from_gateway(person("cy", "readers")),
    "writer": from_gateway(person("di", "writers")),
    "admin": from_gateway(person("ed", "admins")),
    "reading machine": from_gateway(machine("pincite/read")),
    "writing machine": from_gateway(machine("pincite/write")),
}
EVERYONE = set(CALLERS)
SIGNED_IN = EVERYONE - {"stranger", "id token"}
READ = {"reader", "writer", "admin", "reading machine"}
WRITE = {"writer", "admin", "writing machine"}
TICKET_ONLY = set()

WHO_MAY_CALL = {
    "GET /": EVERYONE,
    "GET /static/{path}": EVERYONE,
    "GET /v1/health": EVERYONE,
    "GET /v1/sign-in": EVERYONE,
    "GET /v1/me": SIGNED_IN,
    "GET /v1/openapi.json": READ | WRITE,
    "GET /v1/doctor": WRITE,
    "POST /v1/doctor/repair": WRITE,
    "POST /v1/query": READ,
    "POST /v1/compare": READ,
    "POST /v1/tools/{name}": READ,
    "GET /v1/documents/{id}/tables": READ,
    "GET /v1/documents/{id}/tables/{table}/rows": READ,
    "GET /v1/access": READ | WRITE,
    "GET /v1/access/report": READ | WRITE,
    "PUT /v1/access": {"admin"},
    "PATCH /v1/access": {"admin"},
    "POST /v1/additions": WRITE,
    "DELETE /v1/documents/{id}/sidecars": WRITE,
    "PATCH /v1/documents/{id}": WRITE,
    "POST /v1/chat": READ,
    "POST /v1/search": READ,
    "POST /v1/check": READ,
    "GET /v1/documents": READ | WRITE,
    "POST /v1/documents": WRITE,
    "GET /v1/documents/{id}": READ | WRITE,
    "DELETE /v1/documents/{id}": WRITE,
    "POST /v1/documents/{id}/reprocess": WRITE,
    "POST /v1/reprocess": WRITE,
    "GET /v1/documents/{id}/chunks": READ,
    "GET /v1/documents/{id}/pages": READ,
    "GET /v1/documents/{id}/pages/{n}": READ,
    "GET /v1/documents/{id}/pages/{n}/image": READ,
    "GET /v1/documents/{id}/pictures/{picture}": READ,
    "GET /v1/documents/{id}/outline": READ,
    "GET /v1/documents/{id}/excerpt": READ,
    "GET /v1/documents/{id}/file": READ,
    "GET /v1/documents/{id}/file/link": READ,
    "POST /v1/uploads": TICKET_ONLY,
    "GET /v1/downloads": TICKET_ONLY,
    "GET /v1/documents/{id}/products": READ,
    "PUT /v1/documents/{id}/products": WRITE,
    "POST /v1/documents/{id}/products/discover": WRITE,
    "GET /v1/products": READ,
    "GET /v1/products/{id}": READ,
    "GET /v1/chunks": READ,
    "GET /v1/chunks/{id}/products": READ,
    "GET /v1/conversations": READ,
    "GET /v1/conversations/{id}": READ,
    "DELETE /v1/conversations/{id}": READ,
    "POST /v1/reports": READ,
    "GET /v1/preferences": READ,
    "PUT /v1/preferences": READ,
    "POST /v1/feedback": READ,
    "DELETE /v1/feedback": READ,
    "GET /v1/feedback": READ & WRITE,
}


@pytest.fixture(scope="module")
def gateway_library(stocked):
    return variant(stocked, auth="gateway")


@pytest.fixture
def gateway(gateway_library, connect):
    return connect(gateway_library)


def status(client, route, headers):
    """Of a call about a document that does not exist, so that an allowed one changes nothing."""
    method, path = route.split()
    return client.request(
        method, re.sub(r"\{\w+\}", "1", path), params={"ticket": "a.b"}, headers=headers
    ).status_code


def test_every_route_says_who_may_call_it(gateway):
    routes = {
        f"{method} {route.path_format}"
        for route in iter_route_contexts(gateway.app.routes)
        for method in route.methods
    }
    assert routes == set(WHO_MAY_CALL)


def test_each_route_admits_exactly_its_callers(gateway):
    admitted = {
        route: {
            name for name, headers in CALLERS.items() if status(gateway, route, headers) not in (401, 403)
        }
        for route in WHO_MAY_CALL
    }
    assert admitted == WHO_MAY_CALL


def test_each_route_of_a_served_home_admits_the_same_rights_by_token(stocked, connect):
    client = connect(variant(stocked, token="full", read_token="limited"))
    tokens = {"stranger": "wrong", "reader": "limited", "admin": "full"}
    for route, allowed in WHO_MAY_CALL.items():
        for name, token in tokens.items():
            refused = status(client, route, {"Authorization": f"Bearer {token}"}) in (401, 403)
            assert refused == (name not in allowed), (route, name)


def test_no_app_is_made_whose_read_token_leaves_everyone_an_administrator(library):
    with pytest.raises(ConfigurationError, match="limits nobody"):
        create_app(variant(library, read_token="limited"))


def test_not_being_signed_in_is_told_apart_from_lacking_a_right(gateway):
    stranger, reader = (
        gateway.delete(f"/v1/documents/{FERRY}", headers=CALLERS[n]) for n in ("stranger", "reader")
    )
    assert (stranger.status_code, stranger.json()["code"]) == (401, "unauthorized")
    assert stranger.headers["www-authenticate"] == "Bearer"
    assert (reader.status_code, reader.json()["code"]) == (403, "forbidden")


@pytest.mark.parametrize(
    ("groups", "rights"),
    [
        ("readers,writers", ["read", "write"]),
        ("[staff readers]", ["read"]),
        ("ghostwriters,proofreaders", []),
    ],
)
def test_groups_are_read_in_each_form_that_the_gateway_sends(gateway, groups, rights):
    assert gateway.get("/v1/me", headers=from_gateway(person("ada", groups))).json()["rights"] == rights


@pytest.mark.parametrize(
    "context", ["{", "null", "[]", '{"authorizer": null}', '{"authorizer": {"claims": "x"}}']
)
def test_a_context_without_claims_is_a_stranger(gateway, context):
    assert gateway.get("/v1/me", headers={"x-amzn-request-context": context}).status_code == 401


def test_claims_count_only_behind_the_gateway(stocked, connect):
    client = connect(variant(stocked, token="secret"))
    assert client.get("/v1/documents", headers=CALLERS["writer"]).status_code == 401


def test_only_a_writer_may_choose_the_model(gateway, model):
    request = {"question": "When does the ferry leave?", "model": "openai:fake"}
    assert gateway.post("/v1/chat", json=request, headers=CALLERS["reader"]).status_code == 403
    assert gateway.post("/v1/chat", json=request, headers=CALLERS["writer"]).json()["model"] == "openai:fake"
    check = {"text": "The ferry leaves at 06:40.", "model": "openai:fake"}
    assert gateway.post("/v1/check", json=check, headers=CALLERS["reader"]).status_code == 403
    assert gateway.post("/v1/check", json=check | {"model": "off"}, headers=CALLERS["reader"]).is_success
    assert gateway.post("/v1/check", json=check, headers=CALLERS["writer"]).json()["model"] == "openai:fake"


@pytest.mark.parametrize(
    ("owner", "other"),
    [
        (CALLERS["reader"], CALLERS["writer"]),
        (
            CALLERS["reading machine"] | {"X-Pincite-Visitor": "a" * 16},
            CALLERS["reading machine"] | {"X-Pincite-Visitor": "b" * 16},
        ),
        (CALLERS["reading machine"] | {"X-Pincite-Visitor": "c" * 16}, CALLERS["reading machine"]),
    ],
    ids=["people", "visitors", "a visitor and the site"],
)
def test_a_conversation_belongs_to_its_user_alone(gateway, owner, other):
    answer = gateway.post("/v1/chat", json={"question": "When does the ferry leave?"}, headers=owner).json()
    id = answer["conversation_id"]
    vote = {"conversation_id": id, "answer_id": answer["id"], "rating": "up"}

    assert id not in gateway.get("/v1/conversations", headers=other).text
    assert gateway.get(f"/v1/conversations/{id}", headers=other).status_code == 404
    assert gateway.delete(f"/v1/conversations/{id}", headers=other).status_code == 404
    assert gateway.post("/v1/feedback", json=vote, headers=other).status_code == 404
    assert (
        gateway.post("/v1/chat", json={"question": "And?", "conversation_id": id}, headers=other).status_code
        == 404
    )
    assert len(gateway.get(f"/v1/conversations/{id}", headers=owner).json()["turns"]) == 1
