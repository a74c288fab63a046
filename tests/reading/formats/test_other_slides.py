""".ppt and .odp files."""

import pytest

from pincite.errors import DocumentError
from tests.support.formats import open_document, open_frame, open_slide, stored
from tests.support.office import read, tables, texts


def lines(document):
    return {page.page_number: list(filter(None, page.text.split("\n"))) for page in document.pages}


def test_a_ppt_file_keeps_its_numbers_its_notes_and_a_table_with_merged_cells():
    document = read("a.ppt", stored("fleet.ppt"))

    assert lines(document) == {
        1: ["Fleet", "• Heron", "• Tern"],
        2: [],
        3: [
            "Fees",
            "\tFee\t",
            "Item\tDay\tNight",
            "Bicycle\t12\t9",
            "Car\t40\t",
            "Speaker notes: Say it slowly",
        ],
    }
    assert tables(document)[0].columns == ["Item", "Fee, Day", "Fee, Night"]
    assert [each.name for each in document.map.sections if each.name] == ["Fleet", "Fees"]
    assert document.warnings == ["The show skips slide 2, so nothing was read there."]


def test_an_odp_file_is_read_slide_by_slide_as_it_is_shown():
    frames = open_frame("Slowly", "notes") + open_frame("4", "page-number")
    spoken = f"<presentation:notes>{frames}</presentation:notes>"
    slides = (
        open_slide(open_frame("Tern", top=9), open_frame("Heron", top=5), open_frame("Fleet", "title")),
        open_slide(open_frame("Draft"), style="hidden"),
        open_slide('<draw:frame><draw:image xlink:href="a.png"/></draw:frame>'),
        open_slide(f"<draw:a>{open_frame('No title')}</draw:a>", open_frame("Parked", top=-9), spoken),
    )

    document = read("a.odp", open_document("presentation", "".join(slides)))

    assert lines(document) == {
        1: ["Fleet", "Heron", "Tern"],
        2: [],
        3: [],
        4: ["No title", "Speaker notes: Slowly"],
    }
    assert [each.page_number for each in document.unread] == [3]
    assert document.warnings == [
        "The show skips slide 2, so nothing was read there.",
        "Text that a reader cannot see was left out of slide 4.",
    ]


def test_too_many_slides_are_refused():
    with pytest.raises(DocumentError, match="has 3 slides, and the limit is 2"):
        read("a.ppt", stored("fleet.ppt"), max_pages=2)


def test_a_ppt_file_shows_its_symbols_and_not_a_shape_that_is_switched_off():
    document = read("a.ppt", stored("doses.ppt"))
    assert [each[:29] for each in texts(document)] == ["Doses", "• The dose is 90 µg a day. ✓ "]
    assert "cannot see" in document.warnings[0]
