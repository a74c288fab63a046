"""Reading PDFs: word order, speed, printed page numbers and pictures.

python -m benchmarks.reading --data DIR [--only order|speed|labels|pictures]

page_labels.tsv is model-labelled from the top and bottom of rendered pages: two random pages of each file of
eight pages or more that declares no labels. "-" is a page that prints no number.
"""

import argparse
import csv
import logging
import re
import time
import unicodedata
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import pypdf
import pypdfium2
from rapidfuzz.distance import Indel

from pincite.adapters.pdfium.engine import open_pdf
from pincite.errors import DocumentError
from pincite.ingest.progress import PAGES_PER_PART
from pincite.models.pages import PdfFacts
from pincite.ports.pdfs import ReaderError
from pincite.reading.assembly import assemble
from pincite.reading.extraction import RawPage, extract_pages
from pincite.reading.pictures.on_pages import PagePictures
from pincite.reading.scans import may_be_scan
from pincite.settings.limits import Limits

LIMITS = Limits()
SPEED_PAGES = 8
SPEED_FILES = 6


def read(path: Path) -> tuple[PdfFacts, list[RawPage]]:
    facts = _facts(path)
    return facts, _pages(path, range(1, facts.page_count + 1))


def _facts(path: Path) -> PdfFacts:
    with open_pdf(path, path.name, None, LIMITS) as pdf:
        return pdf.facts()


def _pages(path: Path, numbers: range) -> list[RawPage]:
    with open_pdf(path, path.name, None, LIMITS) as pdf:
        return extract_pages(pdf, numbers, limits=LIMITS)


def word_order(data: Path) -> None:
    print("| File | Pincite | pypdf | PDFium |\n|---|--:|--:|--:|")
    for reference in sorted((data / "awkward" / "reference_text").glob("*.txt")):
        path = data / "awkward" / "pdfs" / f"{reference.stem}.pdf"
        texts = (
            "".join(stored_page.text for stored_page in assemble(*read(path)).pages),
            "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages),
            "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)),
        )
        expected = _words(reference.read_text(encoding="utf-8"))
        scores = (f"{Indel.normalized_similarity(_words(text), expected):.3f}" for text in texts)
        print(f"| {path.name} | {' | '.join(scores)} |")


def speed(data: Path) -> None:
    import pymupdf4llm

    files = sorted(data.glob("*/pdfs/*.pdf"))
    files = [path for path in files if path.parts[-3] != "awkward"]
    seconds, pages = Counter[str](), 0
    read(files[0])  # neither is timed while it starts
    pymupdf4llm.to_markdown(str(files[0]), pages=[0], page_chunks=True, use_ocr=False)
    for path in files[len(files) // (2 * SPEED_FILES) :: len(files) // SPEED_FILES]:
        count = len(pypdfium2.PdfDocument(path))
        chosen = range(count // 3, min(count // 3 + SPEED_PAGES, count))
        pages += len(chosen)
        start = _cpu_seconds()
        numbers = range(chosen.start + 1, chosen.stop + 1)
        assemble(
            PdfFacts(page_count=len(chosen)),
            _pages(path, numbers),
        )
        middle = _cpu_seconds()
        pymupdf4llm.to_markdown(str(path), pages=list(chosen), page_chunks=True, use_ocr=False)
        seconds.update({"Pincite": middle - start, "PyMuPDF4LLM": _cpu_seconds() - middle})
    print(f"| Reader | Pages a CPU second ({pages} pages) | Times as fast |\n|---|--:|--:|")
    for name, spent in seconds.items():
        print(f"| {name} | {pages / spent:.1f} | {seconds['PyMuPDF4LLM'] / spent:.1f} |")


def page_labels(data: Path) -> None:
    with Path(__file__).with_name("page_labels.tsv").open(encoding="utf-8") as file:
        sample = list(csv.DictReader(file, delimiter="\t"))
    pairs: dict[str, list[tuple[str | None, str | None]]] = {
        "Declared and printed": [],
        "Model-labelled sample": [],
    }
    for path in sorted(data.glob("*/pdfs/*.pdf")):
        with suppress(DocumentError):
            rows = [row for row in sample if data / row["file"] == path]
            declared = _facts(path).labels
            printed = _where_printed(path, declared)
            if rows or printed:
                facts, pages = read(path)
                inferred = assemble(facts.model_copy(update={"labels": []}), pages).map.labels
                pairs["Declared and printed"] += [(declared[at], inferred[at]) for at in printed]
                pairs["Model-labelled sample"] += [
                    (None if row["printed"] == "-" else row["printed"], inferred[int(row["page"]) - 1])
                    for row in rows
                ]
    print("| Pages | Count | Numbered | Right, of numbered | Wrong, of all |\n|---|--:|--:|--:|--:|")
    for name, found in pairs.items():
        numbered = [(truth, label) for truth, label in found if truth]
        right = sum(truth == label for truth, label in numbered) / len(numbered)
        wrong = sum(label not in (None, truth) for truth, label in found) / len(found)
        print(f"| {name} | {len(found):,} | {len(numbered):,} | {right:.1%} | {wrong:.1%} |")


def _where_printed(path: Path, declared: list[str | None]) -> list[int]:
    """The pages whose declared label is a word in their top or bottom sixth, if most pages' is."""
    found = []
    for at, (label, page) in enumerate(zip(declared, pypdfium2.PdfDocument(path), strict=False)):
        left, bottom, right, top = page.get_bbox()
        text, sixth = page.get_textpage(), (top - bottom) / 6
        margins = [text.get_text_bounded(left, low, right, low + sixth) for low in (bottom, top - sixth)]
        if label and re.search(rf"(?<![\w.,]){re.escape(label)}(?![\w.,])", " ".join(margins)):
            found.append(at)
    return found if len(found) > len(declared) / 2 else []


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text.replace("\ufffe", "")).lower())


