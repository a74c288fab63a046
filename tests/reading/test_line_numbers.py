import pytest
from reportlab.lib.utils import simpleSplit

from tests.support.drawing import PROSE, Drawing, text_of

STORY = (
    f"{PROSE} The surveyor came aboard on the second day and counted a loss of 340 sacks of barley. "
    "The owner denies that the delay caused any of it, and says that the sacks were damp when they left "
    "the mill. No entry was made in the log, and the mate who kept it has since gone to sea again."
)
TESTIMONY = [
    "Q. Where were you that night?",
    "A. On the north quay.",
    "Q. How many sacks did you count?",
    "A. I counted",
    "340 sacks.",
    "MR. OKAFOR: Objection.",
    "Q. Were they wet?",
    "A. Yes.",
]


def numbered(drawing, lines, *, first=1, every=1, x=60, align="right", size=10, pitch=20, left=90, top=80):
    for at, text in enumerate(lines):
        if (first + at) % every == 0:
            drawing.text(x, top + pitch * at, str(first + at), size, align=align)
        drawing.text(left, top + pitch * at, text)
    return drawing


def story(width=200):
    return simpleSplit(STORY, "Helvetica", 10, width)


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"align": "left"},
        {"x": 84},
        {"x": 330},
        {"size": 6, "pitch": 12},
        {"first": 995},
        {"every": 5},
        {"every": 2, "x": 330},
    ],
    ids=str,
)
def test_margin_numbers_leave_the_sentences(read, style):
    (page,) = read(numbered(Drawing(), story(), **style)).pages

    assert page.text.split() == STORY.split()
    assert page.page_label is None
    assert [number for _, number in page.margin_lines] == [
        style.get("first", 1) + at for at in range(len(story()))
    ]


def test_two_numbers_are_enough_on_a_manuscripts_short_page(read):
    drawing = numbered(Drawing(), story(), every=5).page()
    last = numbered(drawing, story()[:7], first=19, every=5)

    assert read(last).pages[1].text.split() == " ".join(story()[:7]).split()


def test_a_citation_names_the_lines_of_its_quote(library, write):
    lines = story()
    drawing = numbered(Drawing().paragraph(60, 100, "Exhibits are listed apart.").page(), lines)
    library.add(write("deposition.pdf", drawing.pdf()))
    first, last = (
        next(at for at, line in enumerate(lines, 1) if word in line) for word in ("surveyor", "barley")
    )

    citation = library.ask("How many sacks of barley were lost?").citations[0]

    assert (citation.line_number, citation.line_end) == (first, last)
    assert citation.reference == f"deposition.pdf (page 2, lines {first}-{last})"
    assert min(box.left for box in citation.boxes) >= 89 / 600


def test_a_quote_over_the_page_gives_each_page_its_line(library, write):
    lines = story()
    cut = next(at for at, line in enumerate(lines) if "barley" in line)
    drawing = numbered(numbered(Drawing(), lines[:cut]).page(), lines[cut:])
    library.add(write("brief.pdf", drawing.pdf()))

    (citation,) = library.check(
        "The surveyor counted a loss of 340 sacks of barley on the second day."
    ).citations

    assert citation.reference == f"brief.pdf (pages 1-2, lines 1:{citation.line_number}-2:1)"


def test_a_transcript_keeps_its_speakers_and_its_own_page_numbers(read):
    drawing = Drawing()
    for page in (41, 42, 43):
        numbered(drawing, [text.replace("night", f"night of day {page}") for text in TESTIMONY])
        drawing.text(540, 40, str(page)).page()
    document = read(drawing)

    assert document.map.labels == ["41", "42", "43"]
    assert document.pages[1].text.split() == " ".join(TESTIMONY).replace("night", "night of day 42").split()


def test_pleading_paper_numbers_its_blank_lines_and_not_its_close_set_ones(read):
    drawing = numbered(Drawing(), [""] * 28, pitch=24, top=60)
    drawing.canvas.line(70, 0, 70, 800)
    drawing.text(90, 60, "Ada Okafor").text(90, 72, "12 Quay Street").paragraph(90, 252)

    (page,) = read(drawing).pages

    assert page.text.split() == f"Ada Okafor 12 Quay Street {PROSE}".split()
    assert (page.margin_lines[0][1], page.margin_lines[-1][1]) == (1, 10)


def test_each_column_has_its_own_numbers(read):
    lines = story(150)
    half = len(lines) // 2
    drawing = numbered(Drawing(), lines[:half], pitch=12, left=110)
    (page,) = read(numbered(drawing, lines[half:], first=half + 1, pitch=12, x=520, left=300)).pages

    assert page.text.split() == STORY.split()
    assert [number for _, number in page.margin_lines] == list(range(1, len(lines) + 1))


@pytest.mark.parametrize(
    "items",
    [
        ["Open the valve.", "Wait for the gauge to settle.", "Close the valve.", "Note the reading."],
        ["hex bolt with a washer and nut", "rubber seal for the outer cover", "spring", "cap", "pin"],
        ["The harbour", "The fleet", "Dues and charges", "Winter storage", "Index"],
    ],
)
def test_the_numbers_of_a_list_stay(read, items):
    assert text_of(read(numbered(Drawing(), items))).split() == [
        word for at, item in enumerate(items, 1) for word in (str(at), *item.split())
    ]


def test_the_numbers_of_rows_and_of_paragraphs_stay(read):
    drawing = Drawing()
    for at in range(1, 21):
        drawing.text(40, 60 + 14 * at, str(at)).row(60 + 14 * at, "Rope, by the metre.", str(400 + at), "21")
    drawing.page()
    for at in range(1, 6):
        drawing.text(40, 60 * at, str(at)).paragraph(70, 60 * at)
    table, paragraphs = read(drawing).pages

    assert "7\tRope, by the metre.\t407" in table.text
    assert [word for word in paragraphs.text.split() if word.isdigit()] == list("12345")
    assert table.margin_lines == paragraphs.margin_lines == []
