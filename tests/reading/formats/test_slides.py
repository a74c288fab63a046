from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from tests.support.office import read, saved, texts


def slide_in(deck, title):
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = title
    return slide


def box(shapes, text, left, top, width=3):
    shapes.add_textbox(*map(Inches, (left, top, width, 1))).text_frame.text = text


def test_shapes_are_read_as_they_stand_and_not_as_they_were_drawn():
    deck = Presentation()
    columns = slide_in(deck, "Options").shapes
    for each in [("Source", 1, 6, 7), ("Dear", 5, 4), ("Buy", 5, 2), ("Off the slide", 30, 2)]:
        box(columns, *each)
    group = columns.add_group_shape().shapes
    box(group, "Cheap", 1, 4)
    box(group, "Lease", 1, 2)
    rows = slide_in(deck, "Terms").shapes
    for left, names in ((5, ("4 years", "Monthly", "None")), (1, ("Length", "Paid", "Deposit"))):
        for at, name in enumerate(names):
            box(rows, name, left, 2 + 1.5 * at)

    document = read("a.pptx", saved(deck))

    assert texts(document)[:6] == ["Options", "Lease", "Cheap", "Buy", "Dear", "Source"]
    assert texts(document)[6:] == ["Terms", "Length", "4 years", "Paid", "Monthly", "Deposit", "None"]
    assert document.warnings == ["Text that a reader cannot see was left out of slide 1."]


def test_charts_tables_and_notes_are_cited_by_slide_and_hidden_slides_keep_their_number(library, write):
    deck = Presentation()
    slide_in(deck, "The merger is secret").element.set("show", "0")
    data = CategoryChartData(number_format="0.0%")
    data.categories = ["North", "South"]
    data.add_series("Margin", (0.125, 0.31))
    slide = slide_in(deck, "Regions")
    slide.shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, *map(Inches, (1, 2, 6, 4)), data)
    slide.notes_slide.notes_text_frame.text = "Mention that the depot in Kiel closes."
    grid = slide_in(deck, "Fleet").shapes.add_table(3, 2, *map(Inches, (1, 2, 6, 3))).table
    for at, text in enumerate(("Vessel", "Seats", "Heron", "240", "Tern", "96")):
        grid.cell(*divmod(at, 2)).text = text

    (document,) = library.add(write("review.pptx", saved(deck)))

    assert (document.total_pages, library.pages("review.pptx")[0].text) == (3, "")
    assert document.warnings == ["The show skips slide 1, so nothing was read there."]
    cited = [
        library.ask(question).citations[0]
        for question in (
            "What is the margin in the South?",
            "Which depot closes?",
            "How many seats has Tern?",
        )
    ]
    assert [(each.reference, each.page_number, each.quote) for each in cited] == [
        ("review.pptx (slide 2)", 2, "South\t31.0%"),
        ("review.pptx (slide 2, speaker notes)", 2, "Speaker notes: Mention that the depot in Kiel closes."),
        ("review.pptx (slide 3)", 3, "Tern\t96"),
    ]
    assert library.ask("What is on slide 3?").citations[0].page_number == 3


def test_text_on_a_layout_is_read_once_and_wherever_it_is_all_that_a_slide_shows():
    deck = Presentation()
    first = slide_in(deck, "Fares")
    box(first.shapes, "Prices hold until May.", 1, 6)
    first.slide_layout.shapes._spTree.append(first.shapes[-1].element)
    slide_in(deck, "Routes")
    slide_in(deck, "")
    slide_in(deck, "").element.set("showMasterSp", "0")

    pages = read("a.pptx", saved(deck)).pages

    assert [each.text.split("\n\n")[:-1] for each in pages] == [
        *(["Fares", "Prices hold until May."], ["Routes"], ["Prices hold until May."], [])
    ]
    assert pages[1].furniture == ["Prices hold until May."]
