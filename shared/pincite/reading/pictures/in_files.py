"""Puts the words that OCR read in a file's pictures into its text, where the reader marked them."""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate, count
from typing import NamedTuple

from pincite.models.pages import DocumentText, Region, Run
from pincite.models.pictures import StoredPicture
from pincite.models.printed import PictureText, Print
from pincite.reading.joining import SpanJoiner
from pincite.reading.pictures.laying_out import picture_blocks
from pincite.reading.writing import PageWriter

_MARK = "\n\n"
"""What a picture leaves in a reader's text: the gap that follows every block."""


class KeptPicture(NamedTuple):
    stored: StoredPicture
    text: PictureText | None = None


def fill_in_pictures(document: DocumentText, kept: Mapping[int, KeptPicture]) -> None:
    """`kept` has each picture by the position of its mark. The marks of other pictures are removed."""
    numbers = dict(zip(sorted(kept), count(1)))
    places, growths = list[int](), [0]
    shift = added_lines = 0
    for page in document.pages:
        old, offset, done = page.text, page.start_position, 0
        pieces, regions = list[str](), list[Region]()
        page.start_position += shift
        for region in page.regions:
            place = region.start_position
            region.start_position, region.end_position = place + shift, region.end_position + shift
            if not region.source:
                regions.append(region)
                continue
            text = ""
            if picture := kept.get(place):
                text, own, runs = _written(picture, region, f"picture {numbers[place]}")
                regions += own
                page.runs += runs
            if not (text or page.page_number) and old[done:] == _MARK and not any(pieces):
                text = _MARK  # only a page may be empty
            pieces += old[done : place - offset], text
            done = place - offset + len(_MARK)
            places.append(place)
            growths.append(len(text) - len(_MARK))
            shift += growths[-1]
        page.text, page.regions = "".join([*pieces, old[done:]]), regions
        page.end_position += shift
        if page.line_number:
            page.line_number += added_lines
            added_lines += page.text.count("\n") - old.count("\n")
    shifts = list(accumulate(growths))
    for section in document.map.sections:
        section.start_position += shifts[bisect_left(places, section.start_position)]
    document.map.page_ends = [page.end_position for page in document.pages]


def _written(picture: KeptPicture, mark: Region, detail: str) -> tuple[str, list[Region], list[Run]]:
    """A picture's text, regions and runs. The runs are placed in fractions of the picture."""
    caption = mark.source.caption if mark.source else ""
    text, regions, runs = "", [mark], list[Run]()
    if found := picture.text:
        printed = Print(found.box.right, found.box.bottom, found.spans, [], [], [])
        writer = PageWriter(1, printed, mark.start_position, SpanJoiner(found.spans))
        text = writer.write(picture_blocks(found, printed.width, printed.height), count(1)) + "\n"
        regions, runs = writer.regions, writer.runs
    for region in regions:
        region.box, region.source, region.picture, region.detail = None, None, picture.stored, detail
    for table in [region.table for region in regions if region.table][:1]:
        table.caption = f"{caption} {table.caption}".strip()
    return text, regions, runs
