import csv
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from pincite import save_answer, save_tabulation
from pincite.reports.markdown import as_html, as_plain_text, escaped, made_safe, table
from tests.support.office import saved, workbook

MARKUP = st.lists(
    st.sampled_from([*"\\`*_[]()<>!#|~-+=&:. \n1a", "```", "http://x.example", "<img src=x>", "[1]", "&amp;"])
).map("".join)


def tags_in(html):
    found, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: found.add(tag)
    parser.feed(html)
    return found


@given(MARKUP)
def test_a_documents_words_stay_words(text):
    words = " ".join(text.split())
    assert as_plain_text(escaped(text)).strip() == words
    assert as_plain_text(table(["", ""], [[escaped(text), "end"]])).strip() == "; ".join(
        filter(None, (words, "end"))
    )


@given(MARKUP)
def test_a_reply_makes_no_link_and_swallows_no_warning(text):
    html = as_html(made_safe(text, 2) + "\n\n**Warning**")
    assert tags_in(html).isdisjoint({"a", "img"})
    assert html.endswith("<p><strong>Warning</strong></p>\n")


def test_asterisks_that_multiply_are_copied():
    reply = made_safe("It is 6,120*12*2, *not* **(a+b)*c*2**.", 2)
    assert as_plain_text(reply) == "It is 6,120*12*2, not (a+b)*c*2.\n"


@pytest.mark.parametrize("suffix", [".md", ".txt", ".html"])
def test_a_checked_memo_keeps_its_verdicts_working_headers_and_links(library, write, tmp_path, suffix):
    rows = (["Sofa", "Weight (kg)", "Width (cm)"], ["Corner", 118, 284], ["Compact", 67, 226])
    library.add(write("sofas.xlsx", saved(workbook(*rows))))
    answer = library.check(
        "The corner sofa weighs 67 kg. The corner is wider than the compact: 284 - 226 = 58 cm."
    )
    answer.warnings.append("old.pdf was not searched.")

    save_answer(answer, path := tmp_path / f"memo{suffix}", page_url="https://user:secret@docs.example/prod/")

    text, citation = path.read_text(), answer.citations[0]
    assert text.count("Not supported") == 2  # in the sentence, and among the claims
    for part in (
        "old.pdf was not searched.",
        "Not judged",
        "Its arithmetic holds.",
        "Weight (kg)",
        "Prices!A2:C2",
    ):
        assert part in text
    assert f"https://docs.example/prod/#document={citation.document_id}" in text
    assert suffix != ".txt" or ("Sofa: Corner; Weight (kg): 118" in text and not set("*\\|") & set(text))


@pytest.fixture
def tabulation(library, write):
    library.add(
        [write("=cmd.txt", '=HYPERLINK("x") is the gate code.'), write("lunch.txt", "Lunch is at noon.")]
    )
    found = library.tabulate(["What is the gate code?", "@When is lunch?"])
    found.rows[1].cells[1].verdict = "Doubtful"
    return found


def test_a_workbook_has_evidence_beside_each_value_and_no_formula(tabulation, tmp_path):
    save_tabulation(tabulation, path := tmp_path / "table.xlsx", "http://127.0.0.1:8000")

    header, first, second = load_workbook(path).active.rows
    assert [cell.value for cell in header[:7]] == [
        *("Name", "What is the gate code?", "Verdict 1", "Source 1", "Quote 1", "Notes 1", "Link 1")
    ]
    assert (first[1].value, first[3].value) == ('=HYPERLINK("x") is the gate code.', "=cmd.txt (line 1)")
    assert first[6].hyperlink.target.endswith("&version=1&start=0&end=33")
    assert [second[1].value, second[2].value, second[8].value] == [None, "No answer", "Doubtful"]
    assert "f" not in {cell.data_type for row in (header, first, second) for cell in row}


def test_csv_and_markdown_mark_doubt_and_keep_text_as_text(tabulation, tmp_path):
    for name in ("table.csv", "table.md"):
        save_tabulation(tabulation, tmp_path / name)

    rows = list(csv.reader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines()))
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "@"))]
    assert (rows[1][1], "Link 1" in rows[0]) == ('\'=HYPERLINK("x") is the gate code.', False)
    assert "Lunch is at noon. [Doubtful]" in as_plain_text((tmp_path / "table.md").read_text())
