"""Pictures in the files that have no page images."""

import struct
from base64 import b64encode
from dataclasses import replace
from email.message import EmailMessage
from functools import reduce
from io import BytesIO
from itertools import count
from operator import xor

import pytest
import xlsxwriter
from docx import Document
from PIL import Image, ImageOps
from pptx import Presentation
from pptx.util import Inches

from pincite import Pincite
from pincite.errors import BusyError, DocumentError
from pincite.ingest.pictures import read_with_pictures
from pincite.ingest.vision_cache import VisionCache
from pincite.reading.warnings import about_omissions
from pincite.records.version_files import VersionFiles
from tests.support.formats import open_document, open_frame, open_slide, stored
from tests.support.office import edited, members_of, saved, tables, texts, whole_text, zipped
from tests.support.pictures import TABLE, TableOcr, logo, pasted_table, photograph, png, report

BEFORE, AFTER = "Emissions in tonnes:", "The fleet has nine tugs."
PNG = png(pasted_table())
CROPPED = png(ImageOps.expand(pasted_table(), (0, 0, 0, 300), "black"))
"""Each file cuts off its black half."""
FRAME = (
    '<draw:frame draw:style-name="cut" svg:x="1cm" svg:y="3cm" svg:width="6in" svg:height="2in">'
    '<draw:image xlink:href="Pictures/a.png"/></draw:frame>'
)
_VERSIONS = count(1)


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    with Pincite(tmp_path_factory.mktemp("home"), workers=1, ocr="off") as library:
        yield library.services


@pytest.fixture
def read(services, write):
    def read(name, content, ocr=None, seconds=300, version=None, **limits):
        own = replace(services, ocr=ocr, settings=services.settings.model_copy(update=limits))
        files = VersionFiles(own.files, "a", version or next(_VERSIONS))
        return read_with_pictures(own, files, write(name, content), name, VisionCache(own, files, seconds))

    return read


def omissions(document):
    return about_omissions("a.pptx", document.unread, document.warnings)


def word():
    cut = '<a:srcRect b="50000"/><a:stretch>'
    return edited(report(CROPPED), "word/document.xml", "<a:stretch>", cut)


def deck(*pictures):
    """A slide of text around the table, and then one for each of `pictures`."""
    file = Presentation()
    shapes = file.slides.add_slide(file.slide_layouts[6]).shapes
    for words, top in ((AFTER, 6), (BEFORE, 1)):
        shapes.add_textbox(0, Inches(top), Inches(6), Inches(0.5)).text = words
    shapes.add_picture(BytesIO(CROPPED), 0, Inches(2), Inches(6), Inches(2)).crop_bottom = 0.5
    for each in pictures:
        file.slides.add_slide(file.slide_layouts[6]).shapes.add_picture(BytesIO(png(each)), 0, 0, Inches(6))
    return saved(file)


def sheets():
    with xlsxwriter.Workbook(content := BytesIO()) as book:
        (sheet := book.add_worksheet("Carbon")).write("A1", BEFORE)
        sheet.insert_image("A3", "a.png", {"image_data": BytesIO(PNG)})
        book.add_worksheet("Fleet").write("A1", AFTER)
    return content.getvalue()


def mail():
    (message := EmailMessage())["From"] = "Ada <ada@example.org>"
    message.set_content(f"<table><tr><td>{BEFORE}<tr><td><img src=cid:p><tr><td>{AFTER}</table>", "html")
    message.add_related(PNG, "image", "png", cid="<p>")
    return message.as_bytes()


def web_page(style=""):
    return f'<p>{BEFORE}<img style="{style}" src="data:image/png;base64,{b64encode(PNG).decode()}"><p>{AFTER}'


def book():
    package = '<package><item id="a" href="t/a.html"/><itemref idref="a"/></package>'
    page = f'<p>{BEFORE}</p><img src="../a%20b.png"/><p>{AFTER}</p>'
    container = '<container><rootfile full-path="a.opf"/></container>'
    return zipped({"META-INF/container.xml": container, "a.opf": package, "t/a.html": page, "a b.png": PNG})


