"""What is a change between two texts, and what is only layout."""

import textwrap

import pytest

from tests.support.comparing import briefly, compared
from tests.support.drawing import Drawing
from tests.support.office import docx, paragraph
from tests.support.pdfs import text_pdf

DELIVERY = "The supplier delivers the goods to the long-term store by the agreed day."
PAYMENT = "The buyer pays each invoice by bank transfer, and bears the bank's charges."
RISK = "Risk passes to the buyer when the goods have been unloaded at the quay."
LAW = "Any dispute goes to the courts of the port, whose ruling binds both sides."


def clauses(*texts, form="{n}. "):
    return "\n\n".join(form.format(n=n, a=chr(96 + n)) + text for n, text in enumerate(texts, 1))


def test_a_heading_with_a_new_name_is_one_change():
    old, new = (f"{DELIVERY}\n\n# {name}\n\n{PAYMENT}" for name in ("Money", "Payment"))

    assert briefly(compared(old, new)) == [[("Money", "Payment")]]


def test_a_long_line_that_ends_its_sentence_is_not_joined_to_a_next_one_in_lower_case():
    first, phones, resale, acidity = (
        f"{opening}, unless both sides have agreed otherwise in a letter that was signed before the order."
        for opening in (
            "The supplier delivers all goods to the warehouse",
            "iPhone devices remain the property of the supplier",
            "eBay may not be used for the resale of any goods",
            "pH levels of the liquids shall be between 6 and 8",
        )
    )
    old, new = (first, phones, resale, acidity), (first, acidity.replace("8", "9"), phones)

    changes = compared("\n".join(old), "\n".join(new), "a.txt")

    assert [each.words for each in changes if each.is_figure] == [[("8", "9")]]


def test_an_edit_is_found_beside_another_edit_far_inside_a_rewritten_stretch():
    def among_others(word, *edited):
        others = [
            " ".join(f"{word}{a}{b}{c}" for c in "klmno").title() + "."
            for a in "abcdefgh"
            for b in "abcdefghij"
        ]
        return "\n\n".join([*others[:40], *edited, *others[40:]])

    old = among_others("old", PAYMENT, "Our income rose by 479 million, mainly on sales of phones.")
    new = among_others(
        "new", PAYMENT.replace("each", "every"), "Our income rose by 57 million, helped largely by games."
    )

    assert any(("479", "57") in each.words for each in compared(old, new))


def test_each_kind_is_found_under_its_section():
    old = f"# Goods\n\n{DELIVERY} {RISK}\n\n{LAW}\n\n# Money\n\n{PAYMENT} Late sums bear 4% interest.\n\n"
    new = (
        f"# Goods\n\n{DELIVERY} Pallets remain ours.\n\n# Money\n\n{PAYMENT} Late sums bear 5% interest.\n\n"
    )

    changes = compared(old, new + LAW)

    assert [(each.section, each.is_figure) for each in changes] == [
        *[("Goods", False)] * 2,
        ("Money", True),
        ("Money", False),
    ]
    assert briefly(changes) == [
        ("removed", RISK),
        ("added", "Pallets remain ours."),
        [("4%", "5%")],
        ("moved", LAW),
    ]


