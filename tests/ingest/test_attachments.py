"""Files within files: attached to a mail or a PDF, packed in a ZIP, or embedded in an Office file."""

import base64
import io
import json
import random
import struct
from email.message import EmailMessage
from zipfile import ZipFile

import pytest
from olefile import OleFileIO
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter

from pincite import Pincite
from pincite.errors import PasswordError
from pincite.ingest.damage import with_broken_files
from pincite.reading.file_formats import files_within
from pincite.reading.pictures.lettering import is_logo_or_photograph
from pincite.records.documents import all_records
from pincite.settings.limits import Limits
from tests.api.serving import protected
from tests.support.catalogues import laid_out_pdf
from tests.support.drawing import PROSE, line, picture_of, stream, written_pdf
from tests.support.formats import compound_file, open_document, stored
from tests.support.office import docx, paragraph, read, saved, whole_text, with_relation, workbook, zipped
from tests.support.pdfs import text_pdf
from tests.support.pictures import logo, pasted_table, png, report

PRICES = text_pdf("This list replaces all others.", "A berth costs 95 euros a night.")
FEES = saved(workbook(["Service", "Fee"], ["Crane", 310], ["Water", 12]))
NAMES_OF_SOFAS = ["LUNA", "FJORD", "MAISON", "TARN"]
WIDE = written_pdf(line("Diesel is taxed."), page="/Rotate 90")


def mail(body="See the attachments.", subject="Berth", **files):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ada <ada@example.com>", subject
    message.set_content(body)
    for name, content in files.items():
        message.add_attachment(content, "application", "octet-stream", filename=name.replace("_", "."))
    return message


def portfolio(**files):
    writer, buffer = PdfWriter(clone_from=io.BytesIO(text_pdf("The papers are attached."))), io.BytesIO()
    for name, content in files.items():
        writer.add_attachment(name.replace("_", "."), content)
    writer.write(buffer)
    return buffer.getvalue()


def cited(library, question, **scope):
    return library.ask(question, **scope).citations[0]


def size_of(png):
    return Image.open(io.BytesIO(png)).size


def test_each_attachment_of_a_mail_is_cited_in_its_own_terms_or_named(library, write):
    terms = docx(paragraph("Notice", style="H1"), paragraph("Give notice a month ahead."))
    message = mail(terms_docx=terms, fees_xlsx=FEES, torn_docx=b"PK torn", plan_dwg=b"drawing")
    message.add_attachment(PRICES, "application", "pdf")
    message.add_attachment("Opening\nThe gate code is 4471.\n", filename="gate.txt", charset="cp1252")
    message.add_attachment(
        mail("The pilot boards at the red buoy.", "Pilot", tide_pdf=text_pdf("High tide is at six."))
    )

    (document,) = library.add(write("berth.eml", message.as_bytes()))

    places = {
        "What does a berth cost?": 'attachment "unnamed.pdf", page 2',
        "When must notice be given?": 'attachment "terms.docx", section "Notice"',
        "What is the crane fee?": 'attachment "fees.xlsx", Prices!A2:B2',
        "What is the gate code?": 'attachment "gate.txt", line 2',
        "Where does the pilot board?": 'attachment "Pilot.eml", from Ada, line 4',
        "When is high tide?": 'attachment "Pilot.eml/tide.pdf", page 1',
    }
    for question, place in places.items():
        assert cited(library, question, documents=["berth.eml"]).reference == f"berth.eml ({place})"
    assert document.total_pages == 3
    assert ['"plan.dwg"' in document.warnings[0], "torn.docx is damaged" in document.warnings[1]] == [
        True
    ] * 2
    assert "plan.dwg" in " ".join(library.ask("What does a berth cost?").warnings)


