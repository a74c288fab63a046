from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pincite.cli.common import (
    AlreadyReportedError,
    JsonFlag,
    ModelOption,
    complain,
    console,
    counting_bar,
    emit,
    open_library,
    printable,
    target,
)

if TYPE_CHECKING:
    from pincite.evaluation.grading import Grader
    from pincite.evaluation.results import Evaluation, Miss, UsagePerQuestion, WrongAnswer

_WRONG_SHOWN = 10
_LONGEST_SHOWN = 300


def evaluate(
    questions: Annotated[
        Path, typer.Argument(help="JSON lines with document, question, pages, answer and answerable.")
    ],
    whole_library: Annotated[
        bool, typer.Option("--whole-library", help="Search every document, not only the question's.")
    ] = False,
    search_only: Annotated[bool, typer.Option("--search-only", help="Ask for no answers.")] = False,
    references: Annotated[
        Literal["cited", "top", "all"], typer.Option(help="Which pages an answer lists.")
    ] = "cited",
    model: ModelOption = None,
    grader: Annotated[
        str | None,
        typer.Option(
            help="Who grades answers, or off to compare words. Default: the judge, else who answers."
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure search, citations and answers on questions whose pages or answers you know."""
    from pincite.evaluation import run

    with open_library() as library, counting_bar("Asking") as count:
        evaluation = run.evaluate(
            library,
            questions,
            whole_library=whole_library,
            answers=not search_only,
            references=references,
            model=model,
            grader=None if search_only else _grader(grader, model),
            on_progress=count,
        )
    emit(evaluation, as_json, _show)
    for warning in evaluation.warnings:
        complain(warning)
    for failure in evaluation.failed:
        complain(f"Failed: {_one_line(failure.question)}\n  {failure.document}: {failure.reason}")
    if evaluation.failed:
        message = f"{len(evaluation.failed)} of {evaluation.questions} questions failed, and are left out."
        complain(message)
        raise AlreadyReportedError(message)


def _grader(name: str | None, model: str | None) -> "Grader | None":
    from pincite.evaluation.grading import Grader
    from pincite.settings import load_settings
    from pincite.settings.chat import names_a_model
    from pincite.wiring.providers import Models

    settings = load_settings()
    # Through a URL, --model is the tenant's. Here that name may lead nowhere, or to another company's server.
    answering = model if model and not target.url else settings.model
    name = name or (settings.judge_model if names_a_model(settings.judge_model) else answering)
    return Grader(Models(settings).language_model(name), settings) if names_a_model(name) else None


def _show(evaluation: "Evaluation") -> None:
    from rich.table import Table

    from pincite.evaluation.grading import BY_WORDS

    table = Table("Measure", "Value", "95% interval", "Questions", box=None, pad_edge=False)
    for name, measured in (
        ("hit@1", evaluation.hit_at_1),
        ("recall@5", evaluation.recall_at_5),
        ("precision of cited pages", evaluation.cited_precision),
        ("recall of cited pages", evaluation.cited_recall),
        ("declined, answerable", evaluation.declined_answerable),
        ("declined, unanswerable", evaluation.declined_unanswerable),
        ("right answers", evaluation.right_answers),
        ("wrong, with high confidence", evaluation.wrong_with_high_confidence),
    ):
        if measured:
            interval = f"{measured.low:.2f} to {measured.high:.2f}"
            table.add_row(name, f"{measured.value:.2f}", interval, str(measured.count))
    output = console()
    output.print(table if table.rows else "Nothing was measured.")
    if evaluation.graded_by == BY_WORDS:
        output.print("\nGraded by comparing figures and words. With --grader, a model judges meaning.")
    elif evaluation.graded_by:
        output.print(printable(f"\nGraded by {evaluation.graded_by}."))
    if evaluation.usage:
        output.print(_describe_usage(evaluation.usage))
    if evaluation.worst_misses:
        output.print("\nWorst misses", style="bold")
    for miss in evaluation.worst_misses:
        output.print(printable(_describe_miss(miss)))
    if count := len(evaluation.wrong_answers):
        more = f" ({_WRONG_SHOWN} of {count}: --json has all)" if count > _WRONG_SHOWN else ""
        output.print(f"\nWrong answers{more}", style="bold")
    for wrong in evaluation.wrong_answers[:_WRONG_SHOWN]:
        output.print(printable(_describe_wrong(wrong)))


def _describe_usage(usage: "UsagePerQuestion") -> str:
    return (
        f"\nModel calls a question: median {usage.median_calls:g}, mean {usage.mean_calls:.1f}\n"
        f"Mean tokens: {usage.mean_input_tokens:,.0f} in ({usage.mean_cached_tokens:,.0f} cached), "
        f"{usage.mean_output_tokens:,.0f} out"
    )


def _describe_wrong(wrong: "WrongAnswer") -> str:
    return (
        f"{_one_line(wrong.question)}\n  wanted {_one_line(wrong.gold)}\n"
        f"  got ({wrong.confidence} confidence) {_one_line(wrong.answer)}"
    )


def _one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def _describe_miss(miss: "Miss") -> str:
    found = [str(f.page) if f.document == miss.document else f"{f.document} {f.page}" for f in miss.found]
    wanted = ", ".join(map(str, miss.pages))
    return (
        f"{miss.question.strip()}\n  wanted {miss.document} {wanted}; found {', '.join(found) or 'nothing'}"
    )
