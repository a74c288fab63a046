"""The pipeline's tests prove something only if the proxy is as strict as Serverless."""

from uuid import uuid4

import pytest
from botocore.credentials import Credentials
from opensearchpy import OpenSearch, TransportError, Urllib3AWSV4SignerAuth

VECTOR = {"type": "knn_vector", "dimension": 2, "space_type": "cosinesimil"}


def connect(serverless, service="aoss", secret="testing"):
    signer = service and Urllib3AWSV4SignerAuth(Credentials("testing", secret), "us-east-1", service)
    return OpenSearch(serverless.url, http_auth=signer, timeout=60)


@pytest.fixture(scope="module")
def index(serverless, opensearch):
    prefix = f"test-{uuid4().hex}"
    body = {"settings": {"index.knn": True}, "mappings": {"properties": {"vector": VECTOR}}}
    connect(serverless).indices.create(index=f"{prefix}-a", body=body)
    yield f"{prefix}-a"
    opensearch.drop_indexes(prefix)


@pytest.mark.parametrize("signing", [{"service": None}, {"service": "es"}, {"secret": "wrong"}], ids=str)
def test_it_wants_a_true_signature_for_aoss(serverless, index, signing):
    with pytest.raises(TransportError, match="403"):
        connect(serverless, **signing).count(index=index)


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "/", None),
        ("GET", "/_cluster/health", None),
        ("POST", "/INDEX/_refresh", None),
        ("POST", "/INDEX/_delete_by_query", {"query": {"match_all": {}}}),
        ("POST", "/INDEX/_search?scroll=1m", {}),
        ("PUT", "/INDEX/_doc/1?refresh=true", {}),
        ("PUT", "/INDEX-b", {"settings": {"index": {"refresh_interval": "1s"}}}),
        ("PUT", "/INDEX-b", {"mappings": {"properties": {"v": VECTOR | {"method": {"engine": "lucene"}}}}}),
    ],
)
def test_it_refuses_what_serverless_lacks(serverless, index, method, path, body):
    with pytest.raises(TransportError, match="refused"):
        connect(serverless).transport.perform_request(method, path.replace("INDEX", index), body=body)


def test_it_shows_writes_late_and_rejects_items_under_http_200(serverless, index):
    client, serverless.delay = connect(serverless), 3600
    serverless.reject = {"b": 429}.get
    lines = [line for id in "abc" for line in ({"index": {"_id": id}}, {"vector": [1, ord(id)]})]

    reply = client.bulk(index=index, body=lines)

    assert (reply["errors"], [item["index"]["status"] for item in reply["items"]]) == (True, [201, 429, 201])
    assert client.count(index=index)["count"] == 0
    serverless.delay = 0
    hits = client.search(index=index, body={"query": {"knn": {"vector": {"vector": [1, 1], "k": 5}}}})["hits"]
    assert [hit["_id"] for hit in hits["hits"]] == ["a", "c"]
