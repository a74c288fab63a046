"""Every format gives the same typed table, and a file's look does not mislead."""

from datetime import date
from decimal import Decimal
from email.message import EmailMessage
from io import BytesIO
from zipfile import ZipFile

import pytest
import xlsxwriter
from openpyxl.styles import Font
from pptx import Presentation

from pincite.tables.building import build_tables
from tests.support.catalogues import laid_out_pdf
from tests.support.office import docx, read, saved, table, workbook, zipped

ROWS = [["Depot", "Crates", "Opened"], ["Leith", "1,250", "25/03/2031"], ["Wick", "12.5", "04/07/2031"]]
HTML = "<table>" + "".join(f"<tr>{''.join(f'<td>{c}</td>' for c in row)}</tr>" for row in ROWS) + "</table>"


def typed(name, content):
    """Each table, with its rows."""
    document = read(name, content)
    tables, parts = build_tables(document.map, document.pages)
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

    assert "The bond is 2,400 euros." in document.pages[0].text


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


def markdown(lines):
    header, *rows = (f"|{line}|" for line in lines.split(";"))
    return "\n".join([header, "|-" * (header.count("|") - 1) + "|", *rows])


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("１４１０．５０", Decimal("1410.5")),
        ("－￥１，２００，０００", -1_200_000),
        ("١٢٫٥", Decimal("12.5")),
        ("２０３１年３月５日", date(2031, 3, 5)),
        ("(5)", -5),
        ("$(5)", -5),
        ("12 (5)", 12),
        ("\u20115", -5),
        ("1.200,- €", 1200),
        ("₺40", 40),
        ("\\$7", 7),
        ("_7_", 7),
        ("+442079460000", "+442079460000"),
        ("192.168.100.200", "192.168.100.200"),
    ],
)
def test_a_value_is_read_however_it_is_written(cell, value):
    assert values("a.md", markdown(f"Depot|Value;Leith|{cell}")) == [[["Leith", value]]]


def test_numbers_in_brackets_that_count_the_rows_are_no_losses():
    assert values("a.md", markdown("Step|Do;(1)|Mix;(2)|Bake")) == [[["(1)", "Mix"], ["(2)", "Bake"]]]


def test_a_list_among_words_settles_no_other_columns_decimal_mark():
    ((_, rows),) = typed("a.md", markdown("Part|Bays|Cost;Rope|1,2|1,200;Oar|all|5;Sail|none|6;Mast|aft|7"))

    assert (rows[0].cells[2].value, rows[0].cells[2].is_ambiguous) == (1200, True)


@pytest.mark.parametrize(
    ("lines", "kinds"),
    [
        ("Firm|Sales;Shell|400;Total|300;Eni|200", "bbb"),
        ("Name|Score;Ann|10;Bo|20;Cy|60;Total|90;Average|30;Max|60", "bbbttt"),
        ("Name|Score;Ann|10;Bo|20;Max|20", "bbb"),
        ("Rating|Votes;Best|10;Good|20;Average|15;Poor|3", "bbbb"),
        ("Region|Sales;All regions|30;North|10;South|20", "tbb"),
        ("Shop|Sales;Ash|10;Elm|20;All Saints|45", "bbb"),
        ("Region|Sales;North|110;South|200;East|305;World|615", "bbbt"),
        ("Item|Cost;Rope|10;Oar|20;Carried forward|30;Brought forward|30;Sail|5", "bbttb"),
        ("Имя|Сумма;Аня|10;Боря|20;Итого|30", "bbt"),
        ("Cost|Item;10|Rope;20|Oar;30|Total", "bbt"),
        ("Item|Cost;Rope|0;Oar|0;Total|0", "bbt"),
        ("Pack|Grams|Cents;Small|100|150;Medium|200|300;Large|300|450", "bbb"),
        ("Item|Cost;Rope|1;Oar|2;Marlinspike|", "bbb"),
        ("Item|Cost;Rope|1;Item|Cost;Oar|2", "bhb"),
        ("Item|Cost;Rope|1;Mast|;Oar|2;Total|3", "bbbt"),
    ],
)
def test_a_rows_kind_rests_on_its_figures_as_well_as_its_name(lines, kinds):
    ((_, rows),) = typed("a.csv", lines.replace(";", "\n"))

    assert "".join(row.kind[0] for row in rows) == kinds


