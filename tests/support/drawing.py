"""PDFs drawn piece by piece, with places in points from the top left, and a short way to read them."""

import io
import re
import zlib

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from pincite.adapters.pdfium.engine import open_pdf
from pincite.reading.assembly import assemble
from pincite.reading.extraction import extract_pages
from pincite.reading.previews import page_png
from pincite.settings.limits import Limits

WIDTH, HEIGHT = 600, 800
BOLD = "Helvetica-Bold"
PROSE = (
    "The harbour master keeps a record of every vessel that enters the basin and of the goods which it "
    "carries, so that dues can be reckoned at the end of each month and disputes settled without delay "
    "by those who were not there to see the cargo come ashore."
)


class Drawing:
    def __init__(self, **options):
        self._buffer = io.BytesIO()
        self.canvas = Canvas(self._buffer, pagesize=(WIDTH, HEIGHT), invariant=True, **options)

    def text(self, x, y, text, size=10, font="Helvetica", align="left"):
        """`y` is the baseline."""
        self.canvas.setFont(font, size)
        draw = {"left": "drawString", "right": "drawRightString", "centre": "drawCentredString"}[align]
        getattr(self.canvas, draw)(x, HEIGHT - y, text)
        return self

    def paragraph(self, x, y, text=PROSE, width=460):
        for at, line in enumerate(simpleSplit(text, "Helvetica", 10, width)):
            self.text(x, y + 12 * at, line)
        return self

    def row(self, y, label, *figures, font="Helvetica"):
        """A label at the margin, and figures that end at 360, 450 and 540."""
        self.text(60, y, label, font=font)
        for x, figure in zip((360, 450, 540), figures, strict=False):
            if figure.startswith("$ "):
                self.text(x - 60, y, "$")
            self.text(x, y, figure.removeprefix("$ "), font=font, align="right")
        return self

    def grid(self, xs, ys):
        self.canvas.grid(xs, [HEIGHT - y for y in ys])
        return self

    def image(self, picture, x=0, y=0, width=WIDTH, height=HEIGHT):
        self.canvas.drawImage(ImageReader(picture), x, HEIGHT - y - height, width, height)
        return self

    def page(self):
        self.canvas.showPage()
        return self

    def pdf(self):
        self.canvas.save()
        return self._buffer.getvalue()


def scan(*lines):
    """A picture of a page with those lines on it."""
    picture = Image.new("L", (WIDTH * 2, HEIGHT * 2), "white")
    for at, line in enumerate(lines):
        ImageDraw.Draw(picture).text((140, 300 + 120 * at), line, "black", ImageFont.load_default(40))
    return picture


def written_pdf(*contents, characters=None, catalog="", resources="", page="", objects=()):
    """A PDF of those content streams, in which /F1 is Helvetica. `characters` says what its codes mean.

    `catalog`, `resources` and `page` are further entries, which may refer to `objects`, numbered from 5.
    """
    pairs = "".join(
        f"<{ord(code):02x}> <{text.encode('utf-16-be', 'surrogatepass').hex()}>\n"
        for code, text in (characters or {}).items()
    )
    codes = "1 begincodespacerange <00> <ff> endcodespacerange"
    mapping = f"{codes} {len(characters or ())} beginbfchar\n{pairs}endbfchar"
    kids = " ".join(f"{5 + len(objects) + 2 * at} 0 R" for at in range(len(contents)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>".encode(),
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica%s>>" % (b"/ToUnicode 4 0 R" if characters else b""),
        stream(mapping.encode()),
        *objects,
    ]
    for content in contents:
        entries = f"/Parent 2 0 R/MediaBox[0 0 {WIDTH} {HEIGHT}]/Resources<</Font<</F1 3 0 R>>{resources}>>"
        objects += [
            f"<</Type/Page{entries}{page}/Contents {len(objects) + 2} 0 R>>".encode(),
            stream(content),
        ]
    data, table = b"%PDF-1.7\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    return data + b"xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (
        size,
        table,
        size,
        len(data),
    )


def line(text, x=72, y=600, size=12):
    """Placed as in a PDF, from the bottom left."""
    return b"BT /F1 %g Tf %g %g Td (%s) Tj ET " % (
        size,
        x,
        y,
        re.sub(r"[()]", r"\\\g<0>", text).encode("latin-1"),
    )


def stream(content, entries=b""):
    packed = zlib.compress(content, 1)
    return b"<<%s/Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (entries, len(packed), packed)


def read_file(path, *, password=None, parts=(), ocr=None, layout=None, supplied=(), **limits):
    limits = Limits(**limits)
    with open_pdf(path, path.name, password, limits) as pdf:
        facts = pdf.facts()
        numbers = range(1, facts.page_count + 1)
        pages = extract_pages(pdf, numbers, limits=limits, ocr=ocr, layout=layout, supplied=supplied)
    return assemble(facts, pages, parts=parts)


def raw_pages(path, numbers, **limits):
    with open_pdf(path, path.name, None, Limits(**limits)) as pdf:
        return extract_pages(pdf, numbers, limits=Limits(**limits))


def picture_of(path, number, width, **limits):
    with open_pdf(path, path.name, None, Limits(**limits)) as pdf:
        return Image.open(
            io.BytesIO(page_png(pdf, path.name, number, width, Limits(**limits).max_page_pixels))
        )


def text_of(document):
    return "".join(page.text for page in document.pages)


def regions(page):
    """Each region's type and text."""
    return [
        (
            region.type,
            page.text[
                region.start_position - page.start_position : region.end_position - page.start_position
            ],
        )
        for region in page.regions
    ]


def tables(page):
    """Each table's description and rows of fields."""
    return [
        (region.table, [row.split("\t") for row in text.split("\n")])
        for region, (_, text) in zip(page.regions, regions(page), strict=True)
        if region.table
    ]
