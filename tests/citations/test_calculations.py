"""Arithmetic that a claim writes out in symbols is recomputed. What it means is the judge's to say."""

import pytest

from tests.support.papers import Paper, cite

PAPER = Paper(("Income (dollars in millions)", "\t2018\t2017\nSales\t32,765\t31,657\nOther\t42\t9"))


def check(reply):
    (claim,) = cite(f"Sales and other: {reply} [1].", PAPER.passages()).claims
    return claim


@pytest.mark.parametrize(
    "working",
    [
        "(32,765 − 31,657) ÷ 31,657 = 3.5%",
        "(32,765 - 31,657) / 31,657 × 100 = 3.5%",
        "42 − 9 = $33 million",
        "9 − 42 = −33",
        "8,738 ÷ 1,000 = $8.738 billion",
        "$32,765 million − $16,682 million = $16.1 billion",
        "16,682 / [(4,366 + 4,034) / 2] = 3.97",
        "(32,765 / 31,657)^(1/2) - 1 = 1.73%",
        "4% × 31,657 = 1,266",
        "12.4 + 12.4 + 12.4 = 37.3",
        r"$$\frac{32{,}765 - 31{,}657}{31{,}657} \times 100 \approx 3.5\%$$",
    ],
)
def test_right_arithmetic_is_said_to_hold_and_proves_no_claim(working):
    claim = check(working)

    assert (claim.support, claim.note.endswith("Its arithmetic holds.")) == ("unjudged", True)


@pytest.mark.parametrize(
    ("working", "note"),
    [
        ("(32,765 − 31,657) ÷ 31,657 = 4.5%", "(32,765 − 31,657) ÷ 31,657 is 3.500%, not 4.5%."),
        ("42 − 9 = $42 million", "42 − 9 is 33 million, not $42 million."),
        ("42 − 9 = 34", "42 − 9 is 33, not 34."),
        (
            "$42 million + $9 million = $51 billion",
            "$42 million + $9 million is 0.05 billion, not $51 billion.",
        ),
    ],
)
def test_wrong_arithmetic_is_unsupported_and_the_note_has_the_result(working, note):
    claim = check(working)

    assert (claim.support, claim.note) == ("unsupported", note)


@pytest.mark.parametrize(
    "text",
    [
        "sales of 120 ÷ assets of 40 + 20 = 2",
        "42 ÷ (9 − 9) = 5",
        "2017-2018 = 2 years",
        "$80 − 25% = $60",
        "1 km + 500 m = 1.5 km",
        "2 ^ 100 = 1,000",
    ],
)
def test_what_is_no_whole_formula_is_not_refuted(text):
    assert check(text).support == "unjudged"
