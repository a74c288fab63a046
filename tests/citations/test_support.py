"""Whether a claim holds."""

import pytest

from pincite.citations.assembly import cite
from tests.support.snippets import Paper

ROWS = (
    "\t2018\t2017\t% change\n"
    "Sales\t32,765\t31,657\t3.5\n"
    "Cost of sales\t16,682\t16,055\t3.9\n"
    "Purchases of equipment\t(1,577)\t(1,373)\t14.9\n"
    "Currency effects\t(370)\t156\t"
)
ACCOUNTS = ("Cash flows (dollars in millions)", ROWS)
PARTS = "| Part | Mass (g) | Price (€) |\n|---|--:|--:|\n| Bolt | 12 | 2 |\n| Hinge | 40 | 7 |"


def check(claim, evidence, name="guide.pdf"):
    (found,) = cite(f"{claim} [1]", Paper(evidence, name=name).passages()).claims
    return found


def test_a_figure_that_the_passage_lacks_is_missing_and_the_true_words_are_shown():
    cited = cite("It holds 480 litres [1].", Paper("The tank holds 310 litres.").passages())

    assert (cited.claims[0].support, cited.claims[0].missing) == ("unsupported", ["480 litres"])
    assert cited.citations[0].quote == "The tank holds 310 litres."


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The kiln fires at 1.240,5 degrees.", "The kiln fires at 1,240.5 degrees."),
        ("The kiln fires at 1,240.5 degrees.", "The kiln fires at 1 240,5 degrees."),
        ("The balance was -370.", "The balance was (370)."),
        ("Sales were $2.5 billion.", "Sales were $2,500 million."),
        ("Sales were $5M.", "Sales were USD 5 million."),
        ("Sales were about $1.6 billion.", "Sales were $1,577 million."),
        ("The warranty lasts 3 years.", "The warranty lasts three years."),
        ("The rate is 12 percent.", "The rate is 12.0%."),
        ("The ferry leaves at 6:40.", "The ferry leaves at 06:40."),
        ("The pier opened on 5 March 2020.", "The pier opened on March 5, 2020."),
        ("The pier opened on March 5, 2020.", "The pier opened on 2020-03-05."),
        ("Sales rose in FY2022.", "Sales rose in fiscal 2022."),
        ("The ferry leaves at 6:40 pm.", "The ferry leaves at 18:40."),
        ("Prices rose 5% in May.", "In May, prices rose by 5%."),
        ("Bags may weigh up to 20 kg.", "Bags may weigh no more than 20 kg."),
        ("Use valve F600.", "Use valve F-600 here."),
        ("The flow is 1,000 litres.", "The flow is 10³ litres."),
        ("保証は3年です。", "保証は三年です。"),
        ("Dogs aren't allowed on deck.", "Dogs are not allowed on deck."),
        ("Smoking is not allowed on deck.", "Smoking is forbidden on deck."),
        ("Dogs ride free.", "Dogs ride free, but cats do not."),
        ("Customers are given a refund within 14 days.", "A refund is given within 14 days."),
        ("Sales were $4 million in 2017.", "Sales were $5 million in 2018 and $4 million in 2017."),
    ],
)
def test_the_same_fact_in_another_spelling_is_supported(claim, evidence):
    assert check(claim, evidence).support == "supported"


