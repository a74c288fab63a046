import httpx
import pytest

from pincite import Pincite
from pincite.api.app import create_app
from pincite.evaluation.questions import LabelledQuestion
from pincite.evaluation.summary import QuestionOutcome, summarise
from pincite.models.answers import Answer, Usage
from tests.api.serving import served
from tests.cli.conftest import pincite  # noqa: F401
from tests.evaluation.test_evaluation import GUIDE, QUESTIONS, lines

FERRY, BICYCLES, SOURDOUGH = QUESTIONS[0] | {"answer": "06:40"}, QUESTIONS[1] | {"answer": 5}, QUESTIONS[2]
LEAVES, RIGHT = "The ferry leaves at 06:40 [1].", '{"right": true}'


@pytest.fixture
def run(pincite, write, server, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PINCITE_OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("PINCITE_CROSS_PAGES", "false")
    pincite("add", write("guide.pdf", GUIDE), write("fares.csv", "route,fare\nNorth,4\nSouth,9\n"))
    return lambda questions, *options: pincite("eval", write("q.jsonl", lines(questions)), *options)


def measure(result, name):
    return result[name]["value"], result[name]["count"]


def test_it_scores_answers_and_lists_the_wrong_ones(run):
    fare = {"document": "fares.csv", "question": "What is the fare of the South route?", "answer": 9}
    questions = [FERRY, BICYCLES, SOURDOUGH, fare, QUESTIONS[0]]
    result, shown = run(questions, "--json").json, run(questions).out

    assert measure(result, "right_answers") == (0.75, 4)
    assert measure(result, "wrong_with_high_confidence") == (0.25, 4)
    assert result["hit_at_1"]["count"] == result["cited_recall"]["count"] == 3
    assert (result["graded_by"], result["usage"]) == ("words", None)
    assert "Graded by comparing figures and words" in shown
    assert "Wrong answers\nWhat do bicycles cost?\n  wanted 5\n  got (high confidence) " in shown
    assert "Bicycles cost 4 euros." in shown
    assert run([fare], "--search-only").out == "Nothing was measured.\n"


def test_a_marker_is_no_figure_of_the_answer(run):
    assert measure(run([FERRY | {"answer": 1}], "--json").json, "right_answers") == (0, 1)


def test_not_answerable_needs_no_other_field(run):
    question = {"document": "guide.pdf", "question": SOURDOUGH["question"], "answer": "Not answerable"}
    result = run([question], "--json").json

    assert measure(result, "right_answers") == measure(result, "declined_unanswerable") == (1, 1)


@pytest.mark.parametrize(
    ("judge", "options", "grader"),
    [
        ("off", [], "openai:writer"),
        ("openai:judge", [], "openai:judge"),
        ("openai:judge", ["--grader", "openai:other"], "openai:other"),
        ("openai:judge", ["--grader", "off"], "words"),
    ],
)
def test_who_grades(run, server, monkeypatch, judge, options, grader):
    monkeypatch.setenv("PINCITE_JUDGE_MODEL", judge)
    server.say(LEAVES)
    server.say(RIGHT)
    result = run([FERRY], "--model", "openai:writer", "--json", *options).json

    assert result["graded_by"] == grader
    assert [f"openai:{each['model']}" for each in server.requests[1:]] == [grader] * (grader != "words")


def test_grading_is_not_counted_as_usage(run, server, monkeypatch):
    monkeypatch.setenv("PINCITE_JUDGE_MODEL", "off")
    for reply in (LEAVES, LEAVES, RIGHT):
        server.say(reply)
    plain, graded = (
        run([FERRY], "--model", "openai:m", "--grader", name).out for name in ("off", "openai:m")
    )

    assert "Model calls a question: median 2, mean 2.0" in graded
    assert graded.partition("Model calls")[2] == plain.partition("Model calls")[2]


def test_usage_is_that_of_the_median_and_the_mean_question():
    def outcome(calls):
        usage = Usage(
            calls=calls, input_tokens=100 * calls, cached_tokens=10 * calls, output_tokens=2 * calls
        )
        answer = Answer(id="", answer="", status="answered", citation_method="none", model="m", usage=usage)
        return QuestionOutcome(LabelledQuestion(**FERRY), "guide.pdf", answer=answer)

    assert summarise([outcome(1), outcome(9), outcome(2)], False, None).usage.model_dump() == {
        "median_calls": 2,
        "mean_calls": 4,
        "mean_input_tokens": 400,
        "mean_cached_tokens": 40,
        "mean_output_tokens": 8,
    }


def test_a_failed_question_is_named_and_the_rest_are_measured(run, server):
    server.say("Out of order.", status=400)
    server.say(LEAVES)
    ran = run([BICYCLES, FERRY], "--model", "openai:m", "--grader", "off", "--json")

    assert ran.code == 1
    assert [each["question"] for each in ran.json["failed"]] == [BICYCLES["question"]]
    assert "1 of 2 questions failed" in ran.err
    assert measure(ran.json, "right_answers") == (1, 1)
    assert measure(ran.json, "hit_at_1") == (1, 2)


def test_a_failed_grader_loses_no_measure(run, server):
    server.say("Out of order.", status=400)
    ran = run([FERRY], "--grader", "openai:m", "--json")

    assert ran.code == 0
    assert "openai:m did not grade 1 of the answers" in ran.err
    assert measure(ran.json, "right_answers") == measure(ran.json, "hit_at_1") == (1, 1)


def test_a_refused_key_stops_the_run(run, server):
    server.api_key = "another"
    ran = run([FERRY, BICYCLES], "--model", "openai:m", "--json")

    assert ran.json["error"]["code"] == "misconfigured"
    assert BICYCLES["question"] not in str(server.planned + server.requests)


def test_a_misspelt_grader_stops_the_run_before_it_costs(run, server):
    assert run([FERRY], "--model", "openai:m", "--grader", "gpt").code == 2
    assert not server.planned


@pytest.mark.slow
def test_a_tenant_keeps_no_conversation_and_its_model_is_not_called_from_here(run, server):

    server.say(LEAVES)
    with Pincite(model="openai:theirs") as library, served(create_app(library)) as url:
        result = run([FERRY], "--url", url, "--model", "openai:theirs", "--json").json
        kept = httpx.get(f"{url}/v1/conversations").json()

    assert (result["graded_by"], len(server.requests)) == ("words", 1)
    assert kept["items"] == []
