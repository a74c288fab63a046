"""Ingest and start-up speed, as ratios to peers in the same run. Linux only: it pins processes to cores."""

import argparse
import logging
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pypdf
import pypdfium2

QUESTION = "What were the purchases of property, plant and equipment?"
ASK_LIBRARIES = (
    "filelock, numpy, pydantic_settings, rapidfuzz, rich.table, safetensors, sentencex, Stemmer, "
    "tokenizers, typer"
)
SAMPLE_PAGES = 40
SCALING_PAGES = 200


class Run(NamedTuple):
    seconds: float
    peak_megabytes: float
    """Of the largest single process."""


def run(arguments: Sequence[object], home: str, cores: int) -> Run:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"PINCITE_HOME": home, "PINCITE_OCR": "off"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    while True:
        with suppress(psutil.Error, OSError, IndexError):
            for each in (process, *process.children(recursive=True)):
                status = Path(f"/proc/{each.pid}/status").read_text()
                peak = max(peak, int(status.split("VmHWM:")[1].split()[0]))
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.2):
                raise SystemExit(f"{arguments[:3]} failed.")
            return Run(time.perf_counter() - started, peak / 1024)


def ingest(paths: Sequence[Path], cores: int) -> Run:
    with tempfile.TemporaryDirectory() as home:
        return run(["-m", "pincite", "add", *paths], home, cores)


def pypdf_seconds(paths: Sequence[Path]) -> float:
    started = time.perf_counter()
    for page in (page for path in paths for page in pypdf.PdfReader(path).pages):
        page.extract_text()
    return time.perf_counter() - started


def pdfium_seconds(paths: Sequence[Path]) -> float:
    started = time.perf_counter()
    for page in (page for path in paths for page in pypdfium2.PdfDocument(path)):
        page.get_textpage().get_text_range()
    return time.perf_counter() - started


def langchain_pages_per_second(paths: Sequence[Path]) -> float:
    """pypdf, LangChain's splitter and MiniLM, on pages taken evenly from the files, with the model loaded."""
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    from pincite.adapters.local_models.onnx_embedder import OnnxEmbedder

    pages = [page for path in paths for page in pypdf.PdfReader(path).pages]
    sample, model = pages[:: max(len(pages) // SAMPLE_PAGES, 1)], OnnxEmbedder()
    model.embed_query("Loads the model.")
    splitter = RecursiveCharacterTextSplitter(chunk_size=1000, chunk_overlap=200)
    started = time.perf_counter()
    for text in (text for page in sample for text in splitter.split_text(page.extract_text())):
        model.embed_query(text)
    return len(sample) / (time.perf_counter() - started)


def report_speed(paths: Sequence[Path]) -> None:
    pages = sum(len(pypdfium2.PdfDocument(path)) for path in paths)
    one, two = ingest(paths, 1), ingest(paths, 2)
    rates = {
        "pypdf, text only": pages / pypdf_seconds(paths),
        "PDFium, text only": pages / pdfium_seconds(paths),
        "pypdf, LangChain and MiniLM (a sample)": langchain_pages_per_second(paths),
    }
    print(
        f"{len(paths)} files, {pages:,} pages; the largest process peaked at {max(one[1], two[1]):.0f} MB.\n"
    )
    print("| On one core | Pages a second | Ingest, one core | Ingest, two cores |\n|---|---|---|---|")
    print(f"| `pincite add` (on two: {pages / two.seconds:.0f}) | {pages / one.seconds:.0f} | | |")
    for name, rate in rates.items():
        print(
            f"| {name} | {rate:.1f} | {pages / one.seconds / rate:.2f}× | {pages / two.seconds / rate:.2f}× |"
        )


def report_scaling(paths: Sequence[Path]) -> None:
    source = max(map(pypdfium2.PdfDocument, paths), key=len)
    pages, runs = list(range(min(SCALING_PAGES, len(source)))), []
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            merged = pypdfium2.PdfDocument.new()
            for _ in range(copies):
                merged.import_pages(source, pages)
            merged.save(path := Path(folder, f"{copies}.pdf"))
            runs.append(ingest([path], 2))
    short, long = runs
    print(
        f"\nOne file of {len(pages) * 10:,} pages against {len(pages)}: "
        f"{long.seconds / short.seconds:.1f}× the time "
        f"({long.seconds:.1f} s, {short.seconds:.1f} s) and {long[1] / short[1]:.2f}× the peak memory "
        f"({long[1]:.0f} MB, {short[1]:.0f} MB)."
    )


def report_start_up(path: Path) -> None:
    commands = {
        "ask": ["-m", "pincite", "ask", QUESTION, "-d", path.name],
        "imports": ["-c", f"import {ASK_LIBRARIES}"],
        "with wordllama": ["-c", f"import {ASK_LIBRARIES}, wordllama"],
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    with tempfile.TemporaryDirectory() as home:
        run(["-m", "pincite", "add", path], home, 2)
        for name, arguments in [*commands.items()] * 9:
            started = time.perf_counter()
            environment = os.environ | {
                "PINCITE_HOME": home,
                "PINCITE_OCR": "off",
                "OPENBLAS_NUM_THREADS": "1",
            }
            subprocess.run(
                [sys.executable, *arguments], env=environment, check=True, stdout=subprocess.DEVNULL
            )
            seconds[name].append(time.perf_counter() - started)
    ask, imports, with_wordllama = map(statistics.median, seconds.values())
    print(
        f"\n`pincite ask`: {ask:.2f} s, {ask / imports:.2f}× importing its libraries ({imports:.2f} s), "
        f"and {ask / with_wordllama:.2f}× with wordllama among them ({with_wordllama:.2f} s)."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth filing.")
    parser.add_argument("--only", choices=["speed", "scaling", "start-up"])
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    paths = sorted((arguments.data / "financebench" / "pdfs").glob("*.pdf"))[:: arguments.every]
    reports = {
        "speed": report_speed,
        "scaling": report_scaling,
        "start-up": lambda all: report_start_up(all[0]),
    }
    for name, report in reports.items():
        if arguments.only in (None, name):
            report(paths)


if __name__ == "__main__":
    main()
