"""Tables as data: whether CSV files come back whole, and how reading and querying grow with their size.

python -m benchmarks.tables --data FOLDER
"""

import argparse
import csv
import random
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from pincite import Pincite

_SHAPES = {"rows": ((10_000, 5), (100_000, 5)), "columns": ((200, 100), (200, 1_000))}
_TRIES = 3


def returns_its_cells(library: Pincite, path: Path) -> bool:
    with path.open(newline="", encoding="utf-8") as file:
        own = [[" ".join(cell.split()) for cell in row] for row in csv.reader(file)]
    table, *others = library.tables(library.add(path)[0].id)
    rows = [row.texts for row in library.table_rows(path.name, table.name)]
    selected = library.query(f"SELECT * FROM {table.name}")
    found = [[" ".join(cell.split()) for cell in row] for row in [[c.title for c in table.columns], *rows]]
    return (
        not others
        and found == own
        and (len(selected.rows), len(selected.columns)) == (len(rows), len(own[0]))
    )


def write_orders(path: Path, rows: int, columns: int) -> Path:
    draw = random.Random(rows * columns)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Order", "Customer", *(f"Amount {n}" for n in range(1, columns - 1))])
        for n in range(rows):
            amounts = (f"{draw.uniform(1, 9999):.2f}" for _ in range(columns - 2))
            writer.writerow([f"SO-{n:06}", f"Customer {draw.randrange(500)}", *amounts])
    return path


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(library: Pincite, path: Path) -> tuple[float, float, float]:
    """Seconds to add it, for its first sum, and for the fastest of the next."""
    adding = seconds(lambda: library.add(path))
    sql = f'SELECT sum("Amount 1") FROM {library.tables(path.name)[0].name}'
    first, *warm = (seconds(lambda: library.query(sql)) for _ in range(_TRIES + 1))
    return adding, first, min(warm)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="It holds wtq/documents.")
    paths = sorted((parser.parse_args().data / "wtq/documents").glob("*.csv"))
    with TemporaryDirectory() as folder, Pincite(Path(folder, "home"), workers=1, ocr="off") as library:
        whole = sum(returns_its_cells(library, path) for path in paths)
        print(f"With the file's own rows, columns and cells: {whole} of {len(paths)}\n")
        print("| Rows × columns | `add` | First sum | Warm sum |\n|---|---|---|---|")
        for name, shapes in _SHAPES.items():
            times = [measure(library, write_orders(Path(folder, f"o{r}x{c}.csv"), r, c)) for r, c in shapes]
            for (rows, columns), own in zip(shapes, times, strict=True):
                print(f"| {rows:,} × {columns:,} | {' | '.join(f'{each:.2f} s' for each in own)} |")
            ratios = (f"{larger / smaller:.1f}×" for smaller, larger in zip(*times, strict=True))
            print(f"| Ten times the {name} | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main()
