"""The questions that quoting is fitted and scored on, and the homes that hold their documents."""

import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.citations.bench import Bench
from pincite import Answer, Pincite

_USER = "benchmark"
_LISTED = "parker_flow_control_valves.pdf"
"""The catalogue that is given its product list."""


class Asked(NamedTuple):
    source: str
    """The set of questions that it is from."""
    folder: str
    """The data folder that holds its document."""
    document: str
    turns: Sequence[str]
    """Only the last turn is scored."""
    expect: Sequence[str]
    """Empty if the document has no answer."""

    @property
    def group(self) -> str:
        """Its document, which is held out together with its translations."""
        return self.document.partition("-")[2] if self.folder == "xquad" else self.document

    def is_answered_by(self, quote: str) -> bool:
        return any(_squeezed(each) in _squeezed(quote) for each in self.expect)


def written(source: str) -> list[Asked]:
    """Loads fitting.toml or kept.toml."""
    documents = tomllib.loads(Path(__file__).with_name(f"{source}.toml").read_text(encoding="utf-8"))
    return [
        Asked(source, *path.split("/"), turns.split(" >> "), expect)
        for path, questions in documents.items()
        for turns, expect in questions.items()
    ]


def for_fitting(bench: Bench) -> list[Asked]:
    everyday = bench.records("everyday/questions.jsonl")
    spans = [each for each in bench.records("tatqa/questions.jsonl") if each["answer_type"] == "span"]
    articles = bench.records("xquad/questions.jsonl")
    return [
        *written("fitting"),
        *(Asked("everyday", q["set"], q["document"], [q["question"]], q["expect"]) for q in everyday),
        *(Asked("tatqa", "tatqa", q["document"], [q["question"]], [q["answer"]]) for q in spans),
        *(Asked("xquad", "xquad", q["document"], [q["question"]], q["answers"]) for q in articles),
    ]


def with_libraries(bench: Bench, questions: Sequence[Asked]) -> Iterator[tuple[Asked, Pincite]]:
    """Each folder has a home, to which a document is added when it is first asked about."""
    for folder in dict.fromkeys(each.folder for each in questions):
        own = [each for each in questions if each.folder == folder]
        with Pincite(bench.homes / "quoting" / folder, ocr="off", model="extractive") as library:
            missing = {each.document for each in own} - {each.name for each in library.list()}
            if paths := [path for path in (bench.data / folder).glob("*/*") if path.name in missing]:
                library.add(sorted(paths))
            if _LISTED in missing:
                rows = (
                    each for each in bench.records(f"{folder}/products.jsonl") if each["document"] == _LISTED
                )
                library.products.set(_LISTED, [{"name": r["product"], "pages": r["pages"]} for r in rows])
            yield from ((each, library) for each in own)


def answer_to(asked: Asked, library: Pincite, *, whole_library: bool = False) -> Answer:
    documents, conversation = () if whole_library else asked.document, None
    for turn in asked.turns:
        answer = library.ask(turn, documents=documents, user=_USER, conversation_id=conversation)
        conversation = answer.conversation_id
    return answer


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())
