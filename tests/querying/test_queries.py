"""A query's result, what it cites, and what it says that it could not use."""

import sqlite3
from contextlib import closing

import pytest

from pincite.errors import InvalidRequestError, NotFoundError, TooLargeError
from tests.api.serving import variant
from tests.library.test_protocol import either  # noqa: F401
from tests.support.office import saved, workbook

# ruff: noqa: F811
ORDERS = (
    "Order,Customer,Amount\nA1,Brack,0.1\nA2,Corrin,700\nA3,Brack,0.2\nA4,Dunn,on request\nTotal,,700.3\n"
)
COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


@pytest.fixture
def orders(library, write):
    library.add(write("orders.csv", ORDERS), metadata={"year": 2031})
    return library


def test_a_sum_is_exact_and_cites_the_rows_and_cells_behind_it(either, write):
    either.add(write("orders.csv", ORDERS))
    sql = "SELECT sum(Amount) AS due FROM orders_csv WHERE Customer = 'Brack'"

    result = either.query(sql)

    assert (result.columns, result.rows, result.warnings) == (["due"], [[0.3]], [])
    whole, *cells = result.citations
    assert (whole.kind, whole.query.sql, whole.query.covered, whole.query.rows) == (
        "query",
        sql,
        2,
        [(1, 1), (3, 3)],
    )
    assert [(each.cells, each.quote) for each in cells] == [("B2:C2", "Brack\t0.1"), ("B4:C4", "Brack\t0.2")]


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("SELECT sum(Amount) FROM orders_csv", 700.3),
        ("SELECT count(*) FROM ORDERS_CSV o", 4),
        ('SELECT "Order" FROM "orders_csv" ORDER BY Amount DESC LIMIT 1', "A2"),
        ("WITH own AS (SELECT * FROM orders_csv) SELECT max(Amount) FROM own", 700),
        ("SELECT sum(x) FROM (SELECT Amount x FROM orders_csv UNION ALL SELECT 1)", 701.3),
        ("SELECT sum(Amount) OVER () FROM orders_csv LIMIT 1", 700.3),
        ("SELECT (SELECT Amount FROM orders_csv WHERE rowid = 5) - sum(Amount) FROM orders_csv", 0),
    ],
)
def test_a_total_is_not_counted_with_its_parts(orders, sql, value):
    result = orders.query(sql)

    assert result.rows == [[value]]
    assert 'Totals were left out, so that nothing counts twice: "Total" (row 6).' in result.warnings


@pytest.mark.parametrize(
    "rest",
    [
        "sum(Amount) FROM orders_csv WHERE \"Order\" LIKE 'tot%'",
        "sum(Amount) FROM orders_csv WHERE kind(rowid) = 'total'",
        "sum(iif(\"Order\" = 'Total', Amount, 0)) FROM orders_csv",
        "Amount FROM orders_csv ORDER BY rowid DESC LIMIT 1",
    ],
)
def test_a_total_that_is_asked_for_is_given(orders, rest):
    assert orders.query(f"SELECT {rest}").rows == [[700.3]]


def test_a_ranking_covers_every_row_and_cites_the_one_that_won(orders):
    whole, row = orders.query('SELECT "Order", max(Amount) FROM orders_csv').citations

    assert (whole.query.covered, whole.query.total, row.quote) == (4, 5, "A2\tCorrin\t700")


def test_a_sum_names_the_figures_that_are_not_given_but_not_those_that_are_zero(library, write):
    rows = "Site,Tonnes\nAsh,12\nBirch,n/a\nCedar,-\nElm,nil\nFir,\nOak,30\nYew,NULL\n"
    library.add(write("sites.csv", rows))

    result = library.query("SELECT sum(Tonnes) FROM sites_csv")

    assert result.rows == [[42]]
    assert result.warnings == [
        '"Tonnes" could not be used in 2 rows with no figure: "n/a" (row 3), "NULL" (row 8).'
    ]


