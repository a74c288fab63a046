from collections import Counter
from itertools import pairwise
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.utils import simpleSplit

from pincite.models.pages import Box, PdfFacts, SuppliedRegion
from pincite.models.printed import Print, PrintedSpan, Rect
from pincite.ports.vision import DetectedRegion
from pincite.reading.assembly import assemble
from pincite.reading.extraction import RawPage
from tests.support.drawing import BOLD, PROSE, Drawing, regions


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("line_by_line", [False, True])
def test_columns_are_read_one_after_another_however_they_were_drawn(read, count, line_by_line):
    width = 480 // count
    texts = [f"Column {number} begins. {PROSE} {PROSE}" for number in range(count)]
    lines = [
        (60 + width * column, 200 + 12 * row, line)
        for column, text in enumerate(texts)
        for row, line in enumerate(simpleSplit(text, "Helvetica", 10, width - 20))
    ]
    page = Drawing().text(300, 160, "Notes on the running of a small and busy harbour", 18, align="centre")
    for x, y, line in sorted(lines, key=lambda line: line[1]) if line_by_line else lines:
        page.text(x, y, line)
    page.paragraph(60, 520)

    assert [text for _, text in regions(read(page).pages[0])][1:] == [*texts, PROSE]


def test_a_sentence_runs_on_into_the_next_column(read):
    page = Drawing().paragraph(60, 200, PROSE[:-1] + " and", 220).paragraph(320, 200, "then " + PROSE, 220)

    assert "come ashore and then The harbour" in read(page).pages[0].text


def test_each_kind_of_region_is_found_in_order(read):
    page = Drawing().text(60, 130, "Tides", 20).text(60, 160, "Spring tides", font=BOLD).paragraph(60, 180)
    page.text(300, 240, "h = a + b = 2 + c", align="centre")
    page.image(Image.effect_noise((40, 40), 90), 60, 270, 200, 120).text(60, 410, "Figure 1. The gauge.")
    page.text(60, 450, "•").text(80, 450, "Read it daily").text(60, 462, "•").text(80, 462, "Write it down")

    stored = read(page).pages[0]

    assert regions(stored) == [
        ("TITLE", "Tides"),
        ("TITLE", "Spring tides"),
        ("TEXT", PROSE),
        ("FORMULA", "h = a + b = 2 + c"),
        ("IMAGE", ""),
        ("CAPTION", "Figure 1. The gauge."),
        ("TEXT", "• Read it daily"),
        ("TEXT", "• Write it down"),
    ]
    assert [region.level for region in stored.regions[:3]] == [1, 2, None]
    box = stored.regions[4].box
    assert (box.left, box.top, box.right, box.bottom) == pytest.approx(
        (0.1, 0.3375, 0.4333, 0.4875), abs=0.002
    )


def test_supplied_regions_are_obeyed_and_text_outside_them_is_kept(read):
    page = (
        Drawing().text(60, 130, "Looks like a title", 20).text(60, 200, "looks like text").paragraph(60, 300)
    )
    supplied = [
        SuppliedRegion(type=kind, box=Box(page_number=1, left=0, top=top, right=1, bottom=top + 0.06))
        for kind, top in (("TEXT", 0.12), ("TITLE", 0.22))
    ]

    assert regions(read(page, supplied=supplied).pages[0]) == [
        ("TEXT", "Looks like a title"),
        ("TITLE", "looks like text"),
        ("TEXT", PROSE),
    ]


def test_a_detector_adds_to_what_fonts_show(read):
    class Detector:
        name = "scripted"

        def detect(self, image):
            return [
                DetectedRegion("CAPTION", 0, 0.22, 1, 0.28, 0.9),
                DetectedRegion("TEXT", 0, 0.12, 1, 0.18, 0.8),
            ]

    page = Drawing().text(60, 130, "Tides", 20).text(60, 200, "the gauge").paragraph(60, 300)

    assert regions(read(page, layout=Detector()).pages[0]) == [
        ("TITLE", "Tides"),
        ("CAPTION", "the gauge"),
        ("TEXT", PROSE),
    ]


WORDS = [
    "$",
    "1,234",
    "(5)",
    "2022",
    "—",
    "%",
    "•",
    "1.",
    "Total",
    "iv",
    "Page 2",
    "Table 1.",
    "(in millions)",
    "x = y",
    "保修",
]
WORDS += ["some words that run on and", "Words that end a sentence here.", "1.5 2.5"]
places = st.integers(0, 28).map(lambda step: step * 20.0)
spans = st.builds(
    lambda text, left, row, size, style, turn, backwards: PrintedSpan(
        text,
        left,
        row * 12.0,
        left + len(text) * size / 2,
        row * 12.0 + size,
        size,
        style,
        turn,
        "",
        backwards,
    ),
    st.sampled_from(WORDS),
    places,
    st.integers(0, 14),
    st.sampled_from([10.0, 10.0, 10.0, 6.0, 18.0]),
    st.integers(0, 3),
    st.sampled_from([0] * 8 + [1, 2, 3]),
    st.sampled_from([False] * 5 + [True]),
)
rules = st.one_of(places.map(lambda y: Rect(0, y / 3, 580, y / 3)), places.map(lambda x: Rect(x, 0, x, 190)))
pictures = st.builds(lambda x, y: Rect(x, y / 3, x + 100, y / 3 + 60), places, places)
prints = st.builds(
    lambda *drawn: Print(600, 800, *drawn, []),
    st.lists(spans, max_size=50, unique_by=lambda span: span[1:3]),
    st.lists(rules, max_size=10),
    st.lists(pictures, max_size=2),
)


@given(st.lists(prints, min_size=1, max_size=3))
@settings(max_examples=150, deadline=None)
def test_any_page_keeps_every_span_once_and_its_positions_in_order(pages):
    document = assemble(
        PdfFacts(page_count=len(pages)), [RawPage(number, page) for number, page in enumerate(pages, 1)]
    )

    text = "".join(stored.text for stored in document.pages)
    for page, stored in zip(pages, document.pages, strict=True):
        kept = [text[run.start : run.end] for run in stored.runs] + stored.furniture
        # A small, raised span is written in superscripts.
        assert Counter(normalize("NFKC", each) for each in kept) == Counter(span.text for span in page.spans)
        assert all(one.end_position <= other.start_position for one, other in pairwise(stored.regions))
        for region in stored.regions:
            assert 0 <= region.box.left <= region.box.right <= 1
            if region.table:
                rows = text[region.start_position : region.end_position].split("\n")
                assert {row.count("\t") + 1 for row in rows} == {len(region.table.columns)}
