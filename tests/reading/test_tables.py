import pytest

from tests.support.drawing import BOLD, PROSE, Drawing, regions, tables


def test_a_borderless_statement_keeps_its_headers_units_and_rows(read):
    page = (
        Drawing()
        .text(300, 130, "Statement of Dues", 14, BOLD, "centre")
        .text(300, 150, "(in thousands)", align="centre")
    )
    page.text(435, 180, "Year ended March 31,", font=BOLD, align="centre").row(
        194, "", "2021", "2022", "2023", font=BOLD
    )
    page.row(210, "Income:").row(224, "Berthing", "$ 1,204", "$ 1,377", "$ 1,512")
    page.row(238, "Pilotage and towage of vessels that are not").row(
        250, "registered here", "88", "—", "(41)"
    )
    page.row(264, "Total", "$ 1,292", "$ 1,377", "$ 1,471").paragraph(60, 300)

    stored = read(page).pages[0]

    ((table, rows),) = tables(stored)
    assert table.columns == ["", *(f"Year ended March 31, {year}" for year in (2021, 2022, 2023))]
    assert table.caption == "Statement of Dues (in thousands)"
    assert rows[table.header_rows :] == [
        ["Income:", "", "", ""],
        ["Berthing", "$1,204", "$1,377", "$1,512"],
        ["Pilotage and towage of vessels that are not registered here", "88", "—", "(41)"],
        ["Total", "$1,292", "$1,377", "$1,471"],
    ]
    assert regions(stored)[-1] == ("TEXT", PROSE)


def test_a_header_of_several_lines_becomes_one_and_empty_cells_keep_their_place(read):
    page = Drawing().row(188, "", "Gross", "", "Net").row(200, "Vessel", "tonnage", "Crew", "tonnage")
    page.row(216, "Petrel", "410", "", "220").row(230, "Skua", "", "12", "95").row(
        244, "Tern", "77", "3", "40"
    )

    ((table, rows),) = tables(read(page).pages[0])

    assert table.header_rows == 1
    assert rows[:3] == [
        ["Vessel", "Gross tonnage", "Crew", "Net tonnage"],
        ["Petrel", "410", "", "220"],
        ["Skua", "", "12", "95"],
    ]


def test_two_tables_one_over_the_other_keep_their_own_headers(read):
    page = Drawing()
    for top, years in ((200, ("2020", "2021")), (262, ("2022", "2023"))):
        page.row(top, "", *years).row(top + 14, "Berthing", "10", "20").row(top + 28, "Towage", "30", "40")

    assert [table.columns for table, _ in tables(read(page).pages[0])] == [
        ["", "2020", "2021"],
        ["", "2022", "2023"],
    ]


def test_a_ruled_table_is_read_by_its_cells(read):
    page = Drawing().grid([60, 200, 400], [200, 220]).grid([60, 200, 300, 400], [220, 240, 272, 292])
    page.text(64, 214, "Part").text(300, 214, "Size", align="centre").text(204, 234, "inch").text(
        304, 234, "mm"
    )
    page.text(64, 253, "Hinge,").text(64, 265, "Brass").text(204, 259, "1/4").text(304, 259, "6.35")
    page.text(64, 286, "Latch").text(304, 286, "9.52")

    ((table, rows),) = tables(read(page).pages[0])

    assert table.columns == ["Part", "Size inch", "Size mm"]
    assert rows[table.header_rows :] == [["Hinge, Brass", "1/4", "6.35"], ["Latch", "", "9.52"]]


def test_slivers_of_shading_are_not_taken_for_rules(read):
    page = Drawing()
    page.canvas.setFillGray(0.9)
    page.canvas.rect(365, 540, 1, 42, stroke=0, fill=1)
    page.canvas.setFillGray(0)
    for y in (540, 554, 568, 582):
        page.canvas.line(60, y, 455, y)
    page.row(214, "", "2021", "2022", "2023").row(228, "Berthing", "1", "2", "3").row(
        242, "Towage", "4", "5", "6"
    ).row(256, "Total", "5", "7", "9")

    ((table, rows),) = tables(read(page).pages[0])

    assert (table.columns, rows[-1]) == (["", "2021", "2022", "2023"], ["Total", "5", "7", "9"])


def test_cells_of_prose_are_rows_rather_than_two_columns_of_text(read):
    page = Drawing()
    for at in range(3):
        page.paragraph(
            60,
            200 + 100 * at,
            f"Rule {at} holds for every vessel that enters the basin by day or by night.",
            150,
        )
        page.paragraph(260, 200 + 100 * at, width=280)

    text = read(page).pages[0].text

    assert text.index("Rule 0") < text.index("The harbour") < text.index("Rule 1")


@pytest.mark.parametrize("rows_before", [0, 2])
def test_a_table_that_continues_carries_its_columns_to_the_next_page(read, rows_before):
    drawing = Drawing().row(680, "Part", "Mass", "Price")
    for at in range(rows_before):
        drawing.row(694 + 14 * at, "Bolt", "12", "3")
    drawing.page().row(60, "Hinge", "40", "7")

    ((table, rows),) = tables(read(drawing).pages[1])

    assert (table.columns, table.header_rows, rows) == (["Part", "Mass", "Price"], 0, [["Hinge", "40", "7"]])


def test_a_column_that_is_empty_on_the_next_page_keeps_its_place(read):
    drawing = Drawing().row(680, "Part", "Mass", "Price").row(694, "Bolt", "12", "3").page()
    drawing.row(60, "Hinge", "", "7").row(74, "Latch", "", "9")

    assert tables(read(drawing).pages[1])[0][1] == [["Hinge", "", "7"], ["Latch", "", "9"]]


def test_a_table_after_other_text_is_given_no_columns_of_an_earlier_one(read):
    drawing = Drawing().row(680, "Part", "Mass", "Price").row(694, "Bolt", "12", "3").page()
    drawing.paragraph(60, 60).row(140, "North", "40", "7").row(154, "South", "41", "8")

    assert tables(read(drawing).pages[1])[0][0].columns == ["", "", ""]


def test_a_header_that_is_repeated_on_every_page_is_not_furniture(read):
    drawing = Drawing()
    for page in range(4):
        drawing.row(50, "Part", "Mass", "Price", font=BOLD).row(
            70, f"Bolt {'ABCD'[page]}", f"{page}2", "3"
        ).row(90, f"Nut {'ABCD'[page]}", "5", f"{page}.5").page()

    assert tables(read(drawing).pages[2])[0][1][:2] == [["Part", "Mass", "Price"], ["Bolt C", "22", "3"]]
