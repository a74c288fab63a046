"""What only the AWS stores can get wrong. tests/contract holds the rest."""

import base64
import json
import random
from dataclasses import replace
from urllib.parse import parse_qs, unquote, urlsplit

import httpx
import pytest

from pincite.adapters.aws.dynamodb_catalog import DynamoDbCatalog
from pincite.errors import BusyError, ConfigurationError, InvalidRequestError, TooLargeError, UnavailableError
from pincite.models.access import ADMINISTRATOR
from pincite.models.jobs import ExtractJob, LinkJob
from pincite.ports.stores import Item
from pincite.settings import Settings
from pincite.wiring.aws import aws_services
from tests.services.faults import unreliable_stores
from tests.services.sqs import receive
from tests.services.stand_in import AwsError, Reply, failing

AWKWARD_NAME = "Menü + Preise 100% – 東京.pdf"


@pytest.fixture
def services(aws_stores):
    return aws_services(aws_stores, ADMINISTRATOR)


def lose_one_reply(relay, meanwhile=lambda: None, *, delivered=True):
    def fault(request, answer):
        relay.fault = None
        if delivered:
            answer(request)
        meanwhile()
        raise ConnectionResetError

    relay.fault = fault


def rival_swaps(settings, times):
    rival = DynamoDbCatalog(settings)
    for _ in range(times):
        assert rival.swap(rival.get("p", "k") or Item("p", "k", {"n": 1}))


@pytest.mark.parametrize("later_writes", [0, 1, 7])
def test_a_swap_whose_reply_was_lost_is_still_reported_as_stored(services, stores_relay, later_writes):
    lose_one_reply(stores_relay, lambda: rival_swaps(services.settings, later_writes))

    assert services.catalog.swap(Item("p", "k", {"n": 1}))
    assert services.catalog.get("p", "k").revision == 1 + later_writes


def test_a_rival_who_wrote_the_same_value_is_not_taken_for_ourselves(services, stores_relay):
    lose_one_reply(stores_relay, lambda: rival_swaps(services.settings, 1), delivered=False)

    assert not services.catalog.swap(Item("p", "k", {"n": 1}))


def test_a_swap_whose_fate_cannot_be_known_is_an_error_and_not_a_guess(services, stores_relay):
    lose_one_reply(stores_relay, lambda: rival_swaps(services.settings, 8))

    with pytest.raises(UnavailableError, match="whether a write was stored"):
        services.catalog.swap(Item("p", "k", {"n": 1}))


def test_a_throttled_swap_is_known_not_to_have_been_stored(services, stores_relay):
    rival_swaps(services.settings, 10)
    stores_relay.fault = failing(AwsError("ProvisionedThroughputExceededException"), times=2)

    assert not services.catalog.swap(Item("p", "k", {"n": 1}))


def test_a_job_is_sent_though_kms_throttles_its_queue(services, stores_relay, ministack):
    throttled = AwsError("com.amazonaws.sqs#KmsThrottled")
    throttled.reply.headers["x-amzn-query-error"] = "KMS.ThrottlingException;Sender"
    stores_relay.fault = failing(throttled, times=2)
    job = ExtractJob(document_id="d", version=1, part=0)

    services.queue.send([job])

    assert [each for _, each, _ in receive(ministack, services.settings)] == [job]


def test_what_a_batch_leaves_unprocessed_is_sent_again(services, stores_relay, ministack):
    stores_relay.fault = unreliable_stores(random.Random(1), share=0.5)
    keys = [f"{number:03}" for number in range(230)]
    jobs = {ExtractJob(document_id="d", version=1, part=part) for part in range(60)}

    services.catalog.put_many(Item("p", key, {}) for key in keys)
    assert sorted(item.key for item in services.catalog.get_many("p", keys)) == keys
    services.catalog.delete_many("p", keys)
    services.queue.send(list(jobs))

    assert services.catalog.query("p") == []
    assert {job for _, job, _ in receive(ministack, services.settings)} == jobs


