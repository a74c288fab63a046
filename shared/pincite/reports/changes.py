"""What is said about a comparison, wherever it is shown or saved."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

from pincite.locations.locate import place_in_words
from pincite.models.citations import Citation
from pincite.models.comparisons import Change, ChangedWords, ChangeKind, Comparison

NO_HEADING = "Under no heading"


def title_of(comparison: Comparison) -> str:
    return f"{comparison.old.name} → {comparison.new.name}"


def counted(counts: Mapping[ChangeKind, int]) -> str:
    """ "3 changed, 1 added"."""
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count) or "No changes"


def kind_of(change: Change) -> str:
    elsewhere = ", but said elsewhere before" if change.after else ", but still said elsewhere"
    return change.kind + elsewhere * change.is_elsewhere


def by_section(changes: Sequence[Change]) -> Iterator[tuple[str, list[Change]]]:
    for section, own in groupby(changes, attrgetter("section")):
        yield section or NO_HEADING, list(own)


def place_of(citation: Citation) -> str:
    """The place without its section, which is already the heading above the change."""
    return place_in_words(citation.model_copy(update={"section_name": None}))


def marked(change: Change, citation: Citation) -> list[tuple[str, bool]]:
    """One side's quote on one line, in pieces, each with whether it differs."""
    is_before = citation is change.before
    spans = sorted(
        filter(None, (each.before_span if is_before else each.after_span for each in change.words))
    )
    pieces, at, offset = [], 0, citation.start_position
    for start, end in ((start - offset, end - offset) for start, end in spans):
        if start >= at:
            pieces += [(citation.quote[at:start], False), (citation.quote[start:end], True)]
            at = end
    pieces.append((citation.quote[at:], False))
    return [(text.replace("\t", " | ").replace("\n", " "), differs) for text, differs in pieces if text]


def in_short(words: ChangedWords) -> str:
    """ "Price: 4.50 → 4.80"."""
    before, after, column, was = (
        " ".join(each.split()) for each in (words.before, words.after, words.column, words.column_before)
    )
    text = f"{before} → {after}" if before and after else f"added {after}" if after else f"removed {before}"
    return f"{column}{f' (was {was})' * bool(was)}: {text}" if column else text


def by_column(change: Change) -> list[str]:
    """What differs in a row, which its marks alone would not explain."""
    return [in_short(each) for each in change.words if each.column]
