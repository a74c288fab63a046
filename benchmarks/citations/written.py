"""Answers that the `--judge` model writes now, to questions that `answers` does not have."""

import random
from collections.abc import Iterator
from typing import Any

from benchmarks.citations.bench import Bench, Results, share
from benchmarks.citations.sentences import details
from pincite import PinciteError

SETS = {"wtq": "documents", "tatqa": "documents", "financebench": "pdfs", "mmlongbench": "pdfs"}
_SAMPLE = 25


def measure(bench: Bench) -> Results:
    """Whether a flagged answer is right takes a reader: `--misses` prints each beside its gold answer."""
    for name, folder in SETS.items() if bench.judge_model else ():
        red, flagged, failed = [], [], 0
        with bench.library(name, bench.data / name / folder) as library:
            for record in _questions(bench, name):
                try:
                    answer = library.ask(
                        record["question"], documents=record["document"], model=bench.judge_model
                    )
                except PinciteError:
                    failed += 1
                    continue
                if bench.judged(answer).status == "answered":
                    supports = {claim.support for claim in answer.claims}
                    red.append("unsupported" in supports)
                    about = record["id"], record["question"], record.get("answer")
                    flagged.append(not bench.note(supports <= {"supported"}, *about, *details(answer)))
        if red:
            yield f"{name}: answers with a red claim; with any flag", f"{share(red)}; {share(flagged)}"
        if failed:
            yield f"{name}: questions that the model did not answer", str(failed)


def _questions(bench: Bench, name: str) -> Iterator[dict[str, Any]]:
    known = {each["question"] for each in bench.records("answers/answers.jsonl")}
    records = bench.records(f"{name}/questions.jsonl")
    fresh = [each for each in records if each["question"] not in known and each.get("answerable", True)]
    random.Random(bench.seed).shuffle(fresh)
    yield from fresh[: bench.sample or _SAMPLE]
