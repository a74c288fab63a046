"""One tenant, deployed once. `emulation.py` lists what differs from AWS."""

import io
import json
import re
import time
from itertools import chain
from threading import Event

import httpx
import pytest
from PIL import Image, ImageDraw

from infra.bundles import ROOT
from infra.tenant_settings import MAX_REQUEST_BYTES
from pincite.models.documents import document_id
from tests.end_to_end.deployment import deployed, quoting
from tests.infra.rights import allows, allows_model, index_permissions
from tests.services import event_stream
from tests.services.stand_in import unanswered
from tests.support.pdfs import text_pdf

pytestmark = pytest.mark.slow

FILLER = [
    f"Section {n} describes how berth {n} is swept, painted and inspected each spring." for n in range(1, 60)
]
SSE = {"Accept": "text/event-stream"}


@pytest.fixture(scope="module")
def tenant(opensearch):
    with deployed(
        opensearch,
        machines={"cli": "write", "widget": "read"},
        cors_origins=["https://shop.example.com"],
        other_models=["bedrock:anthropic.claude-haiku-5-5"],
        rerank_model="cohere.rerank-v3-5:0",
        limits={"ingest_concurrency": 2, "extract_concurrency": 2},
        settings={"purge_grace_seconds": 0, "first_word_seconds": 5, "cross_pages": False},
    ) as deployment:
        yield deployment


@pytest.fixture(scope="module")
def api(tenant):
    with tenant.machine() as client:
        yield client


@pytest.fixture(scope="module")
def harbour(tenant):
    tenant.put("harbour.pdf", text_pdf(*FILLER[:3], "The harbour master is called Ingrid Okafor."))
    tenant.settle()


@pytest.fixture(autouse=True)
def every_call_is_within_its_roles_rights(tenant):
    """MiniStack enforces the roles for S3, DynamoDB and SQS. The stand-ins' requests are checked here."""
    yield
    tenant.bedrock.fault = None
    assert tenant.denied_calls() == []
    assert tenant.serverless.refused == []
    callers = {call.access_key: call.function for call in tenant.monitor.calls}
    for request in tenant.serverless.requests:
        index, _, operation = request.path[1:].partition("/")
        needed = {"": "CreateIndex", "_mapping": "DescribeIndex", "_bulk": "WriteDocument"}.get(
            operation, "ReadDocument"
        )
        assert needed in index_permissions(tenant.template, callers[request.access_key], index)
    for request in tenant.bedrock.requests:
        assert may_call(tenant.template, callers[request.access_key], request), request.path


def may_call(template, function, request):
    if request.operation:
        return allows(template, function, f"textract:{request.operation}", "*")
    if request.path == "/rerank":
        model = re.search(r"foundation-model/([^\"]+)", request.body.decode())[1]
        return allows(template, function, "bedrock:Rerank", "*") and allows_model(
            template, function, "bedrock:InvokeModel", model
        )
    model, call = request.path.removeprefix("/model/").rsplit("/", 1)
    action = {"invoke": "InvokeModel", "converse-stream": "InvokeModelWithResponseStream"}[call]
    return allows_model(template, function, f"bedrock:{action}", model)


def events(lines):
    name = None
    for line in lines:
        if line.startswith("event:"):
            name = line.removeprefix("event:").strip()
        elif line.startswith("data:"):
            yield name, json.loads(line.removeprefix("data:"))


def ask(api, question, **more):
    reply = api.post("v1/chat", json={"question": question, **more}, headers=SSE).raise_for_status()
    *_, (name, answer) = events(reply.iter_lines())
    assert name == "done", answer
    return answer


def cited(answer):
    return [(citation["filename"], citation["page_number"]) for citation in answer["citations"]]


