"""What holds for the older and the open formats alike, and for files that are not what they are called."""

import re
import socket
import subprocess
import sys
from io import BytesIO
from zipfile import ZipFile

import pytest
from pptx import Presentation

from pincite.errors import DocumentError
from pincite.reading.file_formats import format_of
from tests.support.formats import compound_file, one_of_each, open_document
from tests.support.office import docx, paragraph, read, saved, texts, workbook, zipped

FILES = one_of_each()
TABLE = "<table><tr><th>Boat<th>Seats<tr><td>Heron<td>240</table>"
WEB_ARCHIVE = (
    'MIME-Version: 1.0\nContent-Type: multipart/related;\n boundary="b"\n\n'
    "--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Her=\non</p>\n--b--\n"
)


def test_a_folder_of_them_is_added_and_each_is_cited_in_its_own_terms(library, write):
    folder = [write(f"folder/{name}", content) for name, content in FILES.items()][-1].parent

    assert {each.name: each.failure for each in library.add(folder)} == dict.fromkeys(FILES)

    assert {each.reference for each in library.search("Heron", k=20)} >= {
        'a.doc (section "1. Charter")',
        "a.rtf (paragraph 1)",
        "a.odt (paragraph 1)",
        "a.ppt (slide 1)",
        "a.odp (slide 1)",
        "a.xls (Fares!B2)",
        "a.xlsb (Fares!A3)",
        "a.ods (Fares!A1)",
        'a.epub (section "Boats")',
        "a.msg (from Ada, 2024-03-05, lines 1-4)",
    }


@pytest.mark.parametrize("name", FILES)
def test_none_is_shown_by_a_browser_or_opens_a_connection(name, monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("It made a socket."))
    assert "Heron" in read(name, FILES[name]).pages[0].text
    assert (format_of(name).media_type, format_of(name).opens_in_browser) == (
        "application/octet-stream",
        False,
    )


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"a.rtf"}))
def test_half_a_file_is_called_damaged(name):
    with pytest.raises(DocumentError, match="is damaged"):
        read(name, FILES[name][: len(FILES[name]) // 2])


@pytest.mark.parametrize("name", ["a.odt", "a.odp", "a.ods", "a.xlsb", "a.epub", "a.msg"])
def test_one_that_unpacks_to_too_much_is_refused(name):
    with pytest.raises(DocumentError, match="limit of 20"):
        read(name, FILES[name], max_unpacked_bytes=20)


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.doc", r"{\rtf1 Heron}", "Heron"),
        ("a.doc", docx(paragraph("Heron")), "Heron"),
        ("a.doc", "<html><body><p>Heron", "Heron"),
        ("a.doc", WEB_ARCHIVE, "Heron"),
        ("a.doc", "Heron", "Heron"),
        ("a.docx", FILES["a.doc"], "1. Charter"),
        ("a.pptx", FILES["a.ppt"], "Fleet"),
        ("a.xls", TABLE, "Boat\tSeats\nHeron\t240"),
        ("a.xls", "Boat\tSeats\nHeron\t240".encode("utf-16"), "Boat\tSeats\nHeron\t240"),
        ("a.xls", saved(workbook(["Heron"])), "Heron"),
        ("a.xlsx", FILES["a.xls"], "The Heron"),
        ("a.msg", "Subject: Heron\n\nHello.", "Subject: Heron"),
    ],
    ids=lambda value: value if value in (*FILES, "a.docx", "a.pptx", "a.xlsx") else "",
)
def test_a_misnamed_file_is_read_as_what_it_is(name, content, text):
    assert read(name, content).pages[0].text.startswith(text)


@pytest.mark.parametrize(
    ("name", "content", "sentence"),
    [
        ("a.doc", FILES["a.xls"], "not a Word file: give it the ending .xls"),
        ("a.doc", "%PDF-1.7", "give it the ending .pdf"),
        ("a.xls", '<?xml version="1.0"?><Workbook xmlns="urn:x"><Table/></Workbook>', "save it as .xlsx"),
        ("a.xlsb", compound_file({"EncryptedPackage": b"x"}), "is encrypted"),
        ("a.doc", compound_file({"\tDRMContent": b"x", "WordDocument": b"x"}), "rights management"),
        (
            "a.odt",
            open_document("text", "", **{"META-INF/manifest.xml": "<m:encryption-data/>"}),
            "is encrypted",
        ),
        ("a.msg", FILES["a.doc"], "is no .msg file"),
        ("a.epub", FILES["a.odt"], "is no .epub file"),
        ("~$a.doc", "owner", "lock of a file"),
    ],
    ids=lambda value: value if isinstance(value, str) and value in FILES else "",
)
def test_one_that_cannot_be_read_says_why(name, content, sentence):
    with pytest.raises(DocumentError, match=sentence):
        read(name, content)


def test_strict_files_are_read_as_ordinary_ones():
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Heron"
    files = {"a.docx": docx(paragraph("Heron")), "a.pptx": saved(deck), "a.xlsx": saved(workbook(["Heron"]))}
    usual = re.compile(rb"schemas.openxmlformats.org/(officeDocument|\w+ml)/2006/")
    for name, content in files.items():
        archive = ZipFile(BytesIO(content))
        strict = {
            each: usual.sub(rb"purl.oclc.org/ooxml/\1/", archive.read(each)) for each in archive.namelist()
        }
        assert b"purl.oclc.org" in strict["_rels/.rels"]
        assert texts(read(name, zipped(strict))) == ["Heron"]


def test_starting_imports_none_of_their_libraries():
    libraries = {"anydoc", "odfdo", "office_oxide", "olefile", "oxmsg", "ppt2pptx", "pyxlsb2", "xlrd"}
    script = f"import sys, pincite.cli, pincite.library.local; print(*{libraries} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"
