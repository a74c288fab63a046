"""Writes the guides' invented PDFs and workbook. Run `python -m examples.make_samples`."""

from datetime import date
from pathlib import Path

import openpyxl
from reportlab.lib.pagesizes import A4
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate, Table

from examples.make_catalogue import BODY, HEADING, TABLE_STYLE, TITLE

HERE = Path(__file__).parent
NOTICE = "This document is invented, and was made to try Pincite on."

# A company's business, its main risk, its dividend in cents, and its accounts for 2024 and 2023.
COMPANIES = {
    "Brackwater Ferries": (
        "Brackwater Ferries carries passengers and freight between five island ports. "
        "The company had 1,240 employees at the end of 2024. Its fleet has 14 vessels.",
        "Fuel is our largest cost. A rise of 10% in the price of fuel would cut net income by $6 million.",
        42,
        {"Revenue": (412, 371), "Operating costs": (364, 338), "Net income": (36, 24)},
    ),
    "Ostrand Glass": (
        "Ostrand Glass makes bottles and jars for the food industry. "
        "The company had 2,875 employees at the end of 2024. It runs three furnaces.",
        "Two customers buy 46% of our output. The contract with the larger one ends in June 2026.",
        18,
        {"Revenue": (958, 1004), "Operating costs": (881, 902), "Net income": (57, 76)},
    ),
    "Tillery Seeds": (
        "Tillery Seeds breeds and sells vegetable seed. "
        "The company had 430 employees at the end of 2024. It sells in 22 countries.",
        "A drought in our growing regions could destroy up to a third of a year's harvest.",
        25,
        {"Revenue": (187, 163), "Operating costs": (158, 143), "Net income": (22, 15)},
    ),
}

ORDERS = [
    (1001, date(2025, 1, 9), "North", "Armchair", 1780),
    (1002, date(2025, 1, 17), "South", "Corner sofa", 3450),
    (1003, date(2025, 1, 28), "North", "Round table", 980),
    (1004, date(2025, 2, 4), "West", "Double bay", 1830),
    (1005, date(2025, 2, 12), "South", "Six-seat table", 1320),
    (1006, date(2025, 2, 25), "North", "Three-seat sofa", 2080),
    (1007, date(2025, 3, 6), "West", "Desk bay", 940),
    (1008, date(2025, 3, 19), "South", "Extending table", 1950),
]

OLD_TERMS = {
    "Payment": "Invoices are due within 30 days. Late payments bear interest at 8% a year.",
    "Delivery": "We deliver to the ground floor. We take the packaging away at no charge.",
    "Warranty": "The warranty lasts 24 months. It covers the frame and the fittings.",
}
NEW_TERMS = {
    "Payment": "Invoices are due within 30 days. Late payments bear interest at 8% a year.",
    "Delivery": "We deliver to the ground floor.",
    "Warranty": "The warranty lasts 12 months. It covers the frame and the fittings. "
    "Claims must be made in writing.",
}


def write_pdf(name: str, title: str, story: list[Flowable]) -> None:
    opening = [Paragraph(title, TITLE), Paragraph(NOTICE, BODY)]
    SimpleDocTemplate(str(HERE / name), pagesize=A4, title=title, invariant=True).build(opening + story)


def section(heading: str, text: str) -> list[Flowable]:
    return [Paragraph(heading, HEADING), Paragraph(text, BODY)]


def write_filings() -> None:
    for company, (business, risk, dividend, accounts) in COMPANIES.items():
        rows = [[label, *(f"{each:,}" for each in years)] for label, years in accounts.items()]
        table = Table(
            [["$ millions", "2024", "2023"], *rows], [180, 70, 70], style=TABLE_STYLE, hAlign="LEFT"
        )
        story = [*section("Business", business), PageBreak(), *section("Risk factors", risk), PageBreak()]
        story += [Paragraph("Income statement", HEADING), table]
        story += section("Dividend", f"The board proposes a dividend of {dividend} cents a share.")
        write_pdf(f"filings/{company.split()[0].lower()}-2024.pdf", f"{company} annual report 2024", story)


def write_orders() -> None:
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Orders"
    for row in [["Invented orders"], ["Order", "Date", "Region", "Item", "Amount (EUR)"], *ORDERS]:
        sheet.append(row)
    sheet.append(["Total", None, None, None, sum(order[-1] for order in ORDERS)])
    workbook.save(HERE / "orders.xlsx")


def write_terms() -> None:
    for year, terms in (("2024", OLD_TERMS), ("2025", NEW_TERMS)):
        story = [part for heading, text in terms.items() for part in section(heading, text)]
        if year == "2025":
            story.insert(-2, PageBreak())
        write_pdf(f"terms/{year}/terms.pdf", "Terms of sale", story)


if __name__ == "__main__":
    write_filings()
    write_orders()
    write_terms()
