"""How cost grows with the number of files and with the length of one. Linux only: it reads /proc."""

import argparse
import os
import random
import tempfile
from pathlib import Path

import pypdfium2
import xlsxwriter

from benchmarks.ingest import run

FEW_FILES, MANY_FILES = 1_000, 10_000
FEW_ROWS, MANY_ROWS = 10_000, 100_000
LONG_PAGES = 10_000
CORES = 2
_WORDS_IN_A_FILE = 120


def write_notes(folder: Path, count: int) -> None:
    chooser = random.Random(count)
    vocabulary = ["".join(chooser.choices("aeioubdgklmnprst", k=6)) for _ in range(5_000)]
    for number in range(count):
        path = folder / f"shelf-{number % 7}" / f"note-{number}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"Note {number}. {' '.join(chooser.choices(vocabulary, k=_WORDS_IN_A_FILE))}.\n")


def costs(count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        write_notes(Path(folder), count)
        commands = {
            "`add`": ["add", folder],
            "`add` again, unchanged": ["add", folder],
            "`ask`, with no answer": ["ask", "Who painted the chapel ceiling?"],
            "`check`": ["check", "The chapel ceiling was painted in 1512."],
            "`backup`": ["backup", Path(folder, "backup.zip")],
        }
        return {
            name: run(["-m", "pincite", *arguments], home, CORES).cpu_seconds
            for name, arguments in commands.items()
        }


def report_files(few: int, many: int) -> None:
    small, large = costs(few), costs(many)
    print(f"| CPU seconds | {few:,} files | {many:,} files | Ratio |\n|---|---|---|---|")
    for name in small:
        print(f"| {name} | {small[name]:.1f} | {large[name]:.1f} | {large[name] / small[name]:.1f}× |")


def report_long_file(filings: Path, pages: int) -> None:
    """Whole filings one after another, and the first ones again once they run out."""
    merged = pypdfium2.PdfDocument.new()
    while len(merged) < pages:
        for source in map(pypdfium2.PdfDocument, sorted(filings.glob("*.pdf"))):
            if wanted := list(range(min(len(source), pages - len(merged)))):
                merged.import_pages(source, wanted)
    with tempfile.TemporaryDirectory() as folder:
        merged.save(path := Path(folder, "long.pdf"))
        merged.close()
        peak = run(["-m", "pincite", "add", path], str(Path(folder, "home")), CORES).peak_megabytes
        size = path.stat().st_size / 1e6
    print(f"\nOne file of {pages:,} pages ({size:.0f} MB): the largest process peaked at {peak:,.0f} MB.")


def write_sheet(path: Path, rows: int) -> None:
    """Ten columns of orders, with shared strings and number formats as Excel saves them."""
    chooser = random.Random(rows)
    words = ["".join(chooser.choices("aeioubdgklmnprst", k=6)) for _ in range(5_000)]
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for columns, code in (("E:E", "yyyy-mm-dd"), ("G:H", "$#,##0.00"), ("I:I", "0.0%")):
            sheet.set_column(columns, None, book.add_format({"num_format": code}))
        sheet.write_row(
            0, 0, [*("Order", "Buyer", "Town", "Item", "Date"), *("Count", "Price", "Sum", "Tax", "Note")]
        )
        for row in range(1, rows + 1):
            count, price = chooser.randint(1, 99), chooser.uniform(1, 900)
            figures = [45_000 + row % 700, count, price, count * price, chooser.random() / 4]
            note = " ".join(chooser.choices(words, k=3))
            sheet.write_row(row, 0, [f"PO-{row}", *chooser.choices(words, k=3), *figures, note])


def report_sheets(few: int, many: int) -> None:
    print("\n| Rows | CPU seconds | Largest process, MB |\n|---|---|---|")
    for rows in (few, many):
        with tempfile.TemporaryDirectory() as folder:
            write_sheet(path := Path(folder, "orders.xlsx"), rows)
            cost = run(["-m", "pincite", "add", path], str(Path(folder, "home")), CORES)
            print(f"| {rows:,} | {cost.cpu_seconds:.1f} | {cost.peak_megabytes:,.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=["files", "pages", "rows"])
    arguments = parser.parse_args()
    os.environ.pop("PINCITE_URL", None)
    if arguments.only in (None, "files"):
        report_files(FEW_FILES, MANY_FILES)
    if arguments.only in (None, "rows"):
        report_sheets(FEW_ROWS, MANY_ROWS)
    if arguments.only in (None, "pages"):
        report_long_file(arguments.data / "financebench" / "pdfs", LONG_PAGES)


if __name__ == "__main__":
    main()
