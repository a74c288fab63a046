"""A page's characters, gathered into spans.

This is the hot path of ingest: the loop takes a whole phrase at a time unless it has a gap in it, fonts are
looked up once a span, and only odd words are read glyph by glyph.
"""

import math
import re
from collections.abc import Iterator
from itertools import pairwise
from operator import sub
from typing import NamedTuple

from pincite.adapters.pdfium.frames import Frame
from pincite.adapters.pdfium.glyphs import (
    WIDEST_KERNING,
    GlyphWord,
    is_sign_of,
    logical_words,
    spell,
    without_doubles,
    without_false_spaces,
)
from pincite.adapters.pdfium.text_page import TextPage, Typesetting
from pincite.models.printed import PrintedSpan
from pincite.models.word_edges import pack_edges
from pincite.reading.characters import RIGHT_TO_LEFT, UNCLEAN, UNKNOWN, clean, dingbat, reads_backwards

# PDFium writes U+FFFE for a hyphen that ends a line.
_WORD = re.compile(r"[^\s\ufffe]+\ufffe?")
_PHRASE = re.compile(r"[^\s\ufffe]+(?: [^\s\ufffe]+)*\ufffe?")
_LEADER = re.compile(r"[.·…_](?: ?(?:[.·…_] ?){4,}|(?<=…)…+)")
_DOUBLED = re.compile(r"(\S)\1(\S)\2")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_LOWER_CASE = re.compile(r"[a-z]{4}")
_DIGIT = re.compile(r"\d")
# In ems.
_WIDEST_SPACE = 0.7
_WIDEST_SPACE_IN_FIGURES = 0.45
_WIDEST_JUSTIFIED_SPACE = 2.5
_WIDEST_GAP_IN_WORD = 0.45
_ASCENT, _DESCENT, _WAIST = 0.8, 0.2, 0.35

_Range = tuple[int, int]


class ReadSpan(NamedTuple):
    """A span, and the page's characters that it was made of."""

    span: PrintedSpan
    setting: Typesetting
    ranges: list[_Range]
    leaves_page: bool

    def indexes(self) -> list[int]:
        return [index for each in self.ranges for index in range(*each)]


def read_spans(page: TextPage, page_turn: int) -> list[ReadSpan]:
    reader = _SpanReader(page, page_turn)
    return [span for setting, words in reader.groups() if (span := reader.span(setting, words))]


