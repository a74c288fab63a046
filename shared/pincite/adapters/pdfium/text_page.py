"""PDFium's characters of one page, with their boxes and fonts."""

import ctypes
import math
import re
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from pincite.adapters.pdfium.calls import Records, as_argument, call_each, unchecked
from pincite.adapters.pdfium.frames import Frame
from pincite.adapters.pdfium.glyphs import WIDEST_KERNING, Glyph
from pincite.adapters.pdfium.view import VisibleArea
from pincite.models.printed import BOLD, ITALIC, PLAIN, Rect
from pincite.reading.characters import UNMAPPED_SIGN
from pincite.reading.geometry import frame_size, on_page, to_frame

JOINER = "\u2060"
"""Replaces a character that should not be there, without splitting its word. It is dropped later."""

_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|medi(?!um)|[-,]bd|bx|cmb\d|hei|-w[6-9]", re.IGNORECASE)
_PLAIN_NAME = re.compile(rb"regu|roman|light|book|normal|arial|helvetica|times|calibri", re.IGNORECASE)
_ITALIC_NAME = re.compile(rb"ital|obli|[-,]it\b|(?:cm|sf)ti", re.IGNORECASE)
_FORCE_BOLD = 1 << 18
_ITALIC = 1 << 6
_FIRST_CJK = "\u2e80"
# In ems.
_TOUCHING = 0.05
_DASH_HEIGHTS = 0.15, 0.5
_SHORTEST_DASH, _THICKEST_DASH = 0.2, 0.14

_loose_box = unchecked(raw.FPDFText_GetLooseCharBox, None)
_tight_box = unchecked(raw.FPDFText_GetCharBox)
_owner = unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)
_is_generated = unchecked(raw.FPDFText_IsGenerated)
_fill_colour = unchecked(raw.FPDFText_GetFillColor)
_unicode = unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
_matrix = unchecked(raw.FPDFText_GetMatrix)
_origin = unchecked(raw.FPDFText_GetCharOrigin)
_font_size = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_font_info = unchecked(raw.FPDFText_GetFontInfo, ctypes.c_ulong)
_font_weight = unchecked(raw.FPDFText_GetFontWeight)

_records = Records(pointers=1)
_sides, _channels = (ctypes.c_double * 4)(), (ctypes.c_uint * 4)()
_side_slots = [ctypes.byref(_sides, 8 * index) for index in range(4)]
_channel_slots = [ctypes.byref(_channels, 4 * index) for index in range(4)]
_six = (ctypes.c_float * 6)()
_x, _y, _flags = ctypes.c_double(), ctypes.c_double(), ctypes.c_int()
_x_slot, _y_slot, _flags_slot = ctypes.byref(_x), ctypes.byref(_y), ctypes.byref(_flags)
_name = ctypes.create_string_buffer(128)
_name_size = ctypes.c_ulong(len(_name))


class Typesetting(NamedTuple):
    """How one character is set."""

    turn: int
    size: float
    baseline: float
    slanted: bool


