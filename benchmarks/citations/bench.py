"""What the parts of the citations benchmark share."""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pincite import Answer, Pincite
from pincite.answering.judge import Judge, judge_named
from pincite.search.scope import Scope
from pincite.toolbox.workspace import Workspace

PDF_SETS = ("financebench", "mmlongbench", "catalogues")
Results = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Bench:
    data: Path
    homes: Path
    seed: int
    show_misses: bool
    judge_model: str | None = None
    sample: int | None = None
    unjudged: list[str] = field(default_factory=list)

    def judge(self, library: Pincite) -> Judge | None:
        return judge_named(Workspace(Scope(library.services)), self.judge_model, math.inf)

    def judged(self, answer: Answer) -> Answer:
        """Counts it if the judge failed, since its verdicts are then the word check's."""
        self.unjudged.extend(each for each in answer.warnings if "only words were compared" in each)
        return answer

    def library(self, name: str, files: Path | None = None) -> Pincite:
        """That set's home, ingested on first use. Delete it to ingest again."""
        library = Pincite(self.homes / name, ocr="off", model="extractive")
        if not library.list():
            library.add(files or self.data / name / "pdfs")
        return library

    def records(self, path: str) -> list[dict[str, Any]]:
        with (self.data / path).open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    def note(self, is_right: bool, *details: object) -> bool:
        if self.show_misses and not is_right:
            print(*details, sep="\n    ", file=sys.stderr)
        return is_right


def share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%} of {len(outcomes):,}"
