import io
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from pydantic import TypeAdapter
from pypdf import PdfWriter

from pincite.adapters.pdfium.engine import OPENER
from pincite.adapters.readers.process import ReadingProcess
from pincite.errors import DocumentError, NotFoundError, PasswordError
from pincite.ports.pdfs import ReaderError
from pincite.reading.extraction import RawPage
from pincite.settings.limits import Limits
from tests.support.drawing import line, picture_of, raw_pages, read_file, written_pdf
from tests.support.pdfs import text_pdf

SLOW_PAGE = b"BT /F1 1 Tf (a) Tj ET 0 0 m 1 1 l S " * 1_500_000


def encrypted(password):
    writer, buffer = PdfWriter(clone_from=io.BytesIO(text_pdf("The safe is behind the map."))), io.BytesIO()
    writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(buffer)
    return buffer.getvalue()


def readers(of=None):
    return [child for child in psutil.Process(of).children() if "readers.worker" in " ".join(child.cmdline())]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "bad.pdf is empty."),
        (b"<!DOCTYPE html><html>Sign in</html>", "bad.pdf is not a PDF: it is a web page."),
        (b"just words", "bad.pdf is not a PDF."),
        (
            b"%PDF-1.7\n1 0 obj\n<<>>\nendobj\n%%EOF",
            "bad.pdf could not be opened: reading it failed because it is damaged.",
        ),
        (written_pdf(), "bad.pdf has no pages."),
    ],
    ids=["empty", "html", "text", "no catalogue", "no pages"],
)
def test_a_file_that_cannot_work_is_named_with_a_plain_reason(read, content, message):
    with pytest.raises(DocumentError) as raised:
        read(content, "bad.pdf")

    assert str(raised.value) == message
    assert read(text_pdf("Still working.")).pages[0].text == "Still working.\n"


@pytest.mark.parametrize(("locked_with", "given"), [("", None), ("", "for another file"), ("teal", "teal")])
def test_an_encrypted_file_is_read_if_it_opens(read, locked_with, given):
    assert read(encrypted(locked_with), password=given).pages[0].text == "The safe is behind the map.\n"


@pytest.mark.parametrize(("given", "message"), [(None, "is password protected"), ("red", "does not open")])
def test_a_locked_file_asks_for_its_password(read, given, message):
    with pytest.raises(PasswordError, match=message):
        read(encrypted("teal"), password=given)


def test_too_many_pages_are_refused_before_any_is_read(read):
    with pytest.raises(DocumentError, match="has 3 pages, and the limit is 2"):
        read(text_pdf("a", "b", "c"), max_pages=2)


def test_a_page_with_too_much_text_is_listed_and_the_rest_is_read(read):
    document = read(text_pdf("Short.", "word " * 100), max_page_characters=200)

    assert [stored.text for stored in document.pages] == ["Short.\n", ""]
    assert [page.page_number for page in document.unread] == [2]
    assert "200 characters" in document.unread[0].reason


@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        ({"max_page_seconds": 0.4}, "took more than 0.4 seconds"),
        ({"max_reader_bytes": 200_000_000, "max_page_seconds": 6}, "200 MB"),
    ],
    ids=["time", "memory"],
)
def test_a_small_page_that_expands_enormously_costs_that_page_alone(write, limits, reason):
    path = write("bomb.pdf", written_pdf(line("Before."), SLOW_PAGE, line("After.")))
    assert path.stat().st_size < 500_000

    pages = raw_pages(path, range(1, 4), **limits)

    assert [[span.text for span in page.printed.spans] for page in pages] == [["Before."], [], ["After."]]
    assert reason in pages[1].unread


def test_pypdf_reads_a_page_on_which_pdfium_crashes(read, monkeypatch):
    call = ReadingProcess.call

    def crash_on_page_two(reader, task, *arguments, **options):
        if task == "page" and arguments[0] == 2:
            for child in readers():
                child.suspend()
                threading.Timer(0.2, child.kill).start()
        return call(reader, task, *arguments, **options)

    monkeypatch.setattr(ReadingProcess, "call", crash_on_page_two)
    before = {child.pid for child in readers()}
    document = read(text_pdf("One fish.", "Two fish.", "Red fish."))

    assert [page.text for page in document.pages] == ["One fish.\n", "Two fish.\n", "Red fish.\n"]
    assert document.unread == []
    assert not before & {child.pid for child in readers()}


def test_a_failed_request_leaves_the_file_usable(write):
    with ReadingProcess(OPENER, write("a.pdf", text_pdf("One.")), "a.pdf", None, Limits()) as reader:
        with pytest.raises(ReaderError):
            reader.call("page", 9, 100)
        assert reader.call("structure", 9)["page_count"] == 1


def test_threads_read_different_files_at_once(write):
    paths = [write(f"{number}.pdf", text_pdf(f"File {number} is here.")) for number in range(12)]

    with ThreadPoolExecutor(3) as pool:
        texts = [document.pages[0].text for document in pool.map(read_file, paths)]

    assert texts == [f"File {number} is here.\n" for number in range(12)]


def test_a_busy_reader_dies_with_a_script_that_has_no_main_guard(write):
    path = write("slow.pdf", written_pdf(SLOW_PAGE))
    script = write(
        "script.py",
        "from pincite.adapters.readers.process import ReadingProcess, Limits\n"
        f"reader = ReadingProcess({OPENER!r}, {str(path)!r}, 'slow.pdf', None, Limits())\n"
        "print(reader.call('structure', 9)['page_count'], flush=True)\n"
        "reader.call('page', 1, 10**9)\n",
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, env=os.environ) as parent:
        assert parent.stdout.readline() == b"1\n"
        (child,) = readers(parent.pid)
        time.sleep(0.2)
        parent.kill()

    for _ in range(100):
        if not child.is_running() or child.status() == psutil.STATUS_ZOMBIE:
            return
        time.sleep(0.1)
    pytest.fail("The reader outlived its parent.")


def test_raw_pages_survive_being_stored(write):
    path = write("a.pdf", text_pdf("Two words.", ""))
    pages = raw_pages(path, range(1, 3))
    adapter = TypeAdapter(list[RawPage])

    assert adapter.validate_json(adapter.dump_json(pages)) == pages


def test_a_page_is_rendered_at_its_width_or_within_the_limit_on_pixels(library, write):
    path = write("a.pdf", text_pdf("One."))

    def size(page, **limits):
        return picture_of(path, page, 800, **limits).size

    assert size(1)[0] == 800
    width, height = size(1, max_page_pixels=10_000)
    assert 9_000 < width * height <= 10_000
    library.add(path)
    with pytest.raises(NotFoundError, match="has no page 2"):
        library.open("a.pdf").image(2)
