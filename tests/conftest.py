import os

import pytest

from tests.services.processes import refusing_url

pytest_plugins = ["tests.services.fixtures"]

for name in [name for name in os.environ if name.startswith(("PINCITE_", "AWS_"))]:
    if not name.startswith("PINCITE_TEST_"):
        del os.environ[name]
os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_EC2_METADATA_DISABLED="true",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    # A client that a test forgot to point at a stand-in stays on this machine.
    AWS_ENDPOINT_URL=refusing_url(),
    CDK_DISABLE_CLI_TELEMETRY="true",
    HF_HUB_DISABLE_TELEMETRY="1",
    JSII_SILENCE_WARNING_DEPRECATED_NODE_VERSION="1",
    JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION="1",
    OPENBLAS_NUM_THREADS="1",  # its idle threads spin, on cores that the other workers need
    ORT_DISABLE_TELEMETRY="1",
    PINCITE_CROSS_ENCODER="off",
)


@pytest.fixture
def library(tmp_path):
    """An empty local home that works in this process."""
    from pincite import Pincite

    with Pincite(tmp_path / "home", workers=1, ocr="off") as library:
        yield library


@pytest.fixture
def server():
    """A scripted OpenAI-compatible endpoint."""
    from tests.support.openai_server import OpenAiServer

    with OpenAiServer() as server:
        yield server


@pytest.fixture
def opened(home, server):
    """Opens the test file's own `home` fixture with the scripted model, and with any other settings."""
    from pincite import Pincite

    usual = {"model": "openai:fake", "openai_base_url": server.url, "judge_model": "off"}
    return lambda **settings: Pincite(home, **usual | settings)


@pytest.fixture
def write(tmp_path):
    """write("a/b.pdf", content) makes that file and returns its path."""

    def write(name, content):
        path = tmp_path / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def shop(library, write):
    """A library that holds shop.pdf, with no list yet."""
    from tests.support.catalogues import shop_pdf

    library.add(write("shop.pdf", shop_pdf()))
    return library


@pytest.fixture
def read(write):
    """read(drawing or bytes) gives the DocumentText."""
    from tests.support.drawing import Drawing, read_file

    def read(pdf, name="sample.pdf", **options):
        return read_file(write(name, pdf.pdf() if isinstance(pdf, Drawing) else pdf), **options)

    return read