@pytest.mark.parametrize(("first", "kinds"), [(5, "tbbtbb"), (100, "bbbbbb")])
def test_bold_rows_are_totals_only_if_they_add_up_those_below(first, kinds):
    book = workbook(["Name", "Cost"], *map(list, zip("abcdef", [first, 2, 3, 70, 4, 9], strict=True)))
    for row in (1, 2, 5):
        for cell in book.active[row]:
            cell.font = Font(bold=True)

    ((_, rows),) = typed("a.xlsx", saved(book))

    assert "".join(row.kind[0] for row in rows) == kinds


def test_the_names_of_an_invoices_totals_leave_their_column_one_of_figures():
    ((found, _),) = typed("a.csv", "Item,Count,Price,Amount\nRope,2,10,20\n,,Subtotal,20\n,,Total,20\n")

    assert found.columns[2].type == "number"


@pytest.mark.parametrize("cells", [[4, "n/a", 5], [date(2031, 1, 2)] * 3, [True, False, True], [2030] * 3])
def test_two_columns_have_a_header_if_a_word_stands_over_values_of_one_type(cells):
    book = workbook(["Depot", "Value"], *([f"D{at}", cell] for at, cell in enumerate(cells)))

    ((found, _),) = typed("a.xlsx", saved(book))

    assert (found.header, found.row_count) == ("Depot\tValue", 3)


@pytest.mark.parametrize("code", ["#,##0,", '0.0,,"M"'])
def test_a_format_that_divides_gives_no_value_a_scale(code):
    book = workbook(["Sales (in thousands)"], ["Shop", "Sales"], ["Ash", 1234567], ["Elm", 400], ["Oak", 0])
    for cell in book.active["B"][2:]:
        cell.number_format = code

    ((_, rows),) = typed("a.xlsx", saved(book))

    assert [row.cells[1][3:6] for row in rows] == [(1234567, "", 0), (400, "", 0), (0, "", 0)]


def test_figures_typed_as_text_in_a_workbook_settle_their_own_decimal_mark():
    book = workbook(["Shop", "Sales"], ["Ash", "1.234,50"], ["Elm", "2.500"], ["Oak", 12.5])

    assert [row[1] for row in values("a.xlsx", saved(book))[0]] == [1234.5, 2500, 12.5]


def test_a_merged_figure_keeps_its_value_and_is_said_to_count_in_each_row():
    book = workbook(["Part", "Size", "Cost"], ["Rope", "S", 10.25], ["Rope", "L"], ["Oar", "S", 5])
    book.active["C2"].number_format = "0"
    book.active.merge_cells("C2:C3")

    ((found, rows),) = typed("a.xlsx", saved(book))

    assert [row.cells[2].value for row in rows] == [10.25, 10.25, 5]
    assert found.warnings == ['In "Cost", a figure is merged over several cells, and counts in each.']


@pytest.mark.parametrize(
    ("content", "scales"),
    [
        (markdown("Land|Cases per million|People in thousands|Towns;Mu|1|2|3"), [0, 3, 0]),
        ("Results (in millions)\n\n" + markdown("Firm|Year|Sales;Ash|2030|4"), [0, 6]),
    ],
)
def test_a_scale_is_not_that_of_a_rate_a_year_or_a_neighbour(content, scales):
    ((found, _),) = typed("a.md", content)

    assert [each.scale for each in found.columns[1:]] == scales


def test_a_table_that_its_total_ends_high_on_a_page_does_not_run_on(library, write):
    page = [
        ["Depot", "Crates", "Sacks"],
        *([name, "2", "3"] for name in ("Leith", "Wick", "Tain")),
        ["Total", "6", "9"],
    ]
    library.add(write("a.pdf", printed(page, [page[0], ["Ayr", "7", "8"], ["Oban", "1", "4"]])))

    assert [each.row_count for each in library.tables("a.pdf")] == [4, 2]