def test_expiry_is_stored_in_whole_seconds_for_the_table_to_delete(services, ministack):
    services.catalog.put_many([Item("p", "k", {}, expires_at=4_000_000_000.25)])

    (stored,) = ministack.client("dynamodb").scan(TableName=services.settings.table)["Items"]
    assert stored["expires_at"] == {"N": "4000000001"}


def test_every_catalog_read_is_consistent(services, stores_relay):
    services.catalog.get("p", "k")
    services.catalog.get_many("p", ["k"])
    services.catalog.query("p")

    assert [b'"ConsistentRead": true' in request.body for request in stores_relay.requests] == [True] * 3


def test_what_aws_cannot_hold_is_refused_before_it_is_sent(services, stores_relay):
    with pytest.raises(TooLargeError):
        services.catalog.swap(Item("p", "k", {"text": "東" * 140_000}))
    with pytest.raises(InvalidRequestError, match="1016 bytes"):
        services.uploads.write("東" * 340, b"")
    assert services.uploads.stat("東" * 340) is None
    assert stores_relay.requests == []


def test_link_jobs_share_the_publish_queue(services, ministack):
    services.queue.send([LinkJob(document_id="d")])

    assert [queue for queue, _, _ in receive(ministack, services.settings)] == ["publish"]


def test_only_files_below_the_uploads_prefix_are_uploads(services, ministack):
    for key in ("uploads/", "uploads/folder/", "uploads/folder/a.pdf", "uploads-old/b.pdf", "c.pdf"):
        ministack.client("s3").put_object(Bucket=services.settings.uploads_bucket, Key=key, Body=b"")

    assert [info.key for info in services.uploads.list("")] == ["folder/a.pdf"]


def test_a_listing_is_read_to_its_last_page(services, stores_relay):
    for key in "abcde":
        services.files.write(key, b"")
    stores_relay.fault = lambda request, answer: answer(
        replace(request, target=f"{request.target}&max-keys=2")
    )

    assert [info.key for info in services.files.list("")] == list("abcde")
    assert [request.method for request in stores_relay.requests].count("GET") == 3


def test_a_delete_names_at_most_a_thousand_keys_a_call(services, stores_relay):
    services.files.delete(map(str, range(1005)))

    assert [request.body.count(b"<Key>") for request in stores_relay.requests] == [1000, 5]


def test_an_unchanged_file_is_downloaded_once_for_all_its_page_ranges(services, stores_relay):
    services.files.write("original", b"long")
    for _ in range(3):
        with services.files.fetch("original") as (path, _):
            assert path.read_bytes() == b"long"

    assert [request.method for request in stores_relay.requests] == ["PUT", "GET", "HEAD", "HEAD"]


def test_only_the_last_download_stays_on_a_disk_that_may_have_no_links(services, monkeypatch):
    monkeypatch.delattr("os.link")
    paths = []
    for key in ("a", "b"):
        services.files.write(key, b"long")
        with services.files.fetch(key) as (path, _):
            paths.append(path)

    assert [path.exists() for path in paths] == [False, True]


def test_a_download_that_breaks_off_starts_again(services, stores_relay):
    services.files.write("a", b"0123456789")

    def half(reply):
        yield reply.body[:5]
        raise ConnectionResetError

    def break_off(request, answer):
        stores_relay.fault = None
        return Reply(200, half(answer(request)), {"ETag": '"x"', "Content-Length": "10"})

    stores_relay.fault = break_off
    with services.files.fetch("a") as (path, _):
        assert path.read_bytes() == b"0123456789"


@pytest.mark.parametrize("code", ["InternalError", "AccessDenied"])
def test_a_key_that_a_delete_skips_under_http_200_is_not_overlooked(services, stores_relay, code):
    services.files.write("a", b"")

    def skip(request, answer):
        stores_relay.fault = None
        failure = f"<Error><Key>a</Key><Code>{code}</Code><Message>No</Message></Error>"
        return Reply(200, f"<DeleteResult>{failure}</DeleteResult>".encode())

    stores_relay.fault = skip
    if code == "AccessDenied":
        with pytest.raises(ConfigurationError, match="AccessDenied"):
            services.files.delete(["a"])
    else:
        services.files.delete(["a"])
        assert services.files.stat("a") is None


