"""No text breaks the parsers, or what they promise."""

from itertools import cycle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pincite.answering.writing.deltas import DeltaFilter
from pincite.locations.mentions import extract_page_numbers
from tests.support.papers import Paper, cite, quoted

PIECES = [
    *"[]【】()`|*_#-–,.:;\n\t 0129²%$/。第页十",
    *["[1]", "[2, 9]", "References:", "Page ", "pp. ", "Source ", "guide.pdf", "```", "---", "\n\n", "1,577"],
    *[" million", "March ", "not ", "Dogs ride free", "Sales ", "2018", "NO_ANSWER", "F-600", "06:40", "10³"],
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=30).map("".join)


@given(reply=texts, page=texts, name=st.sampled_from(["guide.pdf", "notes.md"]))
@settings(deadline=None, max_examples=120)
def test_quotes_claims_and_markers_are_always_slices(reply, page, name):
    paper = Paper(f"x{page}", ("(in millions)", "\t2018\t2017\nSales\t1,577\t0"), name="guide.pdf")
    paper = paper if name == "guide.pdf" else Paper(f"x{page}", "Dogs ride free.", name=name)

    for cited in filter(None, (cite(reply, paper.passages()), quoted(reply, paper.passages(), {}))):
        numbers = {citation.number for citation in cited.citations}
        assert all(
            each.quote == paper.text[each.start_position : each.end_position] for each in cited.citations
        )
        assert all(each.text == cited.text[each.answer_start : each.answer_end] for each in cited.claims)
        assert all(
            cited.text[each.answer_start : each.answer_end] == f"[{each.number}]" for each in cited.markers
        )
        assert {marker.number for marker in cited.markers} == numbers == set(range(1, len(numbers) + 1))
        assert all(
            0 <= claim.support_score <= 1 and numbers >= set(claim.citations) for claim in cited.claims
        )


@given(reply=texts, sizes=st.lists(st.integers(1, 7), min_size=1))
@settings(deadline=None)
def test_streaming_shows_the_plain_words_and_nothing_that_the_model_did_not_say(reply, sizes):
    reply = f"Dogs ride free [1]. Cats pay.\n\n{reply}"
    deltas, shown, at = DeltaFilter([]), "", 0

    for size in cycle(sizes):
        if at >= len(reply):
            break
        shown, at = shown + deltas.feed(reply[at : at + size]), at + size
    shown += deltas.finish()

    assert shown.startswith("Dogs ride free. Cats pay.")
    said = iter(reply)
    assert all(character in said for character in shown)


@pytest.mark.parametrize(
    "piece",
    [
        "[",
        "[1]",
        "1,",
        "1 ",
        "1074, ",
        "(1 + ",
        "page 1-999, ",
        "References:\n",
        "a",
        "A ",
        "`",
        " ",
        "\n",
        "|",
        "第1",
        "not ",
        "1. ",
        "Dogs [1]. ",
    ],
)
def test_a_claim_before_a_long_run_of_anything_is_still_cited(piece):
    text = "Dogs ride free for 1 day [2]. See page 2.\n\n" + piece * (20_000 // len(piece))

    cited = cite(text, Paper("The ferry leaves at noon.", "Dogs ride free for 1 day.").passages())

    assert (cited.claims[0].support, cited.citations[0].page_number) == ("supported", 2)
    assert cited.citations[0].quote == "Dogs ride free for 1 day."
    assert extract_page_numbers(text) == ([*range(1, 1000)] if "999" in piece else [2])
