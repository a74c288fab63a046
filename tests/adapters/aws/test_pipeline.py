"""Ingest and chat on the AWS adapters, with a real OpenSearch behind the Serverless proxy."""

import itertools
from io import BytesIO
from urllib.parse import unquote

import httpx
import pytest
from PIL import Image, ImageDraw, ImageFont

from pincite import Pincite
from pincite.errors import EmbedderMismatchError, InvalidRequestError, ModelError
from pincite.ingest.steps import run_job
from pincite.models.jobs import IntakeJob
from pincite.records.version_files import VersionFiles
from tests.services.event_stream import whole_reply
from tests.support.office import saved, workbook, zipped
from tests.support.pdfs import text_pdf

TITAN = "bedrock:amazon.titan-embed-text-v2:0"
SIX_PAGES = text_pdf(
    *(f"Chapter {word} is about nothing." for word in "ABCDE"), "The entrance fee is 30 euros."
)


def found(tenant, query):
    return " ".join(source.content for source in tenant.library.search(query, k=50))


def test_a_pdf_is_answered_from_with_its_page_and_without_the_models_reasoning(tenant, bedrock):
    tenant.add("guide.pdf", text_pdf("The ferry leaves at 06:40.", "", "The pottery class is in room 14."))
    plan, ruling = (
        whole_reply('{"searches": ["pottery"]}'),
        whole_reply('{"claim": 1, "verdict": "supported"}'),
    )
    reply = whole_reply("The pottery class is in room 14 [1].", reasoning="Secretly, room 9.")
    bedrock.say(plan, reply, ruling, plan, whole_reply(""))

    answer = tenant.library.ask("Which room is the pottery class in?")

    assert answer.answer == "The pottery class is in room 14 [1]."
    assert [(c.page_number, c.quote) for c in answer.citations] == [(3, "The pottery class is in room 14.")]
    assert (answer.searches[1], answer.claims[0].checked_by, answer.warnings) == ("pottery", "model", [])
    with pytest.raises(ModelError, match="empty reply"):
        tenant.library.ask("Which room is the pottery class in?")


def test_the_files_of_an_archive_are_read_and_drawn(tenant):
    tenant.add("papers.zip", zipped({"note.txt": "Bring ropes.", "fees.pdf": SIX_PAGES}))

    best = tenant.library.search("entrance fee")[0]

    assert (best.attachment, best.file_pages[-1]) == ("fees.pdf", 6)
    assert tenant.library.open("papers.zip").image(6, width=50).startswith(b"\x89PNG")


def test_a_document_is_not_ready_until_the_index_shows_it(tenant, serverless):
    serverless.delay = 3600
    tenant.library.upload("fees.pdf", SIX_PAGES)
    tenant.work(until=lambda job: tenant.retried["publish"] > tenant.services.settings.max_attempts)
    assert tenant.library.show("fees.pdf").status == "processing"

    serverless.delay = 0
    tenant.work()

    assert tenant.library.show("fees.pdf").status == "ready"
    assert "30 euros" in found(tenant, "entrance fee")


def test_repeats_add_nothing_and_a_shorter_version_leaves_no_tail(tenant, bedrock):
    tenant.library.upload("fees.pdf", SIX_PAGES)
    tenant.work(copies=2)
    first, calls = tenant.library.show("fees.pdf"), len(bedrock.embedded)
    tenant.services.queue.send([IntakeJob(name="fees.pdf")])
    tenant.work()
    assert tenant.library.show("fees.pdf") == first
    assert tenant.indexed() == first.chunk_count == calls == len(bedrock.embedded)

    tenant.library.upload("fees.pdf", text_pdf("Welcome.", "The entrance fee is 45 euros."))
    tenant.work(until=lambda job: job.step == "publish")
    tenant.indexed()  # now searches see both versions
    assert ("30 euros" in found(tenant, "fee"), "45 euros" in found(tenant, "fee")) == (True, False)
    tenant.work()

    assert ("30 euros" in found(tenant, "fee"), "45 euros" in found(tenant, "fee")) == (False, True)
    assert max(source.page_end or source.page_number for source in tenant.library.search("fee")) == 2
    tenant.sweep_after_retention()
    assert tenant.indexed() == tenant.library.show("fees.pdf").chunk_count


def test_a_deleted_document_is_hidden_at_once_and_purged_in_time(tenant):
    tenant.add("mascot.pdf", text_pdf("The mascot is an ibis."))

    tenant.library.remove("mascot.pdf")

    assert tenant.library.ask("What is the mascot?").status == "no_answer"
    tenant.sweep_after_retention()
    assert (tenant.library.list(), tenant.indexed(), list(tenant.services.files.list(""))) == ([], 0, [])


