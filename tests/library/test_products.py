from dataclasses import replace

import pytest

from pincite import Pincite
from pincite.errors import ConflictError, GoneError, InvalidRequestError, NotFoundError
from tests.support.catalogues import ROWS, laid_out_pdf, shop_pdf
from tests.support.pdfs import text_pdf


def test_only_chunks_within_two_pages_and_those_that_name_it_are_linked(library, write):
    def page(number):
        text = " ".join(f"Cover {number}-{line} is woven in shade {number * line}." for line in range(84))
        return text + " See MAISON." * (number in (2, 24, 40))

    library.add(write("catalogue.pdf", text_pdf(*map(page, range(1, 53)))), strategy="fixed")
    library.products.set("catalogue.pdf", [{"name": "MAISON", "pages": "24-29"}])
    chunks, links = library.chunks("catalogue.pdf"), library.products.show("maison").links

    assert 175 <= len(chunks) <= 200
    expected = {c.id for c in chunks if "MAISON" in c.content or set(c.pages) & set(range(22, 32))}
    assert sorted(link.chunk_id for link in links) == sorted(expected)
    assert {link.relevance_score for link in links} == {1.0, 0.6, 0.4, 0.3}
    assert {c.id for c in chunks if library.products.of_chunk(c.id)} == expected
    found = library.search("shade", k=100, product="MAISON")
    assert {source.id for source in found} == expected


def test_links_read_the_same_from_either_side(shop):
    shop.products.set("shop.pdf", [*ROWS, {"name": "Upkeep", "pages": 4}])
    forward = {
        (p.name, *dict(link).values())
        for p in shop.products.list()
        for link in shop.products.show(p.id).links
    }
    by_chunk = [shop.products.of_chunk(chunk.id) for chunk in shop.chunks("shop.pdf")]

    assert forward == {(p.name, *dict(p.links[0]).values()) for products in by_chunk for p in products}
    for products in by_chunk:
        scores = [product.links[0].relevance_score for product in products]
        assert scores == sorted(scores, reverse=True)


def test_a_spreadsheets_file_is_read_and_rows_of_one_product_are_merged(shop, write):
    saved = "Liste;\r\nName;Pages\r\nCafé;1–2\r\nCAFE;8\r\n".encode("cp1252")
    (product,) = shop.products.set("shop.pdf", write("list.csv", saved))
    assert (product.name, product.pages, product.origin) == ("Café", [1, 2, 8], "given")


def test_printed_pages_are_looked_up(library, write):
    pages = [
        [(72, 200, 11, f"Shade {name} is in stock.")] for name in ("red", "blue", "teal", "gold", "grey")
    ]
    library.add(write("shades.pdf", laid_out_pdf(pages, first_number=152)))
    assert library.products.set("shades.pdf", b"name,printed_pages\nteal,154-155")[0].pages == [3, 4]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"name,pages\nSOL,1\nVEGA,8-9", r"Row 3 \(VEGA\): Page 9 is past the document's last page, 8\."),
        (b"name,pages\nSOL,46085", "Row 2.*turned into a date"),
        (b"name,printed_pages\nSOL,04-Mar", "Row 2.*turned into a date"),
        (b"name,printed_pages\nSOL,FC5", 'Row 2.*printed as "FC5"'),
        (b"name,pages\nSOL,", "Row 2.*no pages"),
        (b"name,pages,id\nSOL,1,a\nVEGA,2,a", "Row 3.*already belongs to SOL"),
        (b"PK\x03\x04", "save it as CSV"),
    ],
)
def test_a_wrong_row_leaves_the_earlier_list(shop, content, message):
    before = shop.products.set("shop.pdf", ROWS)
    with pytest.raises(InvalidRequestError, match=message):
        shop.products.set("shop.pdf", content)
    assert shop.products.list() == before


def test_a_text_files_chunks_link_by_mention_alone(library, write):
    library.add(write("notes.txt", "The LUNA is made of oak."))
    library.products.set("notes.txt", [{"name": "LUNA"}, {"name": "SOL"}])
    (link,) = library.products.show("LUNA").links
    assert (link.page_number, link.relevance_score, link.mentioned) == (None, 0.6, True)
    assert library.products.show("SOL").links == []


def test_a_shared_name_lists_the_candidates_and_an_unknown_one_the_nearest(shop, write):
    shop.add(write("other.pdf", shop_pdf(luna=3)))
    shop.products.set("shop.pdf", ROWS)
    (other,) = shop.products.set("other.pdf", [{"name": "Luna", "pages": "3"}])

    with pytest.raises(InvalidRequestError, match="2 products") as refusal:
        shop.search("width", product="luna")
    assert all(part in str(refusal.value) for part in ("shop.pdf", "other.pdf", other.id))
    assert shop.products.show("luna", "other.pdf").id == shop.products.show(other.id).id == other.id
    assert {s.filename for s in shop.search("width", documents=["shop.pdf"], product="luna")} == {"shop.pdf"}
    assert shop.products.show("fj 200").name == "FJORD"
    with pytest.raises(NotFoundError, match="nearest names are FJORD"):
        shop.products.show("fiord")


def test_new_weights_apply_without_relinking(library, write):
    library.add(write("notes.txt", "The LUNA is made of oak."))
    library.products.set("notes.txt", [{"name": "LUNA"}])
    settings = library.services.settings.model_copy(update={"link_mention": 0.7})
    reweighted = Pincite(services=replace(library.services, settings=settings))
    assert reweighted.products.show("LUNA").links[0].relevance_score == 0.9


def test_paging_gives_every_product_once_or_says_that_the_list_changed(shop, write):
    shop.add(write("other.pdf", shop_pdf(luna=3)))
    for name in ("shop.pdf", "other.pdf"):
        shop.products.set(name, [{"name": f"P{n}", "pages": 1} for n in range(150)])
    pages = [shop.products.page(limit=75)]
    while pages[-1].next_cursor:
        pages.append(shop.products.page(cursor=pages[-1].next_cursor, limit=75))

    assert [len(page.items) for page in pages] == [75] * 4
    assert [product for page in pages for product in page.items] == shop.products.list()
    shop.products.set(pages[0].items[0].document_id, ROWS)
    with pytest.raises(ConflictError):
        shop.products.page(cursor=pages[0].next_cursor)
    with pytest.raises(InvalidRequestError):
        shop.products.page(cursor="nonsense")


def test_a_replaced_versions_chunk_is_gone(shop, write):
    chunk_id = shop.chunks("shop.pdf")[0].id
    shop.add(write("shop.pdf", shop_pdf(luna=3)))
    with pytest.raises(GoneError):
        shop.products.of_chunk(chunk_id)
    with pytest.raises(NotFoundError):
        shop.products.of_chunk("nonsense")
