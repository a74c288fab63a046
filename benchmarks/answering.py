"""Written answers with tools: whether they are right, which pages they cite, and what they cost."""

import argparse
import json
import logging
import random
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from statistics import fmean

from openpyxl import Workbook

from benchmarks.search.bench import Bench, print_header, print_row, with_interval
from pincite import Pincite
from pincite.evaluation.grading import Grader, grade
from pincite.evaluation.measures import estimate
from pincite.evaluation.questions import read_questions
from pincite.evaluation.run import evaluate

_SAMPLES = {"mmlongbench": 60, "financebench": 20}
_SHEET_ROWS = (500, 50_000)
_PEOPLE = ("Ana Lopez", "Ben Okafor", "Chen Wei", "Dara Singh", "Emil Novak", "Farah Aziz", "Gus Meyer")


def report_sets(bench: Bench, seed: int, other: Path | None) -> None:
    print_header("Set", "Who", "Right", "Wrong and high", "Page precision", "Recall", "Calls: median, mean")
    for name, count in _SAMPLES.items():
        lines = bench.questions(name).read_text(encoding="utf-8").rstrip("\n").split("\n")
        random.Random(seed).shuffle(lines)
        path, library = bench.scratch / f"{name}-asked.jsonl", bench.library(name)
        path.write_text("\n".join(lines[-count:]), encoding="utf-8")
        grader = Grader(library.services.language_model(bench.model), library.settings)
        result = evaluate(library, path, model=bench.model, grader=grader)
        measures = (
            result.right_answers,
            result.wrong_with_high_confidence,
            result.cited_precision,
            result.cited_recall,
        )
        calls = result.usage and f"{result.usage.median_calls:g}, {result.usage.mean_calls:.1f}"
        print_row(name, "Pincite", *map(with_interval, measures), calls)
        if other:
            _report_other(name, path, other, grader)
        for each in (*result.wrong_answers, *result.failed, *result.warnings, result.usage):
            print(f"  {each}")


def _report_other(name: str, questions: Path, answers: Path, grader: Grader) -> None:
    given = {each["id"]: each for each in map(json.loads, answers.read_bytes().splitlines())}
    ids = [json.loads(line)["id"] for line in questions.read_bytes().splitlines()]
    pairs = list(zip(read_questions(questions), map(given.__getitem__, ids), strict=True))
    grades = [grade(q.question, q.gold, None if a["declined"] else a["answer"], grader) for q, a in pairs]
    pages = [({*q.pages}, set() if a["declined"] else {*a["pages"]}) for q, a in pairs if q.answerable]
    precision = fmean(len(right & cited) / len(cited) for right, cited in pages if cited)
    recall = fmean(len(right & cited) / len(right) for right, cited in pages)
    print_row(
        name,
        answers.stem,
        with_interval(estimate(each.is_right for each in grades)),
        "",
        precision,
        recall,
        "",
    )
    for (question, answer), each in zip(pairs, grades, strict=True):
        if each.fault or not each.is_right:
            print(f"  {answers.stem}: {question!r} {answer['answer']!r} {each.fault}")


def report_sheets(bench: Bench, seed: int) -> None:
    print_header("Rows", "Question", "Exact", "Confidence", "Calls")
    with Pincite(bench.scratch / "sheets") as library:
        for count in _SHEET_ROWS:
            path = bench.scratch / f"expenses{count}.xlsx"
            asked = list(_write_sheet(path, count, random.Random(seed)))
            library.add(path, replace=True)
            for question, wanted in asked:
                answer = library.ask(question, documents=path.name, model=bench.model)
                is_exact = str(wanted) in answer.answer.replace(",", "")
                print_row(count, question, is_exact, answer.confidence, answer.usage.calls)


def _write_sheet(path: Path, count: int, chance: random.Random) -> Iterator[tuple[str, object]]:
    """Yields each question with its answer."""
    rows = [
        (
            f"EX-{number:05}",
            date(2025, 1, 1) + timedelta(chance.randrange(365)),
            chance.choice(_PEOPLE),
            chance.choice(("Travel", "Meals", "Hotel", "Software")),
            Decimal(f"{chance.lognormvariate(4, 0.9):.2f}"),
            chance.choice(("paid", "paid", "open")),
        )
        for number in range(count)
    ]
    workbook = Workbook()
    for row in (("Claim", "Date", "Employee", "Category", "Amount (EUR)", "Status"), *rows):
        workbook.active.append(row)
    workbook.save(path)
    yield "What is Chen Wei's total?", sum(row[4] for row in rows if row[2] == "Chen Wei").normalize()
    yield "How many hotel claims are still open?", sum(row[3] == "Hotel" and row[5] == "open" for row in rows)
    yield "Which claim is the largest?", max(rows, key=lambda row: row[4])[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", required=True, help="It answers, judges and grades.")
    parser.add_argument("--seed", type=int, default=28)
    parser.add_argument("--other", type=Path, help="Answers from elsewhere: id, answer, declined and pages.")
    parser.add_argument("--scratch", type=Path, default=Path(".cache/search"))
    parser.add_argument("--reuse", action="store_true", help="Keep the libraries of the last run.")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    bench = Bench(arguments.data, arguments.scratch, ["wordllama"], arguments.reuse, arguments.model)
    report_sets(bench, arguments.seed, arguments.other)
    report_sheets(bench, arguments.seed)


if __name__ == "__main__":
    main()
