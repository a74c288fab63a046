"""The AWS home while its services throttle, fail in part or go away."""

import itertools
import threading
import time
from random import Random

import pytest

from pincite.errors import UnavailableError
from tests.services.faults import unreliable_bedrock, unreliable_opensearch, unreliable_stores
from tests.services.stand_in import AwsError, failing, unanswered
from tests.support.pdfs import text_pdf

GATEWAY_SECONDS = 29
QUESTION = "When does the ferry leave?"


def ledger(count, subject="Valve"):
    """One chunk a paragraph, at a chunk size of 60."""
    return "\n\n".join(f"{subject} number {number} was checked and found sound." for number in range(count))


@pytest.fixture
def tenant(tenant):
    return tenant.configured(
        chunk_size=60, chunk_overlap=0, embedder="bedrock:amazon.titan-embed-text-v2:0@256"
    )


def test_a_burst_of_throttling_costs_no_chunk_and_no_second_embedding(tenant, bedrock):
    calls = itertools.count(1)

    def throttle_a_burst(request, answer):
        if 120 <= next(calls) <= 126:
            raise AwsError("ThrottlingException", 429)
        return answer(request)

    bedrock.fault = throttle_a_burst
    document = tenant.add("ledger.txt", ledger(300).encode())

    assert (document.status, document.chunk_count, tenant.indexed()) == ("ready", 300, 300)
    assert len(bedrock.embedded) == 307


def test_a_document_is_never_ready_while_the_index_rejects_one_chunk(tenant, serverless):
    tenant, seen = tenant.configured(aws_retry_seconds=0.2), []

    def reject_the_sixth(id):
        seen.append(id)
        return 429 if id in seen[5:6] else None

    serverless.reject = reject_the_sixth
    tenant.library.upload("ledger.txt", ledger(10).encode())
    tenant.work(until=lambda job: tenant.retried["embed"] > 0)
    assert (tenant.library.show("ledger.txt").status, tenant.indexed()) == ("processing", 9)

    serverless.reject = lambda id: None
    tenant.work()

    assert (tenant.library.show("ledger.txt").status, tenant.indexed()) == ("ready", 10)


def test_an_outage_during_ingest_ends_as_failed_and_reprocess_recovers_it(tenant, bedrock):
    tenant = tenant.configured(aws_retry_seconds=0.2)
    bedrock.fault = failing(AwsError("InternalServerException", 500))
    assert "Bedrock failed" in tenant.add("ledger.txt", ledger(3).encode()).error

    bedrock.fault = None
    tenant.library.reprocess(wait=False)
    tenant.work()

    assert tenant.library.show("ledger.txt").status == "ready"


def test_with_three_calls_in_ten_spoiled_every_document_arrives_whole(
    tenant, bedrock, serverless, stores_relay
):
    tenant, random = tenant.configured(aws_retry_seconds=4), Random(30)
    documents = {
        "long.txt": ledger(140).encode(),
        "pumps.pdf": text_pdf(
            *(f"Pump {chr(65 + page % 26) * 3} lifts {page}00 litres." for page in range(1, 28))
        ),
        "ferry.pdf": text_pdf(
            "Welcome aboard, all of you who travel with us today.", "The ferry leaves at 06:40."
        ),
    }
    bedrock.say("The ferry leaves at 06:40 [1].")
    bedrock.fault = unreliable_bedrock(random, 0.3)
    stores_relay.fault = unreliable_stores(random, 0.3)
    serverless.fault = unreliable_opensearch(random, 0.3)
    serverless.reject = lambda id: 429 if random.random() < 0.3 else None

    for name, content in documents.items():
        tenant.library.upload(name, content)
    tenant.work()

    listed = tenant.library.list()
    assert {(document.name, document.status, document.version) for document in listed} == {
        (name, "ready", 1) for name in documents
    }
    assert tenant.library.show("long.txt").chunk_count == 140
    assert all(page.text for page in tenant.library.pages("pumps.pdf"))
    assert tenant.indexed() == sum(document.chunk_count for document in listed)
    assert [(c.filename, c.page_number) for c in tenant.library.ask(QUESTION).citations] == [("ferry.pdf", 2)]


@pytest.mark.parametrize("outage", ["hangs up", "hangs"])
@pytest.mark.parametrize("service", ["bedrock", "serverless", "stores_relay"])
def test_an_outage_during_chat_gives_our_own_error_in_time(tenant, request, service, outage):
    tenant.add("ferry.txt", b"The ferry leaves at 06:40.")
    tenant = tenant.configured(answer_seconds=1.5, aws_retry_seconds=0.5)
    over = threading.Event()

    def fault(request, answer):
        over.wait(120 if outage == "hangs" else 0)
        raise ConnectionResetError

    request.getfixturevalue(service).fault = fault
    started = time.monotonic()
    with pytest.raises(UnavailableError):
        tenant.library.ask(QUESTION)
    assert time.monotonic() - started < GATEWAY_SECONDS
    over.set()


def test_a_model_that_would_take_forty_seconds_is_given_up_on_before_the_gateway_does(tenant, bedrock):
    assert tenant.services.settings.first_word_seconds < GATEWAY_SECONDS
    tenant.add("ferry.txt", b"The ferry leaves at 06:40.")
    bedrock.fault = unanswered(40, path="/converse-stream")

    with pytest.raises(UnavailableError, match="did not start to answer"):
        tenant.configured(first_word_seconds=0.5).library.ask(QUESTION)