def rich_text(look=""):
    head = r"\pict\picwgoal9000\pichgoal6000\piccropb3000\pngblip"
    return rf"{{\rtf1 {BEFORE}\par{{{look}{{{head} {CROPPED.hex()}}}}}\par {AFTER}}}"


def opened(kind, body):
    content = open_document(kind, body, **{"Pictures/a.png": CROPPED})
    clip = '<style:graphic-properties xmlns:fo="fo" fo:clip="rect(0in, 0in, 3.125in, 0in)"/>'
    style = f'<style:style style:family="graphic" style:name="cut">{clip}</style:style>'
    return edited(content, "content.xml", "<office:automatic-styles>", f"<office:automatic-styles>{style}")


def open_sheet(words, shapes=""):
    cell = f'<table:table-cell office:value-type="string"><text:p>{words}</text:p>{shapes}</table:table-cell>'
    return f'<table:table table:name="{words[:3]}"><table:table-row>{cell}</table:table-row></table:table>'


FILES = {
    "a.docx": word,
    "a.pptx": deck,
    "a.xlsx": sheets,
    "a.eml": mail,
    "a.html": web_page,
    "a.epub": book,
    "a.rtf": rich_text,
    "a.doc": lambda: stored("pictured.doc"),
    "a.ppt": lambda: stored("pictured.ppt"),
    "a.odt": lambda: opened("text", "".join(f"<text:p>{each}</text:p>" for each in (BEFORE, FRAME, AFTER))),
    "a.odp": lambda: opened("presentation", open_slide(FRAME, open_frame(AFTER, top=12), open_frame(BEFORE))),
    "a.ods": lambda: opened("spreadsheet", open_sheet(BEFORE, FRAME) + open_sheet(AFTER)),
}


@pytest.mark.parametrize("name", FILES)
def test_a_pasted_table_is_read_in_its_place_as_it_is_cropped_or_else_is_listed(read, name):
    content, ocr = FILES[name](), TableOcr()

    document, without = read(name, content, ocr), read(name, content)

    assert [each for each in texts(document) if each in (BEFORE, TABLE, AFTER)] == [BEFORE, TABLE, AFTER]
    assert ([each.columns for each in tables(document)], omissions(document)) == (
        [["Source", "2022", "2023"]],
        [],
    )
    assert [each.width / each.height for each in ocr.seen] == [pytest.approx(3, abs=0.02)]
    assert document.map.page_ends[-1] == len(whole_text(document))
    (omission,) = omissions(without)
    assert "Words in pictures were not read" in omission
    assert "install the ocr extra" in omission


def test_what_follows_keeps_its_sections_and_lines(read):
    document = read("a.docx", report(photograph(), pasted_table(), logo()), TableOcr())
    reply = read("a.eml", mail().replace(b"</table>", b"</table><blockquote>Well?</blockquote>"), TableOcr())

    assert whole_text(document) == f"Emissions\n\n{BEFORE}\n\n{TABLE}\n\nFleet\n\n{AFTER}\n\n"
    assert [each.start_position for each in document.map.sections] == [0, whole_text(document).index("Fleet")]
    assert tables(document)[0].caption == f"Emissions {BEFORE}"
    assert reply.pages[1].line_number == reply.pages[0].text.count("\n") + 1


def test_logos_photographs_small_pictures_and_repeats_are_kept_and_cost_no_ocr(read):
    ocr = TableOcr()

    passed = [read("a.docx", each, ocr) for each in (report(logo(), photograph()), report(PNG, inches=1.5))]
    repeated = read("a.docx", report(*[PNG] * 4), ocr)

    assert [[region.type for region in each.pages[0].regions if region.picture] for each in passed] == [
        ["IMAGE", "IMAGE"],
        ["IMAGE"],
    ]
    assert ([each.warnings for each in passed], len(ocr.seen), len(tables(repeated))) == ([[], []], 1, 2)


def test_a_slide_of_pictures_is_unread_unless_they_have_words(read):
    document = read("a.pptx", deck(photograph(), pasted_table()), TableOcr())

    assert ([each.page_number for each in document.unread], document.pages[2].text) == ([2], f"{TABLE}\n\n")


