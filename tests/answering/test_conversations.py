import csv
import io
import time
from dataclasses import replace
from unittest.mock import Mock, patch

import pytest

from pincite import Pincite
from pincite.answering.conversations import keep_turn, recent_turns
from pincite.answering.feedback import feedback_csv
from pincite.answering.follow_ups import carry_over
from pincite.errors import NotFoundError
from pincite.models.answers import Answer
from pincite.models.conversations import Preferences, Turn, Vote
from pincite.records.conversations import UserItems
from tests.support.counting import CountingCatalog
from tests.support.pdfs import text_pdf

REPORT = text_pdf(
    "In 2018 the harbour handled 410 ships.",
    "In 2019 the harbour handled 530 ships.",
    "In 2019 the museum welcomed 9,000 visitors.",
)
FIRST = "How many ships did the harbour handle in 2018?"


@pytest.fixture
def library(library, write):
    library.add(write("report.pdf", REPORT))
    return library


def history(question):
    answer = Answer(id="a", answer="410.", status="answered", citation_method="none", model="extractive")
    return [Turn(question=question, query=question, answer=answer)]


def test_a_follow_up_is_answered_with_the_earlier_turn_in_mind(library):
    first = library.ask(FIRST, user="ann")
    second = library.ask("and in 2019?", user="ann", conversation_id=first.conversation_id)
    assert [answer.cited_pages[0].pages for answer in (first, second)] == [[1], [2]]
    assert [turn.answer for turn in library.conversations.get("ann", first.conversation_id).turns] == [
        first,
        second,
    ]


@pytest.mark.parametrize(
    ("earlier", "question", "query"),
    [
        (FIRST, "And in 2019?", "How many ships did the harbour handle in 2019?"),
        (FIRST, "and in the year before?", "How many ships did the harbour handle in 2017?"),
        (FIRST, "2019?", "How many ships did the harbour handle in 2019?"),
        ("What does the MAISON sofa weigh?", "What about FJORD?", "What does the FJORD sofa weigh?"),
        ("What is the flow of NVH081?", "and J02A2?", "What is the flow of J02A2?"),
        ("What does the MAISON sofa weigh?", "What does it cost?", "What does it cost for MAISON?"),
        ("Wie viele Schiffe kamen 2018?", "und 2019?", "Wie viele Schiffe kamen 2019?"),
        (FIRST, "Who runs the museum?", None),
        (FIRST, "Who is the CEO?", None),
        (FIRST, "What was EBITDA in 2019?", None),
        (FIRST, "How many visitors came in 2019?", None),
        (FIRST, "and two years earlier?", "How many ships did the harbour handle in 2016?"),
        (FIRST, "And the following year?", "How many ships did the harbour handle in 2019?"),
        (
            "What was the rent in 2021?",
            "Was it paid in 2020?",
            "What was the rent in 2020? Was it paid in 2020?",
        ),
    ],
)
def test_without_a_model_a_follow_up_borrows_from_the_last_query(earlier, question, query):
    assert carry_over(history(earlier)[-1], question) == query


@pytest.mark.parametrize(
    "question",
    [
        "And what was it in the previous year?",
        "How much was it in 2020?",
        "and in the prior fiscal year?",
        "What was the figure a year earlier?",
        "OK, thanks. Could you also tell me what that number looked like back in 2020?",
        "How does that compare with 2020?",
        "Same for last year please",
        "What about FY2020?",
        "And at the end of fiscal 2020?",
        "the year before that",
        "Was it higher or lower twelve months earlier?",
        "Now go back one year",
    ],
)
def test_a_follow_up_that_names_no_measure_keeps_the_last_one(question):
    (turn,) = history("What were total assets in 2021?")

    assert carry_over(turn, question) == "What were total assets in 2020?"


def test_a_follow_up_changes_the_document_and_keeps_the_measure(library, write):
    for name, revenue in (("BLUELINE_2024", 410), ("REDSTAR_2024", 275)):
        library.add(
            write(f"{name}.md", f"| Item | 2024 |\n|---|---|\n| Earnings | 9 |\n| Revenue | {revenue} |")
        )

    first = library.ask("What was Blue Line's revenue in 2024?", user="ann")
    second = library.ask("What about Red Star?", user="ann", conversation_id=first.conversation_id)

    assert [each.citations[0].quote for each in (first, second)] == ["| Revenue | 410 |", "| Revenue | 275 |"]


def test_a_conversation_belongs_to_its_user_alone(library):
    answer = library.ask(FIRST, user="ann")
    vote = Vote(conversation_id=answer.conversation_id, answer_id=answer.id, rating="up")
    assert library.conversations.page("bob").items == []
    for attempt in (
        lambda: library.conversations.get("bob", answer.conversation_id),
        lambda: library.conversations.delete("bob", answer.conversation_id),
        lambda: library.ask("and 2019?", user="bob", conversation_id=answer.conversation_id),
        lambda: library.feedback.give("bob", vote),
    ):
        with pytest.raises(NotFoundError):
            attempt()


def test_conversations_are_listed_newest_first_and_can_be_deleted(library):
    ids = [library.ask(FIRST, user="ann").conversation_id for _ in range(3)]
    library.conversations.delete("ann", ids[1])
    first = library.conversations.page("ann", limit=1)
    second = library.conversations.page("ann", first.next_cursor, limit=1)
    assert ([c.id for c in first.items + second.items], second.next_cursor) == ([ids[2], ids[0]], None)


