"""PDFium's characters of one page, with their boxes and fonts."""

import ctypes
import math
import re
from functools import lru_cache
from operator import sub
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from pincite.adapters.pdfium.glyphs import Glyph
from pincite.adapters.pdfium.view import RectBuffer, View, unchecked
from pincite.models.printed import BOLD, ITALIC, PLAIN
from pincite.reading.geometry import frame_size

_BOLD_NAME = re.compile(rb"bold|black|heavy|demi|medi(?!um)|[-,]bd|bx|cmb\d|hei|-w[6-9]", re.IGNORECASE)
_PLAIN_NAME = re.compile(rb"regu|roman|light|book|normal|arial|helvetica|times|calibri", re.IGNORECASE)
_ITALIC_NAME = re.compile(rb"ital|obli|[-,]it\b|(?:cm|sf)ti", re.IGNORECASE)
_FORCE_BOLD = 1 << 18
_ITALIC = 1 << 6
_FIRST_CJK = "\u2e80"

_loose_box = unchecked(raw.FPDFText_GetLooseCharBox)
_unicode = unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
_matrix = unchecked(raw.FPDFText_GetMatrix)
_origin = unchecked(raw.FPDFText_GetCharOrigin)
_font_size = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_font_info = unchecked(raw.FPDFText_GetFontInfo, ctypes.c_ulong)
_font_weight = unchecked(raw.FPDFText_GetFontWeight)

_boxes = RectBuffer()
_six = (ctypes.c_float * 6)()
_x, _y, _flags = ctypes.c_double(), ctypes.c_double(), ctypes.c_int()
_x_slot, _y_slot, _flags_slot = ctypes.byref(_x), ctypes.byref(_y), ctypes.byref(_flags)
_name = ctypes.create_string_buffer(128)
_name_size = ctypes.c_ulong(len(_name))


class Frame(NamedTuple):
    """Every character's box, in the frame of one direction of the unrotated page."""

    starts: list[float]
    ends: list[float]
    tops: list[float]
    bottoms: list[float]
    jumps: list[float]
    """How far, forwards or back, the next character starts from the end of this one."""
    width: float
    height: float


class Setting(NamedTuple):
    """How one character is set."""

    turn: int
    size: float
    baseline: float
    slanted: bool


class TextPage:
    """`text[index]` is PDFium's character `index`."""

    def __init__(self, text_page: Any, view: View) -> None:
        self._handle = text_page.raw
        self._view = view
        self._size = frame_size(view.turn, view.width, view.height)
        self._frames: dict[int, Frame] = {}
        count = max(text_page.count_chars(), 0)
        self.text = self._read_text(count)
        self._boxes = _boxes.fill(_loose_box, self._handle, count)

    def frame(self, turn: int) -> Frame:
        if turn not in self._frames:
            self._frames[turn] = self._make_frame(turn)
        return self._frames[turn]

    def setting(self, index: int) -> Setting:
        _matrix(self._handle, index, _six)
        a, b, c, d = _six[:4]
        size = _font_size(self._handle, index)
        if size < 0:
            a, b, size = -a, -b, -size
        along = math.hypot(a, b) or 1
        size *= abs(a * d - b * c) / along
        turn = (0 if a > 0 else 2) if abs(a) >= abs(b) else (3 if b > 0 else 1)
        if not 1.5 < size < 2000:  # a Type 3 font keeps its scale to itself
            frame = self.frame(turn)
            size = min(2000.0, max(1.5, frame.bottoms[index] - frame.tops[index]))
        if self.text[index] >= _FIRST_CJK and self._is_stacked(index, turn, size):
            turn = (turn + 1) % 4
            return Setting(turn, size, self.frame(turn).bottoms[index] - 0.2 * size, False)
        _origin(self._handle, index, _x_slot, _y_slot)
        x, y = _x.value - self._view.left, self._view.top - _y.value
        baseline = y if turn == 0 else (self._size[0] - x, self._size[1] - y, x)[turn - 1]
        return Setting(turn, size, baseline, abs(a * b) > 0.2 * along * along)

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

    def _read_text(self, count: int) -> str:
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = raw.FPDFText_GetText(self._handle, 0, count, buffer) - 1
        text = ctypes.string_at(buffer, 2 * max(written, 0)).decode("utf-16-le", "surrogatepass")
        if len(text) == written == count:
            return text
        # The whole text leaves out control characters, and so loses step with the boxes.
        codes = [min(_unicode(self._handle, index), 0x10FFFF) for index in range(count)]
        return "".join(
            "\ufffe" if code == 2 and raw.FPDFText_IsHyphen(self._handle, index) else chr(code)
            for index, code in enumerate(codes)
        )

    def _make_frame(self, turn: int) -> Frame:
        left, top = self._view.left, self._view.top
        right, bottom = left + self._size[0], top - self._size[1]
        lefts, tops, rights, bottoms = (self._boxes[side::4] for side in range(4))
        # Each direction: the near and far sides of a box along it, where it begins, and whether it counts up.
        axes = (
            (lefts, rights, left, True),
            (tops, bottoms, top, False),
            (rights, lefts, right, False),
            (bottoms, tops, bottom, True),
        )
        starts, ends, uppers, lowers = (
            _measured(side, zero, rising)
            for near, far, zero, rising in (axes[turn], axes[(turn + 1) % 4])
            for side in (near, far)
        )
        jumps = list(map(abs, map(sub, starts[1:], ends)))
        return Frame(starts, ends, uppers, lowers, jumps, *frame_size(turn, *self._size))

    def _is_stacked(self, index: int, turn: int, size: float) -> bool:
        """Vertical writing: upright characters, each below the last."""
        frame = self.frame(turn)
        for first in (index, index - 1):
            if 0 <= first < len(self.text) - 1 and min(self.text[first : first + 2]) >= _FIRST_CJK:
                drop = frame.tops[first + 1] - frame.tops[first]
                return (
                    0.5 * size < drop < 1.5 * size
                    and abs(frame.ends[first + 1] - frame.ends[first]) < size / 2
                )
        return False


def _measured(values: Any, zero: float, rising: bool) -> list[float]:
    listed: list[float] = values.tolist()
    if not rising:
        return [zero - value for value in listed]
    return [value - zero for value in listed] if zero else listed


@lru_cache(maxsize=1024)
def _style_of(name: bytes, flags: int, weight: int) -> int:
    name = name.rpartition(b"+")[2]
    # The weight is a guess from the width of stems, so a name that says otherwise wins.
    bold = _BOLD_NAME.search(name) or flags & _FORCE_BOLD or (weight >= 600 and not _PLAIN_NAME.search(name))
    return (BOLD if bold else PLAIN) | (ITALIC if flags & _ITALIC or _ITALIC_NAME.search(name) else PLAIN)