def test_a_dropped_pdf_is_cited_by_page_then_replaced_then_deleted(tenant, api):
    name, question = "fees/Menü + Preise 100% – 東京.pdf", "What is the mooring fee?"
    tenant.bedrock.say(quoting(r"The mooring fee is \d+ euros"))

    tenant.put(name, text_pdf(*FILLER[:53], "The mooring fee is 30 euros.", *FILLER[53:]))
    tenant.settle()
    answer = ask(api, question)
    assert cited(answer) == [(name, 54)]
    assert "30 euros" in answer["citations"][0]["quote"]
    assert (answer["warnings"], len(answer["searches"])) == ([], 2)
    assert [claim["checked_by"] for claim in answer["claims"]] == ["model"]
    id = answer["citations"][0]["document_id"]
    assert api.get(f"v1/documents/{id}/pages/54/image").content.startswith(b"\x89PNG")

    tenant.put(name, text_pdf(FILLER[0], "The mooring fee is 45 euros."))
    tenant.settle()
    answer = ask(api, question)
    assert cited(answer) == [(name, 2)]
    assert "30 euros" not in json.dumps(answer)

    tenant.delete(name)
    tenant.settle()
    assert (ask(api, question)["status"], tenant.document(name)) == ("no_answer", None)

    tenant.invoke("sweep")
    bucket = tenant.template.resources["StorageFiles48C02C92"]["Properties"]["BucketName"]
    assert tenant.aws.client("s3").list_objects_v2(Bucket=bucket, Prefix=f"documents/{id}/")["KeyCount"] == 0
    logs = "".join(map(tenant.logs, tenant.template.functions))
    assert id in logs
    assert '"operation":"chat"' in logs
    assert "mooring" not in logs
    assert "berth" not in logs


def test_the_launcher_sends_words_while_the_model_is_still_writing(tenant, api, harbour):
    api.get("v1/health").raise_for_status()
    words_seen = Event()

    def held_back(request, answer):
        reply = answer(request)
        if request.path.endswith("/converse-stream"):
            *beginning, last = reply.body
            reply.body = chain(beginning, (last for _ in [0] if words_seen.wait(60)))
        return reply

    tenant.bedrock.say(quoting("The harbour master is called Ingrid Okafor"))
    tenant.bedrock.fault = held_back
    claims = {"sub": "machine", "token_use": "access", "scope": "pincite/read"}
    headers = SSE | {"x-amzn-request-context": json.dumps({"authorizer": {"claims": claims}})}
    request = {"json": {"question": "Who is the harbour master?"}, "headers": headers}
    with httpx.stream(
        "POST", f"{tenant.server_url}/v1/chat", **request, timeout=50, trust_env=False
    ) as reply:
        stream = events(reply.iter_lines())
        assert next(stream)[0] == "status"
        assert "delta" in (name for name, _ in stream)
        words_seen.set()
        *_, (_, answer) = stream
    assert (answer["status"], cited(answer)) == ("answered", [("harbour.pdf", 4)])


def test_the_model_looks_reads_and_queries_within_the_api_roles_rights(tenant, api, harbour):
    tenant.put("dues.csv", b"Boat,Due\n" + b"".join(b"B%d,%d\n" % (n, n) for n in range(101)))
    tenant.settle()
    calls = (
        ("look", {"document": "harbour.pdf", "page": 4}),
        ("query", {"sql": "SELECT sum(Due) FROM dues_csv"}),
        ("find", {"words": "Ingrid"}),
    )

    def reply(request):
        seen, summed, _ = (
            re.search(r"\[\d+\]", each["toolResult"]["content"][0]["text"])[0]
            for each in request["messages"][-1]["content"]
            if "toolResult" in each
        )
        return f"The name is in black {seen}. The dues come to 5,050 {summed}."

    tenant.bedrock.say('{"searches": []}', event_stream.tool_calls(*calls, reasoning="Hm."), reply, "{}")
    sent = api.post("v1/chat", json={"question": "What is due?"}, headers=SSE).raise_for_status()
    *earlier, (_, answer) = events(sent.iter_lines())

    assert [data["tool"] for name, data in earlier if name == "step"] == ["look", "query", "find"]
    assert [each["kind"] for each in answer["citations"]] == ["picture", "query"]
    assert answer["steps"][1]["result"]["rows"] == [[5050]]


def test_a_model_that_stays_silent_gets_our_own_error(tenant, api, harbour):
    tenant.bedrock.fault = unanswered(40, path="/converse-stream")
    reply = api.post("v1/chat", json={"question": "Who is the harbour master?"})
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.json()["code"] in ("model_error", "unavailable")


