import pytest

from pincite.search.product_focus import products_named_in
from tests.support.catalogues import ROWS, shop_pdf


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    from pincite import Pincite

    folder = tmp_path_factory.mktemp("shop")
    (folder / "shop.pdf").write_bytes(shop_pdf())
    (folder / "terms.txt").write_text("Delivery to islands costs 40 euros.")
    with Pincite(
        folder / "home", workers=1, ocr="off", chunk_size=40, chunk_overlap=0, cross_pages=False
    ) as shop:
        shop.add([folder / "shop.pdf", folder / "terms.txt"])
        shop.products.set("shop.pdf", ROWS)
        yield shop


def test_a_product_restricts_search_to_its_links(shop):
    linked = {link.chunk_id for link in shop.products.show("FJORD").links}
    assert {source.id for source in shop.search("width delivery", k=20, product="FJORD")} == linked


def test_a_neighbours_page_does_not_outrank_the_products_own(shop):
    assert shop.search("upkeep of oak", product="FJORD")[0].page_number in (7, 8)


@pytest.mark.parametrize(("name", "page"), [("LUNA", 2), ("fjord", 8), ("FJ200", 8)])
def test_a_question_that_names_a_product_favours_the_page_that_does_not(shop, name, page):
    widths = [
        source for source in shop.search(f"What is the width of {name}?", k=20) if "width" in source.content
    ]
    assert widths[0].page_number == page
    assert shop.ask(f"What is the width of {name}?").citations[0].page_number == page


def test_a_question_that_names_a_product_still_finds_what_is_elsewhere(shop):
    assert shop.search("What does delivery of LUNA to islands cost?")[0].filename == "terms.txt"


def test_a_question_names_only_whole_names(shop):
    assert [focus.names[0] for focus in products_named_in(shop.services, "Is fjord lunar?")] == ["FJORD"]