@pytest.mark.parametrize(
    ("claim", "evidence", "missing"),
    [
        ("The flow is 103 litres.", "The flow is 10³ litres.", "103 litres"),
        ("The tank holds 310 gallons.", "The tank holds 310 litres.", "310 gallons"),
        ("Sales were $5 billion.", "Sales were $5 million.", "$5 billion"),
        ("The rate is 3%.", "The rate is 3.4%.", "3%"),
        ("The lowest setting is -20.", "The lowest setting is 20.", "-20"),
        ("The warranty lasts five years.", "The warranty lasts three years.", "five years"),
        ("The pier opened on 6 March 2020.", "The pier opened on 5 March 2020 with 6 berths.", "6 March"),
        ("The pier opened in 2021.", "The pier opened in 2020. It shut in 2021 for repair.", None),
        ("Use valve F700S for oil.", "Use valve F600S for oil.", "F700S"),
        ("The bridge was built by Siemens.", "The bridge was built by Bosch.", "Siemens"),
        ("Siemens built the bridge.", "Bosch built the bridge.", "Siemens"),
        ("Siemens built the river bridge.", "Bosch built the river bridge. Siemens built a dam.", "Siemens"),
        ("The ferry leaves at 6:40 pm.", "The ferry leaves at 06:40.", "6:40 pm"),
        ("The ferry leaves at 6 pm.", "The ferry leaves at 6 am.", "6 pm"),
        ("Prices rose 5% in May.", "Prices rose 5% in March.", "May"),
        ("See Table 4 for the fares.", "See Table 2 for the fares. All 4 fares include tax.", "4"),
        ("Set the flow to 7 l (7 gal) at the pump.", "Set the flow to 7.5 l (2 gal) at the pump.", "7 gal"),
        ("Bicycles cost 12 euros.", "Tickets cost 12 euros. Bicycles cost 4 euros.", None),
        ("Sales were $4 million in 2018.", "Sales were $5 million in 2018 and $4 million in 2017.", None),
        (
            "Sales were $4 million in 2018.",
            "In 2018 and 2017 sales were $5 million and $4 million, respectively.",
            None,
        ),
    ],
)
def test_a_figure_date_code_or_name_that_the_evidence_lacks_is_never_supported(claim, evidence, missing):
    found = check(claim, evidence)

    assert found.support != "supported"
    assert missing in found.missing if missing else found.missing or found.note


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Dogs are allowed on deck.", "Dogs are not allowed on deck."),
        ("Dogs are not allowed on deck.", "Dogs are allowed on deck."),
        ("Dogs are allowed on deck.", "No dogs are allowed on deck."),
        ("The seal can be reused.", "The seal cannot be reused."),
        ("The warranty doesn’t cover frost damage.", "The warranty covers frost damage."),
        ("Children over six travel free.", "Children under six travel free."),
        ("Orders under 50 euros ship free.", "Orders above 50 euros ship free."),
        ("Bags weigh at least 20 kg.", "Bags weigh no more than 20 kg."),
        ("The fee is refundable.", "The fee is non-refundable."),
        ("Sales fell by 3% last year.", "Sales rose by 3% last year."),
        ("Hunde sind an Deck erlaubt.", "Hunde sind an Deck nicht erlaubt."),
        ("本产品防水。", "本产品不防水。"),
    ],
)
def test_a_reversal_is_caught(claim, evidence):
    found = check(claim, evidence)

    assert (found.support, found.note) == ("unsupported", "The quoted words say the opposite.")


@pytest.mark.parametrize(
    "claim",
    [
        "Purchases of equipment were 1,577 in 2018.",
        "Purchases of equipment were $1.577 billion in 2018.",
        "In FY2017, purchases of equipment came to $1,373 million.",
        "Currency effects were -370 in 2018.",
        "Sales were $32,765 million in 2018, up from $31,657 million in 2017.",
        "In 2018, sales rose from $31,657 million to $32,765 million.",
        "Sales in 2018 and 2017 were 32,765 and 31,657, respectively.",
        "In 2018 sales were $32,765 million and cost of sales was $16,682 million.",
        "Sales rose 3.5% to $32,765 million in 2018.",
        "Sales rose 3.5% in 2018.",
    ],
)
def test_a_figure_with_its_own_row_column_and_unit_is_supported(claim):
    assert check(claim, ACCOUNTS).support == "supported"


@pytest.mark.parametrize(
    "claim",
    [
        "Purchases of equipment were $1,373 million in 2018.",
        "Purchases of equipment were $1,577 billion in 2018.",
        "Purchases of equipment were $1.577 million in 2018.",
        "Purchases of equipment were €1,577 million in 2018.",
        "Purchases of equipment were $1,577 million in 2016.",
        "Purchases of equipment were $16,682 million in 2018.",
        "Cost of sales was $32,765 million in 2018.",
        "Sales were $16,682 million in 2018.",
        "Currency effects were -156 in 2017.",
        "Sales were $31,657 million in 2018, against $32,765 million in 2017.",
        "In 2018 sales were 31,657, down from 32,765.",
    ],
)
def test_a_figure_from_another_row_column_or_unit_is_not(claim):
    assert check(claim, ACCOUNTS).support != "supported"


