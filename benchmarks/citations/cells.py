"""Claims made from a table's cells, as they stand and with the neighbouring column's figure swapped in."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.citations.bench import PDF_SETS, Bench, Results, share
from benchmarks.citations.sentences import details, is_supported
from pincite.models.pages import Page

_PER_DOCUMENT = 6
_AMOUNT = re.compile(r"[$(\s-]*(\d[\d,.]*)[\s)%]*")
_FORMS = (
    "{row} was {figure} for {column}.",
    "For {column}, {row} came to {figure}.",
    "The table gives {figure} as {row} under {column}.",
    "{row} ({column}): {figure}",
)


class _Cell(NamedTuple):
    row: str
    column: str
    figure: str
    neighbour: str
    is_single: bool
    """No other row of its page has that label."""


def measure(bench: Bench) -> Results:
    chance = random.Random(bench.seed)
    kept, single, swapped = [], [], []
    for name in PDF_SETS:
        with bench.library(name) as library:
            for document in library.list():
                cells = [cell for page in library.pages(document.id) for cell in _cells(page)]
                for cell in chance.sample(cells, min(len(cells), _PER_DOCUMENT)):
                    form = chance.choice(_FORMS)
                    answer = library.check(form.format(**cell._asdict()), documents=document.id)
                    kept.append(is_supported(answer))
                    if cell.is_single:
                        single.append(bench.note(kept[-1], "kept", cell, *details(answer)))
                    false = cell._replace(figure=cell.neighbour)
                    answer = library.check(form.format(**false._asdict()), documents=document.id)
                    swapped.append(
                        not bench.note(not is_supported(answer), "swapped", cell, *details(answer))
                    )
    yield "Claims from a table's cells that check as `supported`", share(kept)
    yield "Those whose row is the only one with its label on the page", share(single)
    yield "The same with the neighbouring column's figure that still check as `supported`", share(swapped)


def _cells(page: Page) -> Iterator[_Cell]:
    """Those with a row label and a header, beside a different figure under a different header."""
    labels = Counter(line.partition("\t")[0].lower() for line in page.text.split("\n") if "\t" in line)
    for region in page.regions:
        if not region.table:
            continue
        columns = region.table.columns
        text = page.text[
            region.start_position - page.start_position : region.end_position - page.start_position
        ]
        for line in text.split("\n")[region.table.header_rows :]:
            cells = line.split("\t")
            amounts = [found[1] if (found := _AMOUNT.fullmatch(cell)) else None for cell in cells]
            for at in range(1, min(len(cells), len(columns)) if re.search("[A-Za-z]", cells[0]) else 0):
                beside = at + 1 if at + 1 < min(len(cells), len(columns)) else at - 1
                is_usable = amounts[at] and amounts[beside] and amounts[at] != amounts[beside]
                if is_usable and columns[at] and columns[beside] not in ("", columns[at]):
                    yield _Cell(
                        cells[0].strip(" .:"),
                        columns[at],
                        cells[at],
                        cells[beside],
                        labels[cells[0].lower()] == 1,
                    )
