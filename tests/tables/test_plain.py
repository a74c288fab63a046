import pytest

from pincite.tables.plain import find_tables

TABLES = {
    "markdown": "| Tool | Price |\n|---|--:|\n| Saw | 12 |\n| **Awl** | 3 |",
    "no outer bars": "Tool | Price\n--- | ---\nSaw | 12\nAwl | 3",
    "no rule": "Tool | Price\nSaw | 12\nAwl | 3",
    "tabs": "Tool\tPrice\nSaw\t12\nAwl\t3",
    "spaces": "Tool   Price\n-----  -----\nSaw    12\nAwl    3",
}


@pytest.mark.parametrize("form", TABLES)
def test_each_form_gives_the_same_table_and_leaves_the_prose_around_it(form):
    text = f"## Prices\n{TABLES[form]}\nAll are in stock.\n"

    (table,) = find_tables(text)

    assert (table.caption, table.columns) == ("Prices", ["Tool", "Price"])
    assert [row.texts for row in table.rows] == [["Saw", "12"], ["Awl", "3"]]
    assert text[table.start : table.end] == TABLES[form]


def test_an_escaped_bar_stays_in_its_cell():
    (table,) = find_tables("| Sign | Means |\n|-|-|\n| a \\| b | either |\n")

    assert table.rows[0].texts == ["a | b", "either"]


@pytest.mark.parametrize("bars", ["|", ""])
def test_every_chunk_of_a_long_table_has_its_header(library, write, bars):
    lines = ["Part | Grams", "--- | ---", *(f"Bolt {n} | {n + 1000}" for n in range(2000))]
    library.add(write("parts.md", "".join(f"{bars}{line}{bars}\n" for line in lines)))

    assert {chunk.context for chunk in library.chunks("parts.md")[1:]} == {f"{bars}Part | Grams{bars}"}
    assert library.check("Bolt 1900 has 2900 grams.").citations[0].context == "Part\tGrams"
