from datetime import date
from io import BytesIO

import pytest
import xlsxwriter
from openpyxl.comments import Comment
from openpyxl.styles import Font

from pincite.errors import DocumentError
from pincite.reading.formats.office.number_formats import shown_number
from tests.support.office import edited, members_of, read, saved, tables, texts, workbook, zipped


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (-1234.5, "#,##0;(#,##0)", "(1,235)"),
        (-0.001, "0.0", "0.0"),
        (0.125, "0.0%", "12.5%"),
        (1599.99, '_("$"* #,##0.00_)', "$1,599.99"),
        (0, '#,##0;(#,##0);"–"', "–"),
        (1599.5, "#,##0.00\\ [$€-407]", "1,599.50 €"),
        (7_351_000, '0.0,,"m"', "7.4m"),
        (1500, '[>=1000000]0,,"M";[>=1000]0.0,"K";0', "1.5K"),
        (198356388, "0.00E+00", "1.98E+08"),
        (2.5, "# ?/?", "2 1/2"),
        (501, "00000", "00501"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (45291.75, "d mmm yyyy h:mm AM/PM", "31 Dec 2023 6:00 PM"),
        (45291, "[$-409]dddd, mmmm d;@", "Sunday, December 31"),
        (1.5, "[h]:mm", "36:00"),
        (12, ";;;", ""),
    ],
)
def test_a_number_is_read_as_it_is_shown(value, code, shown):
    assert shown_number(value, code) == shown


def test_a_report_is_cited_by_its_cells_and_checked_by_its_headers(library, write):
    content = BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet, money = book.add_worksheet("Half year"), book.add_format({"num_format": "#,##0"})
        sheet.write("B2", "Sales by zone, in millions of CHF")
        sheet.merge_range("C4:D4", "2023", None)
        sheet.merge_range("F4:G4", "2022", None)
        sheet.write_row("B5", ["Zone", "Sales", "Profit", None, "Sales", "Profit"])
        sheet.write_row("B7", ["Zone EUR", 9467, 1373, None, 9283, 1494], money)
        sheet.write_row("B8", ["Americas", 6082, 1101, None, 5659, 1052], money)
        sheet.write("B10", "Total")
        sheet.write_formula("C10", "=SUM(C7:C8)", money, 15549)
    library.add(write("report.xlsx", content.getvalue()))

    citation = library.ask("What was the profit of Americas in 2022?").citations[0]

    assert (citation.sheet, citation.cells, citation.page_number) == ("Half year", "B8:G8", None)
    assert citation.reference == "report.xlsx ('Half year'!B8:G8)"
    claims = [
        "Zone EUR had sales of CHF 9,467 million in 2023.",
        "Total sales in 2023 were CHF 15,549 million.",
        "The profit of Americas was CHF 1,101 million in 2023.",
        "Zone EUR had sales of CHF 9,283 million in 2023.",
    ]
    assert [library.check(each).claims[0].support == "supported" for each in claims] == [True] * 3 + [False]


def test_tables_under_and_beside_each_other_are_told_apart():
    book = workbook(
        ["Ferries"],
        ["Name", "Seats", None, "Port", "Berths"],
        ["Heron", 240, None, "Kiel", 4],
        ["Tern", 96, None, "Oslo", 9],
        [],
        ["Crew"],
        [None, date(2024, 1, 5), "2025"],
        ["Pilots", 3, 4],
        ["Counted in January."],
    )
    document = read("a.xlsx", saved(book))

    assert [(each.caption, each.columns) for each in tables(document)] == [
        ("Ferries", ["Name", "Seats"]),
        ("", ["Port", "Berths"]),
        ("Crew", ["", "2024-01-05", "2025"]),
    ]
    assert texts(document)[-1] == "Counted in January."


def test_what_is_hidden_struck_or_never_calculated_is_named():
    book = workbook(
        ["Item", "Cost", "Price"], ["Rope", 1, 5], ["Tar", 2, 6], ["Oar", 3, 7], ["Sum", 6, "=C2+C4"]
    )
    sheet = book.active
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[3].hidden = True
    sheet["C4"].font = Font(strike=True)
    sheet["C2"].comment = Comment("Rises in May.", "Sales")
    book.create_sheet("Salaries").sheet_state = "veryHidden"
    book["Salaries"]["A1"] = "Secret"

    document = read("a.xlsx", saved(book))

    assert texts(document) == [
        "Item\tPrice\nRope\t5\nOar\t\nSum\t(not calculated)",
        "Comment by Sales on C2: Rises in May.",
    ]
    assert document.warnings == [
        'Hidden sheets were left out: "Salaries".',
        'What is hidden in row 3 of sheet "Prices" was left out.',
        'Struck-through text was left out of row 4 of sheet "Prices".',
        'What is hidden in column B of sheet "Prices" was left out.',
        'Formulas in row 5 of sheet "Prices" have no saved result: '
        "open the file in Excel, and save it again.",
    ]


