"""Which words are quoted."""

from tests.support.papers import Paper, cite


def test_a_pointer_is_narrowed_to_the_sentence_that_supports_it():
    paper = Paper("The pier is old. Dogs ride free. Cats need a basket.")

    (citation,) = cite("Dogs travel free [1].", paper.passages()).citations

    assert citation.quote == paper.text[citation.start_position : citation.end_position] == "Dogs ride free."


def test_a_fact_after_the_page_break_cites_the_later_page_alone():
    paper = Paper("The pier is old.", "Dogs ride free.")

    (citation,) = cite("Dogs ride free [1].", [paper.passage(1, 2)]).citations

    assert (citation.page_number, citation.page_end) == (2, None)


def test_a_sentence_across_the_page_break_cites_both_pages():
    paper = Paper("The pier is old. The last ferry of the", "season leaves at 21:15. Dogs ride free.")

    (citation,) = cite("The season's last ferry leaves at 21:15 [1].", [paper.passage(1, 2)]).citations

    assert citation.reference == "guide.pdf (pages 1-2)"
    assert citation.quote == "The last ferry of the\nseason leaves at 21:15."


def test_a_sentence_is_not_followed_onto_a_page_that_was_not_shown():
    paper = Paper("The last ferry of the", "season leaves at 21:15.")

    (citation,) = cite("The last ferry leaves at 21:15 [1].", [paper.passage(2)]).citations

    assert list(citation.pages) == [2]


def test_repeated_text_is_cited_where_it_was_retrieved():
    paper = Paper(*["Valves are checked yearly."] * 40)

    (citation,) = cite("Valves are checked yearly [1].", [paper.passage(37)]).citations

    assert citation.page_number == 37


def test_neighbouring_sentences_make_one_quote():
    paper = Paper("The pier is old. The Skua was built in Leith. It carries 180 people. Dogs ride free.")

    (citation,) = cite("The Skua, built in Leith, carries 180 people [1].", paper.passages()).citations

    assert citation.quote == "The Skua was built in Leith. It carries 180 people."


def test_ligatures_match_and_stay_in_the_quote():
    paper = Paper("Open the lid. The ﬁlter ﬂow is 10³ litres.")

    cited = cite("The filter flow is 10³ litres [1].", paper.passages())

    assert (cited.citations[0].quote, cited.claims[0].support) == (
        "The ﬁlter ﬂow is 10³ litres.",
        "supported",
    )


def test_a_row_is_quoted_with_its_header_as_context():
    paper = Paper(("Prices in euros", "Part\tMass\tPrice\nBolt\t12\t2\nHinge\t40\t7"))

    (citation,) = cite("The hinge's price is 7 euros [1].", paper.passages()).citations

    assert (citation.quote, citation.context) == ("Hinge\t40\t7", "Prices in euros\nPart\tMass\tPrice")


def test_a_text_file_is_cited_by_line_and_wrapped_lines_stay_one_sentence():
    notes = Paper(
        "Shopping\nOat milk\n\nThe boiler must be serviced every twelve months by an engineer from\n"
        "Hartley and Sons, who hold the key.\n- Bins go out on Monday\n- Rent is due on Friday",
        name="notes.txt",
    )

    cited = cite("Hartley and Sons service the boiler [1]. The bins go out on Monday [1].", notes.passages())

    assert [each.reference for each in cited.citations] == ["notes.txt (lines 4-5)", "notes.txt (line 6)"]
    assert cited.citations[1].quote == "Bins go out on Monday"
