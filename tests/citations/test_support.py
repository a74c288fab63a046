"""What code alone can prove of a claim, and what it must leave unjudged."""

import pytest

from tests.support.papers import Paper, cite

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
        ("The ferry leaves at 6:40 pm.", "The ferry leaves at 18:40."),
        ("Prices rose 5% in May.", "In May, prices rose 5%."),
        ("The dose is 90 mcg.", "The dose is 90 µg."),
        ("Dogs ride free.", "3. Dogs ride free; cats pay."),
        ("According to the document, dogs ride free.", "However, dogs ride free."),
        ("Guide opened the pier in 2020.", "In 2020, we opened the pier."),
        ("Use valve F600.", "Use valve F-600."),
        ("The flow is 1,000 litres.", "The flow is 10³ litres."),
        ("保証は3年です。", "保証は三年です。"),
        ("Dogs aren't allowed on deck.", "Dogs are not allowed on deck."),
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
        ("The warranty lasts five years.", "The warranty lasts three years.", "five years"),
        ("The pier opened on 6 March 2020.", "The pier opened on 5 March 2020 with 6 berths.", "6 March"),
        ("The pier opened in 2021.", "The pier opened in 2020. It shut in 2021 for repair.", None),
        ("Use valve F700S for oil.", "Use valve F600S for oil.", "F700S"),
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
        ("The target is aligned to the pathway.", "Our target is not fully aligned to the pathway."),
        ("Boeing won the case.", "Boeing denied that it won the case."),
        ("Ash bought Elm.", "Elm bought Ash."),
        ("Siemens built the bridge.", "Bosch built the bridge. Siemens built a dam."),
        ("The Fjord has the lowest price.", "The Fjord has the highest price."),
        ("Tickets are free.", "Tickets are free for children."),
        ("Tickets are free.", "For children, tickets are free."),
        ("Tickets are free.", "Tickets are free, if you are six."),
        ("Tickets are free.", "Tickets are free? Ask at the desk."),
        ("Der Eintritt ist frei.", "Der Eintritt ist frei, außer am Sonntag."),
        ("Open the cover.", "Do not:\n\n- Open the cover.\n- Pull the cord."),
        (
            "In 2020, sales were 40 million.",
            "In 2019, sales were 40 million; in 2020, costs were 50 million.",
        ),
        ("Python 3.1 is required.", "Python 3.10 is required."),
        ("He is a director.", "He was a director."),
        ("It fell by 20 degrees.", "It fell by minus 20 degrees."),
        ("The hall seats 12,000 people.", "The hall seats 12,480 people."),
        ("The hall seats more than 100 people.", "The hall seats more than 200 people."),
        ("The ferry leaves at 6 pm.", "The ferry leaves at 18:00."),
        ("The fare from Wick to Leith is 40.", ("", "From\tTo\tFare\nLeith\tWick\t40\nWick\tTain\t9")),
        ("Ann Lee is Bo Chan's manager.", ("", "Employee\tManager\nAnn Lee\tBo Chan\nBo Chan\tCy Dunn")),
        ("The fee will rise.", "The fee may rise."),
        ("The controls were ineffective.", "The controls were effective."),
        ("The current is 15 A.", "The current is 15 µA."),
        ("The sack holds 1,000 g.", "The sack holds 1 kg."),
        ("Sales were $4 million in 2017.", "Sales were $5 million in 2018."),
        ("Smoking is not allowed on deck.", "Smoking is forbidden on deck."),
        ("The report does not list climate change as a risk.", "Contents. Climate change 4. Risk 9."),
        ("Hunde sind an Deck erlaubt.", "Hunde sind an Deck nicht erlaubt."),
        ("本产品防水。", "本产品不防水。"),
    ],
)
def test_a_word_that_either_side_has_alone_leaves_it_unjudged_with_its_quote(claim, evidence):
    found = check(claim, evidence)

    assert (found.support, bool(found.citations)) == ("unjudged", True)


@pytest.mark.parametrize(
    "claim",
    [
        "Sales fell to $32,765 million in 2018.",
        "Sales were $32,765 million.",
        "Total sales were $32,765 million in 2018.",
        "Purchases of equipment were $1,577 million in 2018.",
    ],
)
def test_a_cell_that_is_not_plainly_named_or_given_is_unjudged_and_its_figure_is_placed(claim):
    found = check(claim, ACCOUNTS)

    assert (found.support, found.missing) == ("unjudged", [])
    assert found.note.startswith("Found: ")
    assert found.note.endswith(' under "2018".')


def test_a_claim_on_nothing_in_the_evidence_is_unsupported():
    assert check("The moon is made of cheese.", "The pier is made of oak.").support == "unsupported"