def test_text_among_figures_is_shown_and_is_named_wherever_it_could_not_be_used(orders):
    unusable = ['"Amount" could not be used in 1 row with no figure: "on request" (row 5).']
    listed = orders.query("SELECT * FROM orders_csv")
    chosen = orders.query("SELECT Customer FROM orders_csv WHERE Amount BETWEEN 1 AND 700")

    assert (listed.rows[3], listed.warnings) == (["A4", "Dunn", "on request"], [])
    assert (chosen.rows, chosen.warnings) == ([["Corrin"]], unusable)
    assert orders.query("SELECT rowid FROM orders_csv WHERE printed(rowid, 'Amount') LIKE 'on%'").rows == [
        [4]
    ]
    assert "passed over text" in orders.query("SELECT sum(Customer) FROM orders_csv").warnings[-1]


def test_hidden_rows_and_mixed_units_are_said_and_whole_numbers_divide(library, write):
    book = workbook(["Part", "Cost", "Count"], ["Rope", "$7", 7], ["Oar", "$9", 1], ["Sail", "€2", 2])
    book.active.row_dimensions[3].hidden = True
    library.add(write("a.xlsx", saved(book)))

    result = library.query("SELECT sum(Cost), sum(Count) / count(*) FROM a_xlsx")

    assert result.rows == [[9, 4.5]]
    assert result.warnings == [
        '"Cost" mixes figures in $, €. They were not converted.',
        'What is hidden in row 3 of sheet "Prices" was left out.',
    ]


def test_tables_of_two_documents_are_joined(orders, write):
    orders.add(write("2031 customers.csv", "Name,Town\nBrack,Leith\nCorrin,Wick\n"))

    result = orders.query(
        "SELECT Town, sum(Amount) FROM orders_csv JOIN t_2031_customers_csv ON Name = Customer GROUP BY 1"
    )

    assert result.rows == [["Leith", 0.3], ["Wick", 700]]
    assert [each.filename for each in result.table_citations] == ["orders.csv", "2031 customers.csv"]


def test_a_table_outside_the_scope_or_hidden_by_a_rule_is_one_that_does_not_exist(orders, write):
    orders.add(write("note.txt", "Ants."), metadata={"year": 2030})
    orders.set_access({"orders.csv": ["sales"]})
    sql = "SELECT * FROM orders_csv"

    assert orders.seen_by(["sales"]).query(sql, where="year=2031").rows
    for library, scope in (
        (orders.seen_by(["readers"]), {}),
        (orders, {"where": "year=2030"}),
        (orders, {"documents": "note.txt"}),
    ):
        with pytest.raises(NotFoundError, match=r"^There is no table called orders_csv\. A document"):
            library.query(sql, **scope)


def test_a_name_that_two_documents_give_is_asked_about(library, write):
    library.add([write("a b.csv", ORDERS), write("a-b.csv", ORDERS)])

    with pytest.raises(InvalidRequestError, match=r"both a b\.csv and a-b\.csv"):
        library.query("SELECT * FROM a_b_csv")
    assert len(library.query("SELECT * FROM a_b_csv", documents="a-b.csv").rows) == 5


def test_a_header_stays_a_name(library, write):
    library.add(write("a.csv", 'x` TEXT); DROP TABLE a_csv; --,rowid,"a ""b"""\nLeith,1,2\nWick,3,4\n'))

    assert library.query("SELECT * FROM a_csv").columns == [
        "x` TEXT); DROP TABLE a_csv; --",
        "rowid 2",
        'a "b"',
    ]


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        ("DELETE FROM orders_csv", "can only read"),
        ("WITH x AS (SELECT 1) DELETE FROM orders_csv", "can only read"),
        ("ATTACH '{file}' AS other", "can only read"),
        ("VACUUM INTO '{file}'", "can only read"),
        ("SELECT load_extension('{file}')", "can only read"),
        ("SELECT * FROM pragma_database_list", "can only read"),
        ("SELECT 1; ATTACH '{file}' AS other", "one statement"),
        ('SELECT sum("Amont") FROM orders_csv', 'no column called Amont. The columns are "Order", "Cus'),
        ("SELECT 'open", "not closed"),
        ("SELECT FROM", "syntax error"),
        ("SELECT '\0'", "null character"),
    ],
)
def test_what_is_no_plain_reading_is_refused(orders, tmp_path, sql, words):
    with pytest.raises(InvalidRequestError, match=words):
        orders.query(sql.format(file=tmp_path / "other.db"))

    assert not (tmp_path / "other.db").exists()


