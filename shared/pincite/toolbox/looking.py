"""`look`: pages, the pictures in a file that has no page images, or a region of either."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from typing import NamedTuple

from pincite.citations.evidence.non_text import ShownImage
from pincite.errors import InvalidRequestError
from pincite.locations.locate import format_reference, locate
from pincite.models.chunks import Location
from pincite.models.citations import Citation
from pincite.models.pages import Box, StoredPage
from pincite.models.pictures import PictureBox
from pincite.ports.models import PIXELS_PER_TOKEN, Picture
from pincite.text.listing import first_few
from pincite.toolbox.arguments import LookArguments
from pincite.toolbox.documents import ScopedDocument
from pincite.toolbox.rendering import (
    GLANCE_SIDE,
    SHARP_SIDE,
    WHOLE_PAGE,
    Original,
    Region,
    picture_of,
    stored_picture,
    survey_of,
)
from pincite.toolbox.workspace import Output, Stretch, ToolBudget, Workspace

_MOST_SHARP, _PAGES_IN_A_SURVEY = 4, 6
_MOST_NAMED = 12


class _PendingImage(NamedTuple):
    """One image for the model, not drawn yet."""

    draw: Callable[[], Picture]
    pages: tuple[int, ...] = ()
    picture: Citation | None = None
    """Set instead of `pages` for a picture within a file."""


def look(workspace: Workspace, asked: LookArguments, budget: ToolBudget) -> Output:
    document, region = workspace.document(asked.document), _region(asked)
    named = document.pages_named(asked.named)
    pages = [] if asked.picture else list(filter(document.has_image, named))
    pictures = list(_pictures(document, named, asked.picture, region))
    if not (pages or pictures):
        what = f"picture {asked.picture}" if asked.picture else "pages or pictures"
        raise InvalidRequestError(
            f"{document.name} has no {what} to look at{' there' * bool(asked.named)}: read it."
        )
    is_survey = len(pages) + len(pictures) > _MOST_SHARP
    if is_survey and region != WHOLE_PAGE:
        raise InvalidRequestError(f"A region takes at most {_MOST_SHARP} pages or pictures.")
    side = GLANCE_SIDE if is_survey else SHARP_SIDE
    to_draw = [
        *_of_pages(document, pages, region, is_survey),
        *(_PendingImage(partial(_drawn, document, each, side), picture=each) for each in pictures),
    ]
    images = _as_many_as_fit(to_draw, budget)
    seen = [page for pending in to_draw[: len(images)] for page in pending.pages]
    shown = [pending.picture for pending in to_draw[: len(images)] if pending.picture]
    views = [ShownImage(each, is_survey) for each in (*(_of_page(document, n, region) for n in seen), *shown)]
    rest = _in_words(document, pages[len(seen) :], pictures[len(shown) :])
    what = f"{'part of ' * (region != WHOLE_PAGE)}{_in_words(document, seen, shown)} of {document.name}"
    stretch = Stretch(
        document, f"the pictures of {document.in_words(pages)} of {document.name}", pictured=pages
    )
    notes = [f"Still to be seen: {rest}."] * bool(rest)
    return Output(f"Looking at {what}", notes, views, images, stretch if len(pages) > 1 else None)


def picture_for(workspace: Workspace, view: ShownImage, side: int) -> Picture:
    return _drawn(workspace.holder_of(view.citation), view.citation, side)


def _drawn(document: ScopedDocument, citation: Citation, side: int) -> Picture:
    box = citation.region
    region = (box.left, box.top, box.right, box.bottom)
    if isinstance(box, PictureBox):
        return stored_picture(document.files, box.picture, region, side)
    return picture_of(_original(document), box.page_number, region, side)


def _of_pages(
    document: ScopedDocument, pages: Sequence[int], region: Region, is_survey: bool
) -> Iterator[_PendingImage]:
    original = _original(document)
    for _, own in groupby(pages, document.map.attachment_at):
        while group := tuple(islice(own, _PAGES_IN_A_SURVEY if is_survey else 1)):
            if is_survey:
                yield _PendingImage(partial(survey_of, original, group), group)
            else:
                yield _PendingImage(partial(picture_of, original, group[0], region, SHARP_SIDE), group)


def _pictures(
    document: ScopedDocument, pages: Sequence[int], number: int | None, region: Region
) -> Iterator[Citation]:
    """Yields each picture once, however often the file shows it."""
    seen, (left, top, right, bottom) = set[str](), region
    for _, page in document.load_pages([each for each in pages if not document.has_image(each)]):
        for each in page.regions:
            if (
                each.picture
                and each.picture.id not in seen
                and (not number or each.detail == f"picture {number}")
            ):
                seen.add(each.picture.id)
                box = PictureBox(picture=each.picture.id, left=left, top=top, right=right, bottom=bottom)
                # A picture without text is located at the character before it, to get the right section.
                start = max(
                    each.start_position - (each.start_position == each.end_position), page.start_position
                )
                whole = each.model_copy(update={"start_position": start, "end_position": start + 1})
                bare = _bare(page, start).model_copy(update={"regions": [whole], "line_number": None})
                location = locate(start, start + 1, document.map, [bare])
                yield _citation(document, location).model_copy(update={"picture_boxes": [box]})


def _as_many_as_fit(to_draw: Sequence[_PendingImage], budget: ToolBudget) -> list[Picture]:
    images, tokens = list[Picture](), budget.tokens
    for pending in to_draw[: budget.pictures]:
        image = pending.draw()
        tokens -= image.width * image.height // PIXELS_PER_TOKEN
        if tokens < 0 or sum(len(each.png) for each in (*images, image)) > budget.picture_bytes:
            break
        images.append(image)
    if not images:
        raise InvalidRequestError("There is no room for more pictures in this answer.")
    return images


def _in_words(document: ScopedDocument, pages: Sequence[int], pictures: Sequence[Citation]) -> str:
    names = [document.in_words(pages)] * bool(pages) + [each.detail or "" for each in pictures]
    return first_few(names, _MOST_NAMED)


def _original(document: ScopedDocument) -> Original:
    return Original(document.scope.services, document.name, document.files)


def _region(asked: LookArguments) -> Region:
    left, top, right, bottom = asked.region or WHOLE_PAGE
    if left >= right or top >= bottom:
        raise InvalidRequestError("A region is left, top, right and bottom, from the page's top left.")
    return left, top, right, bottom


def _of_page(document: ScopedDocument, page: int, region: Region) -> Citation:
    (stored,) = document.files.pages(page - 1, page)
    start, (left, top, right, bottom) = stored.start_position, region
    location = locate(
        start, start + 1, document.map.model_copy(update={"sections": []}), [_bare(stored, start)]
    )
    box = Box(page_number=page, left=left, top=top, right=right, bottom=bottom)
    return _citation(document, location).model_copy(update={"boxes": [box]})


def _bare(page: StoredPage, start: int) -> StoredPage:
    """A copy of the page with one character at `start`, so that even an empty page can be located."""
    return page.model_copy(update={"end_position": start + 1, "regions": [], "margin_lines": []})


def _citation(document: ScopedDocument, location: Location) -> Citation:
    """A picture's citation quotes nothing, so its span is empty."""
    return Citation(
        **dict(location) | {"end_position": location.start_position},
        number=0,
        kind="picture",
        document_id=document.id,
        version=document.files.version,
        filename=document.name,
        reference=format_reference(document.name, location),
        quote="",
        relevance=0,
    )
