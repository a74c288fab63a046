"""`look`: pages, or a region of one, as pictures."""

from itertools import groupby

from pincite.citations.evidence.exhibits import View
from pincite.errors import InvalidRequestError
from pincite.locations.locate import format_reference, locate
from pincite.models.citations import Citation
from pincite.models.pages import Box
from pincite.ports.models import PIXELS_PER_TOKEN, Picture
from pincite.toolbox.arguments import Look
from pincite.toolbox.desk import Desk, Output, Room, Stretch
from pincite.toolbox.documents import OpenDocument
from pincite.toolbox.rendering import SHARP_SIDE, WHOLE_PAGE, Original, Region, picture_of, survey_of

_MOST_SHARP, _PAGES_IN_A_SURVEY = 4, 6


def look(desk: Desk, asked: Look, room: Room) -> Output:
    document = desk.document(asked.document)
    pages, region = list(filter(document.has_image, document.pages_named(asked.named))), _region(asked)
    if not pages:
        raise InvalidRequestError(f"{document.name} has no pages to look at: read it.")
    is_survey = len(pages) > _MOST_SHARP
    if is_survey and region != WHOLE_PAGE:
        raise InvalidRequestError(f"A region takes at most {_MOST_SHARP} pages.")
    size, original = _PAGES_IN_A_SURVEY if is_survey else 1, _original(document)
    pictures, seen, tokens = list[Picture](), list[int](), room.tokens
    by_file = [tuple(own) for _, own in groupby(pages, document.map.attachment_at)]
    for group in [own[at : at + size] for own in by_file for at in range(0, len(own), size)][: room.pictures]:
        picture = (
            survey_of(original, group) if is_survey else picture_of(original, group[0], region, SHARP_SIDE)
        )
        tokens -= picture.width * picture.height // PIXELS_PER_TOKEN
        if tokens < 0 or sum(len(each.png) for each in (*pictures, picture)) > room.picture_bytes:
            break
        pictures.append(picture)
        seen += group
    if not pictures:
        raise InvalidRequestError("There is no room for more pictures in this answer.")
    views = [View(_citation(document, each, region), is_survey) for each in seen]
    notes = [f"Still to be seen: {document.in_words(pages[len(seen) :])}."] * (len(seen) < len(pages))
    what = f"{'part of ' * (region != WHOLE_PAGE)}{document.in_words(seen)} of {document.name}"
    stretch = Stretch(
        document, f"the pictures of {document.in_words(pages)} of {document.name}", pictured=pages
    )
    return Output(f"Looking at {what}", notes, views, pictures, stretch if len(pages) > 1 else None)


def picture_for(desk: Desk, view: View, side: int) -> Picture:
    box = view.citation.boxes[0]
    region = (box.left, box.top, box.right, box.bottom)
    return picture_of(_original(desk.holder_of(view.citation)), box.page_number, region, side)


def _original(document: OpenDocument) -> Original:
    return Original(document.scope.services, document.name, document.files)


def _region(asked: Look) -> Region:
    left, top, right, bottom = asked.region or WHOLE_PAGE
    if left >= right or top >= bottom:
        raise InvalidRequestError("A region is left, top, right and bottom, from the page's top left.")
    return left, top, right, bottom


def _citation(document: OpenDocument, page: int, region: Region) -> Citation:
    """It quotes nothing, so its span is the empty one at the page's start."""
    (sheet,) = document.files.sheets(page - 1, page)
    start, (left, top, right, bottom) = sheet.start_position, region
    bare = sheet.model_copy(update={"end_position": start + 1, "regions": [], "margin_lines": []})
    location = locate(start, start + 1, document.map.model_copy(update={"sections": []}), [bare])
    return Citation(
        **dict(location) | {"end_position": start},
        number=0,
        kind="picture",
        document_id=document.id,
        version=document.files.version,
        filename=document.name,
        reference=format_reference(document.name, location),
        quote="",
        boxes=[Box(page_number=page, left=left, top=top, right=right, bottom=bottom)],
        relevance=0,
    )
