"""Answers that the `--judge` model writes now, to questions that `answers` does not have."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from benchmarks.citations.answers import AMOUNT
from benchmarks.citations.bench import Bench, Results, share
from benchmarks.citations.sentences import details, with_new_figure
from pincite import Answer, Pincite, PinciteError
from pincite.citations.assembly import unmarked

SETS = {"wtq": "documents", "tatqa": "documents", "financebench": "pdfs", "mmlongbench": "pdfs"}
_SAMPLE, _ALTERED = 30, 12


def measure(bench: Bench) -> Results:
    """Whether a flagged answer is right takes a reader: `--misses` prints each beside its gold answer."""
    for name, folder in SETS.items() if bench.judge_model else ():
        red, flagged, failed = [], [], 0
        written: list[tuple[str, Answer]] = []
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
                    written.append((record["document"], answer))
            altered = list(islice(_altered(bench, library, written), _ALTERED))
        if red:
            yield f"{name}: answers with a red claim; with any flag", f"{share(red)}; {share(flagged)}"
        if altered:
            yield f"{name}: still `supported` with one figure altered, through `check`", share(altered)
        if failed:
            yield f"{name}: questions that the model did not answer", str(failed)


def _altered(bench: Bench, library: Pincite, written: Sequence[tuple[str, Answer]]) -> Iterator[bool]:
    for document, answer in written:
        text, chance = unmarked(answer.answer, answer.markers), random.Random(f"{bench.seed} {document}")
        if figures := list(AMOUNT.finditer(text)):
            old = chance.choice(figures)
            false = with_new_figure(text, old, text, chance)
            new = false[old.start() : len(false) - (len(text) - old.end())]
            claims = bench.judged(library.check(false, documents=document, model=bench.judge_model)).claims
            holders = [each for each in claims if new in AMOUNT.findall(each.text)]
            passes = bool(holders) and all(each.support == "supported" for each in holders)
            yield not bench.note(not passes, "altered", f"{old[0]} to {new}", *map(repr, holders))


def _questions(bench: Bench, name: str) -> Iterator[dict[str, Any]]:
    known = {each["question"] for each in bench.records("answers/answers.jsonl")}
    records = bench.records(f"{name}/questions.jsonl")
    fresh = [each for each in records if each["question"] not in known and each.get("answerable", True)]
    random.Random(bench.seed).shuffle(fresh)
    yield from fresh[: bench.sample or _SAMPLE]
