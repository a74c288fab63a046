"""Discovery, search by product, and how linking grows.

python -m benchmarks.products --data DIR
python -m benchmarks.products --others DIR/mmlongbench/pdfs
python -m benchmarks.products --scale
"""

import argparse
import gc
import json
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from pincite import Pincite
from pincite.models.chunks import Chunk
from pincite.products.links import link_products
from pincite.products.names import is_named, name_key
from pincite.products.rows import PlacedProduct
from pincite.records.products.items import ProductItems

CHUNKS_PER_PAGE = 4


def measure_catalogues(data: Path) -> None:
    labelled = defaultdict(list)
    for line in (data / "catalogues/products.jsonl").read_text().splitlines():
        row = json.loads(line)
        labelled[row["document"]].append({"name": row["product"], "pages": row["pages"]})
    print(
        "| Catalogue | Products | Found | Right name and first page | Own page first: `--product` | named |"
    )
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as home, Pincite(home, model="extractive", ocr="off") as library:
        library.add([data / "catalogues/pdfs" / document for document in labelled])
        for document, rows in labelled.items():
            found = library.products.discover(document)
            right = count_right(rows, found)
            library.products.set(document, rows)
            told = sum(leads(library, row, "specifications", row["name"]) for row in rows)
            named = sum(leads(library, row, f"{row['name']} specifications", None) for row in rows)
            print(f"| {document} | {len(rows)} | {len(found)} | {right} | {told} | {named} |")


def measure_others(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as home, Pincite(home, model="extractive", ocr="off") as library:
        documents = [document for document in library.add(folder) if not document.failure]
        counts = {document.name: len(library.products.discover(document.id)) for document in documents}
    wrong = ", ".join(f"{name} ({count})" for name, count in counts.items() if count)
    print("| Documents | With no product found | The others |\n|---|---|---|")
    print(f"| {len(counts)} | {list(counts.values()).count(0)} | {wrong} |")


def count_right(rows, found) -> int:
    """Each found product counts for one label at most. Its name must hold the label's."""
    left = sorted(found, key=lambda product: len(name_key(product.name)))
    for row in rows:
        same = [p for p in left if p.pages[0] == row["pages"][0] and is_named(row["name"], p.name)]
        if same:
            left.remove(same[0])
    return len(found) - len(left)


def leads(library, row, query, product) -> bool:
    sources = library.search(query, k=1, product=product)
    document_id = library.products.show(row["name"]).document_id
    return any(s.document_id == document_id and s.page_number in row["pages"] for s in sources)


def made_catalogue(product_count: int, chunk_count: int):
    """Chunks of about 1,000 characters, each naming a product at random."""
    chance = random.Random(product_count)
    vocabulary = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(2000)]
    pages = [1 + n * (chunk_count // CHUNKS_PER_PAGE) // product_count for n in range(product_count)]
    products = [
        PlacedProduct(str(n), f"{chance.choice(vocabulary)} {n}", [f"SKU-{n}"], [(page, page)])
        for n, page in enumerate(pages)
    ]
    chunks = [
        Chunk.model_construct(
            content=" ".join([*chance.choices(vocabulary, k=140), chance.choice(products).name]),
            page_number=1 + index // CHUNKS_PER_PAGE,
        )
        for index in range(chunk_count)
    ]
    return products, chunks


def measure_scale() -> None:
    print("| Products | Chunks | Links | CPU seconds to link and store | Times the first |")
    print("|---|---|---|---|---|")
    first = None
    for product_count, chunk_count in ((500, 2_000), (5_000, 20_000)):
        products, chunks = made_catalogue(product_count, chunk_count)
        timings = []
        for _ in range(3):
            with tempfile.TemporaryDirectory() as home, Pincite(home) as library:
                gc.collect()
                started = time.process_time()
                links = link_products(products, chunks, library.services.settings.max_links)
                ProductItems(library.services.catalog, "made", 1).save_link_set(products, links, chunk_count)
                timings.append(time.process_time() - started)
        seconds, count = min(timings), sum(run.stop - run.first for runs in links for run in runs)
        first = first or seconds
        print(f"| {product_count:,} | {chunk_count:,} | {count:,} | {seconds:.2f} | {seconds / first:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("--data", type=Path, help="The folder that holds catalogues/.")
    task.add_argument("--others", type=Path, help="A folder of PDFs that are not catalogues.")
    task.add_argument("--scale", action="store_true", help="Time linking at two sizes.")
    arguments = parser.parse_args()
    if arguments.scale:
        measure_scale()
    elif arguments.others:
        measure_others(arguments.others)
    else:
        measure_catalogues(arguments.data)