def test_the_note_names_the_column_that_a_figure_really_stands_in():
    assert check("Sales were 31,657 in 2018.", ACCOUNTS).note == '31,657 is in the column "2017".'


@pytest.mark.parametrize("table", [PARTS, "Part\tMass (g)\tPrice (€)\nBolt\t12\t2\nHinge\t40\t7"])
def test_a_table_in_a_text_file_is_checked_by_column_too(table):
    assert check("The hinge's price is 7 euros.", table, "parts.md").support == "supported"
    assert check("The hinge's price is 40.", table, "parts.md").support == "unsupported"
    assert check("The hinge costs 7.", table, "parts.md").support == "supported"
    assert check("The hinge costs 40.", table, "parts.md").support == "unsupported"
    assert check("The hinge sells for 40.", table, "parts.md").support != "supported"
    assert check("The hinge's mass is 40 kg.", table, "parts.md").support == "unsupported"


def test_a_figure_under_no_header_is_not_vouched_for():
    assert (
        check("Sales were 31,657 in 2018.", "Results 2018 2017\n\nSales 32,765 31,657").support != "supported"
    )
    assert check("Sales were 31,657.", ("", "\t\t\nSales\t32,765\t31,657")).support == "partial"


def test_the_rows_of_an_answers_own_table_are_claims_under_its_headers():
    reply = "|Item|2018|2017|\n|-|-|-|\n|Sales|32,765|31,657 [1]|\n|Cost of sales|16,055|16,682 [1]|"

    claims = cite(reply, Paper(ACCOUNTS).passages()).claims

    assert [claim.support for claim in claims] == ["supported", "unsupported"]


def test_a_name_is_not_fetched_from_another_page_to_complete_a_claim():
    paper = Paper("The firm was founded in 1929 under the laws of Delaware.", "Our plant is in Minnesota.")

    (claim,) = cite("The firm was founded in Minnesota in 1929 [1][2].", paper.passages()).claims

    assert claim.missing == ["Minnesota"]


def test_headings_and_courtesies_are_no_claims():
    reply = "## Pets\n\nHere is what I found:\n\n- Dogs ride free [1].\n\nI hope this helps! Anything else?"

    assert [claim.text for claim in cite(reply, Paper("Dogs ride free.").passages()).claims] == [
        "Dogs ride free [1]."
    ]


@pytest.mark.parametrize(
    ("evidence", "right", "wrong"),
    [
        ("Store the serum at -20 °C.", "Store the serum at minus 20 °C.", "Store the serum at 20 °C."),
        ("The laser emits 5 mW.", "The laser emits 5 mW.", "The laser emits 5 MW."),
        (
            "The link carries 10 Gb a second.",
            "The link carries 10 Gb a second.",
            "The link carries 10 GB a second.",
        ),
        ("The result was −420 euros.", "The result was a loss of 420 euros.", "The result was +420 euros."),
        (
            "The plan allows 1.0 billion shares.",
            "The plan allows 1.0 billion shares.",
            "The plan allows $1.0 billion.",
        ),
        (
            "The controls were effective.",
            "The controls were effective.",
            "The controls were ineffective.",
        ),
        ("☐ The ship carries fuel.", "The ship does not carry fuel.", "The ship carries fuel."),
        ("Air ☐ Rail ☒ Road ☐", "Rail.", "Air."),
        (
            "The firm is a shell company. Yes ☐ No ☒",
            "The firm is not a shell company.",
            "The firm is a shell company.",
        ),
        (
            "Has the plan changed this year? No",
            "The plan has not changed this year.",
            "The plan has changed this year.",
        ),
    ],
)
def test_signs_units_and_tick_boxes_are_facts(evidence, right, wrong):
    assert check(right, evidence).support == "supported"
    assert check(wrong, evidence).support == "unsupported"