def test_a_cell_in_the_far_corner_costs_nothing():
    book = workbook(["Item", "Price"], ["Rope", 5])
    book.active["XFD1048576"] = "End"
    assert texts(read("a.xlsx", saved(book), max_cells=5)) == ["Item\tPrice\nRope\t5", "End"]
    with pytest.raises(DocumentError, match="more cells than the limit of 4"):
        read("a.xlsx", saved(book), max_cells=4)


@pytest.mark.parametrize(
    "content",
    [
        'Item,Price\nRope,"5,50"\n"Tar\npot","6,20"\n',
        "Item;Price\r\nRope;5,50\r\n\r\nTar pot;6,20",
        "Stock, as of May\n\nItem\tPrice\nRope\t5,50\nTar pot\t6,20\n",
        "sep=|\nItem|Price\nRope|5,50\nTar pot|6,20\n",
        'Item, Price,,\nRope, "5,50",,\nTar pot, "6,20",,\n,,,\n',
    ],
)
def test_a_csv_file_is_one_table_however_it_was_saved(content):
    document = read("a.csv", content.encode("utf-16"))
    assert (texts(document)[-1], tables(document)[0].header_rows) == (
        "Item\tPrice\nRope\t5,50\nTar pot\t6,20",
        1,
    )


def test_a_quotation_mark_that_swallows_the_rest_is_refused():
    with pytest.raises(DocumentError, match=r"Row 2 of a\.csv opens a quotation mark"):
        read("a.csv", 'Item,Price\n"Rope,5\nTar,6\n')


def test_a_row_deep_in_a_long_table_has_its_header_and_number(library, write):
    rows = [f"VX-{1000 + n},Valve of kind {n % 7},{n % 90 + 10},{n * 3}.50" for n in range(2_000)]
    library.add(write("parts.csv", "\n".join(["Part,Name,Bore (mm),Price (EUR)", *rows])))

    answer = library.ask("What is the price of VX-2777?")

    citation = answer.citations[0]
    assert (citation.reference, citation.cells) == ("parts.csv (row 1779)", "A1779:D1779")
    assert citation.context == "Part\tName\tBore (mm)\tPrice (EUR)"
    assert "5331.50" in answer.answer


def with_bold(book, *rows):
    for cell in (cell for row in rows for cell in book.active[row]):
        cell.font = Font(bold=True)
    return saved(book)


def test_headers_of_weights_part_their_tables_and_a_record_with_gaps_is_no_header():
    book = workbook(
        ["Zone", "1 kg", "5 kg"],
        ["Europe", "$5", "$9"],
        [],
        ["Zone", "2 kg", "20 kg"],
        [None, "On request", "Ask"],
        [],
        ["Asia", "n/a", "Closed"],
        ["Africa", "Free", "$49"],
    )
    found = tables(read("a.xlsx", with_bold(book, 1, 4)))
    assert [each.columns for each in found] == [["Zone", "1 kg", "5 kg"], ["Zone", "2 kg", "20 kg"]]


@pytest.mark.parametrize(
    ("rows", "bold", "true", "false"),
    [
        (
            [["Item", "Feb-24", "Mar-24"], ["Rent", 1200, 1250], ["Food", 380, 455]],
            [1],
            "Rent in March 2024 was 1,250.",
            "Rent in February 2024 was 1,250.",
        ),
        (
            [["Date", "Visitors"], [date(2024, 3, 5), 135], [date(2024, 3, 6), 142]],
            [1],
            "There were 135 visitors on 5 March 2024.",
            "There were 142 visitors on 5 March 2024.",
        ),
        (
            [
                ["Region", "Sales"],
                ["East", 340],
                ["Pears", 220],
                ["Figs", 120],
                ["West", 400],
                ["Pears", 400],
            ],
            [1, 2, 5],
            "Sales of pears in the West were 400.",
            "Sales of pears in the East were 400.",
        ),
        (
            [["Vessel", "Heron"], ["Home port", "Kiel"], ["Builder", "Nordwerft"]],
            [],
            "The builder is Nordwerft.",
            "The builder is Kiel.",
        ),
        (
            [["Work", "Hours", "Rate", "Sum"], ["Repair", 2, 150, 300], [None, None, "VAT", 60]],
            [1],
            "VAT is 60.",
            "The sum for the repair is 60.",
        ),
    ],
    ids=["months", "days", "pivot", "form", "invoice"],
)
def test_a_claim_is_held_to_its_row_however_the_sheet_is_laid_out(library, write, rows, bold, true, false):
    library.add(write("a.xlsx", with_bold(workbook(*rows), *bold)))
    assert [library.check(each).claims[0].support == "supported" for each in (true, false)] == [True, False]


