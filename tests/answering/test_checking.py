"""Checking a text that was written elsewhere."""

import pytest

from pincite.errors import InvalidRequestError, TooLargeError
from tests.support.catalogues import ROWS
from tests.support.pdfs import text_pdf


@pytest.fixture
def library(library, write):
    library.add(write("guide.pdf", text_pdf("The ferry leaves at 06:40.", "The tank holds 310 litres.")))
    return library


def test_each_claim_gets_its_own_evidence_and_verdict(library):
    answer = library.check("The ferry leaves at 06:40. The tank holds 480 litres. Penguins sing opera.")

    assert (
        answer.answer == "The ferry leaves at 06:40 [1]. The tank holds 480 litres [2]. Penguins sing opera."
    )
    assert [claim.support for claim in answer.claims] == ["supported", "unsupported", "unsupported"]
    assert answer.claims[1].missing == ["480 litres"]
    assert [(each.page_number, each.quote) for each in answer.citations] == [
        (1, "The ferry leaves at 06:40."),
        (2, "The tank holds 310 litres."),
    ]


def test_a_scope_without_documents_is_said_to_be_empty(library):
    text, warning = "The ferry leaves at 06:40.", "There is no document to check against"
    library.update("guide.pdf", metadata={"year": 2024})

    assert library.check(text).warnings == []
    assert library.check(text, where=["year=2023"]).warnings[0].startswith(warning)
    library.remove("guide.pdf")
    assert library.check(text).warnings[0].startswith(warning)


def test_another_systems_markers_and_wrong_pages_are_replaced(library):
    answer = library.check("According to page 1, the tank holds 310 litres [14].")

    assert answer.answer == "According to page 1, the tank holds 310 litres [1]."
    assert (answer.cited_pages[0].pages, answer.citation_method) == ([2], "matched")


def test_a_page_that_is_rightly_named_is_followed(library):
    assert library.check("The tank holds 310 litres (p. 2).").citation_method == "mentions"


def test_only_the_documents_asked_for_are_evidence(library, write):
    library.add(write("notes.txt", "The tank holds 480 litres."))

    verdicts = [
        library.check("The tank holds 480 litres.", documents=name) for name in ("guide.pdf", "notes.txt")
    ]

    assert [answer.claims[0].support for answer in verdicts] == ["unsupported", "supported"]


def test_a_text_with_nothing_to_check_has_no_claims(library):
    answer = library.check("## ...")

    assert (answer.claims, answer.citation_method) == ([], "none")


def test_a_text_without_evidence_lists_no_pages(library):
    answer = library.check("The moon is made of cheese.")

    assert (answer.cited_pages, answer.citation_method) == ([], "none")


def test_an_empty_or_endless_text_is_refused(library):
    with pytest.raises(InvalidRequestError, match="The text is empty"):
        library.check("  ")
    with pytest.raises(TooLargeError, match="20,000 characters"):
        library.check("a " * 20_000)


def test_a_product_is_named_by_its_pages(shop):
    shop.products.set("shop.pdf", ROWS)

    assert shop.check("The FJORD's width is 95 cm.").claims[0].support == "supported"
