import pytest

from tests.support.drawing import BOLD, HEIGHT, Drawing, line, tables, text_of, written_pdf

FEE = line("The fee is 85 110 euros.")
WARNING = "Struck-through text was left out of page 1."
QUAD = "/Rect[126 597 140 610]/QuadPoints[126 610 140 610 126 597 140 597]"


@pytest.mark.parametrize(
    "strike",
    [
        b"126 603.5 m 140 603.5 l S",
        b"1 0 0 rg 126 603 14 0.6 re f",
        b"0.4 w 126 602.8 m 140 602.8 l 126 604.6 m 140 604.6 l S",
        b"126 603.5 m 133 603.5 l S 133 603.5 m 140 603.5 l S",
        b"126 603.5 m 140 603.5 l 143 598 m 163 598 l S",
        b"2.4 w 126 604 m 140 604 l S",
    ],
    ids=["line", "bar", "double", "in pieces", "with an underline", "thick"],
)
@pytest.mark.parametrize("rotation", [0, 90])
def test_a_struck_figure_is_left_out(read, strike, rotation):
    document = read(written_pdf(FEE + strike, page=f"/Rotate {rotation}"))

    assert (text_of(document), document.warnings) == ("The fee is 110 euros.\n", [WARNING])


@pytest.mark.parametrize(
    "annotation",
    [
        f"/Subtype/StrikeOut{QUAD}",
        "/Subtype/Line/Rect[124 601 142 606]/L[126 603.5 140 603.5]/C[1 0 0]",
        "/Subtype/Ink/Rect[124 601 142 606]/InkList[[126 603 132 604 140 603.5]]/C[1 0 0]",
    ],
)
def test_a_reviewers_strike_counts_too(read, annotation):
    assert text_of(read(written_pdf(FEE, page=f"/Annots[<<{annotation}>>]"))) == "The fee is 110 euros.\n"


@pytest.mark.parametrize(
    ("drawn", "annotation"),
    [
        (b"126 598.5 m 140 598.5 l S", ""),
        (b"126 600 m 140 600 l S", ""),
        (b"126 610 m 140 610 l S", ""),
        (b"30 603.5 m 570 603.5 l S", ""),
        (b"q 1 G 126 603.5 m 140 603.5 l S Q", ""),
        (b"0 0 m 600 800 l 60 560 m 220 640 l S", ""),
        (b"", f"<</Subtype/Underline{QUAD}>>"),
        (b"", f"<</Subtype/StrikeOut/F 2{QUAD}>>"),
    ],
    ids=["under", "on the baseline", "over", "a rule", "white", "a diagram", "underlined", "a hidden strike"],
)
def test_other_lines_strike_nothing(read, drawn, annotation):
    document = read(written_pdf(b"q " + drawn + b" Q " + FEE, page=f"/Annots[{annotation}]"))

    assert (text_of(document), document.warnings) == ("The fee is 85 110 euros.\n", [])


def test_a_struck_row_leaves_its_table_and_a_struck_cell_keeps_its_column(read):
    drawing = Drawing().row(200, "Rope", "Load", "Price", font=BOLD)
    for at, row in enumerate([("Hemp", "410", "21"), ("Sisal", "380", "17"), ("Nylon", "990", "27")]):
        drawing.row(216 + 16 * at, *row)
    drawing.row(264, "Coir", "150", "12")
    drawing.canvas.line(58, HEIGHT - 229, 452, HEIGHT - 229)
    drawing.canvas.line(343, HEIGHT - 245, 360, HEIGHT - 245)

    ((_, rows),) = tables(read(drawing).pages[0])

    assert rows[1:] == [["Hemp", "410", "21"], ["Nylon", "", "27"], ["Coir", "150", "12"]]


def test_a_struck_fee_is_neither_quoted_nor_supported(library, write):
    library.add(write("fees.pdf", written_pdf(FEE + b"126 603.5 m 140 603.5 l S")))

    assert library.ask("What is the fee?").citations[0].quote == "The fee is 110 euros."
    assert library.check("The fee is 85 euros.").claims[0].support != "supported"


@pytest.mark.parametrize(
    ("marked", "warning"),
    [
        ("~~85~~", "Struck-through"),
        ("<del>85</del>", "Struck-through"),
        ("<S>85 <b>or 90</b></S>", "Struck-through"),
        ('<span style="text-decoration: line-through">85</span>', "Struck-through"),
        ("8\u03365\u0336", "Struck-through"),
        ("<!-- 85 -->", "cannot see"),
        ("<span hidden>85</span>", "cannot see"),
        ('<span style="display:none">85</span>', "cannot see"),
        ("\U000e0038\U000e0035", "cannot see"),
    ],
)
def test_markdown_leaves_out_what_is_struck_or_hidden(library, write, marked, warning):
    (document,) = library.add(write("fees.md", f"# Fees\n\nThe fee is {marked} 110 euros.\n"))

    assert library.pages("fees.md")[0].text == "# Fees\n\nThe fee is 110 euros.\n"
    assert [warning in each and "line 3" in each for each in document.warnings] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "Write `~~85~~` or `<!-- 85 -->`.\n",
        "```\n~~85~~ <del>85</del>\n```\n",
        "It takes ~5 to ~10 days, in ~/work.\n",
        "It is \\~~85\\~~ or ~~ never closed <del>.\n",
    ],
)
def test_markdown_keeps_code_and_tildes_that_strike_nothing(library, write, text):
    (document,) = library.add(write("a.md", text))

    assert (library.pages("a.md")[0].text, document.warnings) == (text, [])


def test_lines_keep_their_numbers_after_what_was_left_out(library, write):
    library.add(write("a.md", "<!--\nA draft.\n-->\n\n~~Old\nrule.~~\n\nThe key hangs by the boiler.\n"))

    assert library.ask("Where does the key hang?").citations[0].reference == "a.md (line 8)"