def test_quotation_marks_that_are_only_text_cost_a_tsv_file_no_row():
    content = 'Title\tYear\n"Untitled\t1980\nThe 12" single\t1977\n'
    assert texts(read("a.tsv", content)) == [content.strip()]


def test_tick_boxes_are_read_in_the_cells_that_they_float_over():
    def control(anchor, state="", label="", kind="Checkbox", style=""):
        data = f'<x:ClientData ObjectType="{kind}"><x:Anchor>{anchor}</x:Anchor>{state}</x:ClientData>'
        return f'<v:shape style="{style}"><v:textbox><div>{label}</div></v:textbox>{data}</v:shape>'

    ticked = "<x:Checked>1</x:Checked>"
    controls = [
        control("0, 60, 0, 16, 1, 30, 2, 2", ticked),  # it juts into the cells above and to the left
        control("1, 2, 2, 0, 1, 30, 3, 0"),
        control("1, 30, 3, 0, 1, 60, 4, 0", ticked, "No", "Radio"),
        control("1, 0, 3, 0, 1, 30, 4, 0", "", "Yes", "Radio"),
        control("1, 0, 4, 0, 1, 30, 5, 0", ticked, style="visibility:hidden"),
    ]
    with xlsxwriter.Workbook(content := BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Step", "Gas off", "Drained", "Locked", "Keys back"])
        sheet.write_column("B1", ["Done", True])
        sheet.insert_checkbox("B5", False)
        sheet.insert_button("D1", {})
    drawing = f'<xml xmlns:v="v" xmlns:x="x">{"".join(controls)}</xml>'

    document = read(
        "a.xlsx", zipped(members_of(content.getvalue()) | {"xl/drawings/vmlDrawing1.vml": drawing})
    )

    assert texts(document) == ["Step\tDone\nGas off\t☒\nDrained\t☐\nLocked\t☐ Yes ☒ No\nKeys back\t☐"]


def test_a_tick_that_only_the_controls_own_part_records_is_read():
    with xlsxwriter.Workbook(content := BytesIO()) as book:
        book.add_worksheet().insert_button("A1", {"caption": "Gas off"})
    content = edited(content.getvalue(), "xl/drawings/vmlDrawing1.vml", '"Button"', '"Checkbox"')
    sheet, relation = "xl/worksheets/sheet1.xml", '<Relationship Id="c" Type="ctrlProp" Target="../c.xml"/>'
    content = edited(content, sheet, "</worksheet>", '<controls><control r:id="c"/></controls></worksheet>')
    content = edited(content, "xl/worksheets/_rels/sheet1.xml.rels", "</Rel", f"{relation}</Rel")
    state = '<formControlPr objectType="CheckBox" checked="Checked"/>'
    assert texts(read("a.xlsx", zipped(members_of(content) | {"xl/c.xml": state}))) == ["☒ Gas off"]


def test_text_boxes_charts_and_footers_are_read_and_no_value_counts_twice():
    with xlsxwriter.Workbook(content := BytesIO()) as book:
        notes, shown, hidden = map(book.add_worksheet, ("Notes", "Shown", "Hidden"))
        notes.insert_textbox("B2", "The quay closes in May.")
        notes.set_footer('&L&"Arial,Bold"&12R&&D only&RPage &P of &N')
        for sheet, value in ((shown, 71), (hidden, 82)):
            sheet.write("A1", value)
            chart = book.add_chart({"type": "bar"})
            chart.add_series({"values": f"={sheet.name}!$A$1:$A$1"})
            chart.set_title({"name": f"{sheet.name} cargo"})
            book.add_chartsheet().set_chart(chart)
        hidden.hide()

    assert texts(read("a.xlsx", content.getvalue())) == [
        *("The quay closes in May.", "R&D only", "71"),
        *("Chart: Shown cargo", "Chart: Hidden cargo", "\tSeries 1\n1\t82"),
    ]


def test_a_header_that_opens_as_the_last_one_did_begins_a_table():
    def year(name, sales):
        return [
            ["In euros", None, name],
            [None, "Sales", "Profit"],
            [],
            ["North", sales, 4],
            ["South", 9, 2],
            [],
        ]

    document = read("a.xlsx", saved(workbook(*year("First half 2023", 30), *year("First half 2022", 20))))

    assert [table.columns[-1] for table in tables(document)] == [
        f"First half {n}, Profit" for n in (2023, 2022)
    ]
