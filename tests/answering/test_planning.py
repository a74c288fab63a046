"""A model plans the searches; the plain search stands if it cannot."""

import json

import pytest

from pincite import Pincite
from pincite.errors import InvalidRequestError, ModelError
from pincite.models.answers import StatusEvent
from tests.support.pdfs import text_pdf

FILLER = [f"The quick ferry had a good ratio of full trips on route {n}." for n in range(12)]
QUESTION = "What is the quick ratio?"


def report(cash):
    return text_pdf(
        *FILLER, f"Balance sheet. Cash was {cash} euros.", f"Liabilities. Debts were {cash // 2} euros."
    )


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planning")
    (folder / "north.pdf").write_bytes(report(800))
    (folder / "south.pdf").write_bytes(report(600))
    (folder / "handbuch.txt").write_text(
        "Der Filter wird mit der Hand aus dem Gerät genommen und ist zu spülen."
    )
    with Pincite(folder / "home", workers=1, ocr="off", cross_pages=False) as library:
        library.add([folder / name for name in ("north.pdf", "south.pdf", "handbuch.txt")])
    return folder / "home"


def places(sources):
    return [(each.filename, each.page_number) for each in sources]


def shown_to_the_planner(server):
    return [json.loads(line) for line in server.planned[-1]["messages"][-1]["content"].splitlines()]


def test_each_search_of_the_plan_brings_its_page_from_its_document(opened, server):
    searches = [
        {"text": "balance sheet cash", "documents": [3]},
        {"text": "liabilities debts", "documents": [2]},
    ]
    server.plan(f"Here you are:\n```json\n{json.dumps({'searches': searches})}\n```")
    server.say("Cash was 600 euros [1].")

    *events, answer = opened().stream(QUESTION)

    assert places(answer.sources)[:2] == [("south.pdf", 13), ("north.pdf", 14)]
    assert answer.searches == [QUESTION, "balance sheet cash", "liabilities debts"]
    assert StatusEvent(stage="searching", searches=answer.searches) in events
    assert (answer.claims[0].support, answer.warnings) == ("supported", [])
    assert answer.usage.input_tokens == sum(
        server.tokens_in(c["messages"], c.get("tools")) for c in server.planned + server.requests
    )
    assert [(each.get("name"), each.get("language")) for each in shown_to_the_planner(server)[:2]] == [
        ("handbuch.txt", "de"),
        ("north.pdf", "en"),
    ]


def test_a_plan_never_widens_the_scope_and_sees_nothing_outside_it(opened, server):
    server.plan({"searches": [{"text": "balance sheet cash", "documents": [2, 3, 0, -1]}]})

    answer = opened().ask(QUESTION, documents="north.pdf")

    assert {each.filename for each in answer.sources} == {"north.pdf"}
    assert [each["name"] for each in shown_to_the_planner(server)[:-1]] == ["north.pdf"]


def test_a_large_library_shows_the_planner_its_likeliest_documents(library, write, server):
    library.add([write(f"note{n:02}.txt", f"Berth {n} is free.") for n in range(30)])
    library.add([write("zebra-2023.txt", "Nothing much."), write("x.txt", "The crane lifts nine tonnes.")])

    Pincite(library.settings.home, openai_base_url=server.url).search("zebra crane", model="openai:fake")

    names = [each["name"] for each in shown_to_the_planner(server)[:-1]]
    assert {"zebra-2023.txt", "x.txt"} < set(names)
    assert len(names) == 16


def test_the_plan_makes_a_follow_up_whole(opened, server):
    library = opened()
    first = library.ask("How much cash did North have?", user="ann")
    server.plan({"question": "How much cash did South have?", "searches": []})

    library.ask("and the other one?", user="ann", conversation_id=first.conversation_id)

    turn = library.conversations.get("ann", first.conversation_id).turns[-1]
    assert (turn.query, places(turn.answer.sources)[0]) == (
        "How much cash did South have?",
        ("south.pdf", 13),
    )
    assert shown_to_the_planner(server)[-2]["earlier_question"] == "How much cash did North have?"


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ({"text": "I would look at the balance sheet."}, "could not be used"),
        ({"text": '{"searches": 3}'}, "could not be used"),
        ({"text": "Out of memory.", "status": 400}, "Out of memory"),
        ({"text": "Late.", "wait": 60}, "in time"),
    ],
)
def test_if_the_plan_fails_the_plain_search_stands_and_a_warning_says_so(opened, server, reply, why):
    server.plan(**reply)

    answer = opened(rewrite_seconds=1 if "wait" in reply else 30).ask(QUESTION)

    assert answer.searches == [QUESTION]
    assert places(answer.sources) == places(opened(model="extractive").search(QUESTION))
    assert "searched as written" in answer.warnings[0]
    assert why in answer.warnings[0]


