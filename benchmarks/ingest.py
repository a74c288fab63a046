"""Ingest speed, as ratios to peers in the same run. Linux only: it pins processes to cores."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pypdfium2

from benchmarks.processes import children_seconds

PEERS = {
    "pdf-inspector, Markdown": ("import pdf_inspector", "pdf_inspector.process_pdf(path)"),
    "LiteParse, Markdown with word boxes": (
        "from liteparse import LiteParse",
        "LiteParse(ocr_enabled=False, output_format='markdown', emit_word_boxes=True).parse(path)",
    ),
    "PDFium, text alone": (
        "import pypdfium2",
        "[page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]",
    ),
}
"""What each imports, and what it does with a path."""
SCALING_PAGES = 200


class Run(NamedTuple):
    seconds: float
    peak_megabytes: float
    """Of the largest single process."""
    cpu_seconds: float
    """Of the command and its workers."""


def run(arguments: Sequence[object], home: str, cores: int) -> Run:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    started, peak, before = time.perf_counter(), 0, children_seconds()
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
            return Run(time.perf_counter() - started, peak / 1024, children_seconds() - before)


def ingest(paths: Sequence[Path], cores: int) -> Run:
    with tempfile.TemporaryDirectory() as home:
        return run(["-m", "pincite", "add", *paths], home, cores)


def report_speed(paths: Sequence[Path]) -> None:
    pages = sum(len(pypdfium2.PdfDocument(path)) for path in paths)
    one, two = ingest(paths, 1), ingest(paths, 2)
    runs = {"Pincite, the whole `add`": one} | {
        name: run(["-c", f"import sys; {start}\nfor path in sys.argv[1:]: {each}", *paths], "", 1)
        for name, (start, each) in PEERS.items()
    }
    print(
        f"{len(paths)} files, {pages:,} pages; the largest process peaked at {max(one[1], two[1]):.0f} MB. "
        f"Pincite adds {pages / one.seconds:.0f} pages a second on one core, "
        f"and {pages / two.seconds:.0f} on two.\n"
    )
    print("| On one core | CPU ms a page | Pincite takes |\n|---|---|---|")
    for name, each in runs.items():
        print(
            f"| {name} | {1000 * each.cpu_seconds / pages:.1f} | {one.cpu_seconds / each.cpu_seconds:.2f}× |"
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth filing.")
    parser.add_argument("--only", choices=["speed", "scaling"])
    arguments = parser.parse_args()
    paths = sorted((arguments.data / "financebench" / "pdfs").glob("*.pdf"))[:: arguments.every]
    reports = {
        "speed": report_speed,
        "scaling": report_scaling,
    }
    for name, report in reports.items():
        if arguments.only in (None, name):
            report(paths)


if __name__ == "__main__":
    main()
