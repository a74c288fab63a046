"""The words that differ between matched sentences."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from pincite.alignment.numbering import Renumbering
from pincite.alignment.sentences import ComparedSentence
from pincite.alignment.tokens import WordAt, is_figure
from pincite.text.sentences import Span
from pincite.text.values import MONEY
from pincite.text.vocabulary import SMALL_WORDS, UNITS

_SIGNS = frozenset("-+()<>≤≥±~/:'")
"""Beside a figure, these signs are part of it."""
_WITHIN_A_FIGURE = frozenset("-/:%") | MONEY
_FEWEST_CAPITALS = 6
"""A text with fewer capitals may be a unit or a code, whose case matters."""


class Edit(NamedTuple):
    old: Span | None
    new: Span | None
    is_of_figure: bool
    columns: tuple[str, str] = ("", "")
    """For a table cell, the header of its column on each side."""
    values: tuple[str, str] | None = None
    """A workbook's exact values, if both cells show the same rounded figure."""


class _Shared(NamedTuple):
    """A run of tokens that both sides have."""

    old: int
    new: int
    size: int


def word_edits(
    old: Sequence[ComparedSentence], new: Sequence[ComparedSentence], renumbering: Renumbering
) -> list[Edit]:
    if [each.text for each in old] == [each.text for each in new]:
        return []
    # A prefix on one side may be in mid-sentence on the other, so compare with and without prefixes.
    tried = (0, 1, max(len(old), len(new))) if are_prefixes_numbering([*old, *new]) else (0,)
    readings = ([_tokens(side, count) for side in (old, new)] for count in dict.fromkeys(tried[::-1]))
    has_prefixes = any(each.prefix for each in (*old, *new))
    found = (list(token_edits(*_normalized(each, old, new), renumbering)) for each in readings)
    return min(found, key=len) if has_prefixes else next(found)


def _normalized(
    tokens: list[list[WordAt]], old: Sequence[ComparedSentence], new: Sequence[ComparedSentence]
) -> tuple[list[WordAt], list[WordAt]]:
    one, other = tokens
    if any(each.is_contents for each in (*old, *new)):
        one, other = (side[:-1] if side and side[-1].key.isdecimal() else side for side in (one, other))
    if any(map(_is_set_in_capitals, (old, new))):
        one, other = ([each._replace(key=each.key.upper()) for each in side] for side in (one, other))
    return one, other


def are_prefixes_numbering(sentences: Sequence[ComparedSentence]) -> bool:
    """False if any prefix may be a figure rather than a clause's number. Prefixes are then compared too."""
    return all(each.is_numbered for each in sentences if each.prefix)


def token_edits(old: Sequence[WordAt], new: Sequence[WordAt], renumbering: Renumbering) -> Iterator[Edit]:
    one, other = [each.key for each in old], [each.key for each in new]
    for a, b in _differing(old, new) if one != other else ():
        is_renumbered = len(a) == len(b) == 1 and renumbering.explains(one, a[0], other[b[0]])
        is_of_figure = _touches_figure(one, a) or _touches_figure(other, b)
        # A quotation mark between two sentences may end up in either.
        is_at_edge = a.start == b.start == 0 or (a.stop == len(one) and b.stop == len(other))
        is_cut_off = is_at_edge and {*one[a.start : a.stop], *other[b.start : b.stop]} <= {"'"}
        if not is_renumbered and (is_of_figure or not is_cut_off):
            yield Edit(_span(old, a), _span(new, b), is_of_figure)


def _tokens(sentences: Sequence[ComparedSentence], skipped_prefixes: int) -> list[WordAt]:
    """The sentences' tokens, without the prefixes of the first few. Rejoins a word split between two."""
    tokens: list[WordAt] = []
    for own in (each.body if at < skipped_prefixes else each.tokens for at, each in enumerate(sentences)):
        head, hyphen = tokens[-2:] if len(tokens) > 1 and own else (None, None)
        if (
            head
            and hyphen
            and hyphen.key == "-"
            and head.end == hyphen.start
            and (head.key + own[0].key).isalpha()
        ):
            tokens[-2:], own = [WordAt(head.key + own[0].key, head.start, own[0].end)], own[1:]
        tokens += own
    return tokens


def _is_set_in_capitals(sentences: Sequence[ComparedSentence]) -> bool:
    text = "".join(each.text[len(each.prefix) :] for each in sentences)
    return text.isupper() and (sentences[0].is_heading or sum(map(str.isalpha, text)) >= _FEWEST_CAPITALS)


def _differing(old: Sequence[WordAt], new: Sequence[WordAt]) -> Iterator[tuple[range, range]]:
    """The token ranges that differ, widened to a whole amount or date, and joined across a small word."""
    keys = [each.key for each in old]
    kept = [_Shared(0, 0, 0)]
    for a, b, size in _shared(keys, [each.key for each in new]):
        while size and (a or b) and (_continues_figure(old, a) or _continues_figure(new, b)):
            a, b, size = a + 1, b + 1, size - 1
        while size and (_continues_figure(old, a + size) or _continues_figure(new, b + size)):
            size -= 1
        is_inner = (a or b) and (a + size < len(old) or b + size < len(new))
        is_small = size == 1 and (keys[a] in SMALL_WORDS or not keys[a].isalnum())
        if size and not (is_inner and is_small and not any(map(is_figure, keys[max(a - 1, 0) : a + 2]))):
            kept.append(_Shared(a, b, size))
    for before, after in pairwise([*kept, _Shared(len(old), len(new), 0)]):
        one, other = range(before.old + before.size, after.old), range(before.new + before.size, after.new)
        if one or other:
            yield one, other


def _shared(old: Sequence[str], new: Sequence[str]) -> list[_Shared]:
    """The runs that both sides share. An insertion that fits at several places is put at the last."""
    blocks: list[_Shared] = []
    for a, b, size in Indel.opcodes(old, new).as_matching_blocks():
        if blocks:
            last = blocks.pop()
            x, y, more = last.old + last.size, last.new + last.size, 0
            while (x == a or y == b) and more < size and old[x + more] == new[y + more]:
                more += 1
            blocks.append(last._replace(size=last.size + more))
            a, b, size = a + more, b + more, size - more
        blocks += [_Shared(a, b, size)] * bool(size)
    return blocks


def _continues_figure(tokens: Sequence[WordAt], at: int) -> bool:
    """Whether that token and the one before it are parts of one amount, date or code."""
    if not 0 < at < len(tokens) or tokens[at - 1].end != tokens[at].start:
        return False
    keys = tokens[at - 1].key, tokens[at].key
    are_parts = all(each in _WITHIN_A_FIGURE or (each.isascii() and each[0].isalnum()) for each in keys)
    return are_parts and any(each[0].isdecimal() for each in keys)


def _touches_figure(keys: Sequence[str], indexes: range) -> bool:
    """Whether the range holds a figure, or a figure's sign or unit."""
    if not indexes:
        return False
    first, last = keys[indexes[0]], keys[indexes[-1]]
    follows = any(map(is_figure, keys[max(indexes.start - 1, 0) : indexes.start]))
    precedes = any(map(is_figure, keys[indexes.stop : indexes.stop + 1]))
    is_part = (follows and (first in _SIGNS or first.casefold() in UNITS)) or (precedes and last in _SIGNS)
    return is_part or any(is_figure(keys[at]) for at in indexes)


def _span(tokens: Sequence[WordAt], indexes: range) -> Span | None:
    return (tokens[indexes[0]].start, tokens[indexes[-1]].end) if indexes else None
