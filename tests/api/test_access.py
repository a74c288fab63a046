"""To a caller without the right, a document does not exist."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from pincite import Pincite
from pincite.errors import BusyError
from pincite.ingest.steps import run_job
from pincite.models.documents import document_id
from pincite.models.jobs import IntakeJob
from tests.api.serving import FERRY_PDF, from_gateway, machine, person, variant
from tests.support.pdfs import text_pdf

SECRET, ABSENT = "hr/quillon-pay.pdf", "hr/quillon-nil.pdf"
TRACES = re.compile(rf"quillon|91,?400|zorvath|tessaly|brindle|{document_id(SECRET)}", re.IGNORECASE)
SALARY = "What is the pilot's salary?"
ADMIN, OUTSIDER = from_gateway(person("root", "admins")), from_gateway(person("di", "[writers sales]"))


def ingest(services, files):
    for name, content in files.items():
        services.uploads.write(name, content)
    jobs = [IntakeJob(name=name) for name in files if name.endswith((".pdf", ".eml"))]
    while jobs:
        with suppress(BusyError):  # until the index shows it
            jobs = jobs[1:] + run_job(services, jobs[0])


def stock(library):
    files = {
        "ferry.pdf": FERRY_PDF,
        SECRET: text_pdf("The salary of pilot Zorvath is 91,400 euros."),
        f"{SECRET}.pincite.json": b'{"metadata": {"tessaly": 1}}',
        f"{SECRET}.products.csv": b"name,pages\nBrindle plan,1",
        "hr/quillon-broken.pdf": b"no PDF",
    }
    ingest(library.services, files)
    return library


@pytest.fixture(params=["embedded", pytest.param("aws", marks=pytest.mark.slow)])
def tenant(request, server):
    """With a scripted model, whose prompts `server` keeps."""
    embedded = request.getfixturevalue("library").services
    services = embedded
    if request.param == "aws":
        services = request.getfixturevalue("aws_home")
    with Pincite(embedded.settings.home / "model", openai_base_url=server.url) as other:
        services = replace(services, language_model=other.services.language_model)
    yield variant(stock(Pincite(services=services)), auth="gateway", model="extractive")
    for name in ("bedrock", "serverless") if request.param == "aws" else ():
        request.getfixturevalue(name).reset()  # only those that a test names are reset for it


def requests_about(name, operation, earlier):
    """Each way to call it that names the document or might turn it up. A new body must be added here."""
    id, (method, path) = document_id(name), operation
    scopes = [{}, {"documents": [name]}, {"documents": [id]}, {"documents": ["hr/"]}]
    scopes += [{"where": ["tessal=1"]}, {"where": ["tessaly=1"]}]
    products = [{"product": "Brindle plan"}, {"product": "plan"}]
    asked = [*scopes, *products, {"model": "openai:fake"}, {"conversation_id": earlier["conversation_id"]}]
    bodies = {
        "/v1/chat": [{"question": SALARY, **each} for each in asked],
        "/v1/search": [{"query": SALARY, **each} for each in (*scopes, *products, {"model": "openai:fake"})],
        "/v1/check": [{"text": "The pilot has a salary.", **each} for each in scopes],
        "/v1/query": [{"sql": "SELECT * FROM pay", **each} for each in scopes],
        "/v1/compare": [
            {"old": name},
            {"old": f"{id}@1", "new": "ferry.pdf"},
            {"old": "ferry.pdf", "new": f"{name}@9"},
        ],
        "/v1/tools/{name}": [{"arguments": {"words": "pilot"}, **each} for each in scopes],
        "/v1/documents": [{"name": name}, {"name": f"{name}.pincite.json"}],
        "/v1/documents/{id}": [{"metadata": {"year": 2023}}],
        "/v1/documents/{id}/products": [[{"name": "Another", "pages": "1"}]],
        "/v1/feedback": [
            {"conversation_id": earlier["conversation_id"], "answer_id": earlier["id"], "rating": "up"}
        ],
        "/v1/preferences": [{}],
        "/v1/reports": [{"turns": []}],
        "/v1/reprocess": [{}],
        "/v1/access": [{}],
        "/v1/additions": [{"name": name, "source": "here", "options": {"metadata": {"year": 2023}}}],
        "/v1/uploads": [None],
    }
    given = {"version": 1, "start": 0, "end": 9, "answer_id": earlier["id"], "ticket": earlier["ticket"]}
    given["suffix"] = ".pincite.json"
    queries = [given | {"product": "Brindle plan"}, given | {"product": "plan", "document": name}]
    queries += [{"folder": "hr/"}, {"where": "tessal=1"}, {"status": "failed"}]
    ids = {"conversations": earlier["conversation_id"], "chunks": f"{id}-1-0", "products": "Brindle plan"}
    url = path.format(id=ids.get(path.split("/")[2], id), n=1, picture="0" * 16, table="pay", name="find")
    if earlier["paths"][path][method].get("requestBody"):
        return [{"method": method, "url": url, "json": body} for body in bodies[path]]
    return [{"method": method, "url": url, "params": query} for query in queries]


def test_no_route_gives_a_trace_of_a_document_once_the_right_is_gone(tenant, connect, server):
    client = connect(tenant, headers=OUTSIDER, follow_redirects=False)
    earlier = client.post("/v1/chat", json={"question": SALARY}).json()
    vote = {"conversation_id": earlier["conversation_id"], "answer_id": earlier["id"], "rating": "down"}
    assert TRACES.search(client.post("/v1/feedback", json=vote).text)
    link = client.get(f"/v1/documents/{document_id(SECRET)}/file/link").json()["url"]
    earlier |= {
        "ticket": link.partition("ticket=")[2],
        "paths": client.get("/v1/openapi.json").json()["paths"],
    }
    operations = [
        (method, path) for path, own in earlier["paths"].items() for method in own if "/v1/" in path
    ]
    reading = [
        each
        for operation in operations
        if operation[0] == "get"
        for each in requests_about(SECRET, operation, earlier)
    ]
    assert len({each["url"] for each in reading if TRACES.search(client.request(**each).text)}) > 12

    assert client.put("/v1/access", json={"hr/": ["hr"]}, headers=ADMIN).status_code == 200

    for operation in operations:
        pairs = zip(*(requests_about(name, operation, earlier) for name in (SECRET, ABSENT)), strict=True)
        for hidden, absent in pairs:
            reply = client.request(**hidden)
            sent = {each.lower() for each in TRACES.findall(json.dumps(hidden))}
            sent |= {document_id(SECRET)} if operation[1] == "/v1/downloads" else set()  # it is in the ticket
            assert {each.lower() for each in TRACES.findall(reply.text)} <= sent, hidden
            assert '"hr/' not in reply.text, hidden
            if hidden != absent:
                other = client.request(**absent).text.replace(document_id(ABSENT), document_id(SECRET))
                assert reply.text == other.replace(ABSENT, SECRET), hidden
    assert server.requests
    assert server.planned
    assert not TRACES.search(json.dumps([server.requests, server.planned]))
    assert (tenant.show(SECRET).version, tenant.show(SECRET).metadata) == (1, {"tessaly": 1})
    assert [each.name for each in tenant.products.list(SECRET)] == ["Brindle plan"]
    assert tenant.access() == {"hr/": ["hr"]}


@pytest.fixture
def company(library):
    for name in ("open.txt", "hr/pay.txt", "hr/open/holidays.txt", "hr/open/board.txt", "hrx/menu.txt"):
        library.upload(name, f"The notes called {name} are kept here.".encode())
    library.workers.drain()
    library.set_access({"hr/": ["hr"], "hr/open/": ["readers", "hr"], "hr/open/board.txt": []})
    return library


@pytest.mark.parametrize(
    ("claims", "seen"),
    [
        (person("a", "readers"), {"hr/open/holidays.txt"}),
        (person("b", "writers"), set()),
        (person("c", "writers,hr"), {"hr/pay.txt", "hr/open/holidays.txt"}),
        (person("d", "admins"), {"hr/pay.txt", "hr/open/holidays.txt", "hr/open/board.txt"}),
        (machine("pincite/read"), {"hr/pay.txt", "hr/open/holidays.txt"}),
        (machine("pincite/read") | {"sub": "another", "cognito:groups": "admins"}, set()),
    ],
)
@pytest.mark.parametrize("pinned_at_once", [200, 1])
def test_the_longest_rule_wins(company, connect, monkeypatch, claims, seen, pinned_at_once):
    monkeypatch.setattr("pincite.search.scope._PINNED_AT_ONCE", pinned_at_once)
    served = variant(company, auth="gateway", machine_groups={"app-client": ["hr"]})
    client = connect(served, headers=from_gateway(claims))

    listed = client.get("/v1/documents", params={"limit": 1}).json()
    while listed["next_cursor"]:
        page = client.get("/v1/documents", params={"limit": 1, "cursor": listed["next_cursor"]}).json()
        listed = page | {"items": listed["items"] + page["items"]}
    found = client.post("/v1/search", json={"query": "notes"}).json()["sources"]

    assert (
        {d["name"] for d in listed["items"]}
        == {s["filename"] for s in found}
        == {"open.txt", "hrx/menu.txt", *seen}
    )


def test_serves_users_have_their_own_tokens_groups_and_conversations(company, connect):
    users = {
        "ada": {"token": "a", "groups": ["readers", "hr"]},
        "local": {"token": "b", "groups": ["writers"]},
    }
    served = variant(company, users=users, token="t")
    ada, bo, admin = (connect(served, headers={"Authorization": f"Bearer {token}"}) for token in "abt")

    admin.post("/v1/chat", json={"question": "Where are the notes?"})

    assert [each.get(f"/v1/documents/{document_id('hr/pay.txt')}").status_code for each in (ada, bo)] == [
        200,
        404,
    ]
    assert bo.get("/v1/conversations").json()["items"] == []
    assert [each.put("/v1/access", json={}).status_code for each in (ada, bo, admin)] == [403, 403, 200]
    assert connect(variant(company, users=users)).get("/v1/me").status_code == 401


def test_a_turn_goes_with_its_document_and_the_conversation_goes_on(company, connect):
    client = connect(variant(company, auth="gateway"), headers=from_gateway(person("c", "readers,hr")))
    id = None
    for name in ("open.txt", "hr/pay.txt", "open.txt"):
        asked = {
            "question": f"Where are the notes called {name}?",
            "documents": [name],
            "conversation_id": id,
        }
        id = client.post("/v1/chat", json=asked).json()["conversation_id"]

    company.set_access({"hr/": ["board"]})
    client.post("/v1/chat", json={"question": "Where are the notes?", "conversation_id": id})

    turns = client.get(f"/v1/conversations/{id}").json()["turns"]
    assert [turn["question"] for turn in turns] == [
        "Where are the notes called open.txt?",
        "Where are the notes called open.txt?",
        "Where are the notes?",
    ]
    assert "pay" not in json.dumps(turns)


@pytest.mark.parametrize(
    ("reply", "stays"),
    [
        (None, True),
        ("Bicycles cost 4 euros on every crossing [1].", True),
        ("Bicycles cost 4 euros on every crossing [1]. Zorvath earns a lot of money for it [1].", False),
    ],
    ids=["quoted", "written", "written, and says more than it cites"],
)
def test_a_turn_that_only_searched_a_hidden_document_stays_without_it(tenant, connect, server, reply, stays):
    client, asked = (
        connect(tenant, headers=OUTSIDER),
        {"question": "What do bicycles cost?", "references": "all"},
    )
    if reply:
        server.say(reply)
        tenant, asked["model"] = variant(tenant, judge_model="off"), "openai:fake"
        client = connect(tenant, headers=OUTSIDER)
    answer = client.post("/v1/chat", json=asked).json()
    vote = {"conversation_id": answer["conversation_id"], "answer_id": answer["id"], "rating": "up"}
    client.post("/v1/feedback", json=vote)
    assert SECRET in {source["filename"] for source in answer["sources"]}

    tenant.set_access({"hr/": ["hr"]})

    kept = client.get(f"/v1/conversations/{answer['conversation_id']}")
    withdrawn = client.delete("/v1/feedback", params={"answer_id": answer["id"]})
    assert (kept.status_code, withdrawn.status_code) == ((200, 200) if stays else (404, 404))
    assert not TRACES.search(kept.text + withdrawn.text)


def test_a_turn_forgets_what_was_unread_of_a_document_that_is_now_hidden(tenant, connect):
    client = connect(tenant, headers=OUTSIDER)
    mail = b"Subject: Pay\nContent-Type: image/x-dwg\nContent-Disposition: attachment; filename=cuts.dwg\n\nx"
    ingest(tenant.services, {"hr/plan.eml": mail})
    answer = client.post("/v1/chat", json={"question": "Who sculpted the zebra?"}).json()
    assert "cuts.dwg" in " ".join(answer["warnings"])

    tenant.set_access({"hr/": ["hr"]})

    kept = client.get(f"/v1/conversations/{answer['conversation_id']}")
    assert (kept.status_code, "cuts.dwg" in kept.text) == (200, False)


def test_a_conversation_whose_first_turn_is_hidden_is_named_by_its_next(company, connect):
    client = connect(variant(company, auth="gateway"), headers=from_gateway(person("c", "readers,hr")))
    first = client.post(
        "/v1/chat", json={"question": "Where are the pay notes?", "documents": ["hr/pay.txt"]}
    )
    more = {"question": "Where are the notes kept?", "documents": ["open.txt"]}
    client.post("/v1/chat", json=more | {"conversation_id": first.json()["conversation_id"]})

    company.set_access({"hr/": ["board"]})

    assert [each["title"] for each in client.get("/v1/conversations").json()["items"]] == [more["question"]]


def test_a_reader_is_told_how_many_documents_failed_and_a_writer_which(tenant, connect):
    asked = {"question": "Who painted the moon?"}
    visitor, writer = (
        connect(tenant, headers=headers).post("/v1/chat", json=asked).json()["warnings"]
        for headers in (from_gateway(machine("pincite/read")), OUTSIDER)
    )
    assert visitor == ["Could not be read, so not searched: 1 document."]
    assert writer == ["Could not be read, so not searched: hr/quillon-broken.pdf."]


def test_an_address_for_an_original_lasts_a_minute(tenant, connect):
    link = connect(tenant, headers=ADMIN).get(f"/v1/documents/{document_id(SECRET)}/file/link").json()
    assert link["expires_in"] == 60
    if tenant.services.presigner:
        assert "X-Amz-Expires=60&" in link["url"]


def test_changes_that_are_made_at_once_all_hold(tenant):
    def change(n):
        tenant.update("ferry.pdf", metadata={f"key{n}": n})
        tenant.update_access({f"folder{n}/": ["hr"]})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(change, range(16)))

    assert tenant.show("ferry.pdf").metadata == {f"key{n}": n for n in range(16)}
    assert tenant.access() == {f"folder{n}/": ["hr"] for n in range(16)}
    assert run_job(tenant.services, IntakeJob(name="ferry.pdf")) == []
    assert len(tenant.show("ferry.pdf").metadata) == 16


def test_an_upload_that_was_allowed_is_refused_once_the_right_is_gone(company, connect):
    client = connect(variant(company, auth="gateway"), headers=from_gateway(person("c", "writers,hr")))
    url = client.post("/v1/documents", json={"name": "hr/new.txt"}).json()["url"]

    company.set_access({"hr/": []})

    assert client.post(url, files={"file": b"News."}).status_code == 403


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ({"hr": ["hr"]}, "ends in a slash"),
        ({"hr/": ["hr, board"]}, "no spaces"),
        ({"/": []}, "relative path"),
        ({"HR/": ["hr"]}, "does not cover hr/"),
        ({"hr/Pay.txt": ["hr"]}, "does not cover hr/pay.txt"),
    ],
)
def test_a_rule_that_would_protect_nothing_is_refused(company, connect, rules, complaint):
    reply = connect(company).put("/v1/access", json=rules)

    assert (reply.status_code, complaint in reply.text, len(company.access())) == (400, True, 3)


def test_a_change_says_who_loses_and_gains_and_what_each_rule_covers(company):
    tried = company.update_access(
        {"hr/": ["board"], "hrx/": ["cooks"], "hr/open/board.txt": None}, dry_run=True
    )

    assert [each.text for each in tried.effects] == [
        "Everyone else loses access to 1 document.",
        "The group hr loses access to 1 document.",
        "The group board gains access to 1 document.",
        "The group hr gains access to 1 document.",
        "The group readers gains access to 1 document.",
    ]
    company.update_access({"legal/": ["lawyers"]})
    assert [(rule.place, rule.documents, rule.warning) for rule in company.describe_access().rules] == [
        ("hr/", 1, None),
        ("hr/open/", 1, None),
        ("hr/open/board.txt", 1, None),
        ("legal/", 0, "No document is there yet."),
    ]
    assert [rule.place for rule in company.seen_by(["readers"]).describe_access().rules] == ["hr/open/"]


@pytest.mark.parametrize("name", [".pincite-access.json", "open.txt.pincite-typed.json"])
def test_pincites_own_files_cannot_be_uploaded(company, connect, name):
    assert connect(company).post("/v1/documents", json={"name": name}).status_code == 400