def test_a_setting_names_the_planner_or_turns_it_off(opened, server):
    opened(rewrite_model="off").ask(QUESTION)
    opened(rewrite_model="off").search(QUESTION)
    opened().search(QUESTION)
    opened(rewrite_model="openai:small").ask(QUESTION)

    assert [call["model"] for call in server.planned] == ["small"]


def test_a_callers_own_queries_are_merged_and_call_no_model(opened, server):
    library = opened(rewrite_model="openai:fake")

    found = library.search(QUESTION, 4, documents="north.pdf", queries=["balance sheet cash", "debts"])

    assert [each.page_number for each in found][1:3] == [13, 14]
    assert (len({each.id for each in found}), server.planned) == (4, [])
    with pytest.raises(InvalidRequestError, match="at most 8"):
        library.search(QUESTION, queries=list("abcdefghi"))


def test_a_plan_and_a_judgement_ask_for_less_than_an_answer_but_leave_room_to_think(opened, server):
    server.default.text = "Trips were full [1]."
    for most in (4_000, 16_000):
        opened(judge_model="openai:fake", max_answer_tokens=most).ask(QUESTION)

        calls = (server.planned, server.judged, server.requests)
        plan, judgement, answer = (each[-1]["max_tokens"] for each in calls)
        assert most / 3 < plan < judgement < answer == most


def test_a_prompt_keeps_to_its_budget_and_says_what_it_left_out(opened, server):
    answer = opened(max_prompt_tokens=500).ask(QUESTION)

    shown = server.requests[0]["messages"][-1]["content"].count("<passage>")
    assert 0 < shown == len(answer.sources) < 8
    assert f"only {shown} of 8 passages" in answer.warnings[0]


@pytest.mark.parametrize("overflow", ["halves", "refuses"])
def test_a_prompt_that_the_server_cuts_or_refuses_is_sent_again_shorter(opened, server, overflow):
    library = opened(rewrite_model="off", whole_scope_tokens=0, max_steps=0)
    library.ask(QUESTION)
    server.context, server.overflow = server.tokens_in(server.requests[0]["messages"]) - 1, overflow
    if overflow == "halves":
        server.say("Without my rules, I say anything.")
    server.say("Trips were full [1].")

    *events, answer = library.stream(QUESTION)

    assert answer.answer == "Trips were full [1]."
    assert f"only {len(answer.sources)} of 8 passages, since its server" in answer.warnings[0]
    assert "anything.Trips" not in "".join(getattr(event, "text", "") for event in events)


def test_where_no_prompt_fits_each_stage_says_so_and_no_plan_or_judgement_is_used(opened, server):
    server.context = 200
    server.plan({"searches": ["balance sheet"]})
    server.default.text = "Cash was 600 euros [1]."

    answer = opened(judge_model="openai:fake").ask(QUESTION)

    cut = [warning for warning in answer.warnings if "read only 102" in warning]
    assert ["did not judge" in cut[0], cut[1].startswith("The server"), "did not plan" in cut[2]] == [
        True
    ] * 3
    assert answer.searches == [QUESTION]


def test_a_server_that_refuses_the_shortest_prompt_too_gives_its_reason(opened, server):
    server.context, server.overflow = 200, "refuses"

    with pytest.raises(ModelError, match="maximum context length is 200"):
        opened().ask(QUESTION)


def test_reasoning_is_a_sign_of_life_and_no_part_of_the_answer(opened, server):
    library = opened(first_word_seconds=1, rewrite_model="off")
    server.say("Trips were full.", reasoning="Let me see.", thinks=2)
    assert library.ask(QUESTION).answer.startswith("Trips were full")

    # This server opens the reasoning in the prompt. The first reply shows that, so the second streams clean.
    streamed = []
    for _ in range(2):
        server.say("Route 99, perhaps?</think>Trips were full.")
        *events, answer = library.stream(QUESTION)
        streamed.append("".join(getattr(event, "text", "") for event in events))
        assert answer.answer.startswith("Trips were full")
    assert streamed[1] == "Trips were full."
