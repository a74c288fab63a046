"""A library too large to be shown whole: a report with a chart, a long sheet and a handbook."""

import re

from pincite import Pincite
from tests.support.drawing import Drawing, scan
from tests.support.office import saved, workbook

RISKS = [
    f"{cause} could delay our sailings"
    for cause in ("Fog", "Ice", "Strikes", "Fuel prices", "Silt", "Storms")
]
CLAIMS = [[f"EX-{n}", "Chen" if n % 7 == 0 else "Dara", round(n * 1.1, 2)] for n in range(1, 501)]
CHENS_TOTAL = "19,681.20"
HANDBOOK = "\n\n".join(
    f"# {title}\n\n"
    + "\n\n".join(f"{title} rule {n} is kept by every deckhand on watch." for n in range(200))
    for title in ("Mooring", "Loading", "Cleaning")
)


def report_pdf():
    """Risks on pages 2 to 7, a table on 8, a picture without text on 9, and a note on 10."""
    drawing = Drawing().text(60, 80, "Harbour report", 20).paragraph(60, 140).page()
    drawing.text(60, 80, "Risk factors", 16, "Helvetica-Bold")
    for risk in RISKS:
        drawing.text(60, 130, f"{risk}.").paragraph(60, 170).paragraph(60, 330).page()
    drawing.text(60, 80, "Accounts", 16, "Helvetica-Bold").text(60, 120, "Cash flows (in millions)")
    drawing.row(150, "", "2021", "2020", "2019").row(170, "Sales", "9,000", "8,000", "8,000")
    drawing.row(190, "Dividends", "(570)", "(140)", "(100)").row(210, "Stock", "870", "810", "790").page()
    return drawing.image(scan("Ferries 62%")).page().text(60, 100, "The tariff is set by the port.").pdf()


def harbour_home(folder):
    sheet = saved(workbook(["Claim", "Person", "Amount"], *CLAIMS))
    files = {"report.pdf": report_pdf(), "claims.xlsx": sheet, "handbook.md": HANDBOOK.encode()}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    with Pincite(folder / "home", workers=1, ocr="off") as library:
        library.add([folder / name for name in files])
    return folder / "home"


def number_of(words, shown):
    """Of the last evidence that has the words."""
    pieces = re.split(r"^\[(\d+)\]", shown, flags=re.MULTILINE)
    return [number for number, text in zip(pieces[1::2], pieces[2::2], strict=True) if words in text][-1]