class _SpanReader:
    def __init__(self, page: TextPage, page_turn: int) -> None:
        self._page = page
        self._page_turn = page_turn
        self._text = _LEADER.sub(lambda found: " " * len(found[0]), page.text).replace("\xa0", " ")
        self._has_right_to_left = bool(RIGHT_TO_LEFT.search(self._text))
        self._backwards = self._has_right_to_left and reads_backwards(self._text)

    def groups(self) -> Iterator[tuple[Typesetting, list[_Range]]]:
        """Words that follow each other closely on a line."""
        pattern = _WORD if self._has_right_to_left else _PHRASE
        waiting = [phrase.span() for phrase in pattern.finditer(self._text)][::-1]
        while waiting:
            setting = self._page.setting(waiting[-1][0])
            frame = self._page.frame(setting.turn)
            if self._has_right_to_left and (line := self._take_mixed_line(waiting, setting, frame)):
                yield from ((setting, words) for words in _close_together(line, setting, frame))
            else:
                yield setting, self._take_words(waiting, setting, frame)

    def span(self, setting: Typesetting, ranges: list[_Range]) -> ReadSpan | None:
        frame = self._page.frame(setting.turn)
        first, last = ranges[0][0], ranges[-1][1] - 1
        setting, inner = self._main_setting(setting, first, last, frame)
        size, baseline = setting.size, setting.baseline
        text = (
            self._text[first : last + 1]
            if len(ranges) == 1
            else " ".join([self._text[start:end] for start, end in ranges])
        )
        backwards = False
        edges = self._edges(ranges, frame)
        if self._is_odd(text, frame.highest_bottom(first, last + 1), setting) or (
            len(edges) > 2 and self._has_false_space(ranges, text, edges, size)
        ):
            backwards = bool(RIGHT_TO_LEFT.search(text)) and (self._backwards or reads_backwards(text))
            words = self._careful_words(self._words(ranges), setting, frame, backwards)
            text = " ".join(word.text for word in words)
            edges = [edge for word in words for edge in (word[:0:-1] if backwards else word[1:])]
        if not text:
            return None
        if text[1:2] in ("", " ") and (
            text[0] == UNKNOWN
            or ((text[0] < "\u0100" or first in self._page.symbols) and self._page.is_dingbat(first))
        ):
            text = dingbat(text[0]) + text[1:]
        left, right = min(edges), max(edges)
        if not math.isfinite(left + right + baseline):
            return None
        ends_of_line = (right, left) if backwards else (left, right)
        span = PrintedSpan(
            text.replace("\ufffe", "-"),
            _tenths(left),
            _tenths(baseline - _ASCENT * size),
            _tenths(right),
            _tenths(baseline + _DESCENT * size),
            _tenths(size),
            self._style(inner, last),
            (setting.turn + self._page_turn) % 4,
            pack_edges(edges, *ends_of_line) if len(edges) > 2 else "",
            backwards,
        )
        is_inside = left >= 0 and right <= frame.width and 0 < baseline - _WAIST * size < frame.height
        return ReadSpan(span, setting, ranges, not is_inside)

    def _main_setting(
        self, opening: Typesetting, first: int, last: int, frame: Frame
    ) -> tuple[Typesetting, int]:
        """How the span is set, and where its letters start: it may open with a bullet or a footnote mark."""
        letters = _LETTERS.search(self._text, first + 1, last + 1) if last - first > 3 else None
        if not letters:
            return opening, first
        middle = _LOWER_CASE.search(self._text, (first + last) // 2, last + 1) if last - first > 24 else None
        at = (middle or letters).start()
        shift = abs(frame.bottom(at) - frame.bottom(first)) + abs(frame.top(at) - frame.top(first))
        if shift > 0.1 * opening.size:
            other = self._page.setting(at)
            if other.turn == opening.turn and (
                middle or other.size > opening.size or not self._text[first].isalpha()
            ):
                return other, letters.start()
        return opening, letters.start()

    def _take_words(self, waiting: list[_Range], setting: Typesetting, frame: Frame) -> list[_Range]:
        starts, ends = frame.starts, frame.ends
        size = setting.size
        waist = setting.baseline - _WAIST * size
        narrow, widest_gap = _WIDEST_SPACE_IN_FIGURES * size, _WIDEST_GAP_IN_WORD * size
        words: list[_Range] = []
        reached = 0.0
        while waiting:
            start, end = waiting[-1]
            if words:
                gap = starts[start] - reached
                if setting.slanted or not (gap > -narrow and frame.is_level(start, waist)):
                    break
                if gap > narrow and not self._is_space(gap, words, waiting, frame, size):
                    break
            waiting.pop()
            if end - start > 1 and not setting.slanted and frame.has_jump(start, end, widest_gap):
                if " " in self._text[start:end]:
                    waiting += self._words([(start, end)])[::-1]
                    continue
                if cut := _first_break(start, end, frame, size):
                    waiting.append((cut, end))
                    end = cut
            words.append((start, end))
            reached = ends[end - 1]
        return words

    def _words(self, phrases: list[_Range]) -> list[_Range]:
        return [word.span() for phrase in phrases for word in _WORD.finditer(self._text, *phrase)]

    def _edges(self, phrases: list[_Range], frame: Frame) -> list[float]:
        starts, ends = frame.starts, frame.ends
        edges: list[float] = []
        for at, end in phrases:
            for word in self._text[at:end].split(" "):
                edges.append(starts[at])
                at += len(word) + 1
                edges.append(ends[at - 2])
        return edges

    def _is_space(
        self, gap: float, words: list[_Range], waiting: list[_Range], frame: Frame, size: float
    ) -> bool:
        """Whether a wide gap parts two words rather than two cells."""
        if gap > _WIDEST_JUSTIFIED_SPACE * size:
            return False
        before = self._text[slice(*words[-1])].rpartition(" ")[2]
        after = self._text[slice(*waiting[-1])].partition(" ")[0]
        if not (_has_letters(before) or _has_letters(after)):
            return False
        if gap <= _WIDEST_SPACE * size or (gap < size and before[-1] in ".,;:?!" and _has_letters(before)):
            return True
        # A justified line stretches every space alike, and some of its words are in lower case.
        pairs = [pair for pair in (words[-2:], waiting[:-3:-1]) if len(pair) == 2]
        return any(
            abs(frame.starts[second[0]] - frame.ends[first[1] - 1] - gap) < 0.12 * size
            and (self._text[first[0]].islower() or self._text[second[0]].islower())
            for first, second in pairs
        )

    def _take_mixed_line(self, waiting: list[_Range], setting: Typesetting, frame: Frame) -> list[_Range]:
        """The next line's words, if it has right-to-left script: PDFium's order there is not reliable."""
        waist = setting.baseline - _WAIST * setting.size
        count = 1
        while count < len(waiting):
            start, end = waiting[-count - 1]
            if not min(map(frame.top, range(start, end))) < waist < max(map(frame.bottom, range(start, end))):
                break
            count += 1
        if not RIGHT_TO_LEFT.search(self._text, waiting[-1][0], waiting[-count][1]):
            return []
        return [waiting.pop() for _ in range(count)]

    def _has_false_space(self, ranges: list[_Range], text: str, edges: list[float], size: float) -> bool:
        gaps = list(map(sub, edges[2::2], edges[1::2]))
        if min(gaps) >= WIDEST_KERNING * size:
            return False
        words, places, line = text.split(" "), self._words(ranges), range(ranges[0][0], ranges[-1][1])
        return any(
            is_sign_of(words[at], words[at + 1], gap / size)
            or self._page.is_guessed_gap(places[at][1], places[at + 1][0], line)
            for at, gap in enumerate(gaps)
            if gap < WIDEST_KERNING * size
        )

    def _is_odd(self, text: str, highest_bottom: float, setting: Typesetting) -> bool:
        if highest_bottom < setting.baseline - 0.05 * setting.size or _DOUBLED.search(text):
            return True
        if text.isascii():
            return not text.isprintable()
        return bool(UNCLEAN.search(text.rstrip("\ufffe")) or RIGHT_TO_LEFT.search(text))

    def _careful_words(
        self, ranges: list[_Range], setting: Typesetting, frame: Frame, backwards: bool
    ) -> list[GlyphWord]:
        if self._has_right_to_left and any(RIGHT_TO_LEFT.search(self._text, *word) for word in ranges):
            glyphs = [self._page.glyph(index, frame) for word in ranges for index in range(*word)]
            words = without_false_spaces(logical_words(glyphs, backwards), setting.size, lambda _: False)
        else:
            words = [
                GlyphWord(self._spelled(start, end, setting, frame), frame.starts[start], frame.ends[end - 1])
                for start, end in ranges
            ]
            line, is_guessed = range(ranges[0][0], ranges[-1][1]), self._page.is_guessed_gap
            words = without_false_spaces(
                words, setting.size, lambda at: is_guessed(ranges[at - 1][1], ranges[at][0], line)
            )
        cleaned = [GlyphWord(clean(text.replace("\ufffe", "-")), start, end) for text, start, end in words]
        if self._text[ranges[-1][1] - 1] == "\u00ad":
            cleaned[-1] = cleaned[-1]._replace(text=cleaned[-1].text + "-")
        return [word for word in cleaned if word.text]

    def _spelled(self, start: int, end: int, setting: Typesetting, frame: Frame) -> str:
        text = self._text[start:end]
        raised = frame.highest_bottom(start, end) < setting.baseline - 0.05 * setting.size and _DIGIT.search(
            text
        )
        if setting.slanted or not (raised or _DOUBLED.search(text)):
            return text
        glyphs = without_doubles([self._page.glyph(index, frame) for index in range(start, end)])
        return spell(glyphs, setting.baseline, setting.size)

    def _style(self, first: int, last: int) -> int:
        """The style that both ends share, so that a paragraph with a bold opening is no heading."""
        style = self._page.style(first)
        return style & self._page.style(last - 1) if style and last - first > 6 else style


def _tenths(length: float) -> float:
    """Rounds to a tenth, which is short in JSON. This is several times as fast as `round`."""
    return (length * 10 + 0.5) // 1 / 10


def _has_letters(word: str) -> bool:
    return word.lower() != word.upper() or word.isalpha()


def _first_break(start: int, end: int, frame: Frame, size: float) -> int | None:
    """PDFium writes no space between cells that are parted by letter spacing, or drawn out of order."""
    for index in range(start + 1, end):
        gap = frame.starts[index] - frame.ends[index - 1]
        if gap > _WIDEST_GAP_IN_WORD * size or frame.ends[index] < frame.starts[index - 1] - size:
            return index
    return None


def _close_together(line: list[_Range], setting: Typesetting, frame: Frame) -> list[list[_Range]]:
    """A line's characters, parted where the gaps between them are wider than a space."""
    indexes = sorted((index for word in line for index in range(*word)), key=frame.starts.__getitem__)
    groups = [[indexes[0]]]
    for before, index in pairwise(indexes):
        if frame.starts[index] - frame.ends[before] > setting.size:
            groups.append([])
        groups[-1].append(index)
    return [_as_ranges(sorted(group)) for group in groups]


def _as_ranges(indexes: list[int]) -> list[_Range]:
    ranges: list[_Range] = []
    for index in indexes:
        start = ranges.pop()[0] if ranges and ranges[-1][1] == index else index
        ranges.append((start, index + 1))
    return ranges


def printed_once(spans: list[PrintedSpan]) -> list[PrintedSpan]:
    """Shadows and faked bold print a span again, a little to one side."""
    kept: list[PrintedSpan] = []
    seen: dict[str, list[PrintedSpan]] = {}
    for span in spans:
        twins = seen.setdefault(span.text, [])
        reach = 0.25 * span.size
        for twin in twins[-30:]:
            if abs(twin.top - span.top) < reach and abs(twin.left - span.left) < reach:
                break
        else:
            twins.append(span)
            kept.append(span)
    return kept
