"""PINCITE_TEST_SCHEDULES sets how many schedules each home runs."""

import os
import sqlite3
from collections import Counter

import httpx
import pytest

from pincite.ingest.steps import run_job
from pincite.models.jobs import IntakeJob
from pincite.records.documents import all_records
from pincite.records.summaries import read_summaries
from tests.faults.damaging import DAMAGES, DamagingSchedule
from tests.faults.schedules import PAGE_COUNTS, Schedule
from tests.support.pdfs import text_pdf

WANTED = int(os.environ.get("PINCITE_TEST_SCHEDULES", "0"))
STEPS = 80


@pytest.fixture(autouse=True)
def _small_parts(monkeypatch):
    """So that a four-page file fans out as a long one does."""
    monkeypatch.setattr("pincite.ingest.files_to_read.PAGES_PER_PART", 2)
    monkeypatch.setattr("pincite.ingest.embed.CHUNKS_PER_BATCH", 2)
    monkeypatch.setattr("pincite.records.version_files.CHUNKS_PER_BATCH", 2)


@pytest.fixture
def stores_relay(ministack, monkeypatch):
    """Straight to the stores, which is faster: these faults are made above the adapters."""
    for service in ("S3", "DYNAMODB", "SQS"):
        monkeypatch.setenv(f"AWS_ENDPOINT_URL_{service}", ministack.url)


def test_a_short_file_fans_out_here(library):
    library.services.uploads.write("a.pdf", text_pdf("One fish.", "Two fish.", "Red fish.", "Blue fish."))
    jobs, steps = [IntakeJob(name="a.pdf")], Counter()
    while jobs:
        steps[jobs[-1].step] += 1
        jobs += run_job(library.services, jobs.pop())

    assert (steps["extract"], steps["embed"], library.show("a.pdf").status) == (2, 2, "ready")


def schedule_for(services, seed, *, is_local):
    """Every other one also damages a store: each store in turn."""
    if seed % 2 == 0:
        return Schedule(services, seed)
    return DamagingSchedule(services, seed, DAMAGES[seed // 2 % len(DAMAGES)], is_local=is_local)


@pytest.mark.parametrize("seed", range(WANTED or 32))
def test_the_embedded_home_ends_with_exactly_the_latest_versions(library, seed):
    schedule = schedule_for(library.services, seed, is_local=True)
    schedule.run(STEPS)
    home = library.services.settings.home
    items = rows([home / "catalog.sqlite"], "SELECT partition, key FROM items")
    chunks = rows(home.glob("indexes/*.sqlite"), "SELECT document_id, version FROM passages")
    check_stores(schedule, items, chunks)


@pytest.mark.parametrize("seed", range(WANTED or 2))
def test_the_aws_home_ends_with_exactly_the_latest_versions(
    aws_home, serverless, ministack, opensearch, seed
):
    serverless.delay = 0
    schedule = schedule_for(aws_home, seed, is_local=False)
    schedule.run(STEPS)
    table = aws_home.settings.table
    items = [
        (item["pk"]["S"], item["sk"]["S"])
        for item in ministack.client("dynamodb").scan(TableName=table)["Items"]
    ]
    httpx.post(f"{opensearch.url}/{table}*/_refresh").raise_for_status()
    hits = httpx.get(f"{opensearch.url}/{table}*/_search?size=1000&_source=false").json()["hits"]["hits"]
    check_stores(
        schedule, items, [(id, int(version)) for id, version, _ in (hit["_id"].split("-") for hit in hits)]
    )


def rows(paths, query):
    found = []
    for path in paths:
        connection = sqlite3.connect(path)
        found += connection.execute(query).fetchall()
        connection.close()
    return found


def check_stores(schedule, items, chunks):
    library, records = schedule.reader, list(all_records(schedule.plain.catalog))
    documents = {document.name: document for document in library.list()}
    assert set(documents) == set(schedule.uploaded)
    for name, stone in schedule.uploaded.items():
        assert documents[name].progress is None
        assert bool(documents[name].failure) == (stone == "broken")
        if stone != "broken":
            assert [stone in page.text for page in library.pages(name)] == [True] * PAGE_COUNTS[stone]
        if stone != "broken" and name in schedule.listed:
            assert [product.name for product in library.products.list(name)] == [schedule.listed[name]]

    live = {(record.id, record.live.number): record.live.chunk_count for record in records if record.live}
    assert Counter(chunks) == live
    keys = [info.key.split("/") for info in schedule.plain.files.list("")]
    assert {(id, int(version)) for _, id, version, *_ in keys} == set(live)
    assert not [key for key in keys if "scratch" in key]
    assert not [record for record in records if record.retired]

    link_sets = {record.id: record.products.numbers for record in records}
    for record in records:
        assert {(record.id, link_set.version) for link_set in record.products.link_sets} <= set(live)
    for partition, key in items:
        if partition.startswith("products#"):
            assert int(key.partition("#")[0]) in link_sets[partition.partition("#")[2]]
        elif partition == "catalogues":
            assert int(key.partition("#")[2]) in link_sets[key.partition("#")[0]]
        else:
            assert partition in ("documents", "directory", "tenant")
    listed = {entry.id: entry.versions for entry in read_summaries(schedule.plain)}
    assert listed.keys() == {document.id for document in documents.values()}
    assert all(number in listed[id] for id, number in live)
