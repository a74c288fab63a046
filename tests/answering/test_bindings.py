"""The judge says where each figure comes from, and code verifies that."""

import json
import re

import pytest

from pincite import Pincite
from tests.support.office import saved, workbook

ACCOUNTS = """Cash flows (dollars in millions)

| | 2021 | 2020 | 2019 | % change |
|-|-|-|-|-|
| Net income | 5,070 | 6,046 | 4,900 | −16% |
| Other | 85 | 42 | 9 | |
| Dividends | (5,748) | (1,479) | (1,038) | |
| Financing | (6,488) | (1,147) | (1,147) | |
| Stock | 8,738 | — | 7,900 | |

We have agreements with Ash Lines and Elm Ferries. Crossings numbered 900 in winter and 1,170 in summer.
The dose is 90 µg. The toll is $20. Store the serum at -20 °C.
The keel was laid on 28 April 2031, and the launch came on 3 May 2031.
Fares rose for 50% of riders, and fell for a like share (43%).

| Match | Score | Code | Size |
|-|-|-|-|
| Final | 6–6 | U+0020 | 1-1/8 |
"""
ORDERS = [[f"SO-{n}", "Brack" if n % 10 == 0 else "Dunn", 1000 + n] for n in range(1, 201)]


@pytest.fixture
def judged(server, library, write):
    library.add(
        [
            write("accounts.md", ACCOUNTS),
            write("orders.xlsx", saved(workbook(["Order", "Firm", "Amount"], *ORDERS))),
        ]
    )

    def check(claim, *entries, document="accounts.md"):
        """In an entry, <words> stands for the number of the line that has them."""
        for entry in entries:
            text = json.dumps(
                {"claim": 1} | ({} if "query" in entry else {"verdict": "supported"}) | entry,
                ensure_ascii=False,
            )
            server.rule(
                lambda prompt, text=text: re.sub(
                    r"<(\w[^<>]*)>",
                    lambda found: re.search(rf"^(\d+): .*{found[1]}", prompt, re.MULTILINE)[1],
                    text,
                )
            )
        opened = Pincite(library.settings.home, model="openai:fake", openai_base_url=server.url)
        return opened.check(claim, documents=document)

    return check


@pytest.mark.parametrize(
    ("claim", "figures"),
    [
        (
            "Net income fell 16% to $5,070 million.",
            {"16%": "[<Net income>e]", "$5,070 million": "[<Net income>b]"},
        ),
        (
            "Other items rose by 42 − 9 = $33 million.",
            {"42": "[<Other>c]", "9": "[<Other>d]", "$33 million": "[<Other>c] - [<Other>d]"},
        ),
        ("The two shares come to 51%.", {"two": "none", "51%": "[<Other>c] + [<Other>d]"}),
        (
            "Dividends grew by $4,269 million.",
            {"$4,269 million": "abs([<Dividends>b]) - abs([<Dividends>c])"},
        ),
        ("Stock stood near $8.738 billion.", {"$8.738 billion": "[<Stock>b] / 1000"}),
        ("Stock stood near $8.7 billion.", {"$8.7 billion": "[<Stock>b]"}),
        ("Stock topped $8 billion.", {"$8 billion": "over([<Stock>b])"}),
        (
            "The three-year average of stock was 5,546.",
            {"three-year": "none", "5,546": "([<Stock>b] + [<Stock>c] + [<Stock>d]) / 3"},
        ),
        ("It keeps its two agreements.", {"two": "count([<Ash>: Ash Lines], [<Ash>: Elm Ferries])"}),
        (
            "Summer crossings were 30% higher.",
            {"30%": "([<Crossings>: 1,170] - [<Crossings>: 900]) / [<Crossings>: 900]"},
        ),
        ("Building took 5 days.", {"5 days": "[<keel>: 3 May 2031] - [<keel>: 28 April 2031]"}),
        ("A patient takes 0.09 mg.", {"0.09 mg": "[<dose>]"}),
        ("Two doses make 0.18 mg.", {"Two": "none", "0.18 mg": "[<dose>] * 2"}),
        ("Fares moved for 93% of riders.", {"93%": "[<Fares>: 50%] + [<Fares>: 43%]"}),
        ("The final was drawn 6–6.", {"6": "[<Final>b]"}),
        ("The final used a size of 1-1/8.", {"1": "[<Final>d]", "1/8": "[<Final>d]"}),
    ],
)
def test_a_binding_that_holds_leaves_the_judges_verdict(judged, claim, figures):
    (found,) = judged(claim, {"figures": figures}).claims

    assert (found.support, found.checked_by, found.missing, found.note) == ("supported", "model", [], "")


def test_a_columns_scale_is_not_held_against_another_column(judged, library, write):
    table = "| Year | Shares (in thousands) | Cost |\n|-|-|-|\n| Buyback | 1,358 | $495 |"
    library.add(write("buyback.md", table))

    def support(claim, figure, column):
        entry = {"figures": {figure: f"[<Buyback>{column}]"}}
        return judged(claim, entry, document="buyback.md").claims[0].support

    assert support("The buyback came to $495 million.", "$495 million", "c") == "supported"
    assert support("The buyback took 1,358 million shares.", "1,358 million", "b") == "unsupported"