def test_a_person_signs_in_with_pkce_and_has_the_rights_of_their_groups(tenant, harbour):
    def statuses(token):
        with tenant.client(token) as client:
            replies = [client.get("v1/documents"), client.post("v1/documents", json={"name": "new.pdf"})]
        return [reply.status_code for reply in replies]

    writer = tenant.sign_in("writer@example.com", "writers")
    assert statuses(writer["access_token"]) == [200, 200]
    assert statuses(writer["id_token"]) == [401, 401]
    assert statuses(tenant.sign_in("reader@example.com", "readers")["access_token"]) == [200, 403]
    assert statuses(tenant.sign_in("newcomer@example.com")["access_token"]) == [403, 403]
    assert statuses(None) == [401, 401]


def test_the_page_and_its_files_are_public_under_the_stage(tenant):
    with tenant.client() as browser:
        page = browser.get("").raise_for_status()
        files = re.findall(r'(?:src|href)="([^"#]*static/[^"]+)"', page.text)
        assert {browser.get(page.url.join(file)).status_code for file in files} == {200}
        assert browser.get("v1/documents").json()["code"] == "unauthorized"


def test_a_widget_may_ask_and_give_feedback_but_not_write(tenant, harbour):
    tenant.bedrock.say(quoting("The harbour master is called Ingrid Okafor"))
    with tenant.machine("widget") as widget:
        answer = ask(widget, "Who is the harbour master?")
        vote = {"conversation_id": answer["conversation_id"], "answer_id": answer["id"], "rating": "up"}
        widget.post("v1/feedback", json=vote).raise_for_status()
        assert widget.delete(f"v1/documents/{document_id('harbour.pdf')}").status_code == 403
        widget.delete(f"v1/conversations/{answer['conversation_id']}").raise_for_status()
        widget.get("v1/health")
    (metric,) = (json.loads(line) for line in tenant.logs("api").splitlines() if '"FeedbackUp"' in line)
    (declared,) = metric["_aws"]["CloudWatchMetrics"]
    assert (declared["Namespace"], declared["Dimensions"]) == ("Pincite", [["service"]])
    assert f"pincite-{metric['service']}" == tenant.template.name


def test_doctor_passes_with_the_command_lines_own_client(tenant):
    from pincite.library.doctor import check_round_trip
    from pincite.library.remote.client import RemotePincite

    tenant.bedrock.say(quoting("The lighthouse at Karn Point is 41 metres tall"))
    earlier = len(tenant.bedrock.requests)
    client_id, secret = tenant.credentials("cli")
    with RemotePincite(tenant.url, client_id=client_id, client_secret=secret) as remote:
        checks = [*remote.diagnose(), check_round_trip(remote)]
    assert [check for check in checks if not check.ok] == []
    called = " ".join(request.operation or request.path for request in tenant.bedrock.requests[earlier:])
    assert all(word in called for word in ("sonnet", "haiku", "titan", "rerank", "DetectDocumentText"))


def test_a_request_may_name_the_tenants_other_models_and_is_told_them_if_it_names_another(
    tenant, api, harbour
):
    tenant.bedrock.say(quoting("The harbour master is called Ingrid Okafor"))
    answer = ask(api, "Who is the harbour master?", model="bedrock:anthropic.claude-haiku-5-5")
    assert (answer["model"], answer["warnings"]) == ("bedrock:us.anthropic.claude-haiku-5-5", [])
    reply = api.post("v1/chat", json={"question": "Who?", "model": "bedrock:anthropic.claude-opus-5-5"})
    assert reply.status_code == 400
    assert "claude-haiku-5-5" in reply.json()["detail"]


def test_the_largest_request_that_the_app_takes_gets_through_lambda(api):
    def status(size):
        return api.post("v1/check", content=b"\xff" * size, headers={"Content-Type": "text/csv"}).status_code

    assert (status(MAX_REQUEST_BYTES), status(MAX_REQUEST_BYTES + 1)) == (400, 413)