@pytest.mark.parametrize(
    ("old", "new", "words", "is_figure"),
    [
        ("It lasts 24 months.", "It lasts 12 months.", ("24", "12"), True),
        ("It lasts 24 months.", "It lasts 24 days.", ("months", "days"), True),
        ("It lasts twenty-four months.", "It lasts twelve months.", ("twenty-four", "twelve"), True),
        ("The fee is 1,000 a year.", "The fee is 1.000 a year.", ("1,000", "1.000"), True),
        ("The fee is $50 a year.", "The fee is €50 a year.", ("$50", "€50"), True),
        ("Store it at -5 degrees.", "Store it at 5 degrees.", ("-5", "5"), True),
        ("Keep it < 5 bar.", "Keep it > 5 bar.", ("<", ">"), True),
        ("It draws 5 mW.", "It draws 5 MW.", ("mW", "MW"), True),
        ("The hall has 90 m².", "The hall has 90 m³.", ("²", "³"), True),
        ("It ends on 2024-03-01.", "It ends on 2024-03-07.", ("01", "07"), True),
        ("It ends on 1 May.", "It ends on 1 June.", ("May", "June"), True),
        (
            "2.5 mg is the dose.\n\n2.6 g is fatal.",
            "2.4 mg is the dose.\n\n2.6 g is fatal.",
            ("2.5", "2.4"),
            True,
        ),
        ("12 Engineers are on site.", "13 Engineers are on site.", ("12", "13"), True),
        ("It takes sixty\n\n(60) days.", "It takes sixty\n\n(40) days.", ("60", "40"), True),
        ("4.50 Soup\n4.51 Salad", "4.50 Soup\n4.52 Salad", ("4.51", "4.52"), True),
        ("1 Apple\n2 Pears", "1 Apple\n3 Pears", ("2", "3"), True),
        ("1. Mai ist der Stichtag.", "2. Mai ist der Stichtag.", ("1", "2"), True),
        ("保修期为二十四个月。", "保修期为十四个月。", ("二", ""), True),
        ("J. Smith signs for us.", "K. Smith signs for us.", ("J", "K"), False),
        ("Floods are covered.", "Floods are not covered.", ("", "not"), False),
        ("You can cancel.", "You can't cancel.", ("can", "can't"), False),
        ("It is notable.", "It is not able.", ("notable", "not able"), False),
        ("We supply the Services.", "We supply the services.", ("Services", "services"), False),
        ("☒ Pets are allowed", "☐ Pets are allowed", ("☒", "☐"), False),
    ],
)
def test_the_smallest_change_is_kept(old, new, words, is_figure):
    (change,) = compared(f"{RISK}\n\n{old}\n\n{LAW}", f"{RISK}\n\n{new}\n\n{LAW}", "a.txt")

    ((before, after),) = change.words
    assert (before.endswith(words[0]), after.endswith(words[1]), change.is_figure) == (True, True, is_figure)
    assert before != after


def test_a_figure_that_a_line_break_puts_first_is_no_clause_number():
    text = "1. The supplier delivers all of the goods that were ordered by June\n{}. Later is too late."

    assert briefly(compared(text.format(29), text.format(30), "a.txt")) == [[("29", "30")]]


@pytest.mark.parametrize(
    ("one", "other"), [("It lasts 24 months in all.", "It lasts 12 months in all."), ("Yes", "No")]
)
def test_values_that_swap_their_sections_are_changed_and_not_moved(one, other):
    text = "# Pumps\n\n{}\n\n# Valves\n\n{}\n"

    changes = compared(text.format(one, other), text.format(other, one))

    assert [(e.kind, e.section, e.after) for e in changes] == [
        ("changed", "Pumps", other),
        ("changed", "Valves", one),
    ]


@pytest.mark.parametrize("form", ["{n}. ", "4.{n} ", "({a}) ", "Section {n}. ", "{n} ", "{n}) ", "第{n}条 "])
def test_renumbered_clauses_are_no_change(form):
    changes = compared(
        clauses(DELIVERY, RISK, LAW, form=form), clauses(PAYMENT, DELIVERY, RISK, LAW, form=form)
    )

    assert [(each.kind, PAYMENT in each.after, each.is_figure) for each in changes] == [
        ("added", True, False)
    ]


def test_a_reference_that_follows_its_clause_is_no_change_and_any_other_is():
    old = clauses(DELIVERY, "Clause 4.1 holds for 4.1 years, and so does clause 4.3.", LAW, form="4.{n} ")
    new = clauses(
        RISK, DELIVERY, "Clause 4.2 holds for 4.2 years, and so does clause 4.1.", LAW, form="4.{n} "
    )

    assert briefly(compared(old, new))[1:] == [[("4.1", "4.2"), ("4.3", "4.1")]]


