"""Footnotes, comments and forms."""

import pytest

from tests.support.drawing import PROSE, Drawing, line, regions, stream, text_of, written_pdf

OPENING = "A vessel that leaves before its term has ended is given a refund, which must be paid within"
GREASE = line("Grease the winch every spring.")
SPOT = "/Rect[300 590 500 630]"


def with_footnote(mark, note_size=8, ending="28 days of its departure."):
    drawing = Drawing().paragraph(60, 600).text(60, 660, OPENING)
    drawing.canvas.line(60, 95, 200, 95)
    drawing.text(60, 717, mark, 6).text(70, 720, "The board meets in the old customs house.", note_size)
    return drawing.page().text(60, 100, ending).paragraph(60, 130)


@pytest.mark.parametrize(("mark", "size"), [("1", 8), ("12", 8), ("*", 8), ("a", 8), ("1", 10)])
@pytest.mark.parametrize("ending", ["28 days of its departure.", "four weeks.", "March of that year."])
def test_a_footnote_breaks_no_sentence_that_runs_over_the_page(read, mark, size, ending):
    text = text_of(read(with_footnote(mark, size, ending)))

    assert f"{OPENING}\n{ending}" in text
    assert "old customs house." in text


def test_a_footnote_without_a_mark_breaks_no_sentence_that_plainly_goes_on(read):
    assert f"{OPENING}\nfour weeks." in text_of(read(with_footnote("", ending="four weeks.")))


def test_a_claim_on_such_a_sentence_cites_both_pages(library, write):
    library.add(write("dues.pdf", with_footnote("1").pdf()))

    answer = library.check(f"{OPENING} 28 days of its departure.")

    assert (answer.claims[0].support, answer.citations[0].reference) == ("supported", "dues.pdf (pages 1-2)")


def test_a_footnote_stays_last_where_no_sentence_runs_on(read):
    drawing = Drawing().paragraph(60, 600).text(60, 720, "1 The board meets monthly.", 8).page()

    assert read(drawing.paragraph(60, 100)).pages[0].text == f"{PROSE}\n\n1 The board meets monthly.\n"


@pytest.mark.parametrize(
    ("mark", "written"),
    [("1", "¹"), ("1)", "¹⁾"), ("(2)", "⁽²⁾"), ("3,4", "³,⁴"), ("a", "ᵃ"), ("1*", "¹*"), ("[5]", "[5]")],
)
@pytest.mark.parametrize("drawn_last", [False, True])
def test_a_raised_mark_never_joins_a_figure(read, mark, written, drawn_last):
    pieces = [line("The seal costs 48"), line(mark, x=166, y=604.5, size=7), line("It lasts a year.", y=500)]
    content = b"".join([pieces[0], pieces[2], pieces[1]] if drawn_last else pieces)

    assert (
        text_of(read(written_pdf(content))).split("\n")[0].replace("48 ", "48")
        == f"The seal costs 48{written}"
    )


@pytest.mark.parametrize(
    ("annotation", "comment"),
    [
        ("/Subtype/Text/Contents(The pawl is in locker 17.)", "Comment: The pawl is in locker 17."),
        ("/Subtype/Text/T(Ada)/Contents(Too\\roften?)", "Comment by Ada: Too often?"),
        ("/Subtype/FreeText/Contents(Use only lithium paste.)", "Comment: Use only lithium paste."),
        ("/Subtype/Highlight/Contents<FEFF0414043000200032>", "Comment: Да 2"),
        ("/Subtype/Caret/Contents(and autumn)", "Comment: and autumn"),
        ("/Subtype/Text/F 2/Contents(Hidden.)", None),
        ("/Subtype/Link/Contents(A link's description.)", None),
    ],
)
def test_a_comment_is_read_and_marked_as_one(read, annotation, comment):
    (page,) = read(written_pdf(GREASE, page=f"/Annots[<<{SPOT}{annotation}>>]")).pages

    assert regions(page)[1:] == ([("COMMENT", comment)] if comment else [])


def test_a_quote_from_a_comment_says_that_it_is_one(library, write):
    note = f"/Annots[<<{SPOT}/Subtype/Text/Contents(I checked. The spare pawl is in locker 17.)>>]"
    library.add(write("winch.pdf", written_pdf(GREASE, page=note)))

    (citation,) = library.ask("Where is the spare pawl?").citations

    assert citation.quote == "Comment: I checked. The spare pawl is in locker 17."


@pytest.mark.parametrize("entry", ["", "/NeedsRendering true"])
def test_a_form_that_cannot_be_read_is_warned_of(read, entry):
    form = f"/AcroForm<</Fields[]/XFA 5 0 R>>{entry}"

    assert "XFA form" in read(written_pdf(GREASE, catalog=form, objects=[stream(b"<xdp/>")])).warnings[0]
