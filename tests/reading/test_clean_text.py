import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from tests.support.drawing import HEIGHT, PROSE, Drawing, line, regions, text_of, written_pdf
from tests.support.pdfs import text_pdf


def test_blank_pages_keep_their_numbers_and_are_no_error(read):
    document = read(text_pdf("Clay is dug.", "", "", "The kiln fires at 1,240 C.", "It cools."))

    assert [(page.page_number, bool(page.text)) for page in document.pages] == [
        (1, True),
        (2, False),
        (3, False),
        (4, True),
        (5, True),
    ]
    assert document.pages[3].text == "The kiln fires at 1,240 C.\n"
    assert document.map.page_ends == [page.end_position for page in document.pages]
    assert document.unread == []


def test_ligatures_are_spelled_out_and_superscripts_kept(read):
    pdf = written_pdf(line("The @lter #ow is 10$ litres."), characters={"@": "ﬁ", "#": "ﬂ", "$": "³"})

    assert text_of(read(pdf)) == "The filter flow is 10³ litres.\n"


def test_a_raised_digit_does_not_join_its_number(read):
    content = b"BT /F1 12 Tf 72 600 Td (It holds 10) Tj /F1 8 Tf 5 Ts (3) Tj /F1 12 Tf 0 Ts (, or 103.) Tj ET"

    assert text_of(read(written_pdf(content))) == "It holds 10³, or 103.\n"


def test_nuls_and_lone_surrogates_never_come_out(read):
    pdf = written_pdf(
        line("A long enough line with a@b and c#d and $ in it."),
        characters={"@": "\0", "#": "\ud800", "$": "😀"},
    )

    text = text_of(read(pdf))

    assert "\0" not in text
    assert "😀 in it." in text.encode().decode()


@pytest.mark.parametrize(
    ("first", "second", "elsewhere", "mended"),
    [
        ("ware-", "house", "", "warehouse"),
        ("long-", "term", "Each long-term lease is listed.", "long-term"),
        ("north-", "west", "Look north, then west.", "north-west"),
        ("Anglo-", "Dutch", "", "Anglo-Dutch"),
        ("short-", "and long", "", "short- and long"),
    ],
)
def test_a_hyphen_that_ends_a_line_is_kept_only_if_it_belongs(read, first, second, elsewhere, mended):
    page = (
        Drawing()
        .text(60, 200, f"The goods were taken to the {first}")
        .text(60, 212, f"{second} depot.")
        .text(60, 300, elsewhere)
    )

    assert f"to the {mended} depot." in text_of(read(page))


def test_text_printed_twice_appears_once(read):
    page = (
        Drawing().text(60, 200, "Shadowed words").text(60, 300, "Between").text(60.4, 200.3, "Shadowed words")
    )
    doubled = b"BT /F1 12 Tf 72 600 Td [(B) 640 (B) (o) 530 (o) (o) 530 (o) (k) 480 (k) ( coffee 1100)] TJ ET"

    assert text_of(read(page)).count("Shadowed") == 1
    assert text_of(read(written_pdf(doubled))) == "Book coffee 1100\n"


def test_right_to_left_text_is_in_logical_order(read):
    hebrew = dict(zip("abcdefg", "שלוםעבר", strict=True))

    assert text_of(read(written_pdf(line("gfe 25 dcba"), characters=hebrew))) == "שלום 25 עבר\n"


def test_chinese_lines_join_without_a_space(read):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    page = (
        Drawing()
        .text(60, 200, "本产品自购买之日起享有三年的免费保", font="STSong-Light")
        .text(60, 213, "修服务。", font="STSong-Light")
    )

    assert text_of(read(page)) == "本产品自购买之日起享有三年的免费保修服务。\n"


def test_vertical_japanese_is_read_from_the_right(read):
    # Each line has a mark: on a machine without Japanese fonts, PDFium drops a line that draws nothing.
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3", isVertical=True))
    page = (
        Drawing()
        .text(400, 200, "三年です。", font="HeiseiMin-W3")
        .text(413, 200, "この製品の保証の期間は、お買い上げから", font="HeiseiMin-W3")
    )

    assert text_of(read(page)) == "この製品の保証の期間は、お買い上げから三年です。\n"


def test_filled_form_values_follow_their_labels(read):
    page = Drawing().text(60, 200, "Surname:").text(60, 240, "Member:")
    page.canvas.acroForm.textfield(name="surname", value="Okafor", x=110, y=HEIGHT - 204, height=16)
    page.canvas.acroForm.checkbox(name="member", checked=True, x=110, y=HEIGHT - 243, size=12)

    assert text_of(read(page.page())).split() == ["Surname:", "Okafor", "Member:", "☒"]


def test_text_outside_the_crop_box_is_left_out(read):
    page = Drawing(cropBox=(0, 0, 600, 700)).text(60, 40, "Printer's slug").text(60, 300, "On the page.")

    assert text_of(read(page)) == "On the page.\n"


def test_running_headers_and_footers_go_to_furniture_and_headings_stay(read):
    drawing = Drawing()
    for number in range(1, 6):
        drawing.text(60, 30, "Harbour handbook").text(60, 70, f"Berth {number}", 16).paragraph(60, 100)
        drawing.text(60, 770, f"Second edition | {number + 10}").page()

    page = read(drawing).pages[2]

    assert regions(page) == [("TITLE", "Berth 3"), ("TEXT", PROSE)]
    assert sorted(page.furniture) == ["Harbour handbook", "Second edition | 13"]


def test_a_thumb_index_is_furniture(read):
    drawing = Drawing()
    for _ in range(3):
        drawing.paragraph(60, 300).text(570, 304, "AB").text(570, 420, "CD").page()

    page = read(drawing).pages[1]

    assert (page.text, page.furniture) == (PROSE + "\n", ["AB", "CD"])


@pytest.mark.parametrize("text", [PROSE, "The same short line.", "Item {} is in stock."])
def test_what_repeats_is_kept_when_it_is_all_that_the_pages_say(read, text):
    drawing = Drawing()
    for number in range(1, 7):
        drawing.paragraph(60, 50, text.format(number)).page()

    assert [page.text for page in read(drawing).pages] == [
        text.format(number) + "\n" for number in range(1, 7)
    ]


@pytest.mark.parametrize(
    ("font", "characters", "typed", "shown"),
    [
        ("SymbolMT", None, "mDWl", "µΔΩλ"),
        ("ABCDEF+SymbolMT", {each: chr(0xF000 + ord(each)) for each in "mDWl"}, "mDWl", "µΔΩλ"),
        ("Symbol", {"a": "×", "b": "µ"}, "ab", "×µ"),
        ("Wingdings-Regular", None, "üxo", "✓☒☐"),
        ("SegoeUISymbol", None, "m", "m"),
    ],
)
def test_a_symbol_font_is_read_as_it_shows(read, font, characters, typed, shown):
    entry = f"/F2<</Type/Font/Subtype/TrueType/BaseFont/{font}{'/ToUnicode 4 0 R' * bool(characters)}>>"
    content = f"BT /F3 12 Tf 72 600 Td (Take 90 ) Tj /F2 12 Tf ({typed}) Tj /F3 12 Tf (g daily.) Tj ET"
    fonts = f"/Font<<{entry}/F3<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    pdf = written_pdf(content.encode("latin-1"), characters=characters, resources=fonts)

    assert text_of(read(pdf)) == f"Take 90 {shown}g daily.\n"