class TextPage:
    """`text[index]` is PDFium's character `index`."""

    def __init__(self, text_page: Any, view: VisibleArea) -> None:
        self._page = text_page
        self._handle = as_argument(text_page.raw)
        self._view = view
        self._size = frame_size(view.turn, view.width, view.height)
        self._frames: dict[int, Frame] = {}
        count = max(text_page.count_chars(), 0)
        self.text = self._read_text(count)
        self.symbols: Mapping[int, str] = {}
        self._boxes = array("f", _records.of_characters(_loose_box, self._handle, count))
        self.overwrite(
            [at.start() for at in UNMAPPED_SIGN.finditer(self.text) if self._is_dash(at.start())], "-"
        )

    def overwrite(self, indexes: Collection[int], character: str) -> None:
        if indexes:
            characters = list(self.text)
            for index in indexes:
                # A hyphen at a line's end becomes a space, or the two lines would run together.
                characters[index] = " " if characters[index] == "\ufffe" else character
            self.text = "".join(characters)

    def show_symbols(self, symbols: Mapping[int, str]) -> None:
        """Replaces the characters at those indexes with what their symbol font shows."""
        self.symbols = symbols
        if symbols:
            self.text = "".join(map(symbols.get, range(len(self.text)), self.text))

    def join(self, before: int, after: int, turn: int) -> None:
        """Makes two characters of a line neighbours in one word."""
        self.text = self.text[: before + 1] + JOINER * (after - before - 1) + self.text[after:]
        self.frame(turn).join(before, after)

    def widen(self, index: int, by: float, turn: int) -> None:
        """Narrows the gap after a character."""
        self.frame(turn).ends[index] += by

    def is_guessed(self, index: int) -> bool:
        """Whether it is a space or a line's end that PDFium added."""
        return bool(_is_generated(self._handle, index) == 1)

    @cached_property
    def owners(self) -> list[int | None]:
        """The address of the text object that draws each character."""
        return call_each(_owner, repeat(self._handle), range(len(self.text)))

    def line_box(self, index: int) -> Rect:
        """The character's box at the full height of its font, on the page as displayed."""
        left, top, right, bottom = self._boxes[4 * index : 4 * index + 4]
        return self._view.display(left, bottom, right, top)

    def glyph_box(self, index: int) -> Rect:
        """The tight box around the character's ink, on the page as displayed."""
        _tight_box(self._handle, index, *_side_slots)
        left, right, bottom, top = _sides[:]
        return self._view.display(left, bottom, right, top)

    def off_page(self, indexes: Iterable[int]) -> Iterator[int]:
        for index in indexes:
            box = self.line_box(index)
            x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
            yield from [] if on_page(Rect(x, y, x, y), self._view.width, self._view.height) else [index]

    def ink(self, index: int) -> float:
        """How far it darkens white paper, from 0 to 1."""
        if not _fill_colour(self._handle, index, *_channel_slots):
            return 1
        *colour, opacity = _channels[:]
        return float((255 - min(colour)) * opacity / 255**2)

    def is_guessed_gap(self, end: int, start: int, line: range) -> bool:
        """Whether PDFium has parted two characters of a word, where the PDF has no space."""
        if not all(map(self.is_guessed, range(end, start))):
            return False
        before, after = self.setting(end - 1), self.setting(start)
        if before.slanted or abs(before.baseline - after.baseline) > _TOUCHING * before.size:
            return False
        frame = self.frame(before.turn)
        gap = (frame.starts[start] - frame.ends[end - 1]) / before.size
        if "\n" in self.text[end:start]:  # it took them for two lines
            return -WIDEST_KERNING < gap < 2 * _TOUCHING
        # A box that overhangs its neighbour's may as well overhang a space.
        overhangs = any(
            frame.ends[at - 1] - frame.starts[at] > _TOUCHING * before.size
            for at in (end - 1, start + 1)
            if at in line and at - 1 in line and not self.text[at].isspace()
        )
        if overhangs or self.text[end - 1] == "f" or (self.style(end - 1) | self.style(start)) & ITALIC:
            return False
        return abs(gap) < _TOUCHING or (
            0 < gap < WIDEST_KERNING and self._writes_spaces(end - 1, start, line)
        )

    def frame(self, turn: int) -> Frame:
        if turn not in self._frames:
            self._frames[turn] = Frame(self._boxes, turn, self._view.left, self._view.top, self._size)
        return self._frames[turn]

    def setting(self, index: int) -> Typesetting:
        _matrix(self._handle, index, _six)
        a, b, c, d = _six[:4]
        size = _font_size(self._handle, index)
        if size < 0:
            a, b, size = -a, -b, -size
        along = math.hypot(a, b) or 1
        size *= abs(a * d - b * c) / along
        turn = (0 if a > 0 else 2) if abs(a) >= abs(b) else (3 if b > 0 else 1)
        if not 1.5 < size < 2000:  # PDFium does not report the scale of a Type 3 font
            frame = self.frame(turn)
            size = min(2000.0, max(1.5, frame.bottom(index) - frame.top(index)))
        if self.text[index] >= _FIRST_CJK and self._is_stacked(index, turn, size):
            turn = (turn + 1) % 4
            return Typesetting(turn, size, self.frame(turn).bottom(index) - 0.2 * size, False)
        _origin(self._handle, index, _x_slot, _y_slot)
        x, y = _x.value - self._view.left, self._view.top - _y.value
        baseline = y if turn == 0 else (self._size[0] - x, self._size[1] - y, x)[turn - 1]
        return Typesetting(turn, size, baseline, abs(a * b) > 0.2 * along * along)

    def style(self, index: int) -> int:
        if not 0 < _font_info(self._handle, index, _name, _name_size, _flags_slot) <= len(_name):
            return PLAIN
        return _style_of(_name.value, _flags.value, _font_weight(self._handle, index))

    def is_dingbat(self, index: int) -> bool:
        return (
            0 < _font_info(self._handle, index, _name, _name_size, _flags_slot) <= len(_name)
            and b"ding" in _name.value.lower()
        )

    def glyph(self, index: int, frame: Frame) -> Glyph:
        setting = self.setting(index)
        return Glyph(self.text[index], frame.starts[index], frame.ends[index], setting.baseline, setting.size)

    def _writes_spaces(self, first: int, second: int, line: range) -> bool:
        """Whether both are in one text, which has true spaces elsewhere."""
        owner = _owner(self._handle, first)
        return owner == _owner(self._handle, second) and any(
            self.text[at] == " " and not _is_generated(self._handle, at) and _owner(self._handle, at) == owner
            for at in line
        )

    def _is_dash(self, index: int) -> bool:
        """Whether an unmapped glyph has the shape of a minus sign, which fonts often leave unmapped."""
        turn, size, baseline, _ = self.setting(index)
        view = self._view
        box = to_frame(self.glyph_box(index), (turn + view.turn) % 4, view.width, view.height)
        return (
            box.right - box.left > _SHORTEST_DASH * size
            and 0 < box.bottom - box.top < _THICKEST_DASH * size
            and _DASH_HEIGHTS[0] * size < baseline - box.bottom < _DASH_HEIGHTS[1] * size
        )

    def _read_text(self, count: int) -> str:
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(self._page, 0, count, buffer) - 1
        text = ctypes.string_at(buffer, 2 * max(written, 0)).decode("utf-16-le", "surrogatepass")
        if len(text) == written == count:
            return text
        # The whole text leaves out control characters, and so loses step with the boxes.
        codes = [min(_unicode(self._handle, index), 0x10FFFF) for index in range(count)]
        return "".join(
            "\ufffe" if code == 2 and raw.FPDFText_IsHyphen(self._page, index) else chr(code)
            for index, code in enumerate(codes)
        )

    def _is_stacked(self, index: int, turn: int, size: float) -> bool:
        """Vertical writing: upright characters, each below the last."""
        frame = self.frame(turn)
        for first in (index, index - 1):
            if 0 <= first < len(self.text) - 1 and min(self.text[first : first + 2]) >= _FIRST_CJK:
                drop = frame.top(first + 1) - frame.top(first)
                return (
                    0.5 * size < drop < 1.5 * size
                    and abs(frame.ends[first + 1] - frame.ends[first]) < size / 2
                )
        return False


@lru_cache(maxsize=1024)
def _style_of(name: bytes, flags: int, weight: int) -> int:
    name = name.rpartition(b"+")[2]
    # The weight is a guess from the width of stems, so a name that says otherwise wins.
    bold = _BOLD_NAME.search(name) or flags & _FORCE_BOLD or (weight >= 600 and not _PLAIN_NAME.search(name))
    return (BOLD if bold else PLAIN) | (ITALIC if flags & _ITALIC or _ITALIC_NAME.search(name) else PLAIN)
