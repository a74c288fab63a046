"""What a user can do with the pictures in a document."""

from base64 import b64decode
from io import BytesIO

import pytest
from fastapi.testclient import TestClient
from PIL import Image

from pincite import Pincite
from pincite.api.app import create_app
from pincite.errors import InvalidRequestError
from tests.api.serving import variant
from tests.ingest.test_pictures import deck
from tests.reading.test_pictures_on_pages import page_with
from tests.support.office import docx, paragraph, zipped
from tests.support.pictures import TableOcr, logo, pasted_table, photograph, report

REPORT = report(pasted_table(), photograph())
FILES = {
    "report.docx": REPORT,
    "report.pdf": page_with(pasted_table()).pdf(),
    "report.pptx": deck(photograph(), logo()),
    "both.zip": zipped({"a.docx": docx(paragraph("The minutes come first.")), "b.docx": REPORT}),
}
QUESTION = "What were the emissions of ships in 2022?"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pincite.wiring.local.local_ocr", lambda settings: TableOcr())
        with Pincite(tmp_path_factory.mktemp("home"), workers=1) as library:
            for name, content in FILES.items():
                library.upload(name, content)
            library.workers.drain()
            yield library


def test_a_pasted_table_is_quoted_tabulated_and_queried(library):
    rows = library.tabulate(QUESTION).rows

    assert all("1,405,640" in row.cells[0].value for row in rows)
    assert {row.cells[0].answer.citations[0].reference for row in rows} == {
        'report.docx (section "Emissions", picture 1)',
        "report.pdf (page 1)",
        "report.pptx (slide 1, picture 1)",
        'both.zip (file "b.docx", section "Emissions", picture 1)',
    }
    for name in FILES:
        (table,) = library.tables(name)
        result = library.query(f'SELECT SUM("2023") FROM {table.name}', documents=name)
        assert result.rows == [[1_428_850]]


@pytest.mark.parametrize("name", ["report.docx", "report.pptx", "both.zip"])
def test_a_quote_has_its_place_on_the_picture(library, name):
    citation = library.ask(QUESTION, documents=name).citations[0]

    (box,) = citation.picture_boxes
    assert (citation.boxes, box.left * 900, box.top * 300) == (
        [],
        pytest.approx(30, abs=2),
        pytest.approx(100, abs=2),
    )
    assert Image.open(BytesIO(library.open(name).picture(box.picture))).size == pasted_table().size


def test_look_shows_a_files_pictures_or_a_region_of_one(library):
    def look(document, **arguments):
        reply = library.use_tool("look", {"document": document, **arguments})
        sizes = [Image.open(BytesIO(b64decode(each))).size for each in reply.pictures]
        return list(zip([each.reference for each in reply.views], sizes, strict=True))

    assert look("report.docx") == [
        ('report.docx (section "Emissions", picture 1)', (900, 300)),
        ('report.docx (section "Emissions", picture 2)', (600, 400)),
    ]
    assert look("report.pptx", page=2) == [("report.pptx (slide 2, picture 2)", (600, 400))]
    assert look("report.pptx", picture=3, region=[0, 0, 0.5, 1]) == [
        ("report.pptx (slide 3, picture 3)", (300, 300))
    ]
    assert "noticed on slides 1-3" in " ".join(library.use_tool("outline", {"document": "report.pptx"}).notes)
    with pytest.raises(InvalidRequestError, match="has no picture 9"):
        look("report.docx", picture=9)


def test_a_picture_is_served_only_to_those_who_may_read_its_document(library):
    library.set_access({"report.docx": ["board"]})
    users = {name: {"token": name, "groups": ["readers", name]} for name in ("board", "crew")}
    client = TestClient(create_app(variant(library, users=users)), "http://127.0.0.1")
    id = library.open("report.docx").page(1).regions[2].picture.id

    def get(user, name, picture=id):
        path = f"/v1/documents/{library.show(name).id}/pictures/{picture}"
        return client.get(path, headers={"Authorization": f"Bearer {user}"})

    assert get("board", "report.docx").headers["content-type"] == "image/png"
    refused = (
        get("crew", "report.docx"),
        get("crew", "report.pdf"),
        get("crew", "report.pdf", "..%2Foriginal"),
    )
    assert [each.status_code for each in refused] == [404] * 3


def test_a_lost_picture_is_noticed_and_made_again(library):
    library.upload("lost.docx", report(logo()))
    library.workers.drain()
    version = library.open("lost.docx")
    id = version.page(1).regions[2].picture.id
    library.services.files.delete([version.files.picture(id)])

    library.repair()

    assert library.open("lost.docx").picture(id).startswith(b"\x89PNG")
    library.remove("lost.docx")