@pytest.mark.parametrize(
    ("claim", "figures", "note"),
    [
        (
            "Income came in at $6,046 million.",
            {"$6,046 million": "[<Net income>b]"},
            "has 5,070, not $6,046 million",
        ),
        ("Income came in at $5,070 billion.", {"$5,070 billion": "[<Net income>b]"}, "has 5,070, not"),
        (
            "Other items rose by 42 − 9 = $42 million.",
            {"42": "[<Other>c]", "9": "[<Other>d]", "$42 million": "[<Other>c]"},
            "42 − 9 is 33",
        ),
        (
            "Dividends grew by $4,268 million.",
            {"$4,268 million": "[<Dividends>b] - [<Dividends>c]"},
            "4,269 million, not",
        ),
        ("Stock topped $9 billion.", {"$9 billion": "over([<Stock>b])"}, "It is 8.74 billion"),
        (
            "It keeps its three agreements.",
            {"three": "count([<Ash>: Ash], [<Ash>: Elm], [<Ash>: Elm])"},
            "There are 2",
        ),
        ("Two doses make 180 mg.", {"Two": "none", "180 mg": "[<dose>] * 2"}, "not 180 mg"),
        ("Drivers pay $20 billion.", {"$20 billion": "[<toll>]"}, "has $20, not"),
        ("Income came in at €5,070 million.", {"€5,070 million": "[<Net income>b]"}, "has 5,070, not"),
        ("Stock stood near $8.738 million.", {"$8.738 million": "[<Stock>b] / 1000"}, "not $8.738 million"),
        ("Net income was $6,046 million in 2021.", {"$6,046 million": "[<Net income>]"}, "has 5,070 in"),
        (
            "Other was 85 then and 85 before.",
            {"85": "[<Other>b]", "85 (no. 2)": "[<Other>c]"},
            "has 42, not 85",
        ),
        ("They began on 29 April 2031.", {"29 April": "[<keel>]"}, "does not have 29 April"),
        ("Store the serum at 20 °C.", {"20 °C": "[<serum>]"}, "has -20 °C, not 20 °C"),
    ],
)
def test_one_that_fails_overrules_it(judged, claim, figures, note):
    (found,) = judged(claim, {"figures": figures}).claims

    assert found.support == "unsupported"
    assert note in found.note


@pytest.mark.parametrize(
    "binding",
    [
        None,
        "none",
        "[999b]",
        "[<Stock>: 1,234]",
        "[<Stock>b] - 7504",
        "1234",
        "[<Stock>b] +",
        "__import__('os')",
        "[<Stock>b] ^ 9",
        7,
    ],
)
def test_a_figure_without_a_binding_that_code_can_follow_is_partial(judged, binding):
    (found,) = judged("Stock moved by 1,234.", {"figures": {"1,234": binding}}).claims

    assert (found.support, found.missing) == ("partial", ["1,234"])


def test_an_operand_is_the_cell_that_was_named_and_not_its_equal(judged):
    answer = judged(
        "Financing grew by $5,341 million.",
        {"figures": {"$5,341 million": "[<Financing>b] - [<Financing>d]"}},
    )

    (working,) = answer.claims[0].calculations
    assert [(each.start_position, each.text) for each in working.operands] == [
        (ACCOUNTS.index("(6,488)"), "(6,488)"),
        (ACCOUNTS.rindex("(1,147)"), "(1,147)"),
    ]
    assert answer.citations[working.operands[1].citation - 1].quote.startswith("| Financing")


@pytest.mark.parametrize(("whole", "note"), [("T1", "of the 200 rows"), ("D1", "Only parts of orders.xlsx")])
def test_a_claim_on_a_whole_that_was_not_read_is_partial(judged, server, whole, note):
    (found,) = judged("SO-37 has the highest amount.", {"whole": whole}, document="orders.xlsx").claims

    assert found.support == "partial"
    assert note in found.note
    assert re.search(r"\(table T1, \d+ of the 200 rows shown\)", server.judged[0]["messages"][-1]["content"])


def test_a_claim_on_a_whole_that_was_read_stands(judged):
    assert (
        judged("The accounts name no auditor or stock plan.", {"whole": "D1"}).claims[0].support
        == "supported"
    )


@pytest.mark.parametrize(("total", "support"), [("22,100", "supported"), ("1,010", "unsupported")])
def test_a_total_is_checked_by_a_query_which_is_cited(judged, server, total, support):
    sql = "SELECT 'sum', sum(Amount) FROM orders_xlsx WHERE Firm = 'Brack'"
    verdict = {"whole": "T1", "figures": {total: "[<a: sum>b]"}}

    answer = judged(f"The total for Brack is {total}.", {"query": sql}, verdict, document="orders.xlsx")

    (citation,) = answer.citations
    assert (answer.claims[0].support, answer.claims[0].citations, answer.warnings) == (support, [1], [])
    assert (citation.kind, citation.query.sql, citation.query.covered) == ("query", sql, 20)


def test_a_query_that_fails_reads_no_whole(judged, server):
    answer = judged(
        "SO-37 has the highest amount.",
        {"query": "SELECT Nil FROM orders_xlsx"},
        {"whole": "T1"},
        document="orders.xlsx",
    )

    assert answer.claims[0].support == "partial"
    assert "There is no column called Nil" in server.judged[1]["messages"][-1]["content"]


def test_a_judgement_that_is_spelled_loosely_counts(judged):
    entry = {"verdict": "Partial", "whole": False, "figures": [], "lines": "<toll>b", "why": "No."}

    assert [(each.support, each.note) for each in judged("Tolls are high.", entry).claims] == [
        ("partial", "No.")
    ]


def test_a_working_shows_a_figure_whose_size_was_taken_without_its_brackets(judged):
    figures = {"5,748": "abs([<Dividends>b])", "4,269": "abs([<Dividends>b]) - abs([<Dividends>c])"}

    (working,) = judged("Dividends grew to 5,748, by 4,269.", {"figures": figures}).claims[0].calculations

    assert (working.expression, working.result) == ("5,748 − 1,479", "4,269")
