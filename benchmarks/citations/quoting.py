"""Whether the quotes hold the answer, with the weights as they stand. Only `kept` had no part in them."""

import time
from collections.abc import Sequence
from statistics import median

from benchmarks.citations.bench import Bench, Results
from benchmarks.quoting.questions import Asked, answer_to, for_fitting, with_libraries, written
from benchmarks.quoting.scores import Outcome, summary
from pincite import Answer


def measure(bench: Bench) -> Results:
    questions = [*written("kept"), *for_fitting(bench)]
    for source in dict.fromkeys(each.source for each in questions):
        yield from scored(bench, source, [each for each in questions if each.source == source])
    everyday = [each for each in questions if each.source == "everyday"]
    yield from scored(bench, "everyday, whole library", everyday, whole_library=True)


def scored(bench: Bench, name: str, questions: Sequence[Asked], *, whole_library: bool = False) -> Results:
    outcomes, lengths, seconds = [], [], []
    for asked, library in with_libraries(bench, questions):
        started = time.process_time()
        answer = answer_to(asked, library, whole_library=whole_library)
        seconds.append((time.process_time() - started) / len(asked.turns))
        lengths.append(sum(len(each.quote) for each in answer.citations))
        outcomes.append(outcome := _judged(asked, answer))
        if asked.source != "kept":
            bench.note(outcome.first if asked.expect else not outcome.is_high, asked, answer.answer)
    yield from summary(name, outcomes)
    yield f"{name}: median quoted characters; CPU seconds", f"{median(lengths):.0f}; {median(seconds):.2f}"


def _judged(asked: Asked, answer: Answer) -> Outcome:
    own = (each for each in answer.citations if each.filename == asked.document)
    holding = {each.number for each in own if asked.is_answered_by(each.quote)}
    is_first = bool(answer.claims) and not holding.isdisjoint(answer.claims[0].citations)
    return Outcome(asked, is_first, bool(holding), answer.confidence == "high", answer.status == "no_answer")
