import pytest

from pincite import build_page_mapping, format_page_reference, page_for_position
from pincite.locations.locate import format_reference, locate
from pincite.models.pages import DocumentMap, Part, StoredPage

TEXTS = ["a" * 5000, "b" * 7000, "c" * 3000]


def place(start, end, labels=(None, None, None), parts=()):
    pages = [
        StoredPage(page_number=number, page_label=label, start_position=first, end_position=last, text=text)
        for (number, first, last), text, label in zip(build_page_mapping(TEXTS), TEXTS, labels, strict=True)
    ]
    document_map = DocumentMap(kind="pdf", page_ends=[s.end_position for s in pages], parts=list(parts))
    return locate(start, end, document_map, pages)


@pytest.mark.parametrize(
    ("position", "page"),
    [(0, 1), (3000, 1), (4999, 1), (5000, 2), (8000, 2), (12450, 3), (14999, 3), (15000, None), (-1, None)],
)
def test_a_position_is_on_the_page_that_holds_it(position, page):
    assert page_for_position(position, build_page_mapping(TEXTS)) == page


def test_empty_and_one_character_pages_keep_their_numbers():
    mapping = build_page_mapping(["", "x", "", "", "y", ""])
    assert [page_for_position(at, mapping) for at in range(3)] == [2, 5, None]
    assert page_for_position(0, []) is None


@pytest.mark.parametrize(
    ("start", "end", "pages"),
    [(4000, 5000, (1, None)), (4900, 5900, (1, 2)), (4999, 5999, (1, 2)), (11800, 12800, (2, 3))],
)
def test_a_span_has_an_end_page_only_if_it_crosses_a_break(start, end, pages):
    location = place(start, end)
    assert (location.page_number, location.page_end) == pages


def test_a_reference_names_a_page_a_range_or_nothing():
    assert format_page_reference(5, None) == format_page_reference(5, 5) == "page 5"
    assert format_page_reference(5, 6) == "pages 5-6"
    assert format_page_reference(None, None) == ""


def test_a_printed_number_shows_only_where_it_differs():
    labels = ("1", "42", "43")
    assert format_reference("m.pdf", place(0, 9, labels)) == "m.pdf (page 1)"
    assert format_reference("m.pdf", place(6000, 6009, labels)) == "m.pdf (page 2, printed 42)"
    assert format_reference("m.pdf", place(6000, 13000, labels)) == "m.pdf (pages 2-3, printed 42-43)"


def test_a_merged_file_also_names_the_part_and_its_page():
    parts = [Part(title="Pump", first_page=1), Part(title="Valve", first_page=2)]
    assert format_reference("m.pdf", place(13000, 13009, parts=parts)) == 'm.pdf (page 3, page 2 of "Valve")'
