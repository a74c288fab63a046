"""Every format gives the same typed table, and a file's look does not mislead."""

from datetime import date
from decimal import Decimal
from email.message import EmailMessage
from io import BytesIO
from zipfile import ZipFile

import pytest
import xlsxwriter
from pptx import Presentation

from pincite.tables.building import build_tables
from tests.support.catalogues import laid_out_pdf
from tests.support.office import docx, read, saved, table, workbook, zipped

ROWS = [["Depot", "Crates", "Opened"], ["Leith", "1,250", "25/03/2031"], ["Wick", "12.5", "04/07/2031"]]
HTML = "<table>" + "".join(f"<tr>{''.join(f'<td>{c}</td>' for c in row)}</tr>" for row in ROWS) + "</table>"


def typed(name, content):
    """Each table, with its rows."""
    document = read(name, content)
    tables, parts = build_tables(document.map, document.sheets)
    return [
        (table, [part.row(at, table) for part in parts if part.table == n for at in range(len(part.starts))])
        for n, table in enumerate(tables)
    ]


def values(name, content):
    return [[[cell.value for cell in row.cells] for row in rows] for _, rows in typed(name, content)]


def slides():
    deck = Presentation()
    grid = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_table(3, 3, 0, 0, 10**6, 10**6).table
    for row, texts in zip(grid.rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return saved(deck)


def mail():
    message = EmailMessage()
    message["From"] = "ann@example.com"
    message.set_content(HTML, subtype="html")
    return bytes(message)


def printed(*pages):
    return laid_out_pdf(
        [
            [(72 + 150 * c, 100 + 16 * r, 10, t) for r, row in enumerate(rows) for c, t in enumerate(row)]
            for rows in pages
        ]
    )


FILES = {
    "a.pdf": lambda: printed(ROWS),
    "a.docx": lambda: docx(table(*ROWS)),
    "a.pptx": slides,
    "a.xlsx": lambda: saved(
        workbook(ROWS[0], ["Leith", 1250, date(2031, 3, 25)], ["Wick", 12.5, date(2031, 7, 4)])
    ),
    "a.csv": lambda: "\n".join(";".join(row) for row in ROWS),
    "a.html": lambda: HTML,
    "a.eml": mail,
    "a.md": lambda: "\n".join(f"| {' | '.join(row)} |" for row in [ROWS[0], ["---"] * 3, *ROWS[1:]]),
    "a.txt": lambda: "\n".join("\t".join(row) for row in ROWS),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_values_and_each_cell_its_span(library, write, name):
    library.add(write(name, FILES[name]()))

    (found,) = library.tables(name)
    result = library.query(f"SELECT * FROM {found.name}")

    assert [each.type for each in found.columns] == ["text", "number", "date"]
    assert result.rows == [["Leith", 1250, "2031-03-25"], ["Wick", 12.5, "2031-07-04"]]
    (_, cell) = library.query(f"SELECT Crates FROM {found.name} WHERE rowid = 2").citations
    assert cell.quote == library.open(name).excerpt(cell.start_position, cell.end_position).quote == "12.5"


def test_a_table_that_runs_over_pages_is_one(library, write):
    rows = [[f"Depot {n}", str(n), str(2 * n)] for n in range(1, 81)]
    header = ["Depot", "Crates", "Sacks"]
    library.add(
        write("a.pdf", printed([header, *rows[:40]], [header, *rows[40:], ["Total", "3,240", "6,480"]]))
    )

    result = library.query("SELECT page(rowid), sum(Crates) FROM a_pdf GROUP BY 1")

    assert result.rows == [[1, 820], [2, 2420]]
    assert result.citations[0].reference == "a.pdf (pages 1-2)"


@pytest.mark.parametrize(
    ("cells", "expected", "doubt"),
    [
        (["1.250", "3,5"], [1250, Decimal("3.5")], ""),
        (["1.250", "0.435"], [Decimal("1.25"), Decimal("0.435")], ""),
        (["1.250", "2.500"], [Decimal("1.25"), Decimal("2.5")], "could be 1250"),
        (["04/07/2031", "12/25/2031"], [date(2031, 4, 7), date(2031, 12, 25)], ""),
        (["04/07/2031", "05/07/2031"], ["04/07/2031", "05/07/2031"], "day first or month first"),
        (["(370)", "–"], [-370, None], ""),
    ],
)
def test_a_column_settles_its_cells_or_says_that_it_cannot(cells, expected, doubt):
    ((found, rows),) = typed("a.csv", "Depot\tValue\n" + "".join(f"D{n}\t{c}\n" for n, c in enumerate(cells)))

    assert [row.cells[1].value for row in rows] == expected
    assert doubt in " ".join(found.warnings) if doubt else not found.warnings


def test_a_workbooks_value_wins_over_its_look():
    book = workbook(["Branch", "Profit", "Mass"], ["York", -850, 12.5], ["Hull", 1200.126, 3])
    for row in book.active["B2:C3"]:
        row[0].number_format, row[1].number_format = '"$"#,##0.00;[Red]"$"#,##0.00', "0.000"

    ((_, (york, hull)),) = typed("a.xlsx", saved(book))

    assert york.cells[1].text[0] in "-−"
    assert [york.cells[1].value, york.cells[2].value, hull.cells[1].value] == [
        -850,
        12.5,
        Decimal("1200.126"),
    ]


def test_a_formula_that_was_never_calculated_is_not_nought():
    with xlsxwriter.Workbook(content := BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Part", "Count", "Total"])
        sheet.write_row(1, 0, ["Washer", 40, "=B2*2"])

    assert values("a.xlsx", content.getvalue()) == [[["Washer", 40, None]]]


@pytest.mark.parametrize("number", [5, 7, 44])
def test_an_undeclared_currency_is_none_and_an_empty_fill_is_no_damage(number):
    book = workbook(["Part", "Price"], ["Rope", 1200])
    book.active["B2"].number_format = "0.00"
    with ZipFile(BytesIO(saved(book))) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    styles = members["xl/styles.xml"].replace('numFmtId="2"', f'numFmtId="{number}"')
    members["xl/styles.xml"] = styles.replace("</fills>", "<fill/></fills>")

    ((_, (row,)),) = typed("a.xlsx", zipped(members))

    assert (row.cells[1].value, row.cells[1].unit, "$" in row.cells[1].text) == (1200, "", False)


@pytest.mark.parametrize(
    ("content", "titles", "count"),
    [
        (
            "Stock list,Exported 2031-01-05,by Ann\nDepot,Crates,Sacks\nLeith,1,2\nWick,3,4\n",
            "Depot Crates Sacks",
            2,
        ),
        ("Plan,Price,Help\nOne,10,Mail\n,,\nTwo,Ask us,Phone\nThree,5,None\n", "Plan Price Help", 3),
        (
            "Depot,Notes,Crates\nLeith,dry; cold; dark,1\nWick,wet; warm\nTain,a; b; c,3\n",
            "Depot Notes Crates",
            3,
        ),
    ],
    ids=["a title", "an empty row", "semicolons in cells"],
)
def test_a_csv_file_has_the_header_that_a_reader_sees(content, titles, count):
    ((found, _),) = typed("a.csv", content)

    assert ([each.title for each in found.columns], found.row_count) == (titles.split(), count)


def test_a_csv_file_of_sentences_is_not_split_at_a_figures_comma():
    document = read("a.csv", "Rules\nThe bond is 2,400 euros.\nDoors close at ten.\nBins go on Monday.\n")

    assert "The bond is 2,400 euros." in document.sheets[0].text


def test_two_tables_of_plain_text_on_a_sheet_are_two():
    lines = [
        "Name Role Ship",
        "Ann Pilot Tern",
        "Bo Cook Skua",
        "",
        "Port Land Sea",
        "Leith Scotland North",
        "Kiel Germany Baltic",
    ]

    found = typed("a.xlsx", saved(workbook(*map(str.split, lines))))

    assert [each.header for each, _ in found] == ["Name\tRole\tShip", "Port\tLand\tSea"]


def test_a_table_in_a_cell_is_its_own_under_that_cells_row():
    inner = "<table><tr><th>Day</th><th>Price</th></tr><tr><td>Friday</td><td>{}</td></tr></table>"
    rows = "".join(
        f"<tr><td>{hall}</td><td>{inner.format(price)}</td></tr>"
        for hall, price in (("Ash", 40), ("Elm", 85))
    )

    _, *nested = typed("a.html", f"<table><tr><th>Hall</th><th>Rates</th></tr>{rows}</table>")

    assert [(found.title, own[0].cells[1].value) for found, own in nested] == [
        ("Ash › Rates", 40),
        ("Elm › Rates", 85),
    ]


def test_each_column_keeps_its_unit_and_scale():
    text = "Results (in millions)\n\n| | Sales | Margin | Staff (in 000's) |\n|-|-|-|-|\n"
    text += "| Coast | $900 | 4.0% | 12 |\n| Inland | 400 | 3.5 | 7 |"

    ((_, rows),) = typed("a.md", text)

    assert [(cell.unit, cell.scale) for cell in rows[1].cells[1:]] == [("$", 6), ("%", 0), ("", 3)]


def test_a_row_that_is_only_named_like_a_total_is_a_row():
    content = "Firm,Sales\nShell,400\nTotal Energies,300\nEni,200\nSubtotal,900\nOrlen,50\nTotal,950\n"

    ((_, rows),) = typed("a.csv", content)

    assert [row.label for row in rows if row.kind == "total"] == ["Subtotal", "Total"]
