from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.errors import InvalidRequestError
from pincite.locations.page_ranges import format_page_ranges, pages_in, parse_page_ranges
from pincite.locations.printed_pages import PrintedPages

LABELS = [None, "i", "ii", "FC1", "FC2", "FC3", "A-1", "A-2", "A-3", "1", "2", "1", "152-153", "B07"]


@pytest.mark.parametrize(
    "text",
    ["24-29, 31", "24–29;31", " 31 , 24 - 29,", "pp. 24 to 29, 31.0", "24-26,25-29,31", "２４−２９、３１"],
)
def test_ranges_are_read_as_people_type_them(text):
    assert parse_page_ranges(text) == [(24, 29), (31, 31)]


@pytest.mark.parametrize(
    "text", ["", ",", "0", "9-3", "3-", "-3", "2.5", "24 31", "1-2-3", "ten", "9" * 5000]
)
def test_what_is_not_a_range_is_refused(text):
    with pytest.raises(InvalidRequestError):
        parse_page_ranges(text)


@given(st.sets(st.integers(1, 60), min_size=1))
def test_formatted_pages_read_back(pages):
    assert pages_in(parse_page_ranges(format_page_ranges(pages))) == sorted(pages)


@given(st.text() | st.text("0123456789-–,; .pAFCi"))
def test_any_text_gives_ordered_ranges_or_a_refusal(text):
    for parse in (parse_page_ranges, PrintedPages(LABELS).ranges):
        with suppress(InvalidRequestError):
            ends = [page for pair in parse(text) for page in pair]
            assert ends == sorted(ends)
            assert 0 not in ends


@pytest.mark.parametrize(
    ("text", "pages"),
    [
        ("FC1-FC2", [4, 5]),
        ("fc 2–3", [5, 6]),
        ("i-ii, A-2", [2, 3, 8]),
        ("A-1-A-3", [7, 8, 9]),
        ("A-1 to A-2", [7, 8]),
        ("1-2", [10, 11]),
        ("153", [13]),
        ("B7", [14]),
    ],
)
def test_printed_numbers_become_physical_pages(text, pages):
    assert pages_in(PrintedPages(LABELS).ranges(text)) == pages


def test_a_number_printed_twice_is_not_guessed():
    with pytest.raises(InvalidRequestError, match="page 10 and again at page 12"):
        PrintedPages(LABELS).ranges("1")