def test_a_word_gives_no_sign_to_a_temperature():
    assert check("Store the serum below 20 °C.", "Store the serum below -20 °C.").support == "unsupported"
    assert check("Store the serum at 20 °C below zero.", "Store the serum at -20 °C.").support == "supported"


def test_a_profit_is_not_a_loss():
    table = ("", "\tProfit\nBakery\t1,130\nDairy\t(240)")

    assert check("Dairy made a loss of 240.", table).support != "unsupported"
    assert check("Dairy made a profit of 240.", table).support == "unsupported"


def test_a_yes_or_a_no_in_a_cell_is_a_tick_box():
    plans = "| Plan | Price | Backups |\n|-|-|-|\n| Basic | $15 | ✗ |\n| Pro | $45 | ✓ |\n| Lite | $9 | No |"

    found = [
        check(f"The {plan} plan has backups.", plans, "plans.md").support for plan in ("Basic", "Pro", "Lite")
    ]

    assert found == ["unsupported", "supported", "unsupported"]


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The warranty does not cover fuel.", "The warranty does not cover rust. Fuel is not included."),
        ("The rent is $2,500 and the deposit is $1,250.", "The rent is $1,250. The deposit is $2,500."),
        ("The mill closed because of a flood.", "The mill closed in spring. A flood delayed the ferry."),
    ],
)
def test_neighbouring_sentences_on_different_things_are_not_joined(claim, evidence):
    assert check(claim, evidence).support != "supported"


def test_a_minus_after_a_figure_is_its_sign():
    ledger = ("", "Branch\tResult\nNorth\t−420\nEast\t260-")

    assert check("East had a result of -260.", ledger).support == "supported"
    assert check("East had a result of 260.", ledger).support == "unsupported"


@pytest.mark.parametrize(
    "names", [("B-7", "B-7/3", "B-3/7", "B-73"), ("F", "F#", "F++"), ("K9", "K9S", "K90", "K9+")], ids=str
)
def test_a_figure_is_not_borrowed_from_a_twin_code(names):
    paper = Paper(*(f"The {name} kit costs {100 + 11 * at} euros." for at, name in enumerate(names)))
    for at, name in enumerate(names):
        for other in range(len(names)):
            (claim,) = cite(
                f"The {name} kit costs {100 + 11 * other} euros [1-{len(names)}].", paper.passages()
            ).claims
            assert (claim.support == "supported") == (other == at), (name, other)


@pytest.mark.parametrize(
    ("claim", "note"),
    [
        ("Sales fell from $31,657 million in 2017 to $32,765 million in 2018.", "is up, not down"),
        ("Sales were $32,765 million in 2018, down from $31,657 million in 2017.", "is up, not down"),
        ("Sales fell to $32,765 million in 2018.", "From 31,657 to 32,765 is up, not down."),
        ("Sales decreased in 2018.", "From 31,657 to 32,765 is up, not down."),
    ],
)
def test_a_direction_is_checked_against_the_figures(claim, note):
    found = check(claim, ACCOUNTS)

    assert found.support == "unsupported"
    assert note in found.note
    assert (
        check(claim.replace("fell", "rose").replace("down", "up").replace("dec", "inc"), ACCOUNTS).support
        == "supported"
    )


def test_a_cause_is_not_stitched_on_from_an_unrelated_place():
    pages = (
        "Kelp sales grew 6.5% in 2022.",
        "Notes. " * 200,
        "Rope was helped by a price increase in Chile.",
    )
    claim = "Kelp sales grew 6.5% in 2022 because of a price increase in Chile"

    (stitched,) = cite(f"{claim} [1][3].", Paper(*pages).passages()).claims

    assert stitched.support == "partial"
    assert "because of a price increase in Chile" in stitched.note
    assert (
        check(claim, "Kelp sales grew 6.5% in 2022. This was due to a price increase in Chile.").support
        == "supported"
    )
