"""Draws catalogue.pdf, an invented furniture catalogue. Run it with the development environment's Python."""

from pathlib import Path

from reportlab.lib import colors
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

INK = colors.HexColor("#23403b")
COVER = ParagraphStyle("cover", fontName="Helvetica-Bold", fontSize=38, leading=46, textColor=INK)
TITLE = ParagraphStyle("title", COVER, fontSize=26, leading=32, spaceAfter=14)
HEADING = ParagraphStyle("heading", COVER, fontSize=14, leading=18, spaceBefore=18, spaceAfter=8)
BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=11, leading=16, spaceAfter=10)
TABLE_STYLE = [
    ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 10),
    ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
    ("LINEBELOW", (0, 0), (-1, -1), 0.4, INK),
    ("TOPPADDING", (0, 0), (-1, -1), 6),
    ("BOTTOMPADDING", (0, 0), (-1, -1), 6),
]
FRONT_PAGES = 2
COLUMNS = ["Model", "Width (cm)", "Depth (cm)", "Height (cm)", "Weight (kg)", "Price (EUR)"]

# A range's name, its description, its sizes, and how to care for it.
RANGES = [
    (
        "MAISON",
        [
            "MAISON is a deep, low sofa for rooms where people stay a while. Its frame is kiln-dried beech, "
            "joined with dowels and corner blocks, and it stands on solid oak legs.",
            "The seat cushions are cold-cured foam wrapped in duck feathers. Choose from twelve linen "
            "colours or four wool weaves. The frame is guaranteed for 15 years.",
        ],
        [
            ["Armchair", "96", "98", "78", "31", "890"],
            ["Two-seat sofa", "178", "98", "78", "52", "1,640"],
            ["Three-seat sofa", "226", "98", "78", "67", "2,080"],
            ["Corner sofa", "284", "212", "78", "118", "3,450"],
        ],
        "All covers come off. Wash linen covers at 30 °C and put them back while slightly damp. "
        "Wool covers must be dry-cleaned. Turn the cushions once a week.",
    ),
    (
        "FJORD",
        [
            "FJORD is a dining table cut from solid ash, with a top that is 28 mm thick. The legs sit at "
            "the very corners, so that nobody has to straddle one.",
            "The extending model hides two leaves under its top and seats up to twelve people. "
            "One person can open it in under a minute.",
        ],
        [
            ["Round table", "120", "120", "74", "34", "980"],
            ["Six-seat table", "190", "92", "74", "49", "1,320"],
            ["Extending table", "290", "92", "74", "76", "1,950"],
        ],
        "Oil the top twice a year with hard-wax oil. Wipe up wine and coffee at once. "
        "Keep the table at least 60 cm away from radiators.",
    ),
    (
        "ATELIER",
        [
            "ATELIER is a wall-mounted shelving system in powder-coated steel and birch plywood. "
            "Shelves hook into the uprights without tools, at steps of 32 mm.",
            "Each shelf carries 35 kg when the uprights are fixed to masonry. On plasterboard, "
            "the limit is 12 kg a shelf.",
        ],
        [
            ["Single bay", "82", "30", "196", "19", "340"],
            ["Double bay", "162", "30", "196", "35", "610"],
            ["Desk bay", "82", "56", "196", "24", "470"],
        ],
        "Dust with a dry cloth. Check the wall screws after the first month, and then once a year.",
    ),
]

TERMS = {
    "Delivery": "Sofas are made to order and arrive in six to eight weeks. Tables and shelving leave our "
    "workshop within ten working days. Delivery is free on orders over 1,500 euros; "
    "below that it costs 59 euros.",
    "Returns": "You may return any standard item within 45 days of delivery, and we collect it at no charge. "
    "Items covered in a fabric of your own cannot be returned.",
}


def sizes(rows: list[list[str]]) -> Table:
    return Table([COLUMNS, *rows], colWidths=[94, *[69] * 5], style=TABLE_STYLE, hAlign="LEFT")


def story() -> list[Flowable]:
    contents = [f"{name} {'. ' * 30}{1 + 2 * at}" for at, (name, *_) in enumerate(RANGES)]
    flow = [Spacer(0, 220), Paragraph("Larkmoor Furniture", COVER), Paragraph("Spring catalogue", HEADING)]
    flow += [Paragraph("An invented catalogue, made to try Pincite on.", BODY), PageBreak()]
    flow += [Paragraph("Contents", TITLE), *(Paragraph(line, BODY) for line in contents), PageBreak()]
    for name, description, rows, care in RANGES:
        flow += [Paragraph(name, TITLE), *(Paragraph(text, BODY) for text in description), PageBreak()]
        flow += [Paragraph("Sizes and prices", HEADING), sizes(rows)]
        flow += [Paragraph("Care", HEADING), Paragraph(care, BODY), PageBreak()]
    flow.append(Paragraph("Ordering", TITLE))
    for heading, text in TERMS.items():
        flow += [Paragraph(heading, HEADING), Paragraph(text, BODY)]
    return flow


def footer(canvas: Canvas, document: SimpleDocTemplate) -> None:
    if document.page > FRONT_PAGES:
        canvas.setFont("Helvetica", 9)
        canvas.drawString(78, 40, "Larkmoor Furniture · Spring catalogue")
        canvas.drawRightString(A4[0] - 78, 40, str(document.page - FRONT_PAGES))


if __name__ == "__main__":
    path = str(Path(__file__).with_name("catalogue.pdf"))
    template = SimpleDocTemplate(
        path, pagesize=A4, title="Larkmoor Furniture spring catalogue", invariant=True
    )
    template.build(story(), onLaterPages=footer)
