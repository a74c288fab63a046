"""Each tool, as a caller outside an answer meets it."""

import base64
import io
import re

import pytest
from PIL import Image

from pincite import Pincite, PinciteError
from pincite.models.tools import PassagePlace
from tests.support.catalogues import ROWS, shop_pdf
from tests.support.harbour import HANDBOOK, RISKS, harbour_home
from tests.support.pdfs import text_pdf


@pytest.fixture(scope="module")
def harbour(tmp_path_factory):
    return Pincite(harbour_home(tmp_path_factory.mktemp("tools")))


def test_an_outline_gives_sections_tables_and_pages_without_text(harbour):
    text = "\n".join(harbour.use_tool("outline", {"document": "report.pdf"}).notes)

    assert re.search(r"Risk factors: pages 2-7\n", text)
    assert '"2021" number, millions' in text
    assert "No text could be had of page 9." in text
    assert harbour.use_tool("outline", {}).notes == ["Documents:\nclaims.xlsx\nhandbook.md\nreport.pdf"]


def test_a_section_is_read_whole_with_each_part_on_its_page(harbour):
    reply = harbour.use_tool("read", {"document": "REPORT", "section": "risk factors"})

    assert [(p.page_number, risk in p.content) for p, risk in zip(reply.passages, RISKS, strict=True)] == [
        (page, True) for page in range(2, 8)
    ]


def test_reading_on_loses_and_repeats_nothing(harbour):
    start, passages, calls = 0, [], 0
    while start is not None:
        reply = harbour.use_tool("read", {"document": "claims.xlsx", "start": start})
        passages, calls = passages + reply.passages, calls + 1
        start = next(
            (int(found[1]) for each in reply.notes if (found := re.search(r"start=(\d+)", each))), None
        )

    text = "".join(page.text for page in harbour.pages("claims.xlsx"))
    assert "".join(each.content for each in passages).replace("\n", "") == text.replace("\n", "")
    assert all(each.context.endswith("Claim\tPerson\tAmount") for each in passages[1:])


def test_a_long_document_says_what_is_left(library, write):
    library.add(write("long.md", HANDBOOK * 3))

    first = library.use_tool("read", {})
    start = int(re.search(r"Still to be read: parts .* start=(\d+)", first.notes[0])[1])

    assert 0 < start - first.passages[-1].end_position < 3
    assert library.use_tool("read", {"start": start}).passages[0].start_position == start


def test_find_counts_every_place_and_says_where_it_could_not_look(harbour):
    reply = harbour.use_tool("find", {"words": ["COULD  delay", "tariff", "deckhand", "tolls"]})

    assert [row[:4] for row in reply.result.rows] == [
        ["deckhand", "handbook.md", 600, 2],
        ["could delay", "report.pdf", 6, 6],
        ["tariff", "report.pdf", 1, 1],
    ]
    assert re.search(r'page 9 of report.pdf.*text: "tolls"', " ".join(reply.result.warnings))
    assert "of the 607 places" in reply.notes[0]
    assert {each.filename for each in reply.passages} == {"handbook.md", "report.pdf"}


@pytest.mark.parametrize(
    ("words", "count"), [("5", 1), ("art", 2), ("o'clock", 1), ("渡し", 1), ("(net)", 1), ("x", 0)]
)
def test_find_takes_words_as_text_and_from_their_start(library, write, words, count):
    library.add(write("a.txt", "At 5 o’clock, 15 or 5.5 or 0.5 artists start art (net). 港の渡し船"))

    assert sum(row[2] for row in library.use_tool("find", {"words": words}).result.rows) == count


def test_a_region_is_sharper_than_its_page_and_many_pages_come_small(harbour):
    def sizes(**arguments):
        reply = harbour.use_tool("look", {"document": "report.pdf", **arguments})
        return [Image.open(io.BytesIO(base64.b64decode(each))).size for each in reply.pictures], reply.views

    ([(width, height)], [page]), ([(part, _)], [region]) = (
        sizes(page=9),
        sizes(page=9, region=[0, 0, 0.5, 0.5]),
    )
    survey, views = sizes(pages="1-10")

    assert (page.kind, page.page_number, page.quote, height >= 1500) == ("picture", 9, "", True)
    assert (region.boxes[0].right, part > 0.9 * width) == (0.5, True)
    assert (len(survey), [each.page_number for each in views]) == (2, list(range(1, 11)))
    assert max(max(each) for each in survey) <= 2000


@pytest.fixture
def calculate(harbour):
    (passage,) = harbour.use_tool("read", {"document": "report.pdf", "page": 8}).passages
    evidence = {3: PassagePlace.model_validate(vars(passage))}
    return lambda expression: (
        harbour.use_tool("calculate", {"expression": expression}, evidence=evidence).notes
    )


