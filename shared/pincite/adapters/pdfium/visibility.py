"""Which characters a reader cannot see: those that change no pixel, apart from a scan's OCR layer."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, groupby
from typing import NamedTuple

import pypdfium2.raw as raw

from pincite.adapters.pdfium.objects import Bounds, PageObjects
from pincite.adapters.pdfium.pixels import Pixels, inset
from pincite.adapters.pdfium.possibly_hidden import PossiblyHidden
from pincite.adapters.pdfium.text_page import TextPage
from pincite.adapters.pdfium.view import VisibleArea
from pincite.models.printed import Rect
from pincite.reading.geometry import area, around, holds, on_page

# In shades, of 255.
_FAINTEST_SEEN = 11
_FAINTEST_INK = 30
_DARK, _LIGHT = 80, 170
_PAPER_SPREAD = 24
# Shares.
_SMALLEST_SCAN = 0.5
"""The share of the page that a scan covers."""
_LEAST_PAPER = 0.4
"""The share of the pixels around a printed word that have one shade."""
_ALIGNED = 0.8
"""The share of an OCR layer's words that lie on ink."""
_LARGEST_OUTLINE = 4
"""A shape that outlines a letter has at most this many times its area. It may draw a few letters."""
_WORD = re.compile(r"\w\w|\d")
"""Anything shorter may be a speck or a line that OCR misread."""
# In points.
_SMALLEST_DISPLAY_LETTER = 14
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)

Painter = Callable[[Sequence[Rect]], Pixels]


class UnseenWord(NamedTuple):
    indexes: list[int]
    place: Rect
    is_blacked_out: bool = False


