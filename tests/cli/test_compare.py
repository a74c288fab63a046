"""`compare` on the terminal, and the files that it writes."""

import pytest
from openpyxl import load_workbook
from selectolax.lexbor import LexborHTMLParser

from pincite.reports.markdown import as_html

TERMS = "# Warranty\n\nIt lasts {} months.\n\n# Prices\n\n| Part | Price |\n|-|-|\n| Seal | {} |\n"
HOSTILE = "=HYPERLINK(1) <script>x</script> [a](http://a.example) \x1b[2J"


def test_changes_are_grouped_by_section(anywhere, write):
    for text in (TERMS.format(24, 4), TERMS.format(12, 5) + "\nSeals wear.\n"):
        anywhere("add", write("terms.md", text))

    assert anywhere("compare", "terms.md").out.splitlines() == [
        "Warranty",
        "  changed · line 3 → line 3",
        "    - It lasts [-24-] months.",
        "    + It lasts [+12+] months.",
        "",
        "Prices",
        "  changed · line 9 → line 9",
        "    - | Seal | [-4-] |",
        "    + | Seal | [+5+] |",
        "      Price: 4 → 5",
        "  added · line 11",
        "    + Seals wear.",
        "",
        "terms.md@1 → terms.md@2: 2 changed, 1 added.",
    ]
    figures = anywhere("compare", "terms.md@1", "terms.md", "--figures", "--section", "Prices", "--json").json
    assert [(e["kind"], e["before"]["version"], e["words"][0]["column"]) for e in figures["changes"]] == [
        ("changed", 1, "Price")
    ]
    assert "Earlier  version 1, kept until" in anywhere("show", "terms.md").out
    assert anywhere("compare", "terms.md", "--out", "changes.pdf").code == 2


@pytest.mark.parametrize("suffix", ["html", "md", "xlsx"])
def test_a_saved_comparison_marks_the_words_and_keeps_text_as_text(pincite, write, tmp_path, suffix):
    pincite(
        "add", write("old.txt", "It lasts 24 months."), write("new.txt", f"It lasts 12 months.\n\n{HOSTILE}")
    )
    path = tmp_path / f"changes.{suffix}"

    assert (
        pincite("compare", "old.txt", "new.txt", "--out", path).out
        == "old.txt → new.txt: 1 changed, 1 added.\n"
    )

    if suffix == "xlsx":
        _, changed, added = load_workbook(path)["Changes"].iter_rows()
        assert [each.value for each in changed[1:6]] == [
            "changed",
            "yes",
            "24 → 12",
            "It lasts 24 months.",
            "old.txt (line 1)",
        ]
        assert (added[6].data_type, added[6].value[:10]) == ("s", "=HYPERLINK")
        assert "\x1b" not in pincite("compare", "old.txt", "new.txt").out
        return
    page = LexborHTMLParser(as_html(path.read_text()) if suffix == "md" else path.read_text())
    assert (page.css_first("del, s").text(), "12" in [each.text() for each in page.css("ins, strong")]) == (
        "24",
        True,
    )
    assert (page.css("script, a"), "<script>x</script>" in page.text()) == ([], True)