def test_a_page_number_opens_the_very_page_whichever_file_holds_it(library, write):
    files = {
        "notes.txt": "Bring ropes.",
        "a/prices.pdf": PRICES,
        "b/prices.pdf": WIDE,
    }
    library.add(write("papers.zip", zipped(files)))

    citation, version = cited(library, "Is diesel taxed?"), library.open("papers.zip")

    assert citation.reference == 'papers.zip (file "b/prices.pdf", page 1)'
    assert (citation.attachment, citation.attachment_page, citation.page_number) == ("b/prices.pdf", 1, 3)
    (listed,) = library.ask("Is diesel taxed?").cited_pages
    assert (listed.attachment, listed.pages, listed.pages_before) == ("b/prices.pdf", [3], 2)
    assert [box.page_number for box in citation.boxes] == [3]
    assert version.page(3).text == "Diesel is taxed.\n"
    assert [size_of(version.image(n, width=100))[1] < 100 for n in (2, 3)] == [False, True]
    assert library.check("Diesel is taxed, as page 1 says.").claims[0].support != "unsupported"


def test_a_model_names_an_attachment_and_its_own_pages(library, write):
    files = {"turned.pdf": WIDE, "prices.pdf": PRICES, "fees.xlsx": FEES}
    library.add(write("papers.zip", zipped(files)))

    outline = "\n".join(library.use_tool("outline", {}).notes)
    (passage,) = library.use_tool("read", {"document": "papers.zip/prices.pdf", "page": 2}).passages
    seen = library.use_tool("look", {"document": "prices.pdf", "page": 1})
    found = library.use_tool("find", {"words": "berth"}).result

    assert 'pages 1-2 of "prices.pdf"\npart 1 of "fees.xlsx"' in outline
    assert passage.content == "A berth costs 95 euros a night."
    assert seen.views[0].reference == 'papers.zip (file "prices.pdf", page 1)'
    width, height = size_of(base64.b64decode(seen.pictures[0]))
    assert width < height
    assert found.rows[0][-1] == 'page 2 of "prices.pdf"'


def test_tables_of_different_files_stay_apart(library, write):
    files = {"north.csv": "Port,Fee\nKiel,1.250\nOslo,2.5\n", "south.csv": "Port;Fee\nBari;1.250\nSète;2,5\n"}
    library.add(write("fees.zip", zipped(files)))

    sums = [library.query(f'SELECT sum("Fee") FROM {each.name}').rows for each in library.tables("fees.zip")]

    assert sums == [[[3.75]], [[1252.5]]]


def test_attachments_share_their_documents_access_versions_and_removal(library, write):
    path = write("docs/hr/offer.eml", mail(prices_pdf=PRICES).as_bytes())
    library.add(path.parent.parent)
    library.update_access({"hr/": ["hr"]})
    assert library.seen_by(["sales"]).search("berth") == []

    path.write_bytes(mail(prices_pdf=text_pdf("A berth costs 99 euros a night.")).as_bytes())
    library.add(path.parent.parent)
    assert [each.content for each in library.search("berth") if each.attachment] == [
        "A berth costs 99 euros a night."
    ]
    assert library.open("hr/offer.eml", 1).image(2, width=50).startswith(b"\x89PNG")

    library.services.files.delete([library.open("hr/offer.eml").files.attachment(1)])
    assert (
        len(with_broken_files(library.services, list(all_records(library.services.catalog)), read=False)) == 1
    )


def test_a_portfolio_and_a_file_pinned_to_a_page_are_read(library, write):
    pin = "/Annots[<</Rect[9 9 30 30]/Subtype/FileAttachment/FS<</F(rates.csv)/EF<</F 5 0 R>>>>>>]"
    pinned = written_pdf(line("See the pin."), page=pin, objects=[stream(b"Item,Rate\nDiesel,2")])
    path = write("bundle.pdf", portfolio(prices_pdf=PRICES, pinned_pdf=pinned, torn_pdf=b"%PDF-broken"))

    (document,) = library.add(path)

    citation = cited(library, "What does a berth cost?")
    assert citation.reference == 'bundle.pdf (attachment "prices.pdf", page 2)'
    assert (citation.part_title, citation.part_page) == ("prices.pdf", 2)
    assert cited(library, "What is the rate of diesel?").attachment == "pinned.pdf/rates.csv"
    assert ["torn.pdf could not be opened" in each for each in document.warnings] == [True]


def test_pages_that_format_2_numbered_on_through_a_portfolio_are_still_drawn(write):
    path = write("bundle.pdf", portfolio(a_txt=b"A", turned_pdf=WIDE))

    assert [picture_of(path, number, 100).height < 100 for number in (1, 2)] == [False, True]


