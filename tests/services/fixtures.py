"""Fixtures for the servers in this folder. Each is imported only by a test that asks for it."""

import os
from pathlib import Path
from uuid import uuid4

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    slow = {"opensearch", "ministack", "llama", "llama_with_tools", "llama_with_sight", "cross_encoder"}
    for item in items:
        if slow & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)
    # Files with slow tests go first, so that no worker is left with one while the other has nothing to do.
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow_files)


@pytest.fixture(scope="session")
def opensearch(request, tmp_path_factory):
    from tests.services.opensearch import opensearch_server, shared_server, why_unavailable

    if reason := why_unavailable():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    if hasattr(request.config, "workerinput") and not os.environ.get("PINCITE_TEST_OPENSEARCH_URL"):
        yield shared_server(tmp_path_factory.getbasetemp().parent, owner=os.getppid())
    else:
        with opensearch_server() as server:
            yield server


def _llama(*options, sight=False):
    from tests.services.llama import llama_server, why_unavailable

    if reason := why_unavailable(sight=sight):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with llama_server(*options, sight=sight) as url:
        yield url


@pytest.fixture(scope="module")
def llama():
    """The address of a real model with neither tools nor sight."""
    yield from _llama()


@pytest.fixture(scope="module")
def llama_with_tools():
    """The same model, shown the tools. It was not trained to call them."""
    from tests.services.llama import TOOLS_TEMPLATE

    yield from _llama("--chat-template-file", TOOLS_TEMPLATE)


@pytest.fixture(scope="module")
def llama_with_sight():
    """It sees a picture as 256 pixels square, and takes no tools."""
    yield from _llama(sight=True)


@pytest.fixture(scope="session")
def cross_encoder():
    """The folder of the real model, which no test fetches."""
    from huggingface_hub import try_to_load_from_cache

    from pincite.adapters.local_models.cross_encoder import CROSS_ENCODER, FILES, REVISION

    paths = [try_to_load_from_cache(CROSS_ENCODER, name, revision=REVISION) for name in FILES]
    if not all(isinstance(path, str) for path in paths):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make demo` fetches the cross-encoder.")
    return Path(paths[0]).parent


@pytest.fixture(scope="session")
def serverless(opensearch):
    from tests.services.serverless import Serverless

    with Serverless(opensearch.url) as proxy:
        yield proxy


@pytest.fixture(scope="session")
def ministack():
    from tests.services.ministack import ministack_server

    with ministack_server() as server:
        yield server


@pytest.fixture(scope="session")
def bedrock():
    """While it runs, boto3 finds Bedrock and Textract here."""
    from tests.services.bedrock import Bedrock

    with Bedrock() as stand_in, pytest.MonkeyPatch.context() as patch:
        for name, url in stand_in.environment.items():
            patch.setenv(name, url)
        yield stand_in


@pytest.fixture(autouse=True)
def _reset_stand_ins(request):
    """One test's script and faults never reach the next."""
    used = [
        request.getfixturevalue(name) for name in ("bedrock", "serverless") if name in request.fixturenames
    ]
    yield
    for stand_in in used:
        stand_in.reset()


@pytest.fixture
def stores_relay(ministack, monkeypatch):
    """What boto3 takes for S3, DynamoDB and SQS: set its `fault` to disturb them."""
    from tests.services.stand_in import Relay

    with Relay(ministack.url) as relay:
        for service in ("S3", "DYNAMODB", "SQS"):
            monkeypatch.setenv(f"AWS_ENDPOINT_URL_{service}", relay.url)
        yield relay


@pytest.fixture
def aws_stores(ministack, stores_relay):
    """Settings that name a new tenant's buckets, table and queues."""
    from pincite.settings import Settings

    return Settings(**ministack.create_stores(f"test-{uuid4().hex[:12]}"))


@pytest.fixture
def aws_home(aws_stores, bedrock, serverless, opensearch):
    """Services of a new tenant, on all of the above."""
    from pincite.models.access import ADMINISTRATOR
    from pincite.wiring.aws import aws_services

    index = {"opensearch_endpoint": serverless.url, "opensearch_index_prefix": aws_stores.table}
    yield aws_services(aws_stores.model_copy(update=index), ADMINISTRATOR)
    opensearch.drop_indexes(aws_stores.table)
