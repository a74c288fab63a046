"""Search with a language model, whose endpoint comes from the environment."""

import json
from pathlib import Path
from statistics import fmean

from benchmarks.search.bench import SCOPES, SETS, Bench, print_header, print_row, with_interval
from pincite import Pincite
from pincite.evaluation.run import evaluate

_PLANNED, _TRANSLATED = 100, 20
"""The most questions of each set, and of each language."""


def report_planned(bench: Bench) -> None:
    print_header("Set", "Scope", "Questions", "recall@5: plain", "planned", "hit@1: plain", "planned")
    for name in SETS:
        library, questions = bench.library(name), _sample(bench, name, _PLANNED)
        for scope, whole in SCOPES.items():
            both = [
                evaluate(library, questions, whole_library=whole, answers=False, model=model)
                for model in (None, bench.model)
            ]
            recalls = [with_interval(each.recall_at_5) for each in both]
            print_row(name, scope, both[0].questions, *recalls, *(each.hit_at_1.value for each in both))


def report_languages(bench: Bench) -> None:
    """Questions in other languages, asked of the English articles."""
    asked = _lines(bench.questions("xquad"))
    english = {each["id"].partition("-")[2]: each for each in asked if each["language"] == "en"}
    print_header("Asked in", "Questions", "Answer in the first passage: plain", "planned")
    with Pincite(bench.scratch / "xquad") as library:
        library.add(sorted((bench.data / "xquad/documents").glob("en-*")))
        for language in sorted({each["language"] for each in asked} - {"en"}):
            own = [each for each in asked if each["language"] == language]
            pairs = [(each["question"], english.get(each["id"].partition("-")[2])) for each in own]
            pairs = _spread([pair for pair in pairs if pair[1]], _TRANSLATED)
            hits = [[_is_hit(library, *pair, model) for pair in pairs] for model in (None, bench.model)]
            print_row(language, len(pairs), *map(fmean, hits))


def _is_hit(library: Pincite, question: str, english: dict, model: str | None) -> bool:
    sources = library.search(question, 1, model=model)
    return any(each.filename == english["document"] and english["answer"] in each.content for each in sources)


def _sample(bench: Bench, name: str, count: int) -> Path:
    questions = _spread(
        [each for each in _lines(bench.questions(name)) if each.get("answerable", True)], count
    )
    path = bench.scratch / f"{name}-{len(questions)}.jsonl"
    path.write_text("\n".join(map(json.dumps, questions)), encoding="utf-8")
    return path


def _spread(items: list, count: int) -> list:
    return items if len(items) <= count else [items[at * len(items) // count] for at in range(count)]


def _lines(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