@pytest.mark.parametrize(
    ("expression", "working"),
    [
        ("([3: 9,000] / [3: 8,000 | Sales, 2019] - 1) * 100", "(9,000 ÷ 8,000 − 1) × 100 = 12.5"),
        ("[3: 870 | Stock #1] * 2", "870 × 2 = 1740"),
        ("[3: (570)] - [3: 140]", "(570) − (140) = -430"),
        ("sum([3: 870], [3: 810], 0.1, 0.2)", "sum(870, 810, 0.1, 0.2) = 1680.3"),
    ],
)
def test_a_calculation_is_exact_and_shows_its_working(calculate, expression, working):
    assert calculate(expression)[0] == working


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("[1: 20 | from 20] - [1: -20]", "40"),
        ("[1: 12.5%] - 10%", "2.5"),
        ("[1: 42%] + 1", "43"),
        ("[1: (42%)] + 1", "-41"),
        ("[1: $1.5 billion] - [1: $300 million]", "1200000000, with each figure multiplied out by its scale"),
        ("[1: 1.5] * 1000 - [1: 300]", "1200"),
    ],
)
def test_a_sentences_figures_keep_their_signs_and_scales(library, write, expression, value):
    text = "It cooled to -20 from 20. Sales rose 12.5% to $1.5 billion, and costs were $300 million (42%)."
    (document,) = library.add(write("a.txt", text))
    place = PassagePlace(document_id=document.id, version=1, start_position=0, end_position=len(text))

    notes = library.use_tool("calculate", {"expression": expression}, evidence={1: place}).notes

    assert notes[0].endswith(f" = {value}")


def test_find_counts_phrases_that_overlap_and_says_what_was_not_ready(library, write):
    library.add([write("a.csv", "What,Where\nnet income tax,New\nNew,York\n"), write("bad.pdf", b"no")])

    result = library.use_tool("find", {"words": ["net income", "income tax", "New York"]}).result

    assert [row[0] for row in result.rows] == ["net income", "income tax"]
    assert re.search('not ready: bad.pdf.*text: "New York"', " ".join(result.warnings))


def test_an_operand_is_the_cell_that_was_named(calculate):
    assert calculate("[3: 8,000 | Sales, 2020] * 2")[1] == "8,000: Sales › 2020, millions"


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("[3: 8,000] * 2", 'could be "Sales › 2020", "Sales › 2019"'),
        ("[3: 870 | Sales, 2020] * 2", 'another cell: 870 is "Stock › 2021"'),
        ("sum(100,200,300)", "a space after each comma"),
        ("[3: 8,001] * 2", "does not have 8,001"),
        ("[4: 870] * 2", r"no evidence \[4\]"),
        ("[3] * 2", "names no figure"),
        ("[3: 870] / 0", "no value"),
        ("9 ^ 9 ^ 9 ^ 9", "no value"),
        ("len('a')", "no value"),
        ("[3: 870] + #0", "no value"),
    ],
)
def test_a_wrong_calculation_says_why(calculate, expression, message):
    with pytest.raises(PinciteError, match=message):
        calculate(expression)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("read", {"pages": "2"}, "Name the document"),
        ("read", {"document": "reprot.pdf"}, "The nearest: report.pdf"),
        ("read", {"document": "report.pdf", "pages": "40-50"}, "ends at page 10"),
        ("read", {"document": "report.pdf", "section": "Hazards"}, 'The nearest: .*"Risk factors"'),
        ("read", {"doc": "report.pdf"}, "read takes document, page"),
        ("look", {"document": "claims.xlsx"}, "no pages or pictures to look at"),
        ("look", {"document": "report.pdf", "page": 1, "region": [0.5, 0, 0.2, 1]}, "left, top, right"),
        ("find", {"words": [" "]}, "Give words"),
        ("query", {"sql": "DROP TABLE claims_xlsx"}, "SELECT"),
        ("delete", {}, "no tool called"),
    ],
)
def test_a_wrong_call_says_why(harbour, name, arguments, message):
    with pytest.raises(PinciteError, match=message):
        harbour.use_tool(name, arguments)


def test_passages_say_whose_they_are(library, write):
    library.add(write("shop.pdf", shop_pdf()))
    library.products.set("shop.pdf", ROWS)

    found, searched = (
        library.use_tool(*call) for call in (("find", {"words": "width"}), ("search", {"queries": "95 cm"}))
    )

    assert [each.products for each in found.passages] == [["LUNA"], ["FJORD"]]
    assert searched.passages[0].products == ["FJORD"]


CALLS = [
    ("outline", {"document": "pay.pdf"}),
    ("read", {"document": "pay.pdf"}),
    ("look", {"document": "pay.pdf", "page": 1}),
    ("find", {"words": "salary", "documents": ["pay.pdf"]}),
    ("search", {"queries": "salary", "documents": ["pay.pdf"]}),
    ("query", {"sql": "SELECT 1", "documents": ["pay.pdf"]}),
]


@pytest.mark.parametrize("is_hidden", [True, False], ids=["hidden", "out of scope"])
def test_no_tool_reaches_beyond_the_scope_or_tells_that_there_is_more(library, write, is_hidden):
    library.add([write("pay.pdf", text_pdf("The salary is 90.")), write("pay.csv", "Who,Salary\nAl,90\n")])
    library.add(write("open.pdf", text_pdf("Dogs ride free.")))
    library.set_access({"pay.pdf": ["board"], "pay.csv": ["board"]})
    caller, scope = (library.seen_by(["readers"]), None) if is_hidden else (library, "open.pdf")
    place = PassagePlace(document_id=library.show("pay.pdf").id, version=1, start_position=0, end_position=17)

    for call in CALLS:
        with pytest.raises(PinciteError, match=r"no document called pay.pdf here. The nearest: open.pdf.$"):
            caller.use_tool(*call, documents=scope)
    with pytest.raises(PinciteError, match="no table called pay_csv"):
        caller.use_tool("query", {"sql": "SELECT * FROM pay_csv"}, documents=scope)
    with pytest.raises(PinciteError, match="no document called"):
        caller.use_tool("calculate", {"expression": "[1: 90]"}, documents=scope, evidence={1: place})
    assert caller.use_tool("find", {"words": "salary"}, documents=scope).result.rows == []
