"""The answerer that quotes."""

import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from pincite.answering.quoting.choice import quote_answer
from tests.support.pdfs import text_pdf
from tests.support.snippets import Paper

ACCOUNTS = Paper(
    "We rent most of our vehicles and equipment.",
    ("Balance (in thousands)", "\t2024\t2023\nVehicles and equipment\t900\t850\nCash\t70\t60"),
    (
        "Cash flows (in thousands)",
        "\tYear to May 31, 2024\tYear to May 31, 2023\nWages\t(510)\t(480)\n"
        "Payments for vehicles and equipment\t(77)\t(73)\nSales of vehicles and equipment\t5\t4",
    ),
)


def quote(question, paper, glossary=None):
    return quote_answer(question, paper.passages(), glossary or {})


def test_first_and_last_pages_are_cited_by_their_own_numbers(library, write):
    library.add(
        write(
            "guide.pdf", text_pdf("The ferry leaves at 06:40.", "The pier is old.", "Bicycles cost 4 euros.")
        )
    )

    first, last = library.ask("When does the ferry leave?"), library.ask("How much do bicycles cost?")

    assert first.answer == "Quoting the documents:\n\n“The ferry leaves at 06:40.” [1]"
    assert [each.cited_pages[0].pages for each in (first, last)] == [[1], [3]]
    assert (last.model, last.claims[0].support) == ("extractive", "supported")


def test_one_new_sentence_among_forty_equal_pages_is_found(library, write):
    filler = "Each valve is checked once a year by the engineer on duty. " * 15
    library.add(
        write("valves.pdf", text_pdf(*(filler + "Valve Q is violet." * (n == 37) for n in range(1, 41))))
    )

    answer = library.ask("What colour is valve Q?")

    assert [(each.page_number, each.quote) for each in answer.citations] == [(37, "Valve Q is violet.")]


@pytest.mark.parametrize(
    "question",
    ["What is the tram fare in Lisbon?", "Was kostet die Straßenbahn?", "路面電車の運賃はいくらですか？"],
)
def test_a_question_beside_the_point_is_declined(library, write, question):
    library.add(write("bread.txt", "Mix the flour with water and salt.\n\nBake the loaf for 40 minutes."))

    answer = library.ask(question)

    assert (answer.status, answer.citations, answer.cited_pages) == ("no_answer", [], [])


def test_a_row_on_the_next_page_keeps_its_header(library, write):
    pages = (
        [("Part", "Mass", "Price"), ("Bolt", "12", "2"), ("Latch", "25", "5"), ("Hook", "18", "3")],
        [("Hinge", "40", "7")],
    )
    canvas = Canvas(file := io.BytesIO())
    for top, rows in zip((140, 760), pages, strict=True):
        for at, row in enumerate(rows):
            for left, cell in zip((72, 220, 360), row, strict=True):
                canvas.drawString(left, top - 18 * at, cell)
        canvas.showPage()
    canvas.save()
    library.add(write("parts.pdf", file.getvalue()))

    answer = library.ask("What is the price of the hinge?")

    assert "Price: 7" in answer.answer
    assert [(each.page_number, each.context) for each in answer.citations] == [(2, "Part\tMass\tPrice")]
    assert library.check("The hinge's price is 40.").claims[0].support == "unsupported"


def test_an_empty_library_has_no_answer(library):
    assert library.ask("When does the ferry leave?").status == "no_answer"


def test_naming_the_document_is_not_enough():
    assert quote("Who founded Acme?", Paper("Acme sells bolts.", name="acme.pdf")) is None


def test_a_row_is_given_with_its_headers_and_units():
    assert quote("What were the wages?", ACCOUNTS).text == (
        "Quoting the documents:\n\n“Wages” (in thousands) — Year to May 31, 2024: (510); 2023: (480) [1]"
    )


def test_a_row_that_has_another_word_in_the_place_of_the_one_asked_for_is_preferred():
    cited = quote("What were the purchases of vehicles and equipment?", ACCOUNTS)

    assert [citation.page_number for citation in cited.citations] == [3]


def test_a_measure_is_found_under_its_noun():
    sheet = Paper(("", "Specification\tValue\nMaterial\tSteel\nApprox. weight\t0.2 kg"))

    assert quote("How much does it weigh?", sheet).citations[0].quote == "Approx. weight\t0.2 kg"


def test_the_kind_of_value_that_is_asked_for_is_preferred():
    terms = Paper("# Delivery\n\nDelivery costs 40 euros. Orders arrive in six to eight weeks.", name="t.md")

    assert quote("How long is delivery?", terms).text.split("\n\n")[1].startswith("“Orders arrive")


def test_nested_headings_and_code_leave_no_debris():
    text = (
        "## Install\n\n### Linux\n\nRun the installer. It takes 5 minutes.\n\n```sh\n# build\nmake all\n```"
    )
    manual = Paper(text, name="m.md")

    timed, steps = quote("How long does the installer take?", manual), quote("How do I install?", manual)

    assert timed.text.count("It takes 5 minutes.") == 1
    assert "make all" in steps.text
    assert "`" not in steps.text
    assert not any(
        "`" in each.quote or "Install\n" in each.quote for each in timed.citations + steps.citations
    )


def test_the_section_on_the_subject_is_preferred_to_a_mention_of_it():
    terms = Paper(
        "# Returns\n\nReturn it within 45 days of delivery.\n\n# Delivery\n\nSofas arrive in six weeks.",
        name="t.md",
    )

    assert quote("How long is delivery?", terms).citations[0].quote == "Sofas arrive in six weeks."


def test_a_labelled_value_answers_for_its_label():
    card = Paper("Phone: 555 0101\nEmail: a@b.org", name="card.txt")

    cited = quote_answer("What is the email address?", [card.passage(relevance=0.3)], {})

    assert [each.quote for each in cited.citations] == ["Email: a@b.org"]


def test_a_glossary_wording_counts_as_the_one_asked_for():
    cited = quote("What was payroll?", ACCOUNTS, {"payroll": ["wages"]})

    assert cited.citations[0].quote.startswith("Wages")


def test_a_heading_brings_the_steps_under_it():
    manual = Paper(
        "# Reset the router\n\n1. Unplug it.\n2. Wait a minute.\n\n# Cleaning\n\nUse a cloth.", name="m.md"
    )

    cited = quote("How do I reset the router?", manual)

    assert "1. Unplug it. 2. Wait a minute." in cited.text
    assert "cloth" not in cited.text


def test_a_markdown_table_is_answered_by_row():
    parts = Paper(
        "| Part | Mass | Price |\n|---|---|---|\n| Bolt | 12 | 2 |\n| Hinge | 40 | 7 |", name="parts.md"
    )

    cited = quote("What is the price of the hinge?", parts)

    assert cited.text.endswith("“Hinge” — Mass: 40; Price: 7 [1]")
    assert [each.reference for each in cited.citations] == ["parts.md (line 4)"]


def test_a_documents_own_brackets_and_stars_stay_text():
    cited = quote("What does the tide depend on?", Paper("The tide depends on 2*a*b [3]."))

    assert cited.text.endswith(r"“The tide depends on 2\*a\*b [3].” [1]")
    assert [marker.number for marker in cited.markers] == [1]