def test_a_protected_attachment_waits_for_its_password_and_is_then_not_lost(library, write):
    (document,) = library.add(write("bank.eml", mail(prices_pdf=protected(PRICES, "grün")).as_bytes()))
    assert "needs a password" in document.warnings[0]

    library.reprocess("bank.eml", password="grün")

    assert cited(library, "What does a berth cost?").attachment_page == 2
    with pytest.raises(PasswordError):
        library.reprocess("bank.eml")


def test_an_unread_page_is_named_by_its_own_number_and_a_logo_or_photograph_is_not(library, write):
    pictures = {"scan_png": pasted_table(), "logo_png": logo(), "view_png": Image.radial_gradient("L")}
    files = {name: png(each) for name, each in pictures.items()}
    library.add(write("offer.eml", mail(**files, prices_pdf=PRICES).as_bytes()))

    (warning,) = library.ask("What does a berth cost?").warnings

    assert warning.startswith('Not all of offer.eml was read. Of "scan.png", nothing was read. The page is')


def test_a_page_photographed_askew_on_a_desk_is_no_mere_photograph():
    page = Image.new("L", (900, 900), 220)
    for top in (0, 300, 600):
        ImageDraw.Draw(page).text(
            (30, top), f"{PROSE[:75]}\n" * 9, 30, ImageFont.load_default(22), spacing=10
        )
    desk = Image.linear_gradient("L").resize((1400, 1400))
    tilted = page.convert("LA").rotate(22, Image.Resampling.BILINEAR, expand=True)
    desk.paste(tilted.getchannel("L"), (100, 100), tilted.getchannel("A"))

    assert not is_logo_or_photograph(Image.blend(desk, Image.linear_gradient("L").resize(desk.size), 0.4))


@pytest.mark.parametrize(
    ("body", "kind", "count"),
    [
        ("See [cid:shot1@a]", "plain", 1),
        ("<p>See [cid:shot1@a]</p>", "html", 1),
        ('<img src="cid:shot1@ab">', "html", 1),
        ('<img src="cid:shot1%40a">', "html", 0),
    ],
)
def test_a_picture_is_an_attachment_unless_the_body_shows_it(body, kind, count):
    message = mail()
    message.set_content(body, kind)
    message.add_attachment(b"picture", "image", "png", cid="<shot1@a>", disposition="inline")

    assert len(list(files_within(message.as_bytes(), "a.eml", Limits()))) == count


def test_what_was_not_read_is_not_crowded_out_by_other_warnings(library, write):
    notes = {f"{n}.txt": f"Le café {n} coûte très cher.".encode("cp1252") for n in range(21)}
    library.add(write("notes.zip", zipped({**notes, "report.docx": report(pasted_table())})))

    (warning,) = library.ask("How many tugs has the fleet?").warnings

    assert 'File "report.docx": Words in pictures were not read' in warning


def test_an_attached_catalogue_has_products(library, write):
    pages = [[(60, 80, 30, name), (60, 140, 11, f"The {name} is made of oak.")] for name in NAMES_OF_SOFAS]
    library.add(write("found.eml", mail(sofas_pdf=laid_out_pdf(pages)).as_bytes()), discover_products=True)
    rows = write("list.json", json.dumps([{"name": "Berths", "pages": "2"}, {"name": "Cranes"}]).encode())
    library.add(write("listed.zip", zipped({"prices.pdf": PRICES})), products=rows)

    def pages_of(document):
        return {each.name: each.pages for each in library.products.list(document)}

    assert list(pages_of("found.eml")) == NAMES_OF_SOFAS
    assert pages_of("listed.zip") == {"Berths": [2], "Cranes": []}


def wrapped(name, content):
    """As Windows wraps a file of any kind."""
    path = f"C:\\Users\\ada\\{name}\0".encode()
    head = b"\2\0" + name.encode() + b"\0" + path + b"\0\0\3\0" + struct.pack("<I", len(path)) + path
    return head + struct.pack("<I", len(content)) + content


def word_with(content, properties=""):
    holder = '<w:object><o:OLEObject xmlns:o="urn:o" xmlns:r="urn:r" r:id="extra"/></w:object>'
    body = docx(paragraph("See below."), f"<w:p><w:r><w:rPr>{properties}</w:rPr>{holder}</w:r></w:p>")
    return with_relation(body, "oleObject", "embeddings/a.bin", content)


