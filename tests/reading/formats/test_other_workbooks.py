""".xls, .xlsb and .ods files: the same sheet in each."""

from datetime import date
from decimal import Decimal

import pytest
import xlwt

from pincite.errors import DocumentError
from pincite.tables.building import build_tables
from tests.support.formats import binary_workbook, open_cell, open_row, open_workbook, record
from tests.support.office import read, saved, texts

HEADER = ("Route", "Full", "Since", "Fare", "Cost")
ROWS = (("North", 0.1256, 45356, 1234.567, 7), ("Secret", 0.5, 45357, 1, 7), ("South", 1, 45358, -5, 7))
"""From B3. The row of "Secret" and the column of costs are hidden."""
EUROS = '"€"#,##0.00'


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Fares")
    styles = [xlwt.easyxf(num_format_str=each) for each in ("General", "0.0%", "M/D/YY", EUROS, "General")]
    for row, values in enumerate((HEADER, *ROWS), start=2):
        for column, (value, style) in enumerate(zip(values, styles, strict=True), start=1):
            sheet.write(row, column, value, style)
    sheet.row(4).hidden = sheet.col(5).hidden = True
    book.add_sheet("Draft").visibility = 1
    return saved(book)


def xlsb():
    styles = [record(44, "H", 164, text="0.0%"), record(44, "H", 165, text=EUROS), record(617, "I", 5)]
    styles += [record(47, "5H", 0, each, 0, 0, 0) for each in (0, 164, 14, 165, 0)]
    records = [record(60, "4IH", 5, 5, 0, 0, 1)]
    for row, values in enumerate((HEADER, *ROWS), start=2):
        records.append(record(0, "IIHH", row, 0, 300, 0x1000 * (row == 4)))
        records += [
            record(6, "II", at + 1, at, text=each)
            if isinstance(each, str)
            else record(5, "IId", at + 1, at, each)
            for at, each in enumerate(values)
        ]
    return binary_workbook(*records, styles=b"".join(styles))


def ods():
    def row(route, share, day, fare, attributes=""):
        return open_row(
            "<table:table-cell/>",
            open_cell(route),
            open_cell(f"{share:.1%}", f'office:value-type="percentage" office:value="{share}"'),
            open_cell(f"03/0{day}/24", f'office:value-type="date" office:date-value="2024-03-0{day}"'),
            open_cell(
                f"€{fare:,.2f}".replace("€-", "-€"), f'office:value-type="currency" office:value="{fare}"'
            ),
            open_cell("7"),
            attributes=attributes,
        )

    empty = '<table:table-cell table:number-columns-repeated="16384"/>'
    return open_workbook(
        '<table:table-column table:number-columns-repeated="5"/>',
        '<table:table-column table:visibility="collapse"/>',
        open_row(empty, attributes='table:number-rows-repeated="2"'),
        open_row("<table:table-cell/>", *map(open_cell, HEADER)),
        row("North", 0.1256, 5, 1234.567),
        row("Secret", 0.5, 6, 1, 'table:visibility="filter"'),
        row("South", 1, 7, -5),
        open_row(empty, attributes='table:number-rows-repeated="1048570"'),
        more='<table:table table:name="Draft" table:style-name="hidden"/>',
    )


@pytest.mark.parametrize("make", [xls, xlsb, ods])
def test_a_sheet_has_its_addresses_its_own_values_and_nothing_hidden(make):
    document = read(f"a.{make.__name__}", make())

    assert texts(document) == [
        "Route\tFull\tSince\tFare\nNorth\t12.6%\t2024-03-05\t€1,234.57\nSouth\t100.0%\t2024-03-07\t-€5.00"
    ]
    (region,) = document.pages[0].regions
    assert (document.pages[0].sheet, region.rows, region.columns) == ("Fares", [3, 4, 6], [2, 3, 4, 5])
    (table,), (part,) = build_tables(document.map, document.pages)
    assert [cell.value for cell in part.row(0, table).cells] == [
        *("North", Decimal("12.56"), date(2024, 3, 5), Decimal("1234.567"))
    ]
    assert [column.unit for column in table.columns] == ["", "%", "", "€"]
    assert document.warnings == [
        'Hidden sheets were left out: "Draft".',
        'What is hidden in row 5 of sheet "Fares" was left out.',
        'What is hidden in column F of sheet "Fares" was left out.',
    ]


@pytest.mark.parametrize("make", [xls, xlsb, ods])
def test_too_many_cells_are_refused(make):
    with pytest.raises(DocumentError, match="more cells than the limit of 10"):
        read(f"a.{make.__name__}", make(), max_cells=10)


def test_a_cell_repeated_over_the_whole_sheet_stops_at_the_limit():
    cell = open_cell("1", 'table:number-columns-repeated="16384"')
    with pytest.raises(DocumentError, match="more cells"):
        read(
            "a.ods",
            open_workbook(open_row(cell, attributes='table:number-rows-repeated="1048576"')),
            max_cells=99,
        )


def test_struck_and_raised_text_in_an_xls_cell():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Fares")
    runs = [
        "Holds ",
        ("99", xlwt.easyfont("struck_out on")),
        "10",
        ("3", xlwt.easyfont("escapement superscript")),
    ]
    sheet.write_rich_text(0, 0, runs)
    sheet.write(1, 0, "Withdrawn", xlwt.easyxf("font: struck_out on"))

    document = read("a.xls", saved(book))

    assert texts(document) == ["Holds 10³"]
    assert document.warnings == ['Struck-through text was left out of rows 1-2 of sheet "Fares".']


def test_an_ods_comment_stands_apart_and_a_formula_without_a_result_says_so():
    comment = "<office:annotation><dc:creator>Ada</dc:creator><text:p>Dear</text:p></office:annotation>"
    cells = f"<table:table-cell>{comment}<text:p>Oak</text:p></table:table-cell>"

    document = read("a.ods", open_workbook(open_row(cells, '<table:table-cell table:formula="of:=1+1"/>')))

    assert texts(document) == ["Oak\t(not calculated)", "Comment by Ada on A1: Dear"]
    assert "no saved result" in document.warnings[0]


def test_an_ods_cell_keeps_a_sign_that_only_its_colour_shows_and_an_odd_one_costs_no_other():
    cells = [
        open_cell(text, f'office:value-type="float" office:value="{value}"')
        for text, value in (("$850.00", "-850"), ("(3)", "-3"))
    ]
    cells.append(open_cell("7", 'table:number-rows-spanned="two"'))
    document = read("a.ods", open_workbook(open_row(*cells)))
    assert texts(document) == ["-$850.00\t(3)"]
    assert 'cell C1 on sheet "Fares"' in document.warnings[0]


def test_a_damaged_xls_sheet_is_named_and_the_next_is_read():
    book = xlwt.Workbook()
    book.add_sheet("Old").write(0, 0, "Lost")
    book.add_sheet("Ticks").write(0, 0, "ü", xlwt.easyxf("font: name Wingdings"))
    sheet_start = b"\x09\x08\x10\x00\x00\x06\x10\x00"

    document = read("a.xls", saved(book).replace(sheet_start, bytes(8), 1))

    assert texts(document) == ["✓"]
    assert 'on sheet "Old"' in document.warnings[0]