def pictures(data: Path) -> None:
    """What it costs to find the pictures that hold text. A page that is a scan is not counted."""
    print("| Files | Pages | Pictures of some size | Taken for text | OCR calls | Share of reading's CPU |")
    print("|---|--:|--:|--:|--:|--:|")
    for folder in sorted(data.glob("*/pdfs")):
        counts = Counter[str]()
        for path in sorted(folder.glob("*.pdf")):
            with suppress(DocumentError, ReaderError):
                counts += _pictures_of(path)
        cells = [f"{counts[each]:,}" for each in ("pages", "large", "lettered", "calls")]
        print(f"| {folder.parent.name} | {' | '.join(cells)} | {counts['glance'] / counts['all']:.1%} |")


def _pictures_of(path: Path) -> Counter[str]:
    counts, limits = Counter[str](), Limits()
    with open_pdf(path, path.name, None, limits) as pdf:
        total = pdf.facts().page_count
        for first in range(1, total + 1, PAGES_PER_PART):
            numbers, start = range(first, min(first + PAGES_PER_PART, total + 1)), _cpu_seconds()
            prints = {number: pdf.page(number)[0] for number in numbers}
            prints = {number: each for number, each in prints.items() if not may_be_scan(each)}
            middle, finder = _cpu_seconds(), PagePictures(pdf, limits.max_page_pixels)
            found = [finder.with_text(number, each) for number, each in prints.items()]
            end = _cpu_seconds()
            large = sum(len(each.images) for each in prints.values())
            counts.update(
                pages=len(prints), large=large, lettered=sum(map(len, found)), calls=sum(map(bool, found))
            )
            counts.update(glance=round(1e3 * (end - middle)) * bool(large), all=round(1e3 * (end - start)))
    return counts


def _cpu_seconds() -> float:
    """This process's and that of the child in which PDFium runs."""
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def main() -> None:
    measures = {"order": word_order, "speed": speed, "labels": page_labels, "pictures": pictures}
    parser = argparse.ArgumentParser(description="Measure how PDFs are read.")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=measures)
    arguments = parser.parse_args()
    logging.getLogger("pypdf").setLevel(logging.ERROR)
    for name in [arguments.only] if arguments.only else measures:
        measures[name](arguments.data)
        print()


if __name__ == "__main__":
    main()