def rich_text_with(content):
    data = b"\1\5\0\0\2\0\0\0\x08\0\0\0Package\0" + bytes(8) + struct.pack("<I", len(content)) + content
    return rb"{\rtf1 See{\object{\*\objdata %s}}}" % data.hex("\n", 39).encode()


def open_text_with_sheet():
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    frame = (
        '<text:p><draw:frame><draw:object xmlns:xlink="urn:x" xlink:href="./Object 1"/></draw:frame></text:p>'
    )
    parts = {
        "META-INF/manifest.xml": f'<m><e full-path="Object 1/" media-type="{kind}"/></m>',
        "Object 1/content.xml": "<sheet/>",
    }
    return open_document("text", frame, **parts)


SMALL_PDF, NOTE = written_pdf(line("Keel")), wrapped("note.txt", b"Keel")


@pytest.mark.parametrize(
    ("name", "content", "found"),
    [
        ("a.docx", word_with(FEES), {"object.xlsx": FEES}),
        ("a.docx", word_with(FEES, "<w:vanish/>"), {}),
        ("a.docx", word_with(compound_file({"CONTENTS": SMALL_PDF})), {"object.pdf": SMALL_PDF}),
        ("a.docx", word_with(compound_file({"\1Ole10Native": b"size" + NOTE})), {"note.txt": b"Keel"}),
        ("a.docx", word_with(compound_file({"\1CompObj": b"\0Equation.3\0"})), {"object (Equation.3)": b""}),
        ("a.docx", word_with(b"PK\3\4 torn"), {"object (damaged or encrypted)": b""}),
        ("a.xls", compound_file({"MBD0012ABCD": {"CONTENTS": SMALL_PDF}}), {"object.pdf": SMALL_PDF}),
        ("a.rtf", rich_text_with(NOTE), {"note.txt": b"Keel"}),
        ("a.ppt", stored("fleet.ppt"), {}),
    ],
    ids=range(9),
)
def test_an_embedded_object_is_the_file_that_it_stands_for(name, content, found):
    assert {each.name: each.read() for each in files_within(content, name, Limits())} == found


def test_an_object_that_is_a_folder_becomes_a_file_with_nothing_else_in_it():
    old = compound_file(
        {"WordDocument": b"outer", "ObjectPool": {"_1": {"WordDocument": b"inner", "1Table": b"t"}}}
    )
    (word,), (sheet,) = (
        files_within(old, "a.doc", Limits()),
        files_within(open_text_with_sheet(), "a.odt", Limits()),
    )

    inner = OleFileIO(io.BytesIO(word.read()))
    assert (word.name, inner.listdir()) == ("object.doc", [["1Table"], ["WordDocument"]])
    assert inner.openstream("WordDocument").read() == b"inner"
    assert (sheet.name, ZipFile(io.BytesIO(sheet.read())).namelist()) == (
        "object.ods",
        ["mimetype", "content.xml"],
    )


def test_an_embedded_workbook_answers_for_its_word_file(library, write):
    (document,) = library.add(write("memo.docx", word_with(FEES)))

    assert (
        cited(library, "What is the crane fee?").reference
        == 'memo.docx (embedded file "object.xlsx", Prices!A2:B2)'
    )
    assert document.warnings == []
    assert whole_text(read("memo.docx", word_with(FEES))).strip() == "See below."


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    limits = {"max_attachments": 3, "max_attachment_depth": 2, "max_unpacked_bytes": 50_000, "max_pages": 3}
    limits["max_document_characters"] = 35_000
    with Pincite(tmp_path_factory.mktemp("strict"), workers=1, ocr="off", **limits) as library:
        yield library


BOMB = zipped({"zeros.txt": bytes(60_000)})
WORDY = {"a.txt": b"Tide. " * 3_000, "b.txt": b"Wind. " * 3_000}
FOUR = {f"{n}.txt": f"Berth {n}." for n in range(4)}


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (BOMB, "unpacks to 60,000 bytes, over the limit of 50,000"),
        (zipped(FOUR), "holds 4 files, and the limit is 3"),
        (zipped({}), "it holds no file that"),
        (zipped({"setup.exe": "MZ"}), 'of other kinds were not read: "setup.exe"'),
        (b"PK torn", "is damaged"),
        (zipped(WORDY), "more text than the limit of 35,000"),
    ],
    ids=range(6),
)
def test_an_archive_that_passes_a_limit_or_has_nothing_to_read_is_refused(strict, write, content, error):
    assert error in strict.add(write("refused.zip", content), replace=True)[0].failure


