"""Costs that must not grow with the library, counted rather than timed."""

from dataclasses import replace

import pytest

from pincite import Pincite
from pincite.adapters.embedded.queue import SqliteQueue
from pincite.ingest.status import follow
from pincite.ingest.steps import run_job
from pincite.models.documents import document_id
from pincite.models.jobs import IntakeJob
from tests.support.counting import CountingCatalog

UNANSWERED = "Who painted the chapel ceiling?"


def counted(library):
    catalog = CountingCatalog(library.services.catalog)
    return Pincite(services=replace(library.services, whole_catalog=catalog)), catalog


def test_a_poll_of_the_queue_costs_the_same_however_many_jobs_wait(tmp_path):
    def steps(jobs):
        queue, taken = SqliteQueue(tmp_path / f"{jobs}.sqlite"), []
        queue.send([IntakeJob(name=f"{n}.txt") for n in range(jobs)])
        with queue._database.reading() as connection:
            connection.set_progress_handler(lambda: taken.append(1), 1)
        assert queue.holds(f"{jobs - 1}.txt")
        queue.reclaim()
        assert queue.waiting(4) == 4
        queue.acknowledge(queue.claim())
        queue.leave()
        return len(taken)

    assert steps(3000) == steps(30)


def test_a_report_of_progress_reads_only_the_next_few_records(library, write):
    names = [f"{n}.txt" for n in range(60)]
    for name in names:
        library.services.uploads.write(name, b"Ants.")
        run_job(library.services, IntakeJob(name=name))
    watcher, catalog = counted(library)
    reports = follow(watcher.services, names)
    next(reports)
    catalog.read.clear()

    assert len(next(reports)) == 60
    assert len(catalog.read) <= 20


@pytest.fixture
def large(library, write, monkeypatch):
    """A library of many more documents than one count of the index takes."""
    monkeypatch.setattr("pincite.search.readiness.VERSIONS_PER_COUNT", 2)
    library.add([write(f"{n}.txt", f"Shelf {n} is blue.") for n in range(30)])
    library.ask(UNANSWERED)
    return library


def test_no_answer_and_check_do_not_read_every_record_of_an_unchanged_library(large, monkeypatch):
    read = []
    monkeypatch.setattr(
        "pincite.search.readiness.missing_from_index", lambda _, __, records: read.extend(records) or []
    )
    assert large.ask(UNANSWERED).status == "no_answer"
    assert large.check("Shelf 3 is blue.").warnings == []
    assert len({record.id for record in read}) == 2


def test_a_loss_or_a_new_document_in_a_large_library_is_still_named(large):
    last = max((document.name for document in large.list()), key=document_id)
    large.services.index("wordllama").delete(document_id(last), 1, 1)
    for _ in range(2):
        (lost,) = large.ask(UNANSWERED).warnings
        assert f"not fully searched: {last}." in lost

    large.services.uploads.write("new.txt", b"Ants.")
    run_job(large.services, IntakeJob(name="new.txt"))
    assert large.ask(UNANSWERED).warnings == [lost, "Still being processed, so not searched: new.txt."]
