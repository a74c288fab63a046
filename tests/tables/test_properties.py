"""What holds for every table, however its cells lie."""

from datetime import date, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from pincite.reading.formats.blocks import Block
from pincite.reading.formats.cells import FileCell
from pincite.reading.formats.grids import make_grid
from pincite.reading.formats.workbooks.sheet_tables import sheet_blocks
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.tables.building import build_tables

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
TEXTS = st.sampled_from(
    [
        *(
            "North",
            "Total",
            "Fare ($ millions)",
            "Note:",
            "2023",
            "Q1",
            "12",
            "1,234",
            "1.234,5",
            "(7)",
            "-0.5",
        ),
        *("12%", "€9.99", "–", "n/a", "#DIV/0!", "2024-03-05", "31/02/2024", "TRUE", "合計", "1e999"),
    ]
)


@st.composite
def scattered_rows(draw):
    """With gaps and merged cells, none of which overlap."""
    places = st.tuples(st.integers(1, 9), st.integers(1, 6))
    spans = st.sampled_from([1, 1, 1, 2, 3])
    wanted = draw(
        st.dictionaries(places, st.tuples(TEXTS, st.booleans(), spans, spans), min_size=4, max_size=40)
    )
    rows, taken = {}, set()
    for (row, column), (text, is_bold, down, across) in sorted(wanted.items()):
        covered = {(row + r, column + c) for r in range(down) for c in range(across)}
        if taken.isdisjoint(covered):
            taken |= covered
            rows.setdefault(row, []).append(FileCell(row, column, text, is_bold, down, across))
    return list(rows.values())


def written(blocks):
    writer = DocumentWriter("a.xlsx", 10**7)
    writer.write(Division(list(blocks), sheet="Fares", has_cells=True))
    return writer.finish("xlsx", "", [])


@seeded
@given(scattered_rows(), st.integers(0, 3))
def test_a_grid_holds_each_cell_once_at_its_own_address(rows, marked):
    grid = make_grid(rows, marked)

    assert {
        (row, column): text
        for row, texts in zip(grid.row_numbers, grid.rows, strict=True)
        for column, text in zip(grid.column_numbers, texts, strict=True)
        if text
    } == {(cell.row, cell.column): cell.text for row in rows for cell in row}
    assert len(grid.headers) == len(grid.column_numbers)
    for cell in grid.merged:
        assert grid.header_rows <= cell.row <= cell.last_row < len(grid.rows)
        assert cell.column <= cell.last_column < len(grid.headers)


@seeded
@given(scattered_rows())
def test_no_cell_of_a_page_is_lost_and_each_typed_one_is_a_slice_of_the_text(rows):
    document = written(sheet_blocks(rows))
    text, typed = (
        "".join(page.text for page in document.pages),
        build_tables(document.map, document.pages),
    )

    given_texts = [cell.text for row in rows for cell in row]
    assert all(text.count(each) >= given_texts.count(each) for each in given_texts)
    for number, table in enumerate(typed.tables):
        found = [p.row(at, table) for p in typed.parts if p.table == number for at in range(len(p.starts))]
        assert len(found) == table.row_count
        assert len({column.name.lower() for column in table.columns}) == len(table.columns)
        assert all(text[cell.start : cell.end] == cell.text for row in found for cell in row.cells)


@seeded
@given(
    st.lists(
        st.tuples(st.decimals(-(10**9), 10**9, places=3), st.dates(date(1900, 3, 1))),
        min_size=2,
        max_size=12,
    )
)
def test_a_workbooks_own_values_come_back_whatever_their_text_rounds_to(entries):
    rows = [[FileCell(1, at, text, True) for at, text in enumerate(("Route", "Fare", "Since"), start=1)]]
    for at, (fare, day) in enumerate(entries, start=2):
        shown = FileCell(at, 2, f"{fare:,.1f}", value=str(fare))
        since = FileCell(at, 3, f"{day:%d/%m/%y}", value=datetime(day.year, day.month, day.day))
        rows.append([FileCell(at, 1, f"Route {at}"), shown, since])
    document = written([Block("TABLE", grid=make_grid(rows, 1))])

    (table,), (part,) = build_tables(document.map, document.pages)

    values = [tuple(cell.value for cell in part.row(at, table).cells[1:]) for at in range(table.row_count)]
    assert values == entries