@pytest.mark.parametrize(
    ("files", "warning"),
    [
        ({"a_zip": BOMB}, "within a.zip were not read. a.zip unpacks to 60,000 bytes"),
        (
            {"a_txt": b"x" * 30_000, "b_zip": zipped({"c.txt": "y" * 30_000})},
            "over the limit of 50,000 bytes",
        ),
        (
            {"a_zip": zipped({"b.zip": zipped({"c.txt": "Deep."})})},
            '2 files within each other were not read: "a.zip/b.zip/c.txt"',
        ),
        (
            {"a_zip": zipped({"b.txt": "B.", "c.txt": "C."}), "d_txt": b"D."},
            '3 in one document were not read: "d.txt"',
        ),
        ({"a_pdf": PRICES, "b_pdf": PRICES}, '"b.pdf" was not read. It passes the limit of 3 pages'),
        (WORDY, '"b.txt" was not read. It passes the limit of 35,000 characters'),
    ],
    ids=range(6),
)
def test_what_passes_a_limit_within_a_mail_is_named_and_the_mail_goes_in(strict, write, files, warning):
    (document,) = strict.add(write("limited.eml", mail(**files).as_bytes()), replace=True)

    assert (document.status, document.failure) == ("ready", None)
    assert warning in " ".join(document.warnings)


NAMES = [
    "../../up",
    "/etc/abs",
    "C:\\win\\path",
    'quo"te',
    "Gebühr",
    "same",
    "same",
    "a/b/c",
    "x" * 300,
    "new\nline",
]


def nested(chance, facts, depth=0):
    """A container of any kind. Each text in it holds a fact of its own, which is added to `facts`."""
    files = []
    for _ in range(chance.randint(1, 3)):
        if depth < 2 and chance.random() < 0.4:
            suffix, content = nested(chance, facts, depth + 1)
        else:
            facts.append(fact := f"Berth {len(facts) + 100} is free.")
            kinds = {".txt": fact.encode(), ".pdf": text_pdf("", fact), ".docx": docx(paragraph(fact))}
            suffix, content = chance.choice(list(kinds.items()))
        files.append((chance.choice(NAMES) + suffix, content))
    suffix, packed = chance.choice([".zip", ".eml", ".pdf"]), io.BytesIO()
    message, writer = mail(), PdfWriter(clone_from=io.BytesIO(text_pdf("Cover.")))
    with ZipFile(packed, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
            message.add_attachment(content, "application", "octet-stream", filename=name.replace("\n", ""))
            writer.add_attachment(name, content)
    writer.write(pdf := io.BytesIO())
    return suffix, {".zip": packed.getvalue(), ".eml": message.as_bytes(), ".pdf": pdf.getvalue()}[suffix]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_every_file_of_a_seeded_nest_is_read_once_and_no_name_reaches_the_disk(library, write, tmp_path):
    for seed in range(12):
        suffix, content = nested(random.Random(seed), facts := [])

        (document,) = library.add(write(f"nest{suffix}", content))

        pages, chunks = library.pages(document.name), library.chunks(document.name)
        text = "".join(page.text for page in pages)
        assert ([text.count(each) for each in facts], document.warnings) == ([1] * len(facts), []), seed
        assert all(page.page_number in (None, at) for at, page in enumerate(pages, 1))
        for chunk in chunks:
            assert text[chunk.start_position : chunk.end_position] == chunk.content
            assert chunk.content.count(" is free") <= 1
        for page in (each for each in pages if each.page_number and "free" in each.text):
            excerpt = library.open(document.name).excerpt(page.start_position, page.end_position - 1)
            assert (excerpt.attachment_page, excerpt.boxes[0].page_number) == (2, page.page_number)
    assert not [each for each in tmp_path.rglob("*") if each.stem in ("up", "abs", "same", "c", "Gebühr")]
