"""Which seeded edits were found, and which changes are of one. It goes by their words alone."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.comparing.drafts import Seeded, letters
from pincite.models.comparisons import Change

_KINDS = {
    "insert": "added",
    "insert row": "added",
    "delete": "removed",
    "delete row": "removed",
    "move": "moved",
}
_CLAUSE = re.compile(r"^(?:\d+\.\d+|\(?\w{1,4}[.)]) ")
_LEAST_PIECE, _LONG_PIECE = 12, 40
"""Letters. A shorter quote could be part of an edited sentence by chance."""


class Score(NamedTuple):
    missed: list[Seeded]
    false: list[Change]
    of_another_kind: list[Seeded]
    """Found, but an inserted sentence is called part of a changed one, for example."""
    figures_missed: list[Seeded]


def score(edits: Sequence[Seeded], changes: Sequence[Change]) -> Score:
    result, true = Score([], [], [], []), set()
    quotes = [
        [letters(_CLAUSE.sub("", side.quote)) if side else "" for side in (each.before, each.after)]
        for each in changes
    ]
    for edit in edits:
        texts = letters(edit.before), letters(edit.after)
        own = [c for c, q in zip(changes, quotes, strict=True) if _is_of(q, texts) and _shows(c, edit)]
        true.update(map(id, own))
        if not own:
            result.missed.append(edit)
        elif all(each.kind != _KINDS.get(edit.kind, "changed") for each in own):
            result.of_another_kind.append(edit)
        if edit.figure and not any(_has_figure(each, edit.figure) for each in own):
            result.figures_missed.append(edit)
    result.false.extend(each for each in changes if id(each) not in true)
    return result


def _is_of(quotes: Sequence[str], texts: Sequence[str]) -> bool:
    """However short it is, a change is of an edit if each side is only in that side of the edit."""
    is_within = all(
        quote in text and quote not in other
        for quote, text, other in zip(quotes, texts, texts[::-1], strict=True)
    )
    # The two may end their sentences in other places.
    pieces = (texts[1][at : at + _LONG_PIECE] for at in range(len(texts[1]) - _LONG_PIECE + 1))
    is_shared = all(quotes) and any(each in quotes[1] and each not in texts[0] for each in pieces)
    return is_within or is_shared or any(map(_overlap, quotes, texts))


def _overlap(quote: str, text: str) -> bool:
    return bool(quote and text) and (text in quote or (len(quote) >= _LEAST_PIECE and quote in text))


def _shows(change: Change, edit: Seeded) -> bool:
    """A `changed` must mark words that the edit took out or put in, and only a move may be `moved`."""
    if change.kind != "changed":
        return change.kind != "moved" or edit.kind == "move"
    before, after = (list(map(letters, each.split())) for each in (edit.before, edit.after))
    differing = {
        w for w in (*before, *after) if w and (before.count(w) != after.count(w) or edit.kind == "move")
    }
    marked = [letters(word) for each in change.words for word in f"{each.before} {each.after}".split()]
    return any(word and (word in each or each in word) for word in marked for each in differing)


def _has_figure(change: Change, figure: str) -> bool:
    """It is in the list of figures, with its new value."""
    texts = [each.after for each in change.words if each.is_figure]
    texts += [change.after.quote] if change.kind == "added" and change.after else []
    return change.is_figure and any(figure in each for each in texts)
