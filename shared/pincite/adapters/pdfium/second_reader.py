"""pypdf, for what PDFium cannot read. It tells where a line starts, so the line's length is an estimate."""

import math
from pathlib import Path
from typing import Any

from pypdf import PageObject, PdfReader, mult

from pincite.models.printed import Print, PrintedSpan
from pincite.reading.characters import clean_line
from pincite.reading.geometry import frame_size

_LETTER_WIDTH = 0.48


def open_file(path: str, password: str | None) -> PdfReader:
    reader = PdfReader(Path(path).open("rb"))  # noqa: SIM115 (given a path, pypdf loads the whole file)
    if reader.is_encrypted and not reader.decrypt(password or ""):
        reader.decrypt("")
    return reader


def read_page(page: PageObject) -> Print:
    crop, turn = page.cropbox, page.rotation // 90 % 4
    width, height = max(float(crop.width), 1), max(float(crop.height), 1)
    spans: list[PrintedSpan] = []

    def visit(text: str, page_matrix: Any, text_matrix: Any, _font: Any, font_size: float) -> None:
        _, _, slant, rise, x, y = mult(text_matrix, page_matrix)
        size = abs(font_size) * math.hypot(slant, rise) or 10
        left, baseline = min(max(x - crop.left, 0), width - 1), crop.top - y
        for line in filter(None, map(clean_line, text.splitlines())):
            right = min(left + len(line) * size * _LETTER_WIDTH, width)
            spans.append(
                PrintedSpan(line, left, baseline - 0.8 * size, right, baseline + 0.2 * size, size, turn=turn)
            )
            baseline += 1.2 * size

    page.extract_text(visitor_text=visit)
    finite = [span for span in spans if math.isfinite(span.left + span.top + span.size)]
    return Print(*frame_size(turn, width, height), finite, [], [], [])