def test_a_forbidden_file_is_not_taken_for_a_deleted_one(services, stores_relay):
    stores_relay.fault = lambda request, answer: Reply(403, b"")

    with pytest.raises(ConfigurationError, match="S3 refused HeadObject"):
        services.uploads.stat("a.pdf")


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (AwsError("ThrottlingException"), BusyError),
        (AwsError("KMS.ThrottlingException"), BusyError),
        (AwsError("KMS.KMSInternalException"), UnavailableError),
        (AwsError("KMS.DisabledException"), ConfigurationError),
        (AwsError("InternalServerError", 500), UnavailableError),
        (AwsError("InvalidSignatureException", message="Signature expired: 20261225"), UnavailableError),
        (ConnectionResetError(), UnavailableError),
        (AwsError("AccessDeniedException"), ConfigurationError),
    ],
)
def test_a_lasting_fault_ends_as_the_error_of_its_kind(aws_stores, stores_relay, fault, error):
    catalog = DynamoDbCatalog(aws_stores.model_copy(update={"aws_retry_seconds": 0.5}))
    stores_relay.fault = failing(fault)

    with pytest.raises(error, match="DynamoDB") as caught:
        catalog.get("p", "k")
    assert type(caught.value) is error
    assert error is not ConfigurationError or len(stores_relay.requests) == 1


def test_a_missing_table_bucket_or_queue_is_a_fault_of_configuration(aws_stores):
    missing = {
        "table": "gone",
        "files_bucket": "gone",
        "publish_queue_url": aws_stores.publish_queue_url + "x",
    }
    services = aws_services(aws_stores.model_copy(update=missing), ADMINISTRATOR)

    for use in (
        lambda: services.catalog.get("p", "k"),
        lambda: services.files.read("a"),
        services.queue.is_idle,
    ):
        with pytest.raises(ConfigurationError):
            use()


def test_a_presigned_form_stores_that_one_name_up_to_its_size(services):
    url, fields = services.presigner.upload_form(AWKWARD_NAME, max_bytes=10, expires_in=60)

    httpx.post(url, data=fields, files={"file": b"%PDF"}, trust_env=False).raise_for_status()

    assert services.uploads.read(AWKWARD_NAME) == b"%PDF"
    conditions = json.loads(base64.b64decode(fields["policy"]))["conditions"]
    assert ["content-length-range", 0, 10] in conditions
    assert {"key": f"uploads/{AWKWARD_NAME}"} in conditions
    with pytest.raises(InvalidRequestError):
        services.presigner.upload_form("any/${filename}", max_bytes=10, expires_in=60)


def test_a_presigned_link_gives_the_file_under_its_own_name(services):
    services.files.write("original", b"%PDF")
    name = f'"; {AWKWARD_NAME}'

    url = services.presigner.download_url(
        "original", filename=name, content_type="application/pdf", expires_in=60
    )

    response = httpx.get(url, trust_env=False)
    assert (response.content, response.headers["content-type"]) == (b"%PDF", "application/pdf")
    kind, encoded = response.headers["content-disposition"].split("; filename*=UTF-8''")
    assert (kind, unquote(encoded), encoded.isascii()) == ("inline", name, True)


def test_links_are_signed_with_version_4_for_the_regional_host(monkeypatch):
    monkeypatch.delenv("AWS_ENDPOINT_URL")  # signing sends nothing
    presigner = aws_services(Settings(files_bucket="files"), ADMINISTRATOR).presigner

    url = urlsplit(
        presigner.download_url("a", filename="a.pdf", content_type="application/pdf", expires_in=60)
    )

    assert url.netloc == "files.s3.us-east-1.amazonaws.com"
    assert parse_qs(url.query)["X-Amz-Algorithm"] == ["AWS4-HMAC-SHA256"]
