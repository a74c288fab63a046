"""Answers for which the model used tools: in the terminal, and as they are saved."""

import csv

import pytest

from tests.reports import scripts

LOOKING = "Looking at part of page 2 of harbour.pdf"


@pytest.fixture
def harbour(pincite, server, write, monkeypatch):
    settings = {"OPENAI_BASE_URL": server.url, "MODEL": "openai:fake", "PAGE_URL": "http://127.0.0.1:8000"}
    for name, value in settings.items():
        monkeypatch.setenv(f"PINCITE_{name}", value)
    pincite("add", write("harbour.pdf", scripts.harbour_pdf()), write("orders.xlsx", scripts.orders_xlsx()))
    return pincite


def test_steps_show_only_on_a_terminal_and_never_with_json(harbour, server, monkeypatch):
    def errors(*options):
        scripts.read_the_chart(server)
        return harbour("ask", scripts.SHARE, *options).err

    assert errors() == ""
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert LOOKING in errors()
    assert errors("--json") == ""


def test_a_claim_from_a_picture_is_marked_wherever_it_goes(harbour, server, tmp_path):
    scripts.read_the_chart(server)
    printed = harbour("ask", scripts.SHARE, "--out", saved := tmp_path / "answer.md").out
    scripts.read_the_chart(server)
    table = harbour(
        "tabulate", scripts.SHARE, "-d", "harbour.pdf", "--out", sheet := tmp_path / "table.csv"
    ).out

    for text in (printed, saved.read_text(), sheet.read_text()):
        assert "Read from a picture, which code cannot check." in text
        assert "Read from a picture of part of the page." in text
    for text in (printed, saved.read_text()):
        assert ("pages of harbour.pdf (1 in part)." in text, '""' in text, "“”" in text) == (
            True,
            False,
            False,
        )
    assert "[1] (**Read from a picture**)." in saved.read_text()
    assert "&page=2&region=0.1,0.25,0.9,0.625" in sheet.read_text()
    assert "21% [Doubtful; Read from a picture]" in table


def test_a_result_is_a_table_with_each_rows_place(harbour, server, tmp_path):
    scripts.run_query(server, scripts.RANKING, "The largest amount is 500 {}.")
    printed = harbour("ask", scripts.LARGEST, "--out", saved := tmp_path / "answer.html").out
    scripts.run_query(server, scripts.TOTAL, "The orders come to **125,250** {}.")
    harbour(
        "tabulate", "What is the total amount?", "-d", "orders.xlsx", "--out", sheet := tmp_path / "table.csv"
    )

    assert "<b>Firm 489</b> 489 Orders!A490:B490" in " ".join(printed.split())
    assert "<td>&lt;b&gt;Firm 489&lt;/b&gt;</td>" in saved.read_text()
    assert ">Orders!A490:B490</a>" in saved.read_text()
    assert "Total: 125250 (Orders!A2:B501)" in sheet.read_text()


def test_a_partial_list_and_no_answer_say_once_what_was_read(harbour, server, tmp_path):
    scripts.list_too_little(server)
    printed = harbour("ask", scripts.LISTING, "--out", saved := tmp_path / "answer.txt").out
    scripts.list_too_little(server)
    questions = (scripts.LISTING, "Who pays the dues?", "--concurrency", 1, "-d", "harbour.pdf")
    table = harbour("tabulate", *questions, "--out", sheet := tmp_path / "table.csv").out

    assert saved.read_text().split("\n\n")[1].startswith("Warning: Incomplete.")
    assert (printed.count("Read:"), saved.read_text().count("Read:"), "[Incomplete]" in table) == (1, 1, True)
    with sheet.open(encoding="utf-8-sig") as lines:
        (row,) = csv.DictReader(lines)
    assert (row["Verdict 1"], row["Verdict 2"]) == ("Incomplete", "No answer")
    assert [row[name].count("of the 3 pages of harbour.pdf") for name in ("Notes 1", "Notes 2")] == [1, 1]
