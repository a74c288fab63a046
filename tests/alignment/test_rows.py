"""Rows are matched by their labels, and columns by their headers."""

import pytest

from tests.support.comparing import briefly, compared
from tests.support.office import docx, paragraph, saved, table, workbook

HEADER = ["Part", "Price", "Stock"]
PARTS = [
    ["Bolt M8", "1.20", "40"],
    ["Washer", "0.10", "900"],
    ["Anchor", "7.50", "12"],
    ["Nut M8", "0.40", "75"],
]


def csv(*rows):
    return "\n".join(map(",".join, rows))


def markdown(header, *rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def test_a_sorted_list_shows_only_the_cells_that_changed_and_the_rows_that_came_or_went():
    new = sorted([["Bolt M8", "1.25", "40"], *PARTS[1:3], ["Nut M10", "0.55", "20"]])

    assert sorted(briefly(compared(csv(HEADER, *PARTS), csv(HEADER, *new), "a.csv")), key=str) == [
        ("added", "Nut M10\t0.55\t20"),
        ("removed", "Nut M8\t0.40\t75"),
        [("Price", "1.20", "1.25")],
    ]


def test_tables_with_the_same_labels_are_told_apart_by_their_figures():
    other = [[part, f"1{price}", f"1{stock}"] for part, price, stock in PARTS]
    first, second = (markdown(HEADER, *rows) for rows in (PARTS, other))
    note = (
        "\n\n" + "These prices hold until the end of the year, unless the cost of steel rises. " * 3 + "\n\n"
    )

    changes = compared(note + first + note + second, note + second + note + first)

    assert {each.kind for each in changes} == {"moved"}


def test_columns_go_by_their_headers():
    swapped = [[part, stock, price] for part, price, stock in (HEADER, *PARTS)]
    only_the_header = [swapped[0], *PARTS]

    assert len(compared(csv(HEADER, *PARTS), csv(*swapped), "a.csv")) == 1
    assert len(compared(csv(HEADER, *PARTS), csv(*only_the_header), "a.csv")) == 1 + len(PARTS)


def test_a_year_that_both_reports_have_is_compared_with_itself():
    old = markdown(["", "2023", "2022"], ["Sales", "90", "80"], ["Costs", "50", "45"])
    new = markdown(["", "2024", "2023"], ["Sales", "99", "91"], ["Costs", "55", "50"])

    assert briefly(compared(old, new))[1:] == [
        [("2024", "", "99"), ("2023", "90", "91"), ("2022", "80", "")],
        [("2024", "", "55"), ("2022", "45", "")],
    ]


@pytest.mark.parametrize("tick", ["x", "●", "✓"])
def test_a_tick_that_goes_to_another_column_is_a_change(tick):
    header, other = ["Feature", "Basic", "Pro"], ["Mail", "x", "x"]

    changes = compared(
        markdown(header, ["Backups", tick, ""], other), markdown(header, ["Backups", "", tick], other)
    )

    assert briefly(changes) == [[("Basic", tick, ""), ("Pro", "", tick)]]


def test_a_column_that_only_counts_is_no_label():
    def listed(rows):
        return csv(["No.", *HEADER], *([str(n), *row] for n, row in enumerate(rows, 1)))

    new = [PARTS[2], ["Washer", "0.15", "900"], PARTS[3], PARTS[0]]

    assert briefly(compared(listed(PARTS), listed(new), "a.csv")) == [[("Price", "0.10", "0.15")]]


def test_a_label_may_take_two_columns():
    rows = [[town, part, "5"] for town in ("Oslo", "Bergen") for part in ("Rope", "Chain", "Hook")]
    new = [["Bergen", "Rope", "6"], *rows[:3], *rows[4:]][::-1]

    (change,) = compared(csv(["Town", "Part", "Price"], *rows), csv(["Town", "Part", "Price"], *new), "a.csv")

    assert (change.before, change.after) == ("Bergen\tRope\t5", "Bergen\tRope\t6")


def test_tables_with_the_same_labels_keep_to_their_sections():
    def report(*figures):
        tables = (markdown(["Item", "Amount"], ["Sales", each], ["Costs", "10"]) for each in figures)
        return "# North\n\n{}\n\n# South\n\n{}\n".format(*tables)

    changes = compared(report("70", "30"), report("30", "70"))

    assert [(e.section, e.words) for e in changes] == [
        ("North", [("Amount", "70", "30")]),
        ("South", [("Amount", "30", "70")]),
    ]


def test_a_row_that_goes_to_another_table_has_moved():
    text = "# On sale\n\n{}\n\n# Withdrawn\n\n{}\n"
    gone = [["Rivet", "0.05", "0"], ["Shackle", "3.00", "0"]]
    old = text.format(markdown(HEADER, *PARTS), markdown(HEADER, *gone))
    new = text.format(markdown(HEADER, *PARTS[1:]), markdown(HEADER, *gone, PARTS[0]))

    assert [(each.kind, each.section) for each in compared(old, new)] == [("moved", "Withdrawn")]


def test_a_workbook_is_compared_by_its_values():
    def book(price, style):
        made = workbook(HEADER, ["Bolt M8", price, 40], ["Washer", 0.1, 900])
        made.active["B2"].number_format = made.active["B3"].number_format = style
        return saved(made)

    assert compared(csv(HEADER, *PARTS[:2]), book(1.2, "General"), "a.csv", "a.xlsx") == []
    assert compared(book(1.2, "General"), book(1.2, '"$"0.00'), "a.xlsx") == []
    assert briefly(compared(book(1.231, "0.00"), book(1.234, "0.00"), "a.xlsx")) == [
        [("Price", "1.231", "1.234")]
    ]
    assert briefly(compared(book(1.2, '"$"0.00'), book(1.2, '"€"0.00'), "a.xlsx"))[0] == [
        ("Price", "$1.20", "€1.20")
    ]


def test_a_table_on_one_side_may_be_prose_on_the_other():
    prose = " ".join(cell for row in (HEADER, *PARTS) for cell in row)
    word = docx(table(HEADER, *PARTS))

    assert compared(word, docx(paragraph(prose)), "a.docx") == []
    assert briefly(compared(word, docx(paragraph(prose.replace("7.50", "7.60"))), "a.docx")) == [
        [("7.50", "7.60")]
    ]
