"""A row knows its place: its headings, its merged cells and whether it is a total."""

import pytest

from tests.support.drawing import PROSE, Drawing
from tests.support.papers import Paper, cite

SEGMENTS = (
    "Results ($ in millions)",
    "\t2018\t2019\nCoast\nSales\t900\t950\nProfit\t70\t75\nInland\nSales\t400\t420\nProfit\t30\t36\n"
    "Consolidated\nSales\t1,300\t1,370\nProfit\t100\t111",
)


def cited(claim, evidence, name="guide.pdf"):
    answer = cite(f"{claim} [1]", Paper(evidence, name=name).passages())
    return answer.claims[0], answer.citations[0]


def test_a_row_is_cited_with_the_heading_above_it():
    claim, citation = cited("Inland profit was $36 million in 2019.", SEGMENTS)

    assert claim.support == "supported"
    assert (citation.quote, citation.context) == (
        "Profit\t30\t36",
        "Results ($ in millions)\nInland\n\t2018\t2019",
    )


@pytest.mark.parametrize(
    ("claim", "table", "support"),
    [
        ("Profit was $75 million in 2019.", SEGMENTS, "unjudged"),
        ("Inland profit was $75 million in 2019.", SEGMENTS, "unsupported"),
        ("Coast profit was $111 million in 2019.", SEGMENTS, "unsupported"),
        ("Profit was 75.", ("", "\tCoast\tInland\tTotal\nProfit\t75\t36\t111"), "unjudged"),
        ("Total sales were 950 in 2019.", ("Data for the Coast segment", "\t2019\nSales\t950"), "unjudged"),
    ],
)
def test_a_parts_figure_does_not_support_a_claim_about_the_whole_or_another_part(claim, table, support):
    assert cited(claim, table)[0].support == support


def test_an_unlabelled_sum_is_its_groups_total():
    table = (
        "($ in thousands)",
        "\t2022\nRevenues\nRooms\t8,000,000\nFood\t5,127,485\n\t13,127,485\nCosts\nWages\t9",
    )

    claim, citation = cited("Total revenues were $13.1 billion in 2022.", table)

    assert claim.support == "supported"
    assert (citation.quote, citation.context.split("\n")[1]) == ("\t13,127,485", "Revenues › Total")
    assert cited("Total revenues were $8.0 billion in 2022.", table)[0].support == "unsupported"


def test_a_grand_total_does_not_stand_under_the_last_heading():
    table = ("", "\t2022\nFleet\nBoats\t50\nVans\t20\nBuildings\nSheds\t7\nOffices\t9\nTotal assets\t86")

    assert cited("Total assets were 86 in 2022.", table)[1].context == "\t2022"


def test_each_column_and_row_has_its_own_unit():
    table = (
        "($ in millions, except per share data)",
        "\t2022\tMargin (%)\nProfit\t120\t12\nProfit per share\t3\t",
    )

    assert cited("Profit per share was $3 in 2022.", table)[0].support == "supported"
    assert cited("Profit per share was $3 million in 2022.", table)[0].support != "supported"
    assert cited("The profit margin was 12%.", table)[0].support == "supported"
    assert cited("The profit margin was $12.", table)[0].support == "unsupported"


def test_an_html_table_is_read_by_row_with_its_merged_cells():
    table = (
        "<table><tr><th rowspan=2>Chain</th><th rowspan=2>Link</th><th colspan=2>Price</th></tr>\n"
        "<tr><th>Retail</th><th>Trade</th></tr>\n"
        "<tr><td rowspan=2>Steel</td><td>Short</td><td>19</td><td>15</td></tr>\n"
        "<tr><td>Long</td><td colspan=2>28</td></tr>"
        "<tr><td>Brass</td><td>Long</td><td>44</td><td>41</td></tr>"
        "</table>"
    )

    claim, citation = cited("The trade price of long steel chain is 28.", table, "chains.md")

    assert claim.support == "supported"
    assert citation.quote == "<tr><td>Long</td><td colspan=2>28</td></tr>"
    assert citation.context == "Steel\nChain\tLink\tPrice, Retail\tPrice, Trade"
    assert cited("The trade price of long brass chain is 28.", table, "chains.md")[0].support == "unsupported"
    assert cited("The trade price of long brass chain is 44.", table, "chains.md")[0].support == "unsupported"


def test_a_table_whose_empty_cells_were_dropped_keeps_its_columns():
    table = "| North | South |\n| 2024 | 2023 | 2024 | 2023 |\n| Fees | $ | 41 | $ | 46 | (14 | ) | 12 |"

    assert cited("Fees in the South were -14 in 2024.", table, "fees.md")[0].support == "supported"
    assert cited("Fees in the South were 46 in 2023.", table, "fees.md")[0].support == "unsupported"


def test_a_merged_cell_of_a_ruled_table_reaches_every_row_that_it_spans(library, write):
    drawing = Drawing().paragraph(60, 80)
    rows = [("Cord", "Width (mm)", "Load (kg)"), ("Jute", "6", "210"), ("", "10", "530")]
    rows += [("Aramid", "6", "1,720"), ("", "10", "3,900")]
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            drawing.text(66 + 120 * column, 214 + 20 * at, cell, font="Helvetica" if at else "Helvetica-Bold")
    drawing.grid([60, 180, 300, 420], [200, 220, 260, 300]).grid([180, 300, 420], [220, 240, 260, 280, 300])
    library.add(write("cords.pdf", drawing.pdf()))

    right, wrong = (library.check(f"10 mm {cord} has a load of 3,900 kg.") for cord in ("Aramid", "Jute"))

    assert library.pages("cords.pdf")[0].regions[-1].table.merged[1].last_row == 4
    assert (right.claims[0].support, wrong.claims[0].support) == ("supported", "unsupported")
    assert right.citations[0].context.split("\n")[-2] == "Aramid"
    assert library.ask("What is the load of 10 mm Aramid?").citations[0].quote == "\t10\t3,900"


def test_a_footnote_does_not_part_a_sentence_that_runs_over_the_page(library, write):
    drawing = (
        Drawing()
        .paragraph(60, 80)
        .paragraph(60, 640, f"{PROSE} A deposit that is due back must be paid within")
    )
    drawing.text(60, 740, "1 The board has 9 members.", size=7).page()
    library.add(write("dues.pdf", drawing.paragraph(60, 80, f"21 days of the last night. {PROSE}").pdf()))

    answer = library.check("A deposit that is due back must be paid within 21 days of the last night.")

    assert (answer.claims[0].support, answer.citations[0].reference) == ("supported", "dues.pdf (pages 1-2)")
    assert "The board has 9 members." in library.pages("dues.pdf")[0].text


def test_a_table_that_declares_no_scale_has_that_of_the_reports_other_tables(library, write):
    drawing = Drawing()
    for at, name in enumerate(("Sales", "Wages", "Rent", "Tax")):
        drawing.text(60, 100, f"{name} by year" + (" (in millions)" if at < 3 else ""), font="Helvetica-Bold")
        drawing.row(120, "", "2022", "2021", font="Helvetica-Bold")
        for line, label in enumerate((name, "Other", "Sundry")):
            drawing.row(135 + 15 * line, label, f"${at + 1}{line}1", f"${at + 1}{line}7")
        drawing.page()
    library.add(write("report.pdf", drawing.pdf()))

    assert library.check("Tax was $401 million in 2022.").claims[0].support == "supported"
    assert library.check("Tax was $401 billion in 2022.").claims[0].support == "unsupported"
