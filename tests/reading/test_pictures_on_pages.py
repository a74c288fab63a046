from dataclasses import replace

import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from pincite.adapters.local_models.rapid_ocr import RapidOcr
from pincite.errors import DocumentError
from pincite.locations.boxes import boxes_for
from pincite.ports.vision import RecognizedLine
from pincite.reading.pictures.lettering import looks_like_text
from pincite.reading.warnings import about_omissions
from tests.support.drawing import HEIGHT, PROSE, WIDTH, Drawing, regions, scan, tables
from tests.support.pictures import ROWS, TABLE, TableOcr, logo, pasted_table, photograph

PLACE = (60, 200, 450, 150)


def page_with(picture, drawing=None, place=PLACE):
    drawing = (drawing or Drawing()).paragraph(60, 100).text(60, 190, "Emissions in tonnes:")
    return drawing.image(picture, *place).paragraph(60, 400, "They fell a little, as the auditors confirm.")


def chart():
    picture = Image.new("L", (900, 300), "white")
    draw = ImageDraw.Draw(picture)
    for shift in (0, 30, 60):
        draw.line([(x, 20 + shift + x * 7 % 150) for x in range(0, 900, 25)], "black", 2)
    draw.text((200, 260), "Total return to our shareholders", "black", ImageFont.load_default(20))
    return picture


def test_a_pasted_table_takes_its_place_with_its_caption_and_boxes(read):
    document = read(page_with(pasted_table()), ocr=TableOcr())

    (page,) = document.pages
    assert regions(page)[1:] == [
        ("TEXT", "Emissions in tonnes:"),
        ("IMAGE", ""),
        ("TABLE", TABLE),
        ("TEXT", "They fell a little, as the auditors confirm."),
    ]
    assert tables(page)[0][0].context == "Emissions in tonnes:\nSource\t2022\t2023"
    (box,) = boxes_for(at := page.text.index("1,405,640"), at + 9, document.pages)
    assert (box.left * WIDTH, box.top * HEIGHT) == pytest.approx((261, 250), abs=1)
    assert document.warnings == ["Words in pictures were read by OCR and may hold mistakes: page 1."]
    assert about_omissions("a.pdf", document.unread, document.warnings) == []


@pytest.mark.parametrize(
    ("ocr", "reason"),
    [(None, "install the ocr extra"), (TableOcr(DocumentError("Too large.")), "Too large.")],
)
def test_one_that_is_not_read_is_listed_and_the_page_keeps_its_text(read, ocr, reason):
    document = read(page_with(pasted_table()), ocr=ocr)

    (omission,) = about_omissions("a.pdf", document.unread, document.warnings)
    assert omission.startswith("Words in pictures were not read: page 1.")
    assert reason in omission
    assert "They fell" in document.pages[0].text


def test_logos_photographs_small_pictures_and_scans_with_their_text_cost_no_ocr(read):
    drawing, ocr = Drawing(), TableOcr()
    for picture, place in ((logo(), PLACE), (photograph(), PLACE), (pasted_table(), (60, 200, 90, 30))):
        page_with(picture, drawing, place).page()
    page_with(pasted_table(), drawing).paragraph(70, 220, PROSE * 3, width=420)

    assert (read(drawing, ocr=ocr).warnings, ocr.seen) == ([], [])


def test_a_letterhead_is_read_twice_and_then_passed_over(read):
    drawing, ocr = Drawing(), TableOcr()
    for _ in range(5):
        page_with(pasted_table(), drawing).page()

    document = read(drawing, ocr=ocr)

    assert (["Cranes" in page.text for page in document.pages], len(ocr.seen)) == ([1, 1, 0, 0, 0], 2)


def test_strips_on_a_background_are_one_picture(read):
    drawing = Drawing().image(Image.new("L", (6, 8), 250)).paragraph(60, 420, PROSE * 12)
    for at in range(50):
        drawing.image(pasted_table().crop((0, 6 * at, 900, 6 * at + 6)), 60, 200 + 3 * at, 450, 3)

    assert [rows for _, rows in tables(read(drawing, ocr=TableOcr()).pages[0])] == [ROWS]


def test_a_table_on_a_slides_background_follows_its_title(read):
    class BelowTheTitle(TableOcr):
        def recognize(self, image):
            lines = super().recognize(image)
            return [replace(each, corners=[(x, 0.3 + y / 5) for x, y in each.corners]) for each in lines]

    slide = Drawing().image(Image.new("L", (6, 8), 250)).image(pasted_table(), 0, 240, WIDTH, 160)
    for at in range(6):
        slide.text(60, 80 + 14 * at, "A line of its own.")

    (page,) = read(slide.text(60, 600, "The end."), ocr=BelowTheTitle()).pages

    assert page.text.endswith(f"A line of its own.\n\n{TABLE}\n\nThe end.\n")