@pytest.mark.parametrize(
    ("sql", "setting", "value"),
    [
        (f"{COUNTING}SELECT count(*) FROM n", "max_query_steps", 100_000),
        (f"{COUNTING}SELECT count(*) FROM n", "max_query_seconds", 0.3),
        (f"{COUNTING}SELECT hex(zeroblob(9999)) FROM n ORDER BY -i", "max_query_bytes", 5_000_000),
        (f"{COUNTING}SELECT * FROM n", "max_result_rows", 100),
        ("SELECT hex(zeroblob(9999))", "max_result_bytes", 1_000),
    ],
)
def test_a_query_stops_at_each_limit(library, sql, setting, value):
    with pytest.raises(TooLargeError, match=setting.upper()):
        variant(library, **{setting: value}).query(sql)


STOCK = [("Rope", "Deck", 10, 2), ("Oar", "Boat", 700, 3), ("Sail", "Deck", 25, 7)]


@pytest.fixture
def stock(library, write):
    lines = ["Part,Place,Cost,Count", *(",".join(map(str, row)) for row in STOCK), "Total,,735,12"]
    library.add(write("s.csv", "\n".join(lines)))
    return library


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM s_csv a JOIN s_csv b USING (Place)",
        "SELECT count(*) FROM s_csv NATURAL JOIN s_csv",
        "SELECT count(*) FROM (s_csv a JOIN s_csv b ON a.Place = b.Place) x",
        "SELECT sum(Cost) OVER (ORDER BY Part ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) FROM s_csv",
        "SELECT total(Cost) FROM s_csv WHERE Place = 'Hold'",
        "SELECT group_concat(Count), sum(Cost) / 5 FROM s_csv",
        "SELECT sum(value) FROM s_csv, json_each('[1, 2]')",
        "SELECT json_group_object(Part, Cost) FROM s_csv",
        "SELECT 'Total', sum(Cost) FROM s_csv",
        "SELECT count(*) FROM s_csv WHERE Cost > 720",
        "SELECT count(*) FROM s_csv WHERE Place IS NULL",
        "SELECT Part FROM s_csv WHERE Cost > (SELECT avg(Cost) FROM s_csv)",
        "SELECT Part FROM s_csv a WHERE NOT EXISTS (SELECT 1 FROM s_csv b WHERE b.Cost > a.Cost)",
        "SELECT Part FROM (SELECT * FROM s_csv ORDER BY Cost DESC) LIMIT 1",
        "WITH s_csv AS (SELECT * FROM main.s_csv) SELECT sum(Cost) FROM s_csv",
    ],
)
def test_a_result_is_sqlites_own_on_the_rows_that_are_no_totals(stock, sql):
    with closing(sqlite3.connect(":memory:")) as plain:
        plain.execute("CREATE TABLE s_csv (Part, Place, Cost, Count)")
        plain.executemany("INSERT INTO s_csv VALUES (?, ?, ?, ?)", STOCK)

        assert stock.query(sql).rows == list(map(list, plain.execute(sql)))


def test_a_figure_keeps_its_remainder_under_another_name(stock):
    sql = "SELECT n / 2 FROM (SELECT Count AS n FROM s_csv WHERE Part = 'Sail')"

    assert stock.query(sql).rows == [[3.5]]


def test_a_condition_covers_the_rows_that_its_subquery_led_to(stock):
    sql = "WITH m AS (SELECT max(Count) most FROM s_csv WHERE rowid > 2) "
    result = stock.query(sql + "SELECT sum(Cost) FROM s_csv, m WHERE Cost > 50 * most")

    assert (result.rows, result.citations[0].query.rows) == ([[700]], [(2, 3)])


def test_a_total_that_a_condition_lets_through_is_named(stock):
    result = stock.query("SELECT Count FROM s_csv WHERE Cost > 500")

    assert result.warnings == ['Totals are among the rows that were chosen: "Total" (row 5).']


def test_figures_in_a_column_of_text_are_said_to_compare_as_text(library, write):
    library.add(write("a.csv", 'Part,Cost\nRope,"1,200.50"\nOar,90\nSail,ask\nMast,ask\nKeel,ask\n'))

    assert "taken as text" in library.query("SELECT max(Cost) FROM a_csv").warnings[0]
    assert library.query("SELECT max(figure(rowid, 'Cost')) FROM a_csv").rows == [[1200.5]]
