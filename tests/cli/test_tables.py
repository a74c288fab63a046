import csv
from datetime import datetime

from openpyxl import load_workbook

from tests.tables.test_values import printed

ROWS = [["Depot", "Crates", "Opened"], ["=1+1", "$1,250", "25/03/2031"], ["Wick", "n.k.", "04/07/2031"]]


def test_tables_are_listed_queried_and_written_out_with_their_pages(anywhere, write, tmp_path):
    anywhere("add", write("a.pdf", printed([["Depots"]], ROWS)))

    (listed,) = anywhere("tables", "a.pdf", "--json", "--out", tmp_path / "a.xlsx").json
    shown = anywhere("tables", "a.pdf", "--out", tmp_path / "a.csv").out
    summed = anywhere("query", "SELECT sum(Crates) FROM a_pdf", "-d", "a.pdf")

    assert (listed["name"], listed["row_count"], listed["page_number"]) == ("a_pdf", 2, 2)
    assert '"Crates" (number, $)' in shown
    assert "1250\n\n[1] a.pdf (page 2): 2 of the 2 rows of a_pdf" in summed.out
    assert '"n.k." (page 2)' in summed.err
    sheet = load_workbook(tmp_path / "a.xlsx")["a_pdf"]
    assert ([cell.value for cell in sheet[2]], sheet["A2"].data_type) == (
        ["=1+1", 1250, datetime(2031, 3, 25), 2],
        "s",
    )
    assert list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())) == [
        ["Depot", "Crates ($)", "Opened", "Page"],
        ["'=1+1", "1250", "2031-03-25", "2"],
        ["Wick", "n.k.", "2031-07-04", "2"],
    ]
    assert anywhere("query", "SELECT * FROM b").code


def test_a_figure_is_not_written_out_under_a_scale_or_a_look_that_changes_it(anywhere, write, tmp_path):
    anywhere("add", write("a.csv", "Firm,Sales ($m),Version\nAsh,400,1.10\nElm,300,1.1\nOak,$1.2bn,2.0\n"))

    anywhere("tables", "a.csv", "--out", tmp_path / "a.xlsx")

    sheet = load_workbook(tmp_path / "a.xlsx")["a_csv"]
    assert [cell.value for cell in sheet["B"][1:]] == [400, 300, "$1.2bn"]
    assert [cell.number_format for cell in sheet["C"][1:]] == ["0.00", "0.0", "0.0"]


def test_a_header_that_names_its_currency_does_not_get_it_again(anywhere, write, tmp_path):
    anywhere("add", write("a.csv", "Firm,Sales (EUR),Costs\nAsh,400,€30\nElm,300,€20\n"))

    anywhere("tables", "a.csv", "--out", tmp_path / "out.csv")

    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith("Firm,Sales (EUR),Costs (€),")
