"""Quoting from a catalogue."""

from pathlib import Path

import pytest

from examples.make_catalogue import COLUMNS, RANGES
from pincite import Pincite
from pincite.errors import NotFoundError
from tests.support.pdfs import text_pdf

WORDINGS = {
    "Width (cm)": ("What is the width of {}?", "How wide is {}?"),
    "Depth (cm)": ("What is the depth of {}?", "How deep is {}?"),
    "Height (cm)": ("What is the height of {}?", "How high is {}?"),
    "Weight (kg)": ("What is the weight of {}?", "How much does {} weigh?"),
    "Price (EUR)": ("What is the price of {}?", "How much does {} cost?"),
}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    with Pincite(tmp_path_factory.mktemp("home"), workers=1, ocr="off") as library:
        library.add(Path(__file__).parents[3] / "examples/catalogue.pdf")
        yield library


@pytest.mark.parametrize("column", WORDINGS)
@pytest.mark.parametrize(("product", "rows"), [(name, rows) for name, _, rows, _ in RANGES])
def test_every_figure_of_the_sample_catalogue_is_answered(sample, product, rows, column):
    for at, row in enumerate(rows):
        question = WORDINGS[column][at % 2].format(f"the {product} {row[0].lower()}")

        answer = sample.ask(question, brief=True)

        assert answer.citations[0].quote == "\t".join(row), question
        assert answer.value.split()[0] == row[COLUMNS.index(column)], question

    for wording in WORDINGS[column]:
        for answer in sample.ask(wording.format(product)), sample.ask(wording.format("it"), product=product):
            quoted = "\n".join(each.quote for each in answer.citations)
            assert quoted.startswith("\n".join(map("\t".join, rows))), wording


def test_a_products_cell_has_the_figure_of_each_of_its_rows(sample):
    table = sample.tabulate(["How high is it?", "How heavy is it?"], by="product")

    assert [each.value for each in table.rows[1].cells] == [
        "74 (cm)",
        "Round table: 34 (kg); Six-seat table: 49 (kg); Extending table: 76 (kg)",
    ]


def test_a_question_that_is_only_a_products_name_is_answered(sample):
    assert "FJORD is a dining table" in sample.ask("Tell me about FJORD").answer


def test_a_filter_over_the_products_is_not_answered_by_a_like_figure(sample):
    answer = sample.ask("Which products weigh under 60 kg?")

    assert answer.answer.startswith("This needs a language model")
    assert all("Weight (kg)" in each.context for each in answer.citations)


def lamps(*names):
    flux = {"LUMA": 400, "NOVA": 900}
    return text_pdf(*(f"{name} lamp.\nBrightness: {flux[name]} lumens.\n" + "Steel. " * 70 for name in names))


def test_pages_that_need_review_are_not_given_the_products_name(library, write):
    library.add(write("lamps.pdf", lamps("LUMA", "NOVA")))
    library.products.set("lamps.pdf", [{"name": "LUMA", "pages": [1]}, {"name": "NOVA", "pages": [2]}])
    library.add(write("lamps.pdf", lamps("NOVA", "LUMA")))

    answer = library.ask("What is the brightness?", product="LUMA", brief=True)

    assert answer.warnings == [
        "The product list needs review: the pages listed for LUMA may now be another product's."
    ]
    assert ("LUMA:" in answer.answer, answer.confidence, answer.value) == (False, "low", None)


def test_a_product_that_the_choice_leaves_out_is_named(library, write):
    library.add([write("lamps.pdf", lamps("LUMA")), write("new.txt", "Prices rose.")])
    library.update("new.txt", metadata={"year": 2024})
    library.products.set("lamps.pdf", [{"name": "LUMA", "pages": [1]}])
    (product,) = library.products.list("lamps.pdf")

    with pytest.raises(NotFoundError, match=r"^LUMA is in lamps\.pdf, which does not have year=2024\.$"):
        library.ask("How bright is it?", product=product.id, where="year=2024")
    with pytest.raises(NotFoundError, match=r"^LUMA is in lamps\.pdf, which is not among the documents"):
        library.ask("How bright is it?", product=product.id, documents="new.txt")
    with pytest.raises(NotFoundError, match="no product called VEGA"):
        library.ask("How bright is it?", product="VEGA", where="year=2024")
