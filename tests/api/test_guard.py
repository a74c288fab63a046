import logging
import re

import pytest

from tests.api.serving import variant

SHOP = "https://shop.example"


class Broken:
    def __getattr__(self, name):
        raise RuntimeError("the secret text")


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:8000"])
def test_a_server_without_a_token_answers_as_loopback(client, host):
    assert client.get("/v1/documents", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["rebound.example", "localhost.example:8000", "127.0.0.1.example", "[", ""])
def test_a_server_without_a_token_answers_to_no_other_name(client, host):
    assert client.get("/v1/documents", headers={"Host": host}).status_code == 403


def test_a_server_with_a_token_answers_to_any_name(stocked, connect):
    headers = {"Host": "docs.example", "Origin": "https://docs.example", "Authorization": "Bearer secret"}
    assert connect(variant(stocked, token="secret")).get("/v1/documents", headers=headers).status_code == 200


@pytest.mark.parametrize("origin", [SHOP, "null", "http://127.0.0.1:3000"])
def test_another_site_cannot_write_through_a_visitors_browser(client, origin):
    assert client.post("/v1/reprocess", headers={"Origin": origin}).status_code == 403


def test_a_listed_site_may_call_and_can_read_errors(stocked, connect):
    client = connect(variant(stocked, cors_origins=[SHOP], token="secret"), headers={"Origin": SHOP})
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type",
    }
    preflight, refusal = client.options("/v1/chat", headers=asking), client.get("/v1/me")
    assert (preflight.status_code, bool(preflight.content)) == (200, True)
    assert (refusal.status_code, refusal.headers["access-control-allow-origin"]) == (401, SHOP)


@pytest.mark.parametrize("declared", [True, False], ids=["with a length", "chunked"])
def test_a_request_past_the_limit_is_refused(stocked, connect, declared):
    client = connect(variant(stocked, max_request_bytes=1000), headers={"Content-Type": "application/json"})
    body = b'{"query": "ferry"' + b" " * 1000 + b"}"
    for method, path in [("POST", "/v1/search"), ("PUT", "/v1/documents/ferry.pdf/products")]:
        reply = client.request(method, path, content=body if declared else iter([body]))
        assert (reply.status_code, reply.json()["code"]) == (413, "too_large")
        assert "1,000 bytes" in reply.json()["detail"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "must be JSON"),
        (b"\xff\xfe\xfd", "could not be read"),
        (b"[" * 100_000, "could not be read"),
        (b"{}", "question: Field required"),
        (b'{"question": " "}', "empty"),
        (b'{"question": "\\ud800"}', "question: "),
        (b'{"question": "Why?", "document": "ferry.pdf"}', "document: Extra inputs"),
        (b'{"question": "Why?", "references": "some"}', "'cited', 'top' or 'all'"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_wrong_request_gets_a_problem_that_names_the_cause(client, body, cause):
    reply = client.post("/v1/chat", content=body, headers={"Content-Type": "application/json"})
    assert reply.headers["content-type"] == "application/problem+json"
    assert (reply.status_code, reply.json()["code"]) == (400, "invalid_request")
    assert cause in reply.json()["detail"]


def test_wrong_addresses_and_methods_are_problems_too(client):
    assert client.get("/v1/documents/").json()["code"] == "not_found"
    assert client.delete("/v1/health").json()["code"] == "method_not_allowed"


def test_a_fault_of_ours_shows_and_logs_no_text(stocked, connect, caplog):
    with caplog.at_level(logging.ERROR):
        reply = connect(variant(stocked, {"whole_catalog": Broken()})).get("/v1/documents")
    assert (reply.status_code, reply.json()["code"]) == (500, "internal_error")
    assert "RuntimeError" in caplog.text
    assert "RuntimeError: the secret text" not in caplog.text
    assert "secret" not in reply.text


def test_health_touches_no_store(stocked, connect):
    broken = dict.fromkeys(["whole_catalog", "files", "uploads", "queue", "index", "embedder"], Broken())
    assert connect(variant(stocked, broken)).get("/v1/health").json() == {"status": "ok"}


def test_the_page_may_load_nothing_from_another_site(client):
    policy = client.get("/").headers["content-security-policy"]
    sources = {source for directive in policy.split("; ") for source in directive.split()[1:]}
    assert "default-src 'none'" in policy
    assert {s for s in sources if not s.startswith("'sha256-")} == {"'none'", "'self'", "blob:", "'script'"}


def test_static_files_are_kept_by_their_hash_and_always_have_a_body(client):
    script = re.search(r'src="(static/\w+/main\.js)"', client.get("/").text)[1]
    reply = client.get(f"/{script}", headers={"If-None-Match": "*"})
    assert (reply.status_code, reply.headers["content-type"]) == (200, "text/javascript; charset=utf-8")
    assert "immutable" in reply.headers["cache-control"]
    assert "immutable" not in client.get("/static/widget.js").headers["cache-control"]
    assert client.get("/static/..%2Fapi%2Fpage.py").status_code == 404