def test_white_words_on_nothing_are_read(read):
    ink = Image.new("RGBA", pasted_table().size, "white")
    ink.putalpha(ImageOps.invert(pasted_table().convert("L")))

    assert TABLE in texts(read("a.docx", report(ink), TableOcr()))


def test_a_picture_in_a_tables_cell_follows_the_table(read):
    table = (file := Document()).add_table(2, 2)
    for cell, words in zip(table._cells, ("Year", "Emissions", "2023"), strict=False):
        cell.text = words
    table.cell(1, 1).paragraphs[0].add_run().add_picture(BytesIO(PNG), Inches(4))

    assert texts(read("a.docx", saved(file), TableOcr())) == ["Year\tEmissions\n2023\t", "", TABLE]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.html", web_page("display:none")), ("a.rtf", rich_text(r"\deleted")), ("a.rtf", rich_text(r"\v"))],
    ids=["hidden in a web page", "deleted", "hidden in rich text"],
)
def test_a_picture_that_is_not_shown_is_not_read(read, name, content):
    assert texts(read(name, content, TableOcr())) == [BEFORE, AFTER]


def with_image(data):
    return zipped(members_of(report(PNG)) | {"word/media/image1.png": data})


def test_a_metafile_is_drawn_and_then_read(read):
    def record(kind, data):
        return struct.pack("<IH", 3 + len(data) // 2, kind) + data

    words = b"The ferry leaves the harbour at dawn"
    records = [
        record(0x020C, struct.pack("<2h", 200, 600)),  # its extent
        record(0x02FB, struct.pack("<5h8x32s", -24, 0, 0, 0, 400, b"Arial")),
        record(0x012D, struct.pack("<h", 0)),  # selects that font
        record(0x0521, struct.pack("<h", len(words)) + words + struct.pack("<2h", 50, 20)),
        record(0, b""),
    ]
    body, ocr = b"".join(records), TableOcr()
    place = struct.pack("<IH4hHI", 0x9AC6CDD7, 0, 0, 0, 600, 200, 100, 0)
    place += struct.pack("<H", reduce(xor, struct.unpack("<10H", place)))
    head = struct.pack("<3HIHIH", 1, 9, 0x300, 9 + len(body) // 2, 1, 30, 0)

    document = read("a.docx", with_image(place + head + body), ocr)

    assert ([each.size for each in ocr.seen], len(tables(document))) == ([(1300, 433)], 1)


@pytest.mark.parametrize(
    ("content", "options", "reason"),
    [
        (with_image(PNG[:400]), {}, "are damaged"),
        (with_image(PNG[:16] + struct.pack(">2I", 60_000, 60_000) + PNG[24:]), {}, "are damaged"),
        (report(PNG), {"ocr": TableOcr(DocumentError("Too large."))}, "OCR refused them: Too large."),
        (report(logo(), PNG), {"max_pictures": 1}, "Only 1 pictures"),
    ],
    ids=["cut short", "enormous", "refused", "too many"],
)
def test_a_picture_that_cannot_be_read_is_listed_and_the_rest_goes_in(read, content, options, reason):
    document = read("a.docx", content, **options)

    (omission,) = omissions(document)
    assert omission.startswith(f'Words in pictures were not read: after "{BEFORE}".')
    assert reason in omission
    assert texts(document)[-1] == AFTER


def test_a_slow_file_is_put_off_and_pays_for_no_picture_twice(read):
    content, ocr, version = report(PNG, pasted_table().resize((810, 270))), TableOcr(), next(_VERSIONS)

    for _ in range(3):  # each time, one more picture is drawn or read
        with pytest.raises(BusyError):
            read("a.docx", content, ocr, seconds=0, version=version)

    assert (len(tables(read("a.docx", content, ocr, seconds=0, version=version))), len(ocr.seen)) == (2, 2)


def test_a_file_whose_only_picture_has_a_word_or_two_is_still_tried(read):
    (file := Document()).add_picture(BytesIO(png(Image.new("L", (300, 300), "white"))))

    assert texts(read("a.docx", saved(file), TableOcr())) == ["", TABLE]