class Visibility:
    def __init__(
        self, view: VisibleArea, objects: PageObjects, annotations: Sequence[Bounds], paint: Painter
    ) -> None:
        self._view, self._objects = view, objects
        doubtful = PossiblyHidden(objects, annotations)
        self._covers = [view.display(*bounds) for bounds in doubtful.covers]
        texts = doubtful.texts | set(self._switched_off(doubtful.layers(), paint))
        self._places = self._on_page(sorted(texts))
        if self._places:
            self._pixels = paint(list(self._places.values()))
            painted = {text: at for text, at in self._places.items() if objects.modes[text] not in _UNPAINTED}
            self._added = self._pixels.additions(painted)

    def unseen(self, page: TextPage) -> list[UnseenWord]:
        if not self._places:
            return []
        words = list(self._words_that_add_nothing(page))
        return [
            word._replace(is_blacked_out=self._is_blacked_out(word.place))
            for word in self._not_in_pictures(words, page)
        ]

    def _on_page(self, texts: Sequence[int]) -> dict[int, Rect]:
        view = self._view
        places = {text: view.display(*self._objects.bounds(text)) for text in texts}
        return {text: place for text, place in places.items() if on_page(place, view.width, view.height)}

    def _switched_off(self, layers: Sequence[Sequence[int]], paint: Painter) -> Iterator[int]:
        """The texts of each layer whose largest one is not drawn."""
        samples = [(self._on_page(layer), layer) for layer in layers]
        largest = [
            (max(places.items(), key=lambda each: area(each[1])), layer)
            for places, layer in samples
            if places
        ]
        if not largest:
            return
        places = dict(sample for sample, _ in largest)
        pixels = paint(list(places.values()))
        added = pixels.additions(places)
        for (text, place), layer in largest:
            if pixels.shades(place, added[text])[1] < _FAINTEST_SEEN:
                yield from layer

    def _words_that_add_nothing(self, page: TextPage) -> Iterator[UnseenWord]:
        doubtful: dict[int | None, int] = {self._objects.addresses[text]: text for text in self._places}
        owners = [doubtful.get(address) for address in page.owners]
        for (text, is_space), group in groupby(
            range(len(owners)), lambda index: (owners[index], page.text[index].isspace())
        ):
            if text is None or is_space:
                continue
            indexes = list(group)
            seen = [self._is_seen(page, index, text) for index in indexes]
            if False not in seen:
                continue
            if True not in seen:  # a glyph that draws nothing is then hidden with the rest of its word
                seen = [False] * len(seen)
            for state, pairs in groupby(zip(indexes, seen, strict=True), lambda pair: pair[1]):
                run = [index for index, _ in pairs]
                # One letter missing from a word is more likely a box that is out of place.
                is_slip = len(run) == 1 < len(indexes) and not page.text[run[0]].isdigit()
                if state is False and not is_slip:
                    yield UnseenWord(run, around([page.line_box(index) for index in run]))

    def _is_seen(self, page: TextPage, index: int, text: int) -> bool | None:
        """None if there is nothing to draw, as when this machine lacks the font."""
        if text not in self._added:
            return False
        glyph = page.glyph_box(index)
        if not area(glyph) > 0:
            return None
        if self._is_outlined(glyph):
            return True
        if page.text[index].isascii() and page.text[index].isalnum():
            glyph = inset(glyph, 0, 0.25)  # a tail that shows under a box cannot be read
        return self._pixels.shades(glyph, self._added[text])[1] >= _FAINTEST_SEEN

    def _is_outlined(self, glyph: Rect) -> bool:
        """A display letter may be drawn again over itself, as a shape."""
        if glyph.bottom - glyph.top < _SMALLEST_DISPLAY_LETTER:
            return False
        darkest, lightest = self._pixels.shades(inset(glyph, 0.1, 0.1))
        return lightest - darkest > _FAINTEST_INK and any(
            holds(cover, glyph) and area(cover) < _LARGEST_OUTLINE * area(glyph) for cover in self._covers
        )

    def _not_in_pictures(self, words: list[UnseenWord], page: TextPage) -> list[UnseenWord]:
        """Drops from `words` those that a scan or outlined letters show, though their text is not drawn."""
        view = self._view
        images = [
            view.display(*each.bounds) for each in self._objects.drawn if each.kind == raw.FPDF_PAGEOBJ_IMAGE
        ]
        on_images = [any(holds(image, word.place) for image in images) for word in words]
        layer = [word for word, is_on in zip(words, on_images, strict=True) if is_on]
        is_scan = sum(map(area, images)) > _SMALLEST_SCAN * view.width * view.height and 2 * sum(
            len(word.indexes) for word in layer
        ) > len("".join(page.text.split()))
        if not is_scan or self._lies_under_a_photograph(layer, page):
            return self._not_on_print(words)
        inked = [self._has_ink(inset(word.place, -0.2, -1)) for word in layer]
        is_aligned = sum(inked) >= _ALIGNED * len(layer)
        printed_lines = {round(word.place.bottom) for word in compress(layer, inked)}
        # With a few words on ink, the layer may only be out of place.
        is_in_doubt = 0 < 2 * sum(inked) < len(layer)
        lost = [
            word
            for word, has_ink in zip(layer, inked, strict=True)
            if _WORD.search(page.text, word.indexes[0], word.indexes[-1] + 1)
            and (
                (is_aligned and not has_ink)
                or not (is_in_doubt or round(word.place.bottom) in printed_lines)
                or self._is_blotted(word.place)
            )
        ]
        return lost + self._not_on_print(
            [word for word, is_on in zip(words, on_images, strict=True) if not is_on]
        )

    def _lies_under_a_photograph(self, layer: list[UnseenWord], page: TextPage) -> bool:
        """Unpainted words on a scanned photograph are its OCR layer, but painted ones were covered by it."""
        objects = self._objects
        is_painted = (
            objects.modes[objects.addresses.index(page.owners[layer[0].indexes[0]] or 0)] not in _UNPAINTED
        )
        return is_painted and not self._is_paper(around([word.place for word in layer]))

    def _not_on_print(self, words: list[UnseenWord]) -> list[UnseenWord]:
        """The words that lie on no ink. Whole lines are judged: one word may lie on a mark by chance."""
        lost = []
        for _, group in groupby(words, lambda word: round(word.place.bottom)):
            line = list(group)
            inked = [self._has_ink(inset(word.place, 0.1, 0.25)) for word in line]
            if 2 * sum(inked) > len(line) and self._is_paper(around([word.place for word in line])):
                line = [word for word in line if self._is_blotted(word.place)]
            lost += line
        return lost

    def _has_ink(self, place: Rect) -> bool:
        return self._pixels.shades(place, self._pixels.corners)[1] >= _FAINTEST_INK

    def _is_paper(self, place: Rect) -> bool:
        """Whether the place is mostly one shade, unlike a photograph."""
        counts = self._pixels.within(self._pixels.ground, place).histogram()
        usual = max(range(len(counts)), key=counts.__getitem__)
        return sum(counts[max(usual - _PAPER_SPREAD, 0) : usual + _PAPER_SPREAD]) >= _LEAST_PAPER * sum(
            counts
        )

    def _is_blotted(self, place: Rect) -> bool:
        """Whether the place is blacked out, or covered by a plain shape."""
        darkest, lightest = self._pixels.shades(inset(place, 0.15, 0.3))
        return lightest - darkest < _FAINTEST_INK and (
            self._is_blacked_out(place) or any(holds(cover, place) for cover in self._covers)
        )

    def _is_blacked_out(self, place: Rect) -> bool:
        """Whether the place lies in a plain dark bar with light paper at both ends, and above or below."""
        shades, reach = self._pixels.shades, 2 * (place.bottom - place.top)
        core = inset(place, 0.15, 0.3)
        darkest, lightest = shades(core)
        around_it = (
            core._replace(left=0),
            core._replace(right=self._view.width - 1),
            core._replace(top=core.top - reach, bottom=core.bottom + reach),
        )
        return lightest < min(_DARK, darkest + _FAINTEST_INK) and all(
            shades(each)[1] > _LIGHT for each in around_it
        )