def test_a_conversation_expires(library):
    answer = at_day(library, -31).ask(FIRST, user="ann")
    with pytest.raises(NotFoundError, match="expired"):
        library.conversations.get("ann", answer.conversation_id)


def at_day(library, day, **adapters):
    return Pincite(services=replace(library.services, clock=lambda: time.time() + day * 86_400, **adapters))


def test_a_conversation_that_is_kept_alive_stays_whole(library):
    id = at_day(library, -20).ask(FIRST, user="ann").conversation_id
    library.ask("and in 2019?", user="ann", conversation_id=id)

    with patch("pincite.adapters.embedded.catalog.time", Mock(time=lambda: time.time() + 29 * 86_400)):
        turns = library.conversations.get("ann", id).turns
    assert [turn.question for turn in turns] == [FIRST, "and in 2019?"]


def test_a_conversation_that_is_deleted_while_it_answers_stays_gone(library):
    id = library.ask(FIRST, user="ann").conversation_id
    events = library.stream("and in 2019?", user="ann", conversation_id=id)
    next(events)
    library.conversations.delete("ann", id)

    assert list(events)[-1].conversation_id is None
    assert library.conversations.page("ann").items == []
    assert UserItems(library.services.catalog, "ann").turns(id) == []


def test_a_late_turn_loads_only_the_last_six(library):
    id = library.ask(FIRST, user="ann").conversation_id
    for number in range(20):
        keep_turn(
            library.services, "ann", recent_turns(library.services, "ann", id), history(f"{number}?")[0]
        )
    catalog = CountingCatalog(library.services.catalog)

    at_day(library, 0, whole_catalog=catalog).ask(FIRST, user="ann", conversation_id=id)

    assert sum(item.key.startswith("turn/") for item in catalog.read) == 6
    questions = [turn.question for turn in recent_turns(library.services, "ann", id).turns]
    assert questions == ["15?", "16?", "17?", "18?", "19?", FIRST]
    assert len(library.conversations.get("ann", id).turns) == 22


def test_each_turn_keeps_what_it_was_asked_of(library, write):
    library.add(write("old/deep/note.txt", "Ships.").parents[1])
    library.products.set("report.pdf", [{"name": "Museum", "pages": "3"}])
    report = library.show("report.pdf").id
    id = library.ask(FIRST, documents=[report, "deep/"], user="ann").conversation_id
    library.ask(FIRST, product="museum", user="ann", conversation_id=id)

    first, second = (turn.scope for turn in library.conversations.get("ann", id).turns)
    assert (first.documents, first.product) == (["deep/", "report.pdf"], None)
    assert (second.product.name, second.product.document_id) == ("Museum", report)


def test_a_vote_is_shown_keeps_its_comment_and_goes_when_withdrawn_or_with_its_conversation(library):
    answer = library.ask(FIRST, user="ann")
    on = {"conversation_id": answer.conversation_id, "answer_id": answer.id}
    library.feedback.give("ann", Vote(**on, rating="down", comment="Too terse"))
    library.feedback.give("ann", Vote(**on, rating="down"))
    library.feedback.give("ann", Vote(**on, rating="up", citation=1))
    votes = library.conversations.get("ann", answer.conversation_id).votes
    assert [(v.citation, v.comment) for v in votes] == [(None, "Too terse"), (1, "")]

    with pytest.raises(NotFoundError):
        library.feedback.withdraw("bob", answer.id, 1)
    library.feedback.withdraw("ann", answer.id, 1)
    assert [vote.citation for vote in library.feedback.report().feedback] == [None]
    library.conversations.delete("ann", answer.conversation_id)
    assert library.feedback.report().feedback == []


def test_a_preference_applies_to_its_user_unless_the_request_overrides_it(library):
    library.conversations.set_preferences("ann", Preferences(references="all"))
    calls = [{"user": "ann"}, {"user": "bob"}, {"user": "ann", "references": "cited"}]
    assert [library.ask(FIRST, **call).cited_pages[0].pages for call in calls] == [[1, 2, 3], [1], [1]]


def test_votes_replace_each_other_and_export_as_text(library):
    answer = library.ask(f"={FIRST}", user="ann")
    library.ask("Who painted the chapel ceiling?")
    on = {"conversation_id": answer.conversation_id, "answer_id": answer.id}
    library.feedback.give("ann", Vote(**on, rating="up"))
    library.feedback.give("ann", Vote(**on, rating="down", comment=" @SUM(A1)"))
    library.feedback.give("ann", Vote(**on, rating="up", citation=1))
    with pytest.raises(NotFoundError, match="no citation 9"):
        library.feedback.give("ann", Vote(**on, rating="up", citation=9))
    report = library.feedback.report()
    assert (report.up, report.down, report.answers) == (1, 1, 2)
    assert (report.by_citation_method, report.by_support) == ({"markers": 0.5, "none": 0.5}, {"supported": 1})
    on_citation, on_answer = csv.DictReader(io.StringIO(feedback_csv(report.feedback)))
    assert on_citation["reference"] == "report.pdf (page 1)"
    assert (on_answer["question"], on_answer["comment"]) == (f"'={FIRST}", "' @SUM(A1)")
