import pytest
from hypothesis import given
from hypothesis import strategies as st

from pincite.errors import ConfigurationError, TooLargeError
from pincite.locations.page_ranges import merge_ranges
from pincite.products.links import best_first, link_products
from pincite.products.rows import PlacedProduct
from pincite.settings import load_settings
from pincite.settings.products import ProductSettings
from tests.support.catalogues import chunk


def scores(chunks, pages=((24, 29),), **settings):
    (runs,) = link_products([PlacedProduct("m", "MAISON", ["MSN-1"], list(pages))], chunks, 10_000)
    links = best_first(runs, "d", 1, ProductSettings(**settings))
    return {int(link.chunk_id.split("-")[-1]): link.relevance_score for link in links}


@pytest.mark.parametrize(
    ("page", "page_end", "content", "score"),
    [
        (24, None, "", 0.6),
        (3, None, "Maison", 0.6),
        (3, None, "msn-1", 0.6),
        (29, None, "Maison", 1.0),
        (23, None, "", 0.4),
        (31, None, "", 0.3),
        (30, None, "Maison", 0.8),
        (32, None, "", None),
        (20, 22, "", 0.3),
        (20, 35, "", 0.6),
        (None, None, "Maison", 0.6),
        (None, None, "", None),
    ],
)
def test_a_score_is_baseline_plus_proximity_plus_mention(page, page_end, content, score):
    assert scores([chunk(0, page, content, page_end)]).get(0) == score


def test_a_sum_that_equals_the_threshold_is_linked():
    assert scores([chunk(0, 24)], link_baseline=0.1, link_same_page=0.7, link_threshold=0.8) == {0: 0.8}


def test_an_own_page_comes_before_a_mention_elsewhere():
    assert list(scores([chunk(0, 2, "Maison"), chunk(1, 23), chunk(2, 24), chunk(3, 25, "Maison")])) == [
        3,
        2,
        0,
        1,
    ]


def test_a_threshold_that_would_link_everything_is_refused():
    with pytest.raises(ConfigurationError, match="every chunk"):
        load_settings(link_threshold=0.2)


def test_a_list_that_would_make_too_many_links_is_refused():
    products = [PlacedProduct(str(n), f"P{n}", ["valve"], []) for n in range(20)]
    with pytest.raises(TooLargeError, match="more than 100 links"):
        link_products(products, [chunk(n, 1, "valve") for n in range(20)], 100)


@given(
    st.lists(st.tuples(st.integers(1, 20), st.integers(0, 3), st.booleans()), max_size=25),
    st.sets(st.integers(1, 20), min_size=1, max_size=5),
)
def test_links_are_those_that_comparing_every_pair_gives(drawn, pages):
    chunks = [
        chunk(index, page, "MAISON" * named, page + more if more else None)
        for index, (page, more, named) in enumerate(sorted(drawn))
    ]
    tenths = {
        c.chunk_index: 2
        + {0: 4, 1: 2, 2: 1}.get(min(abs(a - b) for a in c.pages for b in pages), 0)
        + 4 * bool(c.content)
        for c in chunks
    }
    expected = {index: score / 10 for index, score in tenths.items() if score >= 3}
    assert scores(chunks, merge_ranges((page, page) for page in pages)) == expected