def test_one_in_which_ocr_makes_out_nothing_is_listed(read):
    class Blind(TableOcr):
        def recognize(self, image):
            return []

    assert read(page_with(pasted_table()), ocr=Blind()).warnings == [
        "Words in pictures were not read: page 1. OCR made out none."
    ]


def test_a_page_costs_one_call_which_sees_neither_its_own_words_nor_what_is_cropped(read):
    drawing, ocr = page_with(pasted_table()).text(330, 232, "Laid over"), TableOcr()
    window = drawing.canvas.beginPath()
    window.rect(60, HEIGHT - 650, 450, 150)
    drawing.canvas.clipPath(window, stroke=0)
    drawing.image(ImageOps.expand(pasted_table(), (0, 0, 0, 200), "black"), 60, 500, 450, 250)

    read(drawing, ocr=ocr)

    (seen,) = ocr.seen
    scale = seen.width / 450
    assert seen.height / scale == pytest.approx(450, abs=1)
    for blank in ((270, 31, 310, 34), (0, 160, 450, 290)):
        assert seen.convert("L").crop([side * scale for side in blank]).getextrema()[0] > 240


@pytest.mark.parametrize(
    "picture",
    [
        pasted_table().rotate(90, expand=True),
        ImageOps.invert(pasted_table()),
        pasted_table().resize((360, 120)),
        pasted_table().resize((2700, 900)),
        scan("The safe's code is 4471."),
    ],
    ids=["turned", "light on dark", "small", "large", "one sentence"],
)
def test_text_is_seen_however_it_is_set(picture):
    assert looks_like_text(picture, characters_on_page=3_000)


def test_a_chart_with_few_labels_is_worth_reading_only_beside_little_text():
    assert [looks_like_text(chart(), characters) for characters in (100, 3_000)] == [True, False]


class CrowdedTable:
    """With its OCR, which pads each box, runs close cells together and misreads a lone "$"."""

    name = "scripted"
    rows = (
        ("Item", "", "2022", "", "2023"),
        ("Cash", "$", "737,877", "$", "431,560"),
        ("Stock", "", "603,451", "", "499,218"),
        ("Debts", "", "130,246", "", "110,814"),
        ("Total", "$", "471,574", "$", "941,592"),
    )
    lefts = (30, 500, 560, 668, 700)

    def __init__(self, height):
        self.picture, self.lines = Image.new("L", (900, height), "white"), []
        for at, row in enumerate(self.rows):
            for text, left in zip(row, self.lefts, strict=True):
                ImageDraw.Draw(self.picture).text((left, 30 + 34 * at), text, 0, ImageFont.load_default(24))
        plain = [[(row[0], 30, 95), (row[2], 560, 650), (row[4], 700, 790)] for row in self.rows]
        plain[1][1:2] = ("s", 500, 514), ("737,877 $", 560, 682)
        plain[4][1:] = [("$ 471,574$ 941,592", 500, 790)]
        for at, row in enumerate(plain):
            self.lines += [self._line(text, left, right, 45 + 34 * at) for text, left, right in row]

    def _line(self, text, left, right, middle):
        left, right = (left - 26) / 900, (right + 8) / 900
        top, bottom = ((middle + side) / self.picture.height for side in (-20, 20))
        words = ((0.08, 0.12), (0.26, 0.64), (0.7, 0.97)) if text.count(" ") == 2 else ()
        return RecognizedLine(text, ((left, top), (right, top), (right, bottom), (left, bottom)), 0.9, words)

    def recognize(self, image):
        return self.lines


@pytest.mark.parametrize("is_scan", [False, True])
def test_close_columns_of_figures_stay_apart(read, is_scan):
    ocr = CrowdedTable(900 * HEIGHT // WIDTH if is_scan else 300)
    drawing = Drawing().image(ocr.picture, 0, 0, WIDTH, HEIGHT) if is_scan else page_with(ocr.picture)

    ((_, rows),) = tables(read(drawing, ocr=ocr).pages[0])

    assert [[cell.replace(" ", "") for cell in row] for row in rows] == [
        [item, first + old, second + new] for item, first, old, second, new in ocr.rows
    ]


@pytest.mark.slow
def test_real_ocr_reads_a_ruled_table_whose_cell_wraps(read):
    picture = pasted_table().copy()
    draw = ImageDraw.Draw(picture)
    draw.text((30, 256), "and yards", "black", ImageFont.load_default(28))
    for y in (16, 80, 144, 208, 295):
        draw.line((10, y, 890, y), "gray", 2)
    for x in (10, 380, 640, 890):
        draw.line((x, 16, x, 295), "gray", 2)

    ((_, rows),) = tables(read(page_with(picture), ocr=RapidOcr()).pages[0])

    assert rows == [*ROWS[:3], ["Offices and yards", *ROWS[3][1:]]]
