"""A reply is read as a person reads it."""

import pytest

from pincite.answering.writing.answerer import cited_reply
from pincite.settings.chat import ChatSettings
from tests.support.papers import Paper

PAPER = Paper(
    ("($ in thousands)", "\t2019\t2018\nInventory\t1,618,389\t1,493,602\nPayables\t880,115\t790,004"),
    "The loss cannot be determined until the claim is settled.",
)


def answer(reply):
    return cited_reply(reply, PAPER.passages(), "model", "cited", ChatSettings()).answer


def test_it_takes_its_subject_from_the_sentence_before():
    first = "Inventory was $1,618,389 thousand in 2019 [1]."

    assert answer(f"{first} It was $1,493,602 thousand in 2018 [1].").claims[1].support == "supported"
    assert answer(f"{first} It was $790,004 thousand in 2018 [1].").claims[1].support == "unsupported"


@pytest.mark.parametrize(
    "gap",
    [
        "The passages do not give 2017's inventory.",
        "Sales for 2019 are missing, so the turnover cannot be calculated [2].",
        "The 2017 figure is not stated in the provided documents.",
        "The passages give only part of what is needed. They do not show sales.",
        "Die Dokumente enthalten keine Angaben zum Umsatz.",
    ],
)
def test_a_sentence_on_what_the_passages_lack_is_no_claim(gap):
    found = answer(f"Inventory was $1,618,389 thousand in 2019 [1]. {gap}")

    assert (found.status, [claim.support for claim in found.claims]) == ("answered", ["supported"])
    assert found.cited_pages[0].pages == [1]


@pytest.mark.parametrize(
    "reply",
    [
        "The passages do not give 2017, but {} [1].",
        "Although the passages do not state it directly, {} [1].",
        "The passages do not give 2017, only that {} [1].",
        "At least {} (the passages do not say whether that includes spares) [1].",
    ],
)
def test_a_figure_beside_such_words_is_still_checked(reply):
    (claim,) = answer(reply.format("inventory was $5 thousand in 2019")).claims

    assert claim.missing == ["$5 thousand"]


@pytest.mark.parametrize(
    "form",
    ["In summary, {} [1].", "Answer: {} [1].", "Note: {} [1].", "{} [source].", "{} [citation needed]."],
)
@pytest.mark.parametrize(("figure", "support"), [("1,618,389", "supported"), ("1,493,602", "unsupported")])
def test_a_label_or_a_placeholder_is_no_part_of_the_claim(form, figure, support):
    (claim,) = answer(form.format(f"inventory was ${figure} thousand in 2019")).claims

    assert claim.support == support


def test_a_sentence_that_is_wrapped_over_two_lines_is_one_claim():
    (claim,) = answer("Inventory was $1,618,389\nthousand in 2019 [1].").claims

    assert claim.support == "supported"


def test_a_document_may_say_itself_that_something_cannot_be_determined():
    (claim,) = answer("The loss cannot be determined until the claim is settled [2].").claims

    assert claim.support == "supported"


@pytest.mark.parametrize(
    "refusal",
    [
        "The passages do not contain information about the chief executive [1].",
        "I can't help with that.",
        "Sorry, but the passages do not name the chief executive.",
        "I'm sorry, but I couldn't find that. Please try another document.",
        "Unfortunately, there is no information on salaries in the excerpts.",
    ],
)
def test_a_refusal_in_plain_words_is_no_answer(refusal):
    found = answer(refusal)

    assert (found.status, found.citations, found.cited_pages) == ("no_answer", [], [])
    assert found.answer == refusal.replace(" [1]", "")
