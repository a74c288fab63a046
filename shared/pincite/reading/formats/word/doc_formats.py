"""The formatting of each run of a .doc file, from its properties and styles. Names follow [MS-DOC]."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from struct import unpack_from
from typing import NamedTuple

# The offsets in the file's header at which each table's position is stored.
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _FONTS, _PIECES = 0xA2, 0xFA, 0x102, 0x112, 0x1A2
_PAGE_BYTES, _FONT_NAME_AT, _NARROW = 512, 40, 1 << 30
_PARAGRAPH_STYLE, _CHARACTER_STYLE = 1, 2
_SET_STYLE, _SET_SYMBOL = 0x4A30, 0x6A09
_TOGGLES = {
    0x0800: "is_deleted",
    0x0801: "is_inserted",
    0x0837: "is_struck",
    0x2A53: "is_struck_twice",
    0x083C: "is_hidden",
}
_NUMBERS = {0x2A48: "position", 0x4A4F: "font", 0x4A51: "other_font"}
_AS_STYLE, _AGAINST_STYLE = 0x80, 0x81
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, None, 3)


class CharacterFormat(NamedTuple):
    is_deleted: bool = False
    is_inserted: bool = False
    is_struck: bool = False
    is_struck_twice: bool = False
    is_hidden: bool = False
    position: int = 0
    """1 means superscript."""
    font: int | None = None
    other_font: int | None = None
    """The font for characters outside ASCII."""
    symbol: tuple[int, int] | None = None
    """The font and the code of an inserted symbol, which stands in the text as "("."""


class ByteRun(NamedTuple):
    """A run of text, by its byte offsets in the main stream."""

    start: int
    end: int
    is_narrow: bool
    """A character takes one byte, not two."""
    look: CharacterFormat


class Formats:
    def __init__(self, main: bytes, tables: bytes) -> None:
        self._main, self._tables = main, tables
        self._styles = dict(self._read_styles())
        self._look = cache(self._resolve)
        self.fonts: dict[int | None, str] = dict(enumerate(self._read_fonts()))

    def runs(self) -> Iterator[ByteRun]:
        """The runs in the order of the text."""
        own, styles = dict(self._own_properties()), dict(self._paragraph_styles())
        cuts, properties, style = sorted({0, *own, *styles}), b"", 0
        looks = [
            self._look(style := styles.get(at, style), properties := own.get(at, properties)) for at in cuts
        ]
        for start, end, is_narrow in self._pieces():
            at = bisect_right(cuts, start)
            while start < end:
                stop = min(cuts[at], end) if at < len(cuts) else end
                yield ByteRun(start, stop, is_narrow, looks[at - 1])
                start, at = stop, at + 1

    def _table(self, entry: int) -> bytes:
        start, size = unpack_from("<II", self._main, entry)
        return self._tables[start : start + size]

    def _pieces(self) -> Iterator[tuple[int, int, bool]]:
        table, at = self._table(_PIECES), 0
        while table[at] == 1:  # skips the properties left by a fast save
            at += 3 + _short(table, at + 1)
        count = (unpack_from("<I", table, at + 1)[0] - 4) // 12
        places = unpack_from(f"<{count + 1}I", table, at + 5)
        for number in range(count):
            (start,) = unpack_from("<I", table, at + 11 + 4 * count + 8 * number)
            length, is_narrow = places[number + 1] - places[number], bool(start & _NARROW)
            start = start % _NARROW // 2 if is_narrow else start
            yield start, min(start + length * (1 if is_narrow else 2), len(self._main)), is_narrow

    def _entries(self, entry: int, size: int) -> Iterator[tuple[int, bytes]]:
        """Where each stretch of text starts, and the bytes of its format, up to the end of that page."""
        table = self._table(entry)
        count = max(len(table) - 4, 0) // 8
        for number in dict.fromkeys(unpack_from(f"<{count}I", table, 4 * count + 4) if count else ()):
            first = (number & 0x3FFFFF) * _PAGE_BYTES
            page = self._main[first : first + _PAGE_BYTES]
            *starts, end = unpack_from(f"<{page[-1] + 1}I", page)
            for at, start in enumerate(starts):
                offset = 2 * page[4 * len(starts) + 4 + size * at]
                yield start, page[offset:] if offset else b""
            yield end, b""

    def _own_properties(self) -> Iterator[tuple[int, bytes]]:
        for start, rest in self._entries(_CHARACTER_PAGES, 1):
            yield start, rest and rest[1 : 1 + rest[0]]

    def _paragraph_styles(self) -> Iterator[tuple[int, int]]:
        for start, rest in self._entries(_PARAGRAPH_PAGES, 13):
            yield start, _short(rest, 1 if rest[0] else 2) if rest else 0

    def _read_styles(self) -> Iterator[tuple[int, tuple[int, bytes]]]:
        """For each style's number: the style that it is based on, and its character properties."""
        table = self._table(_STYLES)
        at, name_at = 2 + _short(table, 0), _short(table, 4)
        for number in range(_short(table, 2)):
            style = table[at + 2 : at + 2 + _short(table, at)]
            at += 2 + len(style)
            base, kind = divmod(_short(style, 2), 16)
            own = name_at + 4 + 2 * _short(style, name_at)
            if kind == _PARAGRAPH_STYLE:
                own += 2 + (_short(style, own) + 1) // 2 * 2
            if kind in (_PARAGRAPH_STYLE, _CHARACTER_STYLE):
                yield number, (base, style[own + 2 : own + 2 + _short(style, own)])

    def _read_fonts(self) -> Iterator[str]:
        table, at = self._table(_FONTS), 4
        while at < len(table):
            name = table[at + _FONT_NAME_AT : at + 1 + table[at]]
            yield name.decode("utf-16-le", "ignore").partition("\0")[0]
            at += 1 + table[at]

    def _resolve(self, paragraph_style: int, properties: bytes) -> CharacterFormat:
        look = self._in_style(CharacterFormat(), paragraph_style)
        if style := dict(_properties(properties)).get(_SET_STYLE):
            look = self._in_style(look, style)
        return _changed(look, properties)

    def _in_style(self, look: CharacterFormat, style: int) -> CharacterFormat:
        line: dict[int, bytes] = {}
        while style in self._styles and style not in line:
            line[style] = self._styles[style][1]
            style = self._styles[style][0]
        for properties in reversed(line.values()):
            look = _changed(look, properties)
        return look


def _changed(look: CharacterFormat, properties: bytes) -> CharacterFormat:
    base = look._asdict()
    own = dict(base)
    for kind, value in _properties(properties):
        if name := _TOGGLES.get(kind):
            own[name] = {_AS_STYLE: base[name], _AGAINST_STYLE: not base[name]}.get(value, bool(value))
        elif name := _NUMBERS.get(kind):
            own[name] = value
        elif kind == _SET_SYMBOL:
            own["symbol"] = value & 0xFFFF, value >> 16
    return CharacterFormat(**own)


def _properties(listed: bytes) -> Iterator[tuple[int, int]]:
    at = 0
    while at + 2 < len(listed):
        kind = _short(listed, at)
        size = _OPERAND_BYTES[kind >> 13] or 1 + listed[at + 2]
        yield kind, int.from_bytes(listed[at + 2 : at + 2 + size], "little")
        at += 2 + size


def _short(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 2], "little")
