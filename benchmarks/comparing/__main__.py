"""Comparing: seeded edits of real documents, read by the real readers; and the time for real pairs.

python -m benchmarks.comparing --data FOLDER [--only edits|speed] [--seed N] [--keep FOLDER] [--show]
"""

import argparse
import csv
import random
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2

from benchmarks.comparing.drafts import Draft, Editor, Rows, Seeded, copy_of, draft_of, whole_sentences
from benchmarks.comparing.scoring import score
from benchmarks.comparing.writers import WRITERS, printable
from pincite import Pincite

_PAGES, _EACH_KIND = 25, 4
_AS_PUBLISHED = "published PDF"
_FORMATS = (("pdf", "pdf"), ("docx", "docx"), ("md", "md"), ("docx", "pdf"), (_AS_PUBLISHED, "docx"))
_REAL_PAIRS = (
    ("BESTBUY_2017", "BESTBUY_2019"),
    ("BESTBUY_2019", "BESTBUY_2023"),
    ("MGMRESORTS_2018", "MGMRESORTS_2022"),
)
Case = tuple[str, Path, Path, list[Seeded]]


def some_pages(source: Path, path: Path, draw: random.Random) -> Path:
    whole, part = pypdfium2.PdfDocument(source), pypdfium2.PdfDocument.new()
    first = draw.randrange(max(len(whole) - _PAGES, 0) + 1)
    part.import_pages(whole, list(range(first, min(first + _PAGES, len(whole)))))
    if not path.exists():
        part.save(path)
    return path


def written(draft: Draft, path: Path, is_new: bool, has_clauses: bool = False) -> Path:
    """Under a name that tells its content, so that a kept one is not written and read again."""
    path = path.with_stem(f"{path.stem}-{zlib.crc32(repr(draft).encode()):08x}")
    if not path.exists():
        WRITERS[path.suffix[1:]](draft, path, is_new, has_clauses)
    return path


def prose_cases(library: Pincite, data: Path, folder: Path, seed: int) -> Iterator[Case]:
    sources = sorted([*data.glob("financebench/pdfs/*.pdf"), *data.glob("mmlongbench/pdfs/*.pdf")])
    parts = [
        some_pages(each, folder / f"{seed}-{at}-{each.stem[:20]}.pdf", random.Random(f"{seed} {each.name}"))
        for at, each in enumerate(sources)
    ]
    parts = [each for each in parts if library.add(each)[0].status == "ready"]
    drafts = [draft_of(library.pages(each.name)) for each in parts]
    for at, (part, draft) in enumerate(zip(parts, drafts, strict=True)):
        foreign = [sentence for _, sentence in whole_sentences(printable(drafts[at - len(drafts) // 2]))]
        for number, (old, new) in enumerate(_FORMATS):
            base, has_clauses = (draft, False) if old == _AS_PUBLISHED else (printable(draft), bool(at % 2))
            edited = copy_of(base)
            edits = Editor(edited, foreign, random.Random(f"{part.name} {number}")).edit(_EACH_KIND)
            name = folder / f"{part.stem.replace('.', '_')}-{number}"
            first = (
                part if old == _AS_PUBLISHED else written(base, Path(f"{name}-old.{old}"), False, has_clauses)
            )
            yield (
                f"{old} → {new}",
                first,
                written(edited, Path(f"{name}-new.{new}"), True, has_clauses),
                edits,
            )


def table_cases(data: Path, folder: Path, seed: int) -> Iterator[Case]:
    for source in sorted(data.glob("wtq/documents/*.csv")):
        with source.open(newline="", encoding="utf-8") as file:
            draft: Draft = [Rows([[" ".join(cell.split()) for cell in row] for row in csv.reader(file)], 1)]
        edits = Editor(draft, [], random.Random(f"{seed} {source.name}")).edit(_EACH_KIND)
        yield "csv → sorted xlsx", source, written(draft, folder / f"{seed}-{source.stem}.xlsx", True), edits


def measure_edits(library: Pincite, data: Path, folder: Path, seed: int, shows: bool) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for formats, old, new, edits in (
        *prose_cases(library, data, folder, seed),
        *table_cases(data, folder, seed),
    ):
        library.add([old, new])
        changes = library.compare(old.name, new.name).changes
        result = score(edits, changes)
        counts = {name: len(each) for name, each in result._asdict().items()}
        counts |= {
            "edits": len(edits),
            "changes": len(changes),
            "figures": sum(bool(e.figure) for e in edits),
        }
        for name in (formats, "All"):
            totals[name].update(counts, pairs=1)
        for name, faults in result._asdict().items() if shows else ():
            for each in faults:
                sides = [getattr(side, "quote", side) for side in (each.before, each.after)]
                words = [(w.before, w.after) for w in getattr(each, "words", ())]
                print(f"{new.name} {name} {each.kind} {words}: {sides[0]!r} → {sides[1]!r}")
    print(
        "| Formats | Pairs | Edits | Recall | Of the right kind | Precision | Figures found |\n"
        + "|---" * 7
        + "|"
    )
    for name, n in sorted(totals.items(), key=lambda each: each[0] == "All"):
        found = n["edits"] - n["missed"]
        shares = (
            found / n["edits"],
            (found - n["of_another_kind"]) / n["edits"],
            1 - n["false"] / n["changes"],
        )
        figures = f"{n['figures'] - n['figures_missed']} of {n['figures']}"
        cells = (name, n["pairs"], f"{n['edits']:,}", *(f"{each:.3f}" for each in shares), figures)
        print(f"| {' | '.join(map(str, cells))} |")


def joined(sources: list[Path], path: Path, pages: int) -> Path:
    whole = pypdfium2.PdfDocument.new()
    for source in map(pypdfium2.PdfDocument, sources):
        if room := min(pages - len(whole), len(source)):
            whole.import_pages(source, list(range(room)))
    if not path.exists():
        whole.save(path)
    return path


def measure_speed(library: Pincite, data: Path, folder: Path) -> None:
    """The long pair is the short one ten times over, so that every sentence has nine twins to mislead it."""
    pairs = [[data / f"financebench/pdfs/{name}_10K.pdf" for name in pair] for pair in _REAL_PAIRS]
    short = [joined([each], folder / f"150-{each.name}", 150) for each in pairs[-1]]
    pairs += [short, [joined([each] * 10, folder / f"10x{each.name}", 1_500) for each in short]]
    print("| Pair | Pages | Changes | CPU seconds |\n|---|---|---|---|")
    for old, new in pairs:
        pages = " and ".join(str(library.add(each)[0].total_pages) for each in (old, new))
        start = time.process_time()
        count = len(library.compare(old.name, new.name).changes)
        print(f"| {old.stem} → {new.stem} | {pages} | {count:,} | {time.process_time() - start:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="It holds financebench, mmlongbench and wtq."
    )
    parser.add_argument("--only", choices=("edits", "speed"))
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="A folder in which the files and the home outlast the run.")
    parser.add_argument("--show", action="store_true", help="Print every miss and every false change.")
    asked = parser.parse_args()
    with TemporaryDirectory() as scratch:
        (folder := asked.keep or Path(scratch)).mkdir(exist_ok=True)
        with Pincite(folder / "home", workers=1, ocr="off") as library:
            if asked.only != "speed":
                measure_edits(library, asked.data, folder, asked.seed, asked.show)
            if asked.only != "edits":
                measure_speed(library, asked.data, folder)


if __name__ == "__main__":
    main()