def test_a_worker_between_embedding_and_indexing_does_not_bring_a_deleted_document_back(tenant, bedrock):
    tenant.library.upload("mascot.pdf", text_pdf("The mascot is an ibis."))
    job = tenant.work(until=lambda job: job.step == "embed")

    def delete_and_purge_first(request, answer):
        tenant.library.remove("mascot.pdf")
        tenant.library.sweep(now=True)
        return answer(request)

    bedrock.fault = delete_and_purge_first
    tenant.services.queue.send(run_job(tenant.services, job))
    bedrock.fault = None
    tenant.work()

    assert tenant.indexed() == 1
    assert tenant.library.ask("What is the mascot?").status == "no_answer"
    tenant.sweep_after_retention()
    assert (tenant.library.list(), tenant.indexed(), list(tenant.services.files.list(""))) == ([], 0, [])


def test_awkward_names_are_kept_from_the_upload_form_to_the_download_link(tenant):
    names = ["Menü + Preise 100% – 東京.pdf", "a b.pdf", "a%20b.pdf", "x/a b.pdf"]
    contents = {name: text_pdf(f"This is menu number {number}.") for number, name in enumerate(names)}
    presigner = tenant.services.presigner
    for name, content in contents.items():
        url, fields = presigner.upload_form(name, max_bytes=100_000, expires_in=600)
        httpx.post(url, data=fields, files={"file": content}, trust_env=False).raise_for_status()

    tenant.library.sweep()  # finds them though no event came
    tenant.work()

    assert sorted(source.filename for source in tenant.library.search("menu")) == names
    for document in tenant.library.list():
        key = VersionFiles(tenant.services.files, document.id, document.version).original
        link = presigner.download_url(
            key, filename=document.name, content_type="application/pdf", expires_in=600
        )
        response = httpx.get(link, trust_env=False)
        assert response.content == contents[document.name]
        assert unquote(response.headers["content-disposition"]).endswith(document.name)


@pytest.mark.parametrize("embedder", [TITAN, "bedrock:cohere.embed-multilingual-v3"])
def test_dense_text_fits_the_embedding_model_and_its_last_fact_is_found(tenant, embedder):
    tenant = tenant.configured(embedder=embedder, chunk_size=8000)
    filler = "".join(itertools.islice(itertools.cycle("山川草木花鳥風月雪"), 30_000))

    assert tenant.add("dense.txt", f"{filler}保修期为三年。".encode()).status == "ready"

    assert "保修期为三年" in tenant.library.search("保修期")[0].content
    with pytest.raises(InvalidRequestError):
        tenant.library.ask("保" * 60_000)


@pytest.mark.parametrize("other", [f"{TITAN}@512", "bedrock:cohere.embed-english-v3"])
def test_another_model_or_size_is_refused_until_its_index_is_built(tenant, other):
    tenant.add("fees.pdf", SIX_PAGES)
    changed = tenant.configured(embedder=other)
    with pytest.raises(EmbedderMismatchError, match="reprocess"):
        changed.library.search("fee")

    changed.library.reprocess(wait=False)
    changed.work()
    changed.sweep_after_retention()

    assert "30 euros" in found(changed, "entrance fee")


def test_a_scan_is_read_by_textract(tenant, bedrock):
    image, scan = Image.new("L", (850, 1100), "white"), BytesIO()
    ImageDraw.Draw(image).text((85, 220), "The kiln fires at 1,240 C.", font=ImageFont.load_default(40))
    image.save(scan, "PDF", resolution=100)
    bedrock.lines = [("The kiln fires at 1,240 C.", [(0.1, 0.2), (0.7, 0.2), (0.7, 0.24), (0.1, 0.24)])]
    bedrock.say("The kiln fires at 1,240 C [1].")

    assert tenant.add("scan.pdf", scan.getvalue()).unread_pages == []

    (box,) = tenant.library.ask("How hot does the kiln fire?").citations[0].boxes
    assert (box.page_number, box.left, box.top) == pytest.approx((1, 0.1, 0.2), abs=0.02)


@pytest.mark.slow
def test_bedrock_also_serves_a_laptop_with_the_embedded_stores(bedrock, tmp_path, write):
    models = {
        "embedder": TITAN,
        "model": "bedrock:us.anthropic.claude-haiku-5-5",
        "rerank_model": "cohere.rerank-v3-5:0",
    }
    bedrock.say("The entrance fee is 30 euros [1].")

    with Pincite(tmp_path / "home", workers=2, chunk_size=60, chunk_overlap=0, **models) as library:
        answer = library.ask("What is the entrance fee?", write("fees.pdf", SIX_PAGES))

    assert [citation.page_number for citation in answer.citations] == [6]
    assert {request.path.rpartition("/")[2] for request in bedrock.requests} == {
        "invoke",
        "rerank",
        "converse-stream",
    }


def test_a_workbook_is_read_from_the_bucket_and_found_by_its_cells(tenant):
    tenant.add("fares.xlsx", saved(workbook(["Load", "Fare"], ["Bicycle", 4], ["Car", 30])))

    (citation,) = tenant.library.ask("What is the fare for a car?", model="extractive").citations

    assert (citation.reference, citation.quote) == ("fares.xlsx (Prices!A3:B3)", "Car\t30")
