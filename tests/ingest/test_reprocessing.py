import dataclasses
import itertools
from dataclasses import replace
from email.message import EmailMessage

import pytest

from pincite import Pincite
from pincite.adapters.embedded.worker import work_one
from pincite.errors import BusyError, EmbedderMismatchError, UnavailableError
from pincite.reading.file_formats import FORMATS
from tests.support.embedders import with_hashing_embedders
from tests.support.pdfs import text_pdf

PARAGRAPHS = [f"Section {n} describes pump number {n}. " * 24 for n in range(6)]


def reopened(library, **settings):
    return Pincite(services=with_hashing_embedders(library.services, **settings))


def work(library):
    while not library.services.queue.is_idle():
        work_one(library.services, library.services.queue)


def put(library, name, text):
    library.upload(name, text.encode())
    work(library)
    return library.show(name)


def test_a_replacement_embeds_only_the_chunks_that_changed(library):
    library = reopened(library, chunk_overlap=0)
    put(library, "a.txt", "\n\n".join(PARAGRAPHS))
    embedded = library.services.embedder("hash@16").embedded
    embedded.clear()
    put(library, "a.txt", "\n\n".join([*PARAGRAPHS[:5], "The last pump is violet. " * 30]))
    assert len(embedded) == 1
    assert "violet" in library.search("violet pump", 1)[0].content


def test_list_shows_what_reprocess_would_change_and_the_old_version_serves_meanwhile(library):
    put(reopened(library), "a.txt", "\n\n".join(PARAGRAPHS))
    put(reopened(library, chunk_size=400), "b.txt", "Already current.")
    smaller = reopened(library, chunk_size=400)
    assert [document.outdated for document in smaller.list()] == [True, False]
    assert [document.name for document in smaller.reprocess()] == ["a.txt"]
    while work_one(smaller.services, smaller.services.queue):
        assert smaller.search("pump", documents="a.txt")
    assert max(chunk.length for chunk in smaller.chunks("a.txt")) <= 400
    assert not smaller.reprocess()


def test_a_documents_own_strategy_outlasts_later_adds_and_reprocessing(library, write):
    path = write("a.txt", "Some text.")
    library.add(path, strategy="fixed")
    assert library.add(path)[0].version == 1
    assert library.reprocess("a.txt")[0].version == 2
    assert library.chunks("a.txt")[0].chunk_strategy == "fixed"


@pytest.mark.parametrize("other", ["hash@32", "other@16"])
def test_another_model_or_size_is_refused_until_reprocess(library, other):
    put(reopened(library), "a.txt", "The kiln fires at dawn.")
    changed = reopened(library, embedder=other)
    with pytest.raises(EmbedderMismatchError, match=f"hash@16.*{other}.*reprocess"):
        changed.search("kiln")
    assert "reprocess" in put(changed, "b.txt", "The kiln cools at dusk.").error
    changed.reprocess()
    work(changed)
    changed.sweep()
    assert {source.filename for source in changed.search("kiln")} == {"a.txt", "b.txt"}


def test_searches_see_every_document_all_through_a_change_of_embedder(library):
    library = reopened(library)
    ids = [put(library, name, f"The kiln in {name} is hot.").id for name in ("a.txt", "b.txt")]
    library.reprocess(embedder="hash@32")
    while work_one(library.services, library.services.queue):
        assert {source.version for source in library.search("kiln")} == {1}
        assert len(library.search("kiln")) == 2
    for _ in range(2):
        library.sweep(now=True)
    assert [source.version for source in library.search("kiln")] == [2, 2]
    assert [library.services.index("hash@16").count(id, 1) for id in ids] == [0, 0]


def failing_index(library, error, times):
    failures = iter(range(times))

    def index(name):
        if next(failures, None) is not None:
            raise error
        return library.services.index(name)

    return Pincite(services=replace(library.services, index=index))


def test_a_lasting_fault_ends_as_failed_and_reprocess_recovers(library):
    library = reopened(library, max_attempts=2)
    document = put(failing_index(library, UnavailableError("The index is down."), 2), "a.txt", "Text.")
    assert document.status == "failed"
    assert "a.txt could not be processed (embed: The index is down)" in document.error
    library.reprocess()
    work(library)
    assert library.show("a.txt").status == "ready"


def test_throttling_does_not_use_up_attempts(library):
    throttled = failing_index(reopened(library, max_attempts=1), BusyError("Slow down."), 2)
    assert put(throttled, "a.txt", "Text.").status == "ready"
    assert len(throttled.services.embedder("hash@16").embedded) == 1


def test_a_batch_that_is_throttled_halfway_keeps_what_it_has_paid_for(library):
    library = reopened(library, chunk_size=40, chunk_overlap=0)
    embedder = library.services.embedder("hash@16")
    unthrottled, calls = embedder.embed_passages, itertools.count(1)

    def every_second_call(texts):
        if next(calls) % 2 == 0:
            raise BusyError("Slow down.")
        return unthrottled(texts)

    embedder.embed_passages = every_second_call
    document = put(library, "a.txt", " ".join(f"This is sentence number {n}." for n in range(70)))
    assert (document.status, document.chunk_count, len(embedder.embedded)) == ("ready", 70, 70)


def test_the_sweep_resumes_a_version_whose_jobs_are_lost_and_then_fails_it(library):
    library = reopened(library, stall_seconds=0)
    queue = library.services.queue
    library.upload("a.txt", b"Text.")
    work_one(library.services, queue)
    resumes = 0
    while claim := queue.claim():
        queue.acknowledge(claim)
        library.sweep()
        resumes += not queue.is_idle()
    assert resumes == 3
    assert "stopped making progress" in library.show("a.txt").error


def test_a_better_reader_outdates_the_mail_that_holds_such_a_file(library, write, monkeypatch):
    mail = EmailMessage()
    mail["Subject"] = "Fees"
    mail.set_content("See below.")
    bare = write("bare.eml", mail.as_bytes())
    mail.add_attachment(text_pdf("The fee is 30."), "application", "pdf", filename="fees.pdf")
    library.add([bare, write("fees.eml", mail.as_bytes())])
    assert not any(d.outdated for d in library.list())

    monkeypatch.setitem(FORMATS, "pdf", dataclasses.replace(FORMATS["pdf"], version=99))

    assert [d.name for d in library.list() if d.outdated] == ["fees.eml"]
    assert [(d.name, d.version, d.outdated) for d in library.reprocess()] == [("fees.eml", 2, False)]


@pytest.mark.parametrize(("improved", "outdated"), [("reading", ["a.txt"]), ("terms", ["a.txt", "b.md"])])
def test_better_reading_or_terms_outdate_documents_that_go_on_answering(
    library, write, monkeypatch, improved, outdated
):
    library.add([write("a.txt", "The fee is 30."), write("b.md", "The toll is 45.")])
    if improved == "reading":
        monkeypatch.setitem(FORMATS, "text", dataclasses.replace(FORMATS["text"], version=99))
    else:
        monkeypatch.setattr("pincite.ingest.recipes.TERMS_VERSION", 99)
    library.sweep()

    assert [(d.name, d.version) for d in library.list() if d.outdated] == [(name, 1) for name in outdated]
    assert library.search("fee", 1)[0].content == "The fee is 30."
    assert [(d.name, d.version, d.outdated) for d in library.reprocess()] == [
        (name, 2, False) for name in outdated
    ]
