"""The data sets, and the libraries and vectors made from them, which are kept between runs."""

import hashlib
import shutil
import sqlite3
import threading
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from pincite import Pincite
from pincite.adapters.local_models.onnx_embedder import OnnxEmbedder
from pincite.evaluation.measures import Estimate
from pincite.models.access import ADMINISTRATOR
from pincite.models.chunks import Passage
from pincite.ports.models import Vector
from pincite.records.documents import all_records
from pincite.records.version_files import VersionFiles, batch_count
from pincite.settings import Settings
from pincite.wiring.local import local_services, local_workers

SETS = ("financebench", "mmlongbench")
SCOPES = {"document given": False, "whole library": True}


class CachedMiniLm:
    name = "minilm"

    def __init__(self, path: Path) -> None:
        self._model, self._lock = OnnxEmbedder(), threading.Lock()
        self._database = sqlite3.connect(path, timeout=60, check_same_thread=False)
        self._database.execute("CREATE TABLE IF NOT EXISTS vectors (sha256 TEXT PRIMARY KEY, float32 BLOB)")

    def embed_passages(self, texts: Sequence[str]) -> list[Vector]:
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text: str) -> Vector:
        key = hashlib.sha256(text.encode()).hexdigest()
        with self._lock, self._database as database:
            if row := database.execute("SELECT float32 FROM vectors WHERE sha256 = ?", (key,)).fetchone():
                return array("f", row[0])
            vector = self._model.embed_query(text)
            database.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", (key, vector.tobytes()))
            return vector


@dataclass(eq=False)
class Bench:
    data: Path
    scratch: Path
    embedders: Sequence[str]
    reuse: bool
    """Whether libraries ingested by an earlier run will do."""
    model: str | None = None
    minilm: CachedMiniLm = field(init=False)

    def __post_init__(self) -> None:
        self.scratch.mkdir(parents=True, exist_ok=True)
        self.minilm = CachedMiniLm(self.scratch / "minilm.sqlite")

    def questions(self, name: str) -> Path:
        return self.data / name / "questions.jsonl"

    def pdfs(self, name: str) -> list[Path]:
        return sorted((self.data / name / "pdfs").glob("*.pdf"))

    @cache  # noqa: B019 (there is one Bench a run)
    def library(self, name: str, embedder: str = "wordllama") -> Pincite:
        home = self.scratch / f"{name}-{embedder}"
        if not self.reuse:
            shutil.rmtree(home, ignore_errors=True)
        cached = embedder == "minilm"
        # Other worker processes would not go through the cache.
        settings = Settings(home=home, embedder=embedder, ocr="off", workers=1 if cached else None)
        services = local_services(settings, ADMINISTRATOR)
        library = Pincite(services=replace(services, embedder=lambda _: self.minilm) if cached else services)
        library.workers = local_workers(library.services)
        with library:
            library.add(self.pdfs(name))  # free if an earlier run finished, and resumes if it did not
        return library


def stored_chunks(library: Pincite) -> list[tuple[list[Passage], list[Vector]]]:
    """Each document's passages and vectors."""
    found = []
    for record in all_records(library.services.catalog):
        if record.live and (count := record.live.chunk_count):
            files = VersionFiles(library.services.files, record.id, record.live.number)
            vectors = [vector for batch in range(batch_count(count)) for vector in files.vectors(batch)]
            found.append((files.passages(0, count), vectors))
    return found


def with_interval(measured: Estimate | None) -> str:
    return f"{measured.value:.2f} ({measured.low:.2f}-{measured.high:.2f})" if measured else ""


def print_row(*cells: object) -> None:
    print("| " + " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells) + " |", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")
