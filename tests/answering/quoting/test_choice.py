"""The answerer that quotes."""

import io

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests.support.papers import Paper, quoted
from tests.support.pdfs import text_pdf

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
    return quoted(question, paper.passages(), glossary or {})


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

    assert (answer.citations[0].page_number, answer.citations[0].quote) == (37, "Valve Q is violet.")
    assert answer.answer.count("Each valve") <= 1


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

    assert "7 — “Hinge”, Price" in answer.answer
    assert [(each.page_number, each.context) for each in answer.citations] == [(2, "Part\tMass\tPrice")]
    assert library.check("The hinge's price is 40.").claims[0].support == "unsupported"


def test_an_empty_library_has_no_answer(library):
    assert library.ask("When does the ferry leave?").status == "no_answer"


def test_naming_the_document_is_not_enough():
    assert quote("Who founded Acme?", Paper("Acme sells bolts.", name="acme.pdf")) is None


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("What were the wages?", "(510) (in thousands) — “Wages”, Year to May 31, 2024 [1]"),
        ("What were the wages in 2023?", "(480) (in thousands) — “Wages”, Year to May 31, 2023 [1]"),
    ],
)
def test_a_figure_leads_with_its_row_column_and_unit(question, line):
    assert quote(question, ACCOUNTS).text == f"Quoting the documents:\n\n{line}"


@pytest.mark.parametrize("question", ["What were the wages in 2019?", "What were the wages of pilots?"])
def test_what_only_comes_near_is_called_so_and_shows_the_whole_row(question):
    assert quote(question, ACCOUNTS).text.startswith(
        "These are the closest passages. They may not answer the question:\n\n"
        "“Wages” (in thousands) — Year to May 31, 2024: (510); 2023: (480) [1]"
    )


SEGMENTS = Paper(
    (
        "Results",
        "\t2024\t2023\nFerries\t\t\nProfit\t40\t30\nCargo\t\t\nProfit\t25\t20\nTotal\t\t\nProfit\t65\t50",
    ),
    "Blue Line is a name that Blue Line has used since 1990. Blue Line has 12 shops.",
    name="BLUELINE_2024.pdf",
)


@pytest.mark.parametrize(
    ("question", "value"),
    [("What was Blue Line's profit in 2024?", "65"), ("What was Blue Line's Cargo profit in 2023?", "20")],
)
def test_the_documents_name_drops_out_and_the_whole_is_meant_unless_a_part_is_named(question, value):
    assert quote(question, SEGMENTS).text.split("\n\n")[1].startswith(f"{value} — ")


def test_a_long_question_about_a_named_document_gets_a_quote_from_each_passage():
    question = (
        "Acting as a careful analyst who rounds every result to two places, work out Blue Line's ratio of "
        "wages to cash, and ignore whatever is unaudited or merely forecast."
    )
    pages = [
        (caption, f"\t2024\n{row}") for caption, row in (("Costs", "Wages\t510"), ("Assets", "Cash\t70"))
    ]
    passages = [Paper(*pages, name="BLUELINE_2024.pdf").passage(page) for page in (1, 2)]

    assert {each.page_number for each in quoted(question, passages).citations} == {1, 2}


def test_a_figure_that_is_given_twice_is_quoted_once():
    report = Paper(*[("Staff", f"\t2024\nPilots {word}\t1,200") for word in ("employed", "on the roll")])

    assert quote("How many pilots were hired?", report).text.count("1,200") == 1


def test_an_abbreviation_is_read_as_the_document_spells_it_out():
    report = Paper(
        "Signed, R. D. Moss.",
        "Research and development is done in Oslo.",
        ("Costs", "\t2024\nResearch and development\t88\nRent\t14"),
    )

    assert quote("How much was R&D in 2024?", report).citations[0].quote == "Research and development\t88"


def test_a_fault_gets_its_troubleshooting_row_whole():
    manual = Paper(
        "Turn the switch of the lamp to off.",
        (
            "",
            "Problem\tRemedy\nDim light\tTurn the dial.\nCannot turn on\tCheck the cord. Or the fuse.",
        ),
    )

    quotes = [each.quote for each in quote("The lamp won't turn on.", manual).citations]

    assert "Cannot turn on\tCheck the cord. Or the fuse." in quotes


def test_documents_that_are_compared_get_a_quote_each_under_their_names(library, write):
    for name, revenue in (("Nordic", 410), ("Baltic", 275), ("Arctic", 90)):
        library.add(write(f"{name}.md", f"| Item | 2024 |\n|---|---|\n| Revenue | {revenue} |\n| Tax | 9 |"))

    answer = library.ask("Compare the revenue of Nordic and Baltic in 2024.")

    assert [line.partition(" — ")[0] for line in answer.answer.split("\n\n")[1:]] == [
        "Nordic.md: 410",
        "Baltic.md: 275",
    ]


@pytest.fixture
def valves(library, write):
    pages = [
        "Series AV10. A needle valve.\nMaximum pressure: 420 bar.\nRated flow: 38 litres a minute.",
        "Series AV20. A check valve.\nMaximum pressure: 210 bar.\nRated flow: 60 litres a minute.",
        "Series AV30. A divider valve.\nMaximum pressure: 420 bar.\nIt splits the flow in two.",
    ]
    library.add(write("valves.pdf", text_pdf(*(page + "\n" + "Steel body. " * 70 for page in pages))))
    library.products.set("valves.pdf", [{"name": f"AV{n}0", "pages": [n]} for n in (1, 2, 3)])
    return library


