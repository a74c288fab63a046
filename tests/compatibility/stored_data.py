"""What each format's fixture holds, and how the stores of either home are dumped and loaded."""

import base64
import json
from pathlib import Path

import httpx

from pincite.ingest.steps import run_job
from pincite.models.conversations import Preferences, Vote
from pincite.models.jobs import JOB, IntakeJob, LinkJob
from tests.support.office import saved, workbook
from tests.support.pdfs import text_pdf

FIXTURES = Path(__file__).with_name("formats")
QUESTION = "What do bicycles cost?"
FOR_EVER = {"conversation_days": 100_000, "retention_days": 100_000}
STEPS = ["intake", "extract", "chunk", "embed", "publish"]


def fill(library):
    """Stores one of everything, and returns a job of each kind that is still to be run."""

    def put(name, content, stop_at=None):
        library.services.uploads.write(name, content)
        job = IntakeJob(name=name)
        while job and job.step != stop_at:
            job = next(iter(run_job(library.services, job)), None)
        return job

    for price in (3, 4):
        put("ferry.pdf", text_pdf("The ferry leaves at 06:40.", "", f"Bicycles cost {price} euros."))
    put("notes/東京.md", b"# Keys\n\nThe spare key hangs behind the boiler.\n")
    put("broken.pdf", b"no PDF")
    put("hr/pay.xlsx.pincite.json", b'{"metadata": {"year": 2024}}')
    put("hr/pay.xlsx", saved(workbook(["Post", "Salary"], ["Pilot", 5200], ["Cook", 3100])))
    library.set_access({"hr/": ["hr"]})
    library.update("ferry.pdf", metadata={"line": "north"})
    put("gone.txt", b"Soon removed.")
    library.services.uploads.delete(["gone.txt"])
    run_job(library.services, IntakeJob(name="gone.txt"))
    (product,) = library.products.set("ferry.pdf", [{"name": "Bicycles", "pages": "3"}])
    answer = library.ask(QUESTION, documents="ferry.pdf", user="reader", model="extractive")
    library.feedback.give(
        "reader", Vote(conversation_id=answer.conversation_id, answer_id=answer.id, rating="up")
    )
    library.conversations.set_preferences("reader", Preferences(references="top"))
    jobs = [put(f"{step}.pdf", text_pdf(f"It waits for {step}."), step) for step in STEPS]
    return [*jobs, LinkJob(document_id=product.document_id)]


def check(library, format):
    """That all of it is there, once the waiting jobs have run."""
    states = {document.name: (document.status, document.version) for document in library.list()}
    waiting = {f"{step}.pdf": ("ready", 1) for step in STEPS}
    if format >= 2:
        assert states.pop("hr/pay.xlsx") == ("ready", 1)
        (paid,) = library.ask(
            "What is the salary of the pilot?", where="year=2024", model="extractive"
        ).citations
        assert paid.reference == "hr/pay.xlsx (Prices!A2:B2)"
        assert library.query("SELECT sum(Salary) FROM hr_pay_xlsx").rows == [[8300]]
        assert library.seen_by(["readers"]).list(folder="hr") == []
    if format >= 3:
        assert library.update("ferry.pdf", metadata={"year": 2031}).metadata == {
            "line": "north",
            "year": 2031,
        }
    assert (
        states
        == {"ferry.pdf": ("ready", 2), "notes/東京.md": ("ready", 1), "broken.pdf": ("failed", 1)} | waiting
    )
    (citation,) = library.ask(QUESTION, model="extractive").citations
    assert (citation.reference, citation.quote) == ("ferry.pdf (page 3)", "Bicycles cost 4 euros.")
    assert citation.boxes
    assert library.pages("ferry.pdf", version=1)[2].text == "Bicycles cost 3 euros.\n"
    assert library.open("ferry.pdf", 1).image(3, width=50).startswith(b"\x89PNG")
    assert library.search("spare key", 1)[0].section_name == "Keys"
    assert all(step in library.chunks(f"{step}.pdf")[0].content for step in STEPS)
    assert library.products.show("Bicycles").links[0].relevance_score == 1
    (conversation,) = library.conversations.page("reader").items
    assert (
        library.conversations.get("reader", conversation.id).turns[0].answer.citations[0].quote
        == citation.quote
    )
    assert library.conversations.preferences("reader").references == "top"
    assert library.feedback.report().up == 1


def dump_aws(services, jobs, ministack, opensearch):
    settings, s3 = services.settings, ministack.client("s3")
    indexes = httpx.get(f"{opensearch.url}/{settings.table}-*").json()
    ((name, index),) = indexes.items()
    httpx.post(f"{opensearch.url}/{name}/_refresh").raise_for_status()
    hits = httpx.get(f"{opensearch.url}/{name}/_search?size=1000").json()["hits"]["hits"]
    return {
        "items": ministack.client("dynamodb").scan(TableName=settings.table)["Items"],
        "buckets": {
            setting: {
                each["Key"]: s3.get_object(Bucket=bucket, Key=each["Key"])["Body"].read()
                for each in s3.list_objects_v2(Bucket=bucket)["Contents"]
            }
            for setting, bucket in buckets(settings).items()
        },
        "index": {
            "name": name.removeprefix(settings.table),
            "mappings": index["mappings"],
            "entries": {hit["_id"]: hit["_source"] for hit in hits},
        },
        "jobs": [job.model_dump_json() for job in jobs],
    }


def load_aws(services, dump, ministack, opensearch):
    settings, index = services.settings, dump["index"]
    for item in dump["items"]:
        ministack.client("dynamodb").put_item(TableName=settings.table, Item=item)
    for setting, bucket in buckets(settings).items():
        for key, content in dump["buckets"][setting].items():
            ministack.client("s3").put_object(Bucket=bucket, Key=key, Body=content)
    url = f"{opensearch.url}/{settings.table}{index['name']}"
    httpx.put(
        url, json={"settings": {"index.knn": True}, "mappings": index["mappings"]}, timeout=60
    ).raise_for_status()
    for id, entry in index["entries"].items():
        httpx.put(f"{url}/_doc/{id}?refresh=true", json=entry, timeout=60).raise_for_status()
    return [JOB.validate_json(body) for body in dump["jobs"]]


def buckets(settings):
    return {name: getattr(settings, name) for name in ("uploads_bucket", "files_bucket")}


def to_json(dump):
    return json.dumps(dump, default=lambda data: {"base64": base64.b64encode(data).decode()})


def from_json(text):
    return json.loads(
        text, object_hook=lambda o: base64.b64decode(o["base64"]) if set(o) == {"base64"} else o
    )
