import io

import pytest
from PIL import ImageChops
from pypdf import PdfWriter
from pypdf.generic import RectangleObject

from pincite.locations.boxes import boxes_for
from tests.support.drawing import HEIGHT, WIDTH, Drawing, line, picture_of, read_file, written_pdf


def boxes_of(document, quote):
    start = "".join(page.text for page in document.pages).index(quote)
    return boxes_for(start, start + len(quote), document.pages)


@pytest.mark.parametrize("cropped", [False, True])
@pytest.mark.parametrize("text_angle", [0, 90, 180, 270])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_box_covers_the_quoted_words_as_they_are_displayed(write, rotation, text_angle, cropped):
    page = Drawing()
    page.canvas.translate(300, 400)
    page.canvas.rotate(text_angle)
    text = page.canvas.beginText(-150, 40)
    for words, red in (("illicit little lilies ", 0), ("Woolly Mammoth", 1), (" will fill it", 0)):
        text.setFillColorRGB(red, 0, 0)
        text.textOut(words)
    page.canvas.drawText(text)
    writer, pdf = PdfWriter(clone_from=io.BytesIO(page.pdf())), io.BytesIO()
    writer.pages[0].rotate(rotation)
    if cropped:
        writer.pages[0].cropbox = RectangleObject((90, 170, 520, 660))
    writer.write(pdf)
    path = write("a.pdf", pdf.getvalue())

    (box,) = boxes_of(read_file(path), "Woolly Mammoth")

    image = picture_of(path, 1, 600)
    red_ink = ImageChops.subtract(*image.split()[:2]).point(lambda shade: 255 * (shade > 60)).getbbox()
    sides = (
        box.left * image.width,
        box.top * image.height,
        box.right * image.width,
        box.bottom * image.height,
    )
    assert sides == pytest.approx(red_ink, abs=3)


def test_a_quote_has_a_box_for_each_line_on_each_page(read):
    drawing = (
        Drawing()
        .text(60, 700, "It was agreed that the old crane at the ware-")
        .text(60, 712, "house would be")
        .page()
    )
    document = read(drawing.text(60, 200, "sold in June."))

    boxes = boxes_of(document, "warehouse would be\nsold")

    assert [(box.page_number, round(box.bottom * HEIGHT)) for box in boxes] == [(1, 702), (1, 714), (2, 202)]
    assert boxes[0].left * WIDTH > 200
    assert boxes[2].right * WIDTH == pytest.approx(78, abs=1)


def test_a_row_has_one_box_and_a_cell_its_own(read):
    document = read(Drawing().row(200, "Bolt", "12", "3").row(214, "Hinge", "40", "7"))

    (row,), (cell,) = boxes_of(document, "Hinge\t40\t7"), boxes_of(document, "40")

    assert [round(x * WIDTH) for x in (row.left, row.right, cell.left, cell.right)] == [60, 450, 349, 360]


def test_the_first_word_of_a_right_to_left_line_is_on_its_right(read):
    document = read(written_pdf(line("gfe dcba"), characters=dict(zip("abcdefg", "שלוםעבר", strict=True))))

    (first,), (second,) = boxes_of(document, "שלום"), boxes_of(document, "עבר")

    assert second.left * WIDTH == pytest.approx(72, abs=1)
    assert second.right < first.left
