"""A row that is named for the opposite of what was asked is no answer, however many words they share."""

import re

from pincite.citations.evidence.statements import Statement
from pincite.text.vocabulary import OPPOSITES

_NEGATING_PREFIX = re.compile(r"^(?:un|in|im|ir|il|dis)(?=\w{5})")


def are_opposed(mine: Statement, theirs: Statement) -> bool:
    """Whether one has a word, such as "rose" or "unsafe", of which the other has only the opposite."""
    my_stems, their_stems = set(mine.stems), set(theirs.stems)
    prefixed = {
        (_NEGATING_PREFIX.sub("", term), side)
        for side, terms in enumerate((my_stems - their_stems, their_stems - my_stems))
        for term in terms
        if _NEGATING_PREFIX.match(term)
    }
    if any(term in (their_stems - my_stems, my_stems - their_stems)[side] for term, side in prefixed):
        return True
    return any(
        my_stems & one and their_stems & other and not my_stems & other and not their_stems & one
        for sides in OPPOSITES
        for one, other in (sides, sides[::-1])
    )
