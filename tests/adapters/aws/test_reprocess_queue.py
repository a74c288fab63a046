from pincite.ingest.intake import refuse_upload
from pincite.ingest.status import describe
from pincite.records.documents import all_records
from tests.services.sqs import receive

NAMES = [f"{number:02}.txt" for number in range(30)]


def test_the_request_makes_no_call_for_each_document_and_all_show_as_processing(tenant, stores_relay):
    for name in NAMES:
        tenant.services.uploads.write(name, b"The fee is 30.")
        refuse_upload(tenant.services, name, "It failed.")
    tenant.library.access()  # a new tenant's first request stores its rules
    stores_relay.requests.clear()

    started = tenant.library.reprocess(wait=False)

    assert len(stores_relay.requests) < len(NAMES)
    for documents in (started, tenant.library.list()):
        assert [(d.name, d.status, d.progress) for d in documents] == [(n, "processing", 0) for n in NAMES]


def test_a_job_that_comes_twice_makes_one_version(tenant):
    tenant.add("a.txt", b"The fee is 30.")
    tenant = tenant.configured(chunk_size=900)

    tenant.library.reprocess(wait=False)
    tenant.work(copies=2)

    assert [(d.version, d.pending, d.outdated) for d in tenant.library.list()] == [(2, None, False)]


def test_an_order_yields_to_what_happens_to_its_document_meanwhile(tenant, ministack):
    for name in ("replaced.txt", "removed.txt"):
        tenant.add(name, b"The fee is 30.")
    tenant = tenant.configured(chunk_size=900)
    for _ in range(2):
        tenant.library.reprocess(wait=False)
    orders = receive(ministack, tenant.services.settings)

    tenant.add("replaced.txt", b"The fee is 45.")
    tenant.library.remove("removed.txt")
    tenant.services.queue.send([job for _, job, _ in orders])
    tenant.work()

    assert [(d.name, d.version, d.pending) for d in tenant.library.list()] == [("replaced.txt", 2, None)]


def test_the_sweep_sends_the_jobs_that_the_request_did_not(tenant, ministack):
    tenant.add("a.txt", b"The fee is 30.")
    tenant = tenant.configured(chunk_size=900)
    tenant.library.reprocess(wait=False)
    for _, _, drop in receive(ministack, tenant.services.settings):
        drop()

    for _ in range(2):
        tenant.library.sweep()
        tenant.work()

    assert [(d.version, d.pending) for d in tenant.library.list()] == [(2, None)]


def test_a_reader_that_intake_overtakes_still_sees_work_to_wait_for(tenant):
    tenant.add("a.txt", b"The fee is 30.")
    tenant = tenant.configured(chunk_size=900)
    tenant.library.reprocess(wait=False)
    records = list(all_records(tenant.services.catalog))

    tenant.work()

    assert [d.pending.status for d in describe(tenant.services, records)] == ["processing"]
