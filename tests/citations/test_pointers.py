"""Which pages an answer is cited to."""

import pytest

from pincite.answering.results import answered
from pincite.answering.writing.answerer import cited_reply
from pincite.locations.mentions import extract_page_numbers
from pincite.settings.chat import ChatSettings
from tests.citations.replies import pages_shown_for, samples
from tests.support.papers import Paper, cite

FERRY = Paper(
    "The ferry leaves at 06:40.",
    "Dogs ride free. Cats need a basket.",
    "Bicycles cost 4 euros.",
    "The tank holds 310 litres.",
)


def pages(cited):
    return sorted({page for citation in cited.citations for page in citation.pages})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("According to page 2", [2]),
        ("See pages 1-3", [1, 2, 3]),
        ("Pages 0, 2, and 5 contain relevant info", [0, 2, 5]),
        ("p. 6", [6]),
        ("pp. 6–8", [6, 7, 8]),
        ("pages 3 to 5", [3, 4, 5]),
        ("from page 3 to page 5", [3, 4, 5]),
        ("pp. 123-25", [123, 124, 125]),
        ("page 1,200", [1200]),
        ("pages 12,145", [12, 145]),
        ("pages 9 and 4, then page 4", [4, 9]),
        ("On page 4, 12 valves are listed", [4]),
        ("page 3 of 40", [3]),
        ("S. 6", [6]),
        ("Seiten 3 und 5", [3, 5]),
        ("páginas 3 a 5", [3, 4, 5]),
        ("第6页", [6]),
        ("第二十三頁", [23]),
        ("３〜５ページ", [3, 4, 5]),
        ("7쪽", [7]),
        ("the previous section", []),
        ("a 300-page report", []),
        ("a 300-page 2019 report", []),
        ("it has 300 pages", []),
        ("共20页", []),
        ("the homepage 2 days ago", []),
        ("in the U.S. 6 states", []),
        ("it took 5 s. 3 runs failed", []),
        ("pages 1-999999999", []),
    ],
)
def test_page_numbers_are_read_from_prose(text, expected):
    assert extract_page_numbers(text) == expected


@pytest.mark.parametrize(
    "marker", ["[1, 3]", "[1,3]", "[1][3]", "[1; 3]", "[3][1][3]", "[1], [3]", "(Sources 1 and 3)"]
)
def test_a_list_of_markers_cites_each_source_once(marker):
    cited = cite(f"Bicycles cost 4 euros on the 06:40 ferry {marker}.", FERRY.passages())

    assert cited.text == "Bicycles cost 4 euros on the 06:40 ferry [1][2]."
    assert sorted(citation.page_number for citation in cited.citations) == [1, 3]


@pytest.mark.parametrize("marker", ["【2】", "【2†source】", "［２］", "[Source 2]", "[^2]"])
def test_other_forms_of_marker_leave_no_debris(marker):
    cited = cite(f"保証は三年です{marker}。", Paper("はじめに。", "保証は三年です。").passages())

    assert (cited.text, pages(cited), cited.method) == ("保証は三年です[1]。", [2], "markers")


@pytest.mark.parametrize("marker", ["[2-4]", "[2–4]", "[2]-[4]"])
def test_a_range_of_markers_cites_all_of_it(marker):
    assert pages(cite(f"There are rules for pets, bikes and fuel {marker}.", FERRY.passages())) == [2, 3, 4]


def test_invented_markers_are_removed_and_counted():
    cited = cite("Dogs ride free [2][7][0].", FERRY.passages()[:3])

    assert (cited.text, pages(cited), cited.dropped_pointers) == ("Dogs ride free [1].", [2], 2)


def test_a_page_that_was_not_shown_is_never_cited():
    cited = cite("The tank holds 310 litres (page 4). Dogs ride free (p. 2).", FERRY.passages()[:3])

    assert (pages(cited), cited.dropped_pointers) == ([2], 1)


@pytest.mark.parametrize(
    "text",
    [
        "Read `slots[2]` first",
        "Read slots[2] first",
        "Set slots[2] = 4",
        "It opened in [2019]",
        "It lies in [0, 1]",
        "It is slots[2], mostly",
        "As Ito [3] found",
    ],
)
def test_brackets_that_are_no_markers_are_left_alone(text):
    papers = Paper("Tides vary, as Ito [3] found. Read the slots first.", "Two.", "Three.").passages()

    cited = cite(f"{text} [1].", papers)

    assert (cited.text, pages(cited)) == (f"{text} [1].", [1])
    assert [marker.answer_start for marker in cited.markers] == [len(text) + 1]


def test_a_miscopied_number_from_the_documents_own_references_is_no_marker():
    papers = Paper("Tides vary, as Ito [34] found.", "Two.").passages()

    assert cite("Tides vary, as Ito [43] found [1].", papers).text == "Tides vary, as Ito [43] found [1]."


