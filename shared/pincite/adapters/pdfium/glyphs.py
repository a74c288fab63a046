"""The slow, careful reading of a word or line, glyph by glyph, for the few that need it."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from pincite.reading.characters import RIGHT_TO_LEFT, as_raised

# In ems.
WIDEST_KERNING = 0.21
_NARROWEST_SPACE = 0.13
_LEAST_RISE, _LEAST_RISE_AT_FULL_SIZE = 0.15, 0.25

_ENDS_WORD = re.compile(r"[,;:)\]⁰¹²³⁴⁵⁶⁷⁸⁹⁻]|\.(?!\w)")
_SYMBOL = re.compile(r"(?![^\W\d_][a-zß-ÿ]|[a-zß-ÿ][^\W\d_]|[^\W\d_]{3}|[\d,.]{3})")
_OPENING, _CLOSING = str.maketrans(")]»", "([«"), str.maketrans("([«", ")]»")
_BRACKETED = re.compile(r"([][()«»]?)(.*?)([][()«»]?[.,:;،؛؟]?)", re.DOTALL)
# Over the kinds of a line's glyphs (Left to right, Right to left, Digit, Joining digits, Neutral).
_FORWARDS = re.compile(r"L(?:[LDJN]*[LD])?|D+(?:JD+)*")


class Glyph(NamedTuple):
    """A character, placed along its line. `baseline` grows down the page."""

    text: str
    start: float
    end: float
    baseline: float
    size: float


class GlyphWord(NamedTuple):
    text: str
    start: float
    end: float


def without_doubles(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Bold may be faked by printing each glyph twice. The letters of a ligature share one box exactly."""
    kept = list(glyphs[:1])
    for glyph in glyphs[1:]:
        last = kept[-1]
        overlaps = glyph.text == last.text and abs(glyph.start - last.start) < 0.3 * (last.end - last.start)
        if not overlaps or (glyph.text == "f" and glyph.start == last.start):
            kept.append(glyph)
    return kept


def spell(glyphs: Sequence[Glyph], baseline: float, size: float) -> str:
    """The word, with its raised marks as superscripts."""

    def is_raised(glyph: Glyph) -> bool:
        rise = (baseline - glyph.baseline) / size
        if glyph.size < 0.9 * size:
            return rise > _LEAST_RISE
        return min(rise, (glyphs[0].baseline - glyph.baseline) / size) > _LEAST_RISE_AT_FULL_SIZE

    word = ""
    for raised, group in groupby(glyphs, is_raised):
        text = "".join(glyph.text for glyph in group)
        word += as_raised(text, word[-1:].isdigit()) if raised else text
    return word


def without_false_spaces(
    words: Sequence[GlyphWord], size: float, is_guessed: Callable[[int], bool]
) -> list[GlyphWord]:
    """Joins words that PDFium split: at superscripts, in kerned words and in formulas.

    Separate words may touch too, where an italic leans over the space. `is_guessed(at)` says whether the
    space before word `at` was surely added by PDFium.
    """
    joined = list(words[:1])
    for at, word in enumerate(words[1:], 1):
        last = joined[-1]
        gap = (word.start - last.end) / size
        if gap < WIDEST_KERNING and (is_sign_of(last.text, word.text, gap) or is_guessed(at)):
            word = GlyphWord(last.text + word.text, joined.pop().start, word.end)
        joined.append(word)
    return joined


def is_sign_of(before: str, after: str, gap: float) -> bool:
    """Whether `after` is punctuation, a superscript or a formula's next symbol that touches `before`."""
    return -0.3 < gap < _NARROWEST_SPACE and bool(
        _ENDS_WORD.match(after) or (_SYMBOL.match(after) and _SYMBOL.match(before[::-1]))
    )


def logical_words(glyphs: Sequence[Glyph], backwards: bool) -> list[GlyphWord]:
    """The words of a line with right-to-left script, in reading order, from where its glyphs stand."""
    clusters = _with_spaces(_clusters(glyphs))
    kinds = "".join(_kind(cluster.text) for cluster in clusters)
    if backwards:
        ordered = _reverse(clusters, kinds)
    else:
        ordered = list(clusters)
        for found in re.finditer(r"R(?:[^L]*R)?", kinds):
            ordered[found.start() : found.end()] = _reverse(clusters[found.start() : found.end()], found[0])
    words = []
    for is_space, group in groupby(ordered, lambda cluster: cluster.text == " "):
        if not is_space:
            letters = list(group)
            start, end = min(letter.start for letter in letters), max(letter.end for letter in letters)
            words.append(GlyphWord(_turn_brackets("".join(letter.text for letter in letters)), start, end))
    return words


def _turn_brackets(word: str) -> str:
    """Turns brackets to face their word, since the PDF's producer or PDFium may have mirrored them."""
    parts = _BRACKETED.fullmatch(word)
    if not parts or len(word) == 1:
        return word
    opening, middle, closing = parts.groups()
    return opening.translate(_OPENING) + middle + closing.translate(_CLOSING)


def _clusters(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """From left to right, with a ligature's letters as one, and marks joined to their letters."""
    letters: list[Glyph] = []
    marks: list[Glyph] = []
    for glyph in glyphs:
        shares_box = letters and (glyph.start, glyph.end) == (letters[-1].start, letters[-1].end)
        if shares_box and glyph.text.isascii() == letters[-1].text.isascii():
            letters[-1] = glyph._replace(text=_ligature(letters[-1].text, glyph.text))
        else:
            (marks if unicodedata.combining(glyph.text[0]) else letters).append(glyph)
    letters.sort(key=lambda glyph: (glyph.start + glyph.end, glyph.text.isascii()))
    for mark in marks if letters else ():
        middle = mark.start + mark.end
        at = min(
            range(len(letters)), key=lambda index: abs(letters[index].start + letters[index].end - middle)
        )
        letters[at] = letters[at]._replace(text=letters[at].text + mark.text)
    return letters


def _ligature(letters: str, letter: str) -> str:
    """PDFium reverses a right-to-left line, and with it the letters of every ligature but lam-alef."""
    in_order = not RIGHT_TO_LEFT.match(letter) or (letters == "ل" and letter in "اأإآ")
    return letters + letter if in_order else letter + letters


def _with_spaces(clusters: list[Glyph]) -> list[Glyph]:
    spaced = clusters[:1]
    for cluster in clusters[1:]:
        ends_latin = (
            cluster.text.isascii() and cluster.text.isalpha() and RIGHT_TO_LEFT.match(spaced[-1].text)
        )
        if cluster.start - spaced[-1].end > 0.15 * cluster.size or ends_latin:
            spaced.append(cluster._replace(text=" "))
        spaced.append(cluster)
    return spaced


def _kind(text: str) -> str:
    if RIGHT_TO_LEFT.search(text):
        return "R"
    if text[0].isdigit():
        return "D"
    if text in ".,:/\u066b\u066c":
        return "J"
    return "L" if text[0].isalpha() else "N"


def _reverse(clusters: list[Glyph], kinds: str) -> list[Glyph]:
    """Right to left, but for numbers and Latin words."""
    ordered: list[Glyph] = []
    done = 0
    for found in _FORWARDS.finditer(kinds):
        ordered += clusters[done : found.start()] + clusters[found.start() : found.end()][::-1]
        done = found.end()
    return (ordered + clusters[done:])[::-1]