def test_one_text_in_three_formats_has_no_change(read):
    markdown = (
        f"# Terms\n\n- **{DELIVERY}**\n- {PAYMENT}\n\n> {textwrap.fill(RISK, 30, subsequent_indent='> ')}"
    )
    word = docx(
        paragraph("TERMS", style="H1"),
        paragraph(DELIVERY, level=0),
        paragraph(PAYMENT.replace("'", "’"), level=0),
        paragraph(RISK),
    )
    head, tail = DELIVERY.split("-")
    pdf = read(text_pdf(f"Terms\n\n{head}-", f"{tail}\n\n{PAYMENT[:36]}", f"{PAYMENT[36:]}\n\n{RISK}"))

    assert compared(markdown, word, "a.md", "a.docx") == []
    assert compared(word, pdf, "a.docx") == []


def test_a_running_header_is_no_change_even_where_one_page_cannot_show_that_it_runs(read):
    def pdf(*pages):
        drawing = Drawing()
        for number, texts in enumerate(pages, 1):
            drawing.text(60, 30, "Harbour Supplies Ltd", 8).text(
                280, 810, f"Page {number} of {len(pages)}", 8
            )
            for at, text in enumerate(texts):
                drawing.text(60, 120 + 40 * at, text)
            drawing.page()
        return read(drawing.pdf())

    assert compared(pdf([DELIVERY, PAYMENT, RISK]), pdf([DELIVERY], [PAYMENT], [RISK])) == []


def test_a_figure_at_a_pages_edge_is_not_taken_for_its_number(read):
    def pdf(*fees):
        return read(
            text_pdf(
                *(f"The fee is {fee} euros.\n\n{text}" for fee, text in zip(fees, (RISK, LAW), strict=True))
            )
        )

    assert [(each.after, each.is_figure) for each in compared(pdf(1, 2), pdf(2, 2))] == [
        ("The fee is 2 euros.", True)
    ]


def test_headers_and_page_numbers_of_plain_text_are_no_change():
    def paged(*pages):
        return "\f".join(f"Harbour terms\n\n{text}\n\n{number}\n" for number, text in enumerate(pages, 1))

    old, new = paged(f"{DELIVERY} {PAYMENT[:36]}", PAYMENT[36:]), paged(DELIVERY[:44], DELIVERY[44:], PAYMENT)

    assert compared(old, new, "a.txt") == []


def test_the_page_numbers_of_a_table_of_contents_are_no_change_but_prices_are(read):
    def pdf(blank_pages, price):
        first = 2 + blank_pages
        contents = f"Goods ........ {first}\n\nMoney ........ {first + 1}\n\nPrices\n\nGoods ........ {price}"
        return read(text_pdf(contents, *[""] * blank_pages, f"Goods\n\n{RISK}", f"Money\n\n{PAYMENT}"))

    assert briefly(compared(pdf(0, 2), pdf(1, 3))) == [[("2", "3")]]


def test_footnotes_that_are_renumbered_or_on_another_page_are_no_change():
    old = f"{DELIVERY}¹\n\n¹ Holidays do not count as days.\n\n{RISK}\n\n{LAW}"
    new = f"{PAYMENT}¹\n\n{DELIVERY}²\n\n{RISK}\n\n{LAW}\n\n¹ In euros.\n\n² Holidays do not count as days."

    assert [each.after for each in compared(old, new, "a.txt")] == [f"{PAYMENT}¹", "¹ In euros."]


def test_a_sentence_that_is_edited_and_cut_in_two_is_one_change():
    old = "The buyer pays within 30 days of the invoice and bears all of the charges of its bank."
    new = "The buyer pays within 45 days of the invoice\n\nand bears all of the charges of its bank."

    assert briefly(compared(old, new)) == [[("30", "45")]]


def test_a_sentence_that_is_moved_and_edited_keeps_its_edit():
    old = "\n\n".join(["Notice is due 30 days before the end.", DELIVERY, PAYMENT, RISK])
    new = "\n\n".join([DELIVERY, PAYMENT, RISK, "Notice is due 60 days before the end."])

    assert briefly(compared(old, new)) == [[("30", "60")]]


def test_what_was_removed_stands_under_its_sections_new_name():
    changes = compared(f"# Our terms of sale\n\n{RISK}\n\n{LAW}", f"# Terms of sale\n\n{LAW}")

    assert [(each.kind, each.section) for each in changes] == [
        ("changed", "Terms of sale"),
        ("removed", "Terms of sale"),
    ]