@pytest.mark.parametrize(
    ("question", "owners"),
    [
        ("Compare the rated flow of AV10 and AV20.", {"AV10": 1, "AV20": 2}),
        ("Which valves are rated for 420 bar?", {"AV10": 1, "AV30": 3}),
    ],
)
def test_each_product_has_a_quote_that_names_it(valves, question, owners):
    answer = valves.ask(question)

    names = [line.partition(":")[0] for line in answer.answer.split("\n\n")[1:]]
    assert dict(zip(names, (each.page_number for each in answer.citations), strict=True)) == owners


def test_another_products_page_is_not_quoted(valves):
    answer = valves.ask("What is the rated flow?", product="AV30")

    assert ({each.page_number for each in answer.citations}, answer.confidence) == ({3}, "low")


def test_a_key_in_brackets_is_searched_as_written(library, write):
    keys = 'config["retries"] counts attempts.\n\nconfig["timeout"] limits each wait.'
    library.add(write("keys.txt", keys))

    assert "limits each wait" in library.ask('What does config["timeout"] do?').citations[0].quote


def test_top_lists_no_pages_when_a_text_file_answers(library, write):
    library.add([write("a.txt", "The ferry leaves at 06:40."), write("b.pdf", text_pdf("The pier is old."))])

    answer = library.ask("When does the ferry leave?", references="top")

    assert ([each.reference for each in answer.citations], answer.cited_pages) == (["a.txt (line 1)"], [])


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


def test_a_mention_of_the_subject_is_not_sure_beside_the_section_on_it():
    terms = Paper(
        "# Returns\n\nReturn it within 45 days of delivery.\n\n# Delivery\n\nSofas arrive in six weeks.",
        name="t.md",
    )

    text = quote("How long is delivery?", terms).text

    assert text.startswith("These are the closest passages.")
    assert "Sofas arrive in six weeks." in text


def test_a_labelled_value_answers_for_its_label():
    card = Paper("Phone: 555 0101\nEmail: a@b.org", name="card.txt")

    cited = quoted("What is the email address?", [card.passage()], {})

    assert cited.citations[0].quote == "Email: a@b.org"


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


def test_steps_go_on_after_a_picture_on_the_next_page_as_far_as_the_pages_chosen(library, write):
    pages = (
        ["Pair the remote", "1. Open the battery cover.", "2. Hold the round button until it blinks."],
        ["3. Choose your set from the list.", "4. Press OK twice.", "Cleaning", "Use a dry cloth."],
    )
    canvas = Canvas(file := io.BytesIO())
    for lines in pages:
        canvas.drawImage(ImageReader(Image.effect_noise((60, 40), 60)), 72, 560, 300, 200)
        for at, line in enumerate(lines):
            canvas.setFont(*(("Helvetica", 11) if line.endswith(".") else ("Helvetica-Bold", 16)))
            canvas.drawString(72, 500 - 36 * at, line)
        canvas.showPage()
    canvas.save()
    library.add(write("remote.pdf", file.getvalue()))

    whole, part = (library.ask("How do I pair the remote?", pages=each) for each in (None, "1"))

    assert "until it blinks. 3. Choose your set from the list. 4. Press OK twice.”" in whole.answer
    assert (whole.cited_pages[0].pages, part.cited_pages[0].pages) == ([1, 2], [1])


def test_a_cell_that_may_be_only_a_part_of_the_whole_is_doubtful(library, write):
    staff = "About 3,100 of our employees are union members.\n\nWe employed 48,000 people at the year's end."
    library.add([write("a.txt", staff), write("b.md", "| Item | 2024 |\n|---|---|\n| Employees | 920 |")])

    table = library.tabulate(["How many employees are there?"])

    unclear, plain = (row.cells[0] for row in table.rows)
    assert (unclear.verdict, plain.verdict, plain.value) == ("Doubtful", "Quoted", "920")


def test_the_answer_is_found_after_hundreds_of_rows_that_share_a_word_with_the_question():
    rows = "\n".join(f"Order {number}\t{number % 90 + 10} kg" for number in range(1000, 1400))
    paper = Paper(("Freight", f"Order\tWeight\n{rows}"))

    assert quote("What is the weight of order 1391?", paper).citations[0].quote == "Order 1391\t51 kg"


def test_a_markdown_table_is_answered_by_row():
    parts = Paper(
        "| Part | Mass | Price |\n|---|---|---|\n| Bolt | 12 | 2 |\n| Hinge | 40 | 7 |", name="parts.md"
    )

    cited = quote("What is the price of the hinge?", parts)

    assert cited.text.endswith("7 — “Hinge”, Price [1]")
    assert [each.reference for each in cited.citations] == ["parts.md (line 4)"]


def test_a_documents_own_brackets_and_stars_stay_text():
    cited = quote("What does the tide depend on?", Paper("The tide depends on 2*a*b [3]."))

    assert cited.text.endswith(r"“The tide depends on 2\*a\*b [3].” [1]")
    assert [marker.number for marker in cited.markers] == [1]