def test_the_manuals_rule_hears_of_documents_and_of_none_of_their_text(tenant):
    manual = (ROOT / "docs" / "events.md").read_text()
    pattern = re.search(r"--event-pattern '(.*?)'", manual, re.DOTALL)[1]
    id = tenant.template.name.removeprefix("pincite-")
    sqs, bus = tenant.aws.client("sqs"), tenant.aws.client("events")
    url = sqs.create_queue(QueueName="listener")["QueueUrl"]
    arn = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["QueueArn"])["Attributes"]["QueueArn"]
    sender = {"Effect": "Allow", "Principal": {"Service": "events.amazonaws.com"}}
    policy = {"Statement": [sender | {"Action": "sqs:SendMessage", "Resource": arn}]}
    sqs.set_queue_attributes(QueueUrl=url, Attributes={"Policy": json.dumps(policy)})
    bus.put_rule(Name="listener", EventPattern=pattern.replace("demo", id))
    bus.put_targets(Rule="listener", Targets=[{"Id": "queue", "Arn": arn}])

    def next_event():
        deadline = time.monotonic() + 200
        while not (messages := sqs.receive_message(QueueUrl=url, WaitTimeSeconds=1).get("Messages")):
            assert time.monotonic() < deadline, tenant.logs("events")
        sqs.delete_message(QueueUrl=url, ReceiptHandle=messages[0]["ReceiptHandle"])
        event = json.loads(messages[0]["Body"])
        return event["detail-type"], event["detail"]

    name = "contracts/Kai 7 – Pacht.pdf"
    about = {"tenant": id, "id": document_id(name), "name": name}
    try:
        tenant.put(name, text_pdf("The lease ends in June."))
        assert next_event() == ("document.ready", about | {"version": 1})
        tenant.put(name, b"This is no PDF.")
        assert next_event() == ("document.failed", about | {"version": 2})
        tenant.delete(name)
        assert next_event() == ("document.removed", about | {"version": 1})
    finally:
        bus.disable_rule(Name="listener")
        sqs.delete_queue(QueueUrl=url)


def test_a_product_list_beside_an_upload_and_one_sent_to_the_api_are_linked(tenant, api):
    tenant.put("boats.pdf", text_pdf("The Skua dinghy seats four.", "The Tern kayak seats one."))
    tenant.put("boats.pdf.products.csv", b"name,pages\nSkua,1\n")
    tenant.settle()
    address = f"v1/documents/{document_id('boats.pdf')}/products"
    assert [product["name"] for product in api.get(address).json()["items"]] == ["Skua"]
    reply = api.put(
        address, content="name,pages\nTern,2\n".encode("utf-16"), headers={"Content-Type": "text/csv"}
    )
    assert [product["name"] for product in reply.raise_for_status().json()["items"]] == ["Tern"]
    api.delete(address.removesuffix("/products")).raise_for_status()
    tenant.settle()
    tenant.invoke("sweep")
    assert api.get("v1/products").json()["items"] == []


def test_a_scan_is_read_by_textract(tenant, api):
    scan = io.BytesIO()
    image = Image.new("L", (1240, 1754), "white")
    ImageDraw.Draw(image).text((124, 175), "The tide turns at noon on Fridays.", font_size=60)
    image.save(scan, "PDF", resolution=150)
    corners = ((0.1, 0.1), (0.9, 0.1), (0.9, 0.14), (0.1, 0.14))
    tenant.bedrock.lines = [("The tide turns at noon on Fridays.", corners)]
    tenant.put("scan.pdf", scan.getvalue())
    tenant.settle()
    assert "tide turns" in api.get(f"v1/documents/{document_id('scan.pdf')}/pages").json()["items"][0]["text"]


def test_a_real_timeout_ends_as_failed_and_reprocess_recovers_it(tenant, api):
    released = Event()
    tenant.bedrock.fault = lambda request, answer: released.wait(60) and answer(request)
    with tenant.reconfigured("embed", timeout=5, PINCITE_MAX_ATTEMPTS="1"):
        tenant.put("slow.pdf", text_pdf("The dredger returns in May."))
        tenant.settle()
    released.set()
    assert "ran out of time" in tenant.document("slow.pdf")["error"]
    api.post("v1/reprocess").raise_for_status()
    tenant.settle()
    assert tenant.document("slow.pdf")["status"] == "ready"