@pytest.mark.parametrize(
    "claim",
    [
        "Sales were $32.8 billion in 2018.",
        "In FY2017, purchases of equipment came to $(1,373) million.",
        "Currency effects were -370 in 2018.",
        "In 2018 sales were $32,765 million and cost of sales was $16,682 million.",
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


def test_the_note_gives_the_cell_that_was_named():
    assert (
        check("Sales were 31,657 in 2018.", ACCOUNTS).note
        == 'The table has 32,765 in the row "Sales", column "2018", not 31,657.'
    )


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
    assert check("Sales were 31,657.", ("", "\t\t\nSales\t32,765\t31,657")).support == "unjudged"


def test_the_rows_of_an_answers_own_table_are_claims_under_its_headers():
    reply = "|Item|2018|2017|\n|-|-|-|\n|Sales|32,765|31,657 [1]|\n|Cost of sales|16,055|16,682 [1]|"

    claims = cite(reply, Paper(ACCOUNTS).passages()).claims

    assert [claim.support for claim in claims] == ["supported", "unsupported"]


def test_headings_and_courtesies_are_no_claims():
    reply = "## Pets\n\nHere is what I found:\n\n- Dogs ride free [1].\n\nI hope this helps! Anything else?"

    assert [claim.text for claim in cite(reply, Paper("Dogs ride free.").passages()).claims] == [
        "Dogs ride free [1]."
    ]


@pytest.mark.parametrize(
    ("evidence", "right", "wrong"),
    [
        ("Store the serum at -20 °C.", "Store the serum at minus 20 °C.", "Store the serum at 20 °C."),
        ("The dose is 90 µg.", "The dose is 90 µg.", "The dose is 90 mg."),
        (
            "The tablet holds 9 mg of zinc.",
            "The tablet holds 9 mg of zinc.",
            "The tablet holds 9 mcg of zinc.",
        ),
        ("The coating is 40 µm thick.", "The coating is 40 microns thick.", "The coating is 40 mm thick."),
        ("The laser emits 5 mW.", "The laser emits 5 mW.", "The laser emits 5 MW."),
        (
            "The link carries 10 Gb a second.",
            "The link carries 10 Gb a second.",
            "The link carries 10 GB a second.",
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


ORDERS = "| Order | Firm | Status | Due | Amount |\n|-|-|-|-|-|\n" + "\n".join(
    [
        "| A-1 | Brack | Overdue | 25/03/2031 | 40 |",
        "| A-2 | Brack | Paid | 04/07/2031 | 70 |",
        "| A-3 | Dunn | Overdue | 30/09/2031 | 90 |",
    ]
)


@pytest.mark.parametrize(
    ("claim", "support"),
    [
        ("A-1 is overdue.", "supported"),
        ("The amount for Dunn is 90.", "supported"),
        ("A-2 is due on 4 July 2031.", "supported"),
        ("A-2 is due on 7 April 2031.", "unsupported"),
        ("The amount of A-2 is 40.", "unsupported"),
        ("The amount for Brack is 40.", "unjudged"),
        ("The total for Brack is 110.", "unjudged"),
        ("Brack is overdue.", "unjudged"),
        ("A-1 is the only overdue order.", "unjudged"),
        ("A-1 and A-2 are overdue.", "unjudged"),
        ("A-2 has the highest amount.", "unjudged"),
    ],
)
def test_one_row_proves_nothing_of_others(claim, support):
    assert check(claim, ORDERS, "orders.md").support == support


def test_figures_named_by_number_do_not_end_a_claim():
    assert len(cite("See Figs. 3 and 4 for the pier [1].", Paper("The pier.").passages()).claims) == 1


def test_a_claim_that_names_another_page_than_its_quotes_is_not_supported():
    paper = Paper("The pier is old.", "Dogs ride free.")
    right, wrong = (cite(f"Dogs ride free (page {n}) [2].", paper.passages()).claims[0] for n in (2, 9))

    assert (right.support, wrong.support, wrong.note) == (
        "supported",
        "unjudged",
        "It names page 9, which its quotes are not from.",
    )


def test_tables_that_a_claim_names_equally_well_and_that_disagree_prove_nothing():
    paper = Paper(("Group", "\t2021\nRevenue\t9,120"), ("Europe", "\t2021\nRevenue\t2,010"))
    claims = ("Revenue was 2,010 in 2021 [1][2].", "Revenue in Europe was 2,010 in 2021 [1][2].")

    assert [cite(each, paper.passages()).claims[0].support for each in claims] == ["unjudged", "supported"]


@pytest.mark.parametrize(
    ("evidence", "support"),
    [
        ("Bicycles cost 4 euros on every crossing.", "supported"),
        ("Bicycles cost 4 euros on weekdays. Bicycles cost 6 euros on holidays.", "unjudged"),
        ("Bicycles cost 4 euros in Leith.", "unjudged"),
        ("Bicycles cost 4 euros for members.", "unjudged"),
        ("Bicycles cost 4 euros on weekdays only.", "unjudged"),
    ],
)
def test_a_plain_phrase_after_its_figure_may_be_left_off(evidence, support):
    assert check("Bicycles cost 4 euros.", evidence).support == support
