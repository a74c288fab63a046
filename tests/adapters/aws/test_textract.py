"""A document's pages while Textract refuses, is absent or throttles. The stores are a laptop's."""

from io import BytesIO

import pytest
from PIL import Image, ImageDraw
from pypdf import PdfWriter

from pincite import Pincite
from tests.services.processes import refusing_url
from tests.services.stand_in import AwsError, failing
from tests.support.pdfs import text_pdf

REFUSAL = AwsError("SubscriptionRequiredException", message="The account needs a subscription.")


def mixed_pdf(scans):
    """A page of text, and then scans that all differ."""
    writer, pdf = PdfWriter(clone_from=BytesIO(text_pdf("The ferry leaves at noon."))), BytesIO()
    for number in range(scans):
        image = Image.new("L", (425, 550), "white")
        ImageDraw.Draw(image).text((40, 110), f"Kiln {number} fires at dawn.", font_size=24)
        image.save(scan := BytesIO(), "PDF", resolution=100)
        writer.append(scan)
    writer.write(pdf)
    return pdf.getvalue()


@pytest.fixture
def open_library(bedrock, tmp_path):
    bedrock.lines = [("A kiln fires at dawn.", [(0.1, 0.2), (0.7, 0.2), (0.7, 0.24), (0.1, 0.24)])]
    return lambda **settings: Pincite(tmp_path / "home", workers=1, ocr="textract", **settings)


@pytest.mark.parametrize("layout", ["geometry", "textract"])
def test_refused_pages_are_unread_with_the_reason_until_reprocess(open_library, bedrock, write, layout):
    library, bedrock.fault = open_library(layout=layout), failing(REFUSAL)

    (document,) = library.add(write("mixed.pdf", mixed_pdf(2)))

    assert (document.status, [page.page_number for page in document.unread_pages]) == ("ready", [2, 3])
    assert "(SubscriptionRequiredException): The account needs" in document.unread_pages[0].reason
    assert library.search("ferry")[0].page_number == 1
    failed = {check.name: check.detail for check in library.diagnose() if not check.ok}
    assert set(failed) == {"ocr", "layout"} - ({"layout"} if layout == "geometry" else set())
    assert failed["ocr"].endswith("The account needs a subscription.")

    bedrock.fault = None
    assert [document.unread_pages for document in library.reprocess()] == [[]]
    assert library.reprocess() == []


def test_a_region_without_textract_is_a_refusal_and_an_outage_elsewhere_is_not(
    open_library, write, monkeypatch
):
    monkeypatch.setenv("AWS_ENDPOINT_URL_TEXTRACT", refusing_url())

    def add(region):
        library = open_library(textract_region=region, aws_retry_seconds=0, max_attempts=1)
        return library.add(write(f"{region}.pdf", mixed_pdf(1)))[0]

    assert "no Textract in eu-north-1: set `textract_region`" in add("eu-north-1").unread_pages[0].reason
    assert "could not be reached" in add("eu-west-1").error


def test_a_page_is_paid_for_once_however_it_is_throttled(open_library, bedrock, write):
    library, bedrock.textract_calls_a_second = open_library(layout="textract", aws_retry_seconds=0), 1

    (document,) = library.add(write("mixed.pdf", mixed_pdf(2)))

    assert (document.status, document.unread_pages) == ("ready", [])
    assert len(bedrock.requests) > bedrock.pages_billed == 2 + 3


def test_a_range_that_is_slow_goes_on_later_without_using_an_attempt(
    open_library, bedrock, write, monkeypatch
):
    monkeypatch.setattr("pincite.ingest.extract._VISION_SECONDS", 0)
    library, opened = open_library(max_attempts=1), []
    fetch = library.services.files.fetch
    monkeypatch.setattr(library.services.files, "fetch", lambda key: opened.append(key) or fetch(key))

    (document,) = library.add(write("mixed.pdf", mixed_pdf(3)))

    assert (document.status, len(opened), bedrock.pages_billed) == ("ready", 3, 3)
