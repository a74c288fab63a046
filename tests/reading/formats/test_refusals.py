"""Files that cannot be read, and those that are no documents."""

import logging
import subprocess
import sys

import pytest

from pincite import Pincite
from tests.support.formats import compound_file
from tests.support.office import docx, paragraph, saved, workbook, zipped
from tests.support.pdfs import text_pdf

COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
NOTE = docx(paragraph("The ferry leaves at nine."))


@pytest.mark.parametrize(
    ("name", "content", "sentence"),
    [
        ("apple.pages", NOTE, "save it as .docx"),
        ("old.xls", COMPOUND, "is damaged"),
        ("locked.xlsx", compound_file({"EncryptedPackage": b"x"}), "is encrypted: save a copy"),
        ("cut.docx", NOTE[:200], "is damaged"),
        ("torn.docx", docx("<w:p>"), "is damaged"),
        ("other.pptx", zipped({"a.txt": "a"}), "is damaged"),
        ("book.docx", saved(workbook(["a"])), "not a Word file"),
        ("~$notes.docx", b"owner", "lock of a file that is open"),
        ("binary.csv", bytes(range(32)) * 20, "not a text file"),
        ("app.html", b"<div id=app></div><script>draw()</script>", "drawn by scripts"),
        ("words.eml", b"Just words.", "is not a mail"),
        ("words.png", b"Just words.", "could not be opened as a picture"),
        ("alone.pdf.products.csv", b"name,pages\nA,1", "describes alone.pdf"),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_a_file_that_cannot_be_read_says_what_to_do(library, write, name, content, sentence):
    (document,) = library.add(write(name, content))
    assert sentence in document.failure


@pytest.mark.parametrize(
    ("limit", "sentence"),
    [
        ({"max_unpacked_bytes": 1_000_000}, "over the limit of 1,000,000"),
        ({"max_file_seconds": 0.5}, "took more than 0.5 seconds"),
        ({"max_reader_bytes": 250_000_000}, "memory|too complex"),
    ],
)
def test_a_small_file_that_expands_is_stopped_and_the_next_is_read(tmp_path, write, limit, sentence):
    bomb = write("bomb.docx", docx(paragraph("a") * 500_000))
    with Pincite(tmp_path / "home", ocr="off", workers=1, **limit) as library:
        (document,) = library.add(bomb)
        assert any(each in document.failure for each in sentence.split("|"))
        assert library.add(write("a.txt", "Some words."))[0].status == "ready"


def test_a_folder_gives_its_documents_and_names_the_rest(library, write, caplog):
    files = {
        "a.pdf": text_pdf("The Heron has 240 seats."),
        "a.pdf.products.csv": "name,pages\nHeron,1",
        "a.pdf.metadata.json": '{"metadataAttributes": {"year": 2020}}',
        "gone.pdf.products.csv": "name,pages\nTern,1",
        "note.docx": NOTE,
        "~$note.docx": b"owner",
        "show.ppsx": NOTE,
        "logo.png": b"picture",
        "seats.csv": "Vessel,Seats\nTern,96",
    }
    folder = [write(f"folder/{name}", content) for name, content in files.items()][0].parent  # noqa: RUF015

    with caplog.at_level(logging.WARNING, "pincite"):
        added = library.add(folder)

    assert [(each.name, each.failure) for each in added] == [
        ("a.pdf", None),
        ("note.docx", None),
        ("seats.csv", None),
    ]
    assert sorted(each.rpartition(": ")[2] for each in caplog.messages) == [
        *("gone.pdf.products.csv", "logo.png", "show.ppsx", "~$note.docx")
    ]
    assert "save it as .pptx" in caplog.text


def test_a_reader_imports_no_other_formats_library(write):
    script = (
        "import sys, pathlib; from pincite.reading.file_formats import read_whole, Limits;"
        "read_whole(pathlib.Path(sys.argv[1]).read_bytes(), 'a.docx', Limits());"
        "print(*{'docx', 'pptx', 'openpyxl', 'selectolax', 'pypdfium2', 'anydoc'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, write("a.docx", NOTE)], text=True) == "\n"