def test_a_page_that_introduces_a_claim_is_cited_for_that_claim():
    cited = cite("Dogs ride free [2].\n\nPage 3 says:\nBicycles cost 4 euros.", FERRY.passages(), match=False)

    assert [claim.citations for claim in cited.claims] == [[1], [2]]


def test_a_marker_needs_no_space_before_it():
    cited = cite("Dogs ride free[2] on weekdays, and bikes are charged[3].", FERRY.passages())

    assert cited.text == "Dogs ride free[1] on weekdays, and bikes are charged[2]."


def test_markers_are_renumbered_to_match_the_citations():
    cited = cite("The tank holds 310 litres [4]. Dogs ride free [2]. It is 310 litres [4].", FERRY.passages())

    assert cited.text == "The tank holds 310 litres [1]. Dogs ride free [2]. It is 310 litres [1]."
    assert [(each.number, each.page_number) for each in cited.citations] == [(1, 4), (2, 2)]
    assert [cited.text[claim.answer_start : claim.answer_end] for claim in cited.claims] == [
        claim.text for claim in cited.claims
    ]


@pytest.mark.parametrize(
    "section",
    [
        "References: Page 2, Page 3",
        "**References:** Pages 2 and 3",
        "## Sources\n\n- Page 2\n- guide.pdf, p. 3",
        "---\n*Quellen: S. 2–3*",
    ],
)
def test_a_list_of_references_is_read_and_taken_out(section):
    cited = cite(f"Dogs ride free. Bicycles cost 4 euros.\n\n{section}", FERRY.passages())

    assert (cited.text, cited.method) == ("Dogs ride free [1]. Bicycles cost 4 euros [2].", "references")
    assert pages(cited) == [2, 3]


@pytest.mark.parametrize(
    "text",
    [
        "Sources: dogs and bicycles.",
        "Sources:\n- Bicycles cost 4 euros [1].\n- Dogs ride free [2].",
        "Reference: Bicycles cost 4 euros [1].",
    ],
)
def test_an_answer_under_such_a_heading_is_kept(text):
    assert cite(text, [FERRY.passage(3), FERRY.passage(2)], match=False).text == text


def test_a_page_number_goes_to_the_document_that_supports_the_sentence():
    harbour = Paper("Welcome.", "Parking costs 8 euros a day.", name="harbour.pdf")

    cited = cite("According to page 2, parking costs 8 euros.", [FERRY.passage(2), harbour.passage(2)])

    assert ([each.reference for each in cited.citations], cited.method) == (
        ["harbour.pdf (page 2)"],
        "mentions",
    )


def test_a_printed_page_number_leads_to_its_physical_page():
    book = Paper("Cover.", "Preface.", "Kilns fire at 1,240 C.", labels=["i", "ii", "1"])

    assert pages(cite("Page 1 says that kilns fire at 1,240 C.", book.passages())) == [3]


def test_a_sentence_without_a_pointer_is_matched_unless_that_is_turned_off():
    matched = cite("Bicycles cost 4 euros.", FERRY.passages())
    unmatched = cite("Bicycles cost 4 euros.", FERRY.passages(), match=False)

    assert (matched.text, matched.method, pages(matched)) == ("Bicycles cost 4 euros [1].", "matched", [3])
    assert (unmatched.method, unmatched.citations) == ("retrieved", [])


def test_only_the_pages_that_the_answer_used_are_listed_unless_more_are_asked_for():
    paper = Paper("One is red.", "Two is blue.", "Three is green.", "Four is grey.", "Five is pink.")
    retrieved = [paper.passage(page, relevance=page / 10) for page in (1, 1, 2, 2, 3, 4, 5, 5)]

    def listed(reply, references):
        answer = cited_reply(reply, retrieved, "model", references, ChatSettings()).answer
        return answer.cited_pages[0].pages, answer.citation_method, len(answer.citations)

    used = "Two is blue [3]. Three is green [5]."
    assert listed(used, "cited") == ([2, 3], "markers", 2)
    assert listed(used, "top") == ([3, 4, 5], "markers", 2)
    assert listed(used, "all") == ([1, 2, 3, 4, 5], "markers", 2)
    assert listed("As in the previous section.", "cited") == ([1, 2, 3, 4, 5], "retrieved", 0)


def test_only_the_sources_that_are_quoted_are_marked_as_cited():
    passages = FERRY.passages()

    answer = answered(
        cite("Dogs ride free [2].", passages), [p.source for p in passages], "model", "cited", 3
    )

    assert [source.cited for source in answer.sources] == [False, True, False, False]


def test_a_claim_that_points_at_the_wrong_passage_is_cited_to_the_right_one():
    cited = cite("Bicycles cost 4 euros [1].", FERRY.passages())

    assert (pages(cited), cited.claims[0].support) == ([3], "supported")


def test_replies_in_many_styles_and_languages_show_the_pages_that_they_refer_to():
    replies = samples()

    misses = [reply.text for reply in replies if pages_shown_for(reply.text) != reply.pages]

    assert len(replies) >= 200
    assert len(misses) <= 0.02 * len(replies), misses
