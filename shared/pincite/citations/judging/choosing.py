"""Which claims and lines fit in the judge's prompt."""

from collections.abc import Iterator, Sequence

from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.citations.findings import Finding
from pincite.text.tokens import estimated_tokens

_TOKENS_PER_LINE, _TOKENS_PER_CLAIM, _TOKENS_PER_FIGURE, _TOKENS_PER_CELL = 8, 25, 6, 3
"""The tokens that line numbers, headers, column letters and JSON add."""
_NEIGHBOURS = 2
_ALWAYS_SHOWN = 2_000
"""In tokens. Beyond this size, passages are added only for claims that the word check did not support."""
_SMALL_TABLE = 60
"""In rows. A larger table is not shown whole, since the judge can query it."""


def line_tokens(text: str) -> int:
    return estimated_tokens(text) + _TOKENS_PER_LINE + _TOKENS_PER_CELL * text.count("\t")


def choose(
    findings: Sequence[Finding], passages: Sequence[LoadedPassage], most: int
) -> tuple[list[Finding], list[SourceSentence]]:
    shown: dict[tuple[str, int], SourceSentence] = {}
    tokens_left = most

    def show(sentences: Sequence[SourceSentence], more: int = 0) -> bool:
        nonlocal tokens_left
        fresh = {each.key: each for each in sentences if each.key not in shown}
        size = more + sum(line_tokens(q.row.in_place if q.row else q.statement.text) for q in fresh.values())
        if fits := size <= tokens_left:
            shown.update(fresh)
            tokens_left -= size
        return fits

    def size_of(finding: Finding) -> int:
        claim = finding.sentence.claim
        return estimated_tokens(claim.text) + _TOKENS_PER_CLAIM + _TOKENS_PER_FIGURE * len(claim.figures)

    claims = [
        each for each in findings if each.verdict and show([q.sentence for q in each.quoted], size_of(each))
    ]
    doubted = [f for f in claims if f.verdict and f.verdict.support != "supported" and not f.non_text]
    for sentences in (*_surroundings(claims), *_searched(doubted, passages if doubted else ())):
        show(sentences)
    tokens_left = min(tokens_left, _ALWAYS_SHOWN - (most - tokens_left))
    for sentences in _searched(claims, () if all(each.non_text for each in claims) else passages):
        show(sentences)
    return claims, sorted(shown.values(), key=lambda each: (each.passage.name, each.start))


def _surroundings(claims: Sequence[Finding]) -> Iterator[Sequence[SourceSentence]]:
    """The text around the quotes, nearest first, so that every claim gets some before any gets much."""
    quoted = [each.sentence for finding in claims for each in finding.quoted]
    yield from (sentence.with_neighbours(_NEIGHBOURS) for sentence in quoted)
    yield from (sentence.passage.sentences for sentence in quoted)
    yield from (
        each.whole_table() for each in quoted if each.row and each.row.grid.table.row_count <= _SMALL_TABLE
    )


def _searched(
    claims: Sequence[Finding], passages: Sequence[LoadedPassage]
) -> Iterator[Sequence[SourceSentence]]:
    """The passages that each claim's quotes were chosen from, best first, and then `passages`."""
    searched = [list(dict.fromkeys(q.passage for q in each.verdict.scope)) for each in claims if each.verdict]
    for rank in range(max(map(len, searched), default=0)):
        yield from (each[rank].sentences for each in searched if rank < len(each))
    yield from (passage.sentences for passage in passages)
