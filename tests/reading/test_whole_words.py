"""Words stay whole, and stay in their own cells."""

import pytest

from tests.support.drawing import BOLD, HEIGHT, Drawing, line, tables, text_of, written_pdf

PAINTS = [["Paint", "Litres", "Price"], ["Primer", "5", "64"], ["Undercoat", "3", "47"], ["Gloss", "2", "39"]]


@pytest.mark.parametrize("spacing", [1, 2, 3, 5, 8, 12])
@pytest.mark.parametrize("heading", ["MAST REMOVAL", "Winter storage", "DUES FOR 2031", "KEEL"])
@pytest.mark.parametrize("way", ["Tc", "TJ", "one by one"])
def test_letter_spacing_leaves_words_whole(read, spacing, heading, way):
    drawing, x = Drawing(), 72
    for letter in heading:
        drawing.text(x, 200, letter.strip(), 12)
        x += drawing.canvas.stringWidth(letter) + spacing
    shifted = b" %d " % (-1000 * spacing / 12)
    pdf = {
        "Tc": written_pdf(b"%d Tc " % spacing + line(heading)),
        "TJ": written_pdf(
            b"BT /F1 12 Tf 72 600 Td [%s] TJ ET" % shifted.join(b"(%c)" % c for c in heading.encode())
        ),
        "one by one": drawing,
    }[way]

    assert text_of(read(pdf)) == f"{heading}\n"


def test_kerning_parts_no_word(read):
    kerned = b"BT /F1 12 Tf 72 600 Td [(Im) -170 (pe) -170 (rial br) -170 (on) -170 (ze tiles)] TJ ET"

    assert text_of(read(written_pdf(kerned))) == "Imperial bronze tiles\n"


@pytest.mark.parametrize(
    "text", ["A B C D E F", "S M L XL", "x = a + b", "1 2 3 4 5", "M T W T F S S", "Vitamins A C E K"]
)
def test_single_letters_that_spell_nothing_stay_apart(read, text):
    assert text_of(read(written_pdf(line(text)))) == f"{text}\n"


def test_a_cluster_that_is_drawn_in_pieces_is_read_once(read):
    cluster = b"/Span <</ActualText <FEFF0915093F>>> BDC " + line("i") + line("k", x=75) + b"EMC "
    pdf = written_pdf(cluster + line("s s", x=81), characters={"i": "ि", "k": "क", "s": "स"})

    assert text_of(read(pdf)) == "किस स\n"


def test_a_minus_sign_without_a_meaning_is_known_by_its_shape(read):
    dash = read(written_pdf(line("The result was -420 euros."), characters={"-": "\x03"}))
    other = read(written_pdf(line("The result was #420 euros."), characters={"#": "\x03"}))

    assert (text_of(dash), dash.warnings) == ("The result was -420 euros.\n", [])
    assert "A sign beside a figure on page 1" in other.warnings[0]


def paint_table(drawing, ruled=True):
    for at, row in enumerate(PAINTS):
        drawing.row(300 + 20 * at, *row, font="Helvetica" if at else BOLD)
    return drawing.grid([55, 280, 370, 460], [286 + 20 * at for at in range(5)]) if ruled else drawing


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize(
    ("size", "grey", "angle"),
    [(60, 0.8, 0), (28, 0.85, 0), (60, 0.5, 0), (60, 0.8, 45), (18, 0.8, 30), (40, 0.8, 90)],
)
def test_a_watermark_stays_out_of_the_cells(read, size, grey, angle, ruled):
    drawing = Drawing()
    drawing.canvas.saveState()
    drawing.canvas.translate(345, HEIGHT - 340)
    drawing.canvas.rotate(angle)
    drawing.canvas.setFillGray(grey)
    drawing.text(0, HEIGHT, "PROOF 2031", size, align="centre").canvas.restoreState()

    (page,) = read(paint_table(drawing, ruled)).pages

    assert (tables(page)[0][1], page.furniture) == (PAINTS, ["PROOF 2031"])


def test_a_large_pale_heading_is_no_watermark(read):
    drawing = paint_table(Drawing())
    drawing.canvas.setFillGray(0.7)

    assert "Paint list" in text_of(read(drawing.text(60, 270, "Paint list", 40)))


@pytest.mark.parametrize("clipped", [True, False])
def test_words_that_overflow_a_cell_stay_out_of_the_next(read, clipped):
    drawing = Drawing().grid([55, 160, 260, 360], [286 + 20 * at for at in range(5)])
    for at, row in enumerate(PAINTS):
        for x, text in zip((60, 165, 265), row, strict=True):
            drawing.canvas.saveState()
            if clipped:
                cell = drawing.canvas.beginPath()
                cell.rect(x - 5, 0, 104, HEIGHT)
                drawing.canvas.clipPath(cell, stroke=0)
            drawing.text(x, 300 + 20 * at, text.replace("Gloss", "Gloss for decks and for the hull, 750 ml"))
            drawing.canvas.restoreState()

    ((_, rows),) = tables(read(drawing).pages[0])

    assert rows[3][0].startswith("Gloss for decks")
    assert rows[3][1:] == ["2", "39"]


BOX = b"54 599 10 10 re S "
SIDES = b"54 599 m 64 599 l S 64 599 m 64 609 l S 64 609 m 54 609 l S 54 609 m 54 599 l S "
CROSS = b"54 599 m 64 609 l S 54 609 m 64 599 l S "


@pytest.mark.parametrize(
    ("drawn", "sign"),
    [
        (BOX, "☐ "),
        (SIDES, "☐ "),
        (b"q 1 g 54 599 10 10 re B Q ", "☐ "),
        (BOX + CROSS, "☒ "),
        (SIDES + CROSS, "☒ "),
        (BOX + b"56 604 m 58 601 l 66 612 l S ", "☒ "),
        (BOX + b"56 601 6 6 re f ", "☒ "),
        (BOX + line("X", x=55.5, y=600.5, size=10), "☒ "),
        (b"54 599 10 10 re 54 599 m 64 609 l 54 609 m 64 599 l S ", "☒ "),
        (b"q 1 0 0 rg 54 599 10 10 re f Q ", ""),
        (b"q 1 0 0 rg 54 599 10 10 re B Q ", ""),
    ],
)
def test_a_drawn_tick_box_keeps_its_state_and_a_legends_swatch_is_none(read, drawn, sign):
    assert text_of(read(written_pdf(drawn + line("Shore power")))) == f"{sign}Shore power\n"


def test_boxes_on_one_line_each_go_with_their_label(read):
    second = b"q 1 0 0 1 60 0 cm " + BOX + CROSS + b"Q "

    assert text_of(read(written_pdf(BOX + second + line("Yes") + line("No", x=132)))).split() == [
        "☐",
        "Yes",
        "☒",
        "No",
    ]
