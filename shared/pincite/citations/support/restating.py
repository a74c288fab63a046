"""Whether a claim restates a sentence: the same words in order, without leaving out any that limit them."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import groupby, pairwise

from pincite.citations.evidence.passages import SourceSentence
from pincite.citations.evidence.statements import NO_PAUSE, STOP, Statement, Token
from pincite.citations.evidence.tick_boxes import Option, options_in
from pincite.citations.support.comparing import digits_of, is_other, is_same
from pincite.citations.support.verdicts import ExactMatch
from pincite.text.figures import Day, Figure
from pincite.text.vocabulary import BOUNDING_TERMS, LIMITING_TERMS, NEGATIONS, REPORTING_WORDS
from pincite.text.words import stem

_NEGATIONS = frozenset(map(stem, NEGATIONS))
_OPENINGS = frozenset(map(stem, (*REPORTING_WORDS, "to", "in", "however", "addition")))
"""An opening phrase of only these words can be ignored: "According to the document, …"."""
_SELF_REFERENCES = frozenset(map(stem, ("we", "our", "company")))
_LEAST_IN_A_CELL = 5
"""A claim with fewer words cannot restate a row, whose meaning depends on its header."""
_LONGEST_OPTION, _LONGEST_LIST, _BULLET_LENGTH = 120, 20, 4
_ITEM = re.compile(r"[-*+•●▪■◦‣] |\b\w{1,2}[.)] ")
_PLAIN_PHRASE = re.compile(r"\s(?:on|at|from|in|of)(?:\s[a-z]+)+\.?")
_PARTS = frozenset(("for", "per", "or"))
_LEAST_SHORTENED = 3
_PRONOUN = re.compile(r"(?:Its?|They|Their)\b")
Tokens = Sequence[Token]


def restatements(
    claim: Statement, background: Set[str], sentences: Sequence[SourceSentence]
) -> Iterator[ExactMatch]:
    """`sentences` are in their order. `background` are the terms that "it" may stand for."""
    for passage, group in groupby(sentences, key=lambda each: each.passage):
        forms, run = list(_forms(claim.tokens, passage.document.spellings)), list(group)
        product = Statement(passage.product).term_set
        forms += [[each for each in form if each.key not in product] for form in forms if product]
        words = claim.wording - passage.document.spellings
        for at, quote in enumerate(run):
            # Skip sentences with few of the claim's words, unless the claim starts there and runs on.
            is_far = 2 * len(words & quote.statement.term_set) < len(words)
            if is_far and quote.statement.words[:1] != claim.words[:1]:
                continue
            if options := _options(quote):
                yield from _ticked(claim.tokens, options, quote)
                continue
            if _is_limited(quote) or _is_about_another(claim, background, quote):
                continue
            own = _without_opening(quote.statement.tokens)
            for form in filter(None, forms):
                for sentence in _rotations(own):
                    yield from _aligned(form, sentence, background, [quote])
                yield from _run_on(form, run[at:])


def _is_limited(sentence: SourceSentence) -> bool:
    """Whether it is a list's item under a limiting heading or introduction: "Do not:", "If it is red:"."""
    passage, start = sentence.passage, sentence.start
    if not _ITEM.search(
        passage.slice(max(start - _BULLET_LENGTH, passage.pages[0].start_position), start + _BULLET_LENGTH)
    ):
        return False
    earlier = (
        q.statement
        for q in sentence.with_neighbours(_LONGEST_LIST)
        if q.start < start and q.heading is sentence.heading
    )
    introductions = [each for each in earlier if each.text.endswith((":", "："))]
    return any(not LIMITING_TERMS.isdisjoint(each.stems) for each in (sentence.heading, *introductions[-1:]))


def _is_about_another(claim: Statement, background: Set[str], sentence: SourceSentence) -> bool:
    """If both begin with "it", the text before the quote must name what the claim's "it" refers to."""
    if not all(_PRONOUN.match(each.text) for each in (claim, sentence.statement)):
        return False
    before = [each.statement for each in sentence.with_neighbours(1) if each.start <= sentence.start]
    return not background <= {
        t.key for each in (sentence.heading, sentence.passage.document, *before) for t in each.tokens
    }


def _forms(tokens: Tokens, about: Set[str]) -> Iterator[Tokens]:
    """The forms in which the claim may appear. A document says "we" where a claim gives the name."""
    for form in _rotations(_without_opening(tokens)):
        yield form
        named = next((at for at, each in enumerate(form) if each.key not in about), 0)
        yield from ([Token(each, STOP), *form[named:]] for each in sorted(_SELF_REFERENCES) if named)


def _without_opening(tokens: Tokens) -> Tokens:
    first = _first_pause(tokens)
    return tokens[first:] if all(each.key in _OPENINGS for each in tokens[:first]) else tokens


def _rotations(tokens: Tokens) -> Iterator[Tokens]:
    """Also yields the opening phrase moved to the end: "In May, prices rose" as "prices rose in May"."""
    yield from [tokens] if tokens else ()
    if (first := _first_pause(tokens)) and tokens[first].pause != STOP:
        end = next((at for at in range(first, len(tokens)) if tokens[at].pause == STOP), len(tokens))
        opening = [tokens[0]._replace(pause=NO_PAUSE), *tokens[1:first]]
        yield [tokens[first]._replace(pause=STOP), *tokens[first + 1 : end], *opening, *tokens[end:]]


def _first_pause(tokens: Tokens) -> int:
    return next((at for at, each in enumerate(tokens) if at and each.pause), 0)


def _run_on(claim: Tokens, run: Sequence[SourceSentence]) -> Iterator[ExactMatch]:
    """Matches a claim that spans several sentences, as when lines or bullets have cut one up."""
    tokens, sentences = list(run[0].statement.tokens), [run[0]]
    for sentence in run[1:] if tokens and tokens[0].key == claim[0].key else ():
        if len(tokens) >= len(claim) or sentence.row or not sentence.adjoins(sentences[-1]):
            break
        tokens, sentences = tokens + sentence.statement.tokens, [*sentences, sentence]
    if len(sentences) > 1 and len(tokens) == len(claim):
        yield from _aligned(claim, tokens, frozenset(), sentences)


def _aligned(
    claim: Tokens, sentence: Tokens, background: Set[str], sentences: list[SourceSentence]
) -> Iterator[ExactMatch]:
    words = sum(isinstance(each.key, str) for each in claim)
    if sentences[0].row and words < _LEAST_IN_A_CELL:
        return
    for start in range(len(sentence) - len(claim) + 1):
        pairs = [(own.key, other.key) for own, other in zip(claim, sentence[start:], strict=False)]
        if not all(
            own == other if isinstance(own, str) else type(own) is type(other) for own, other in pairs
        ):
            continue
        differing = [
            (a, b) for a, b in pairs if not isinstance(a, str) and not isinstance(b, str) and not _agree(a, b)
        ]
        before, after = sentence[:start], sentence[start + len(claim) :]
        stops = zip(claim[1:], sentence[start + 1 :], strict=False)
        if len(sentences) == 1 and any(other.pause == STOP and not own.pause for own, other in stops):
            continue
        is_whole = _stands_alone(before, sentence[start], after, background)
        has_no_other_value = all(isinstance(each.key, str) for each in (*before, *after))
        if not differing and is_whole:
            yield ExactMatch(sentences)
        elif not differing and _ends_in_a_plain_phrase(claim, sentence[start + len(claim) - 1], sentences):
            if _stands_alone(before, sentence[start], (), background):
                yield ExactMatch(sentences, is_shortened=True)
        elif differing and words and (is_whole or has_no_other_value):
            yield from _contradicted(claim, differing, sentences)


def _ends_in_a_plain_phrase(claim: Tokens, last: Token, sentences: Sequence[SourceSentence]) -> bool:
    """Whether the sentence only adds a harmless phrase after the claim's last figure: "on every crossing".

    The phrase must have no name, figure or condition.
    """
    if not isinstance(last.key, Figure) or len(sentences) > 1 or len(claim) < _LEAST_SHORTENED:
        return False
    phrase = _PLAIN_PHRASE.fullmatch(sentences[0].statement.text, last.key.end)
    rest = Statement(phrase[0] if phrase else "")
    return (
        bool(phrase)
        and not rest.figures
        and (LIMITING_TERMS | BOUNDING_TERMS | _PARTS).isdisjoint(rest.stems)
    )


def _agree(own: Figure | Day, other: Figure | Day) -> bool:
    if isinstance(own, Figure) and isinstance(other, Figure):
        # Without a unit it may be a name, and version 3.10 is not 3.1.
        is_bare = (
            not (own.unit or own.scale or own.is_year)
            and ":" not in own.text
            and all(map(digits_of, (own, other)))
        )
        is_written_alike = not is_bare or own.text.count("0") == other.text.count("0")
        return is_same(own, other, {0}) and bool(own.unit) == bool(other.unit) and is_written_alike
    return isinstance(own, Day) and isinstance(other, Day) and bool(own.readings & other.readings)


def _stands_alone(before: Tokens, first: Token, after: Tokens, background: Set[str]) -> bool:
    """Only whole clauses may be left out, or an opening that its reader already knows."""
    is_known = all(each.key in background or each.key == "and" for each in before)
    if not (is_known or first.pause == STOP or (before[-1].key == "and" and before[-1].pause == STOP)):
        return False
    is_cut = bool(after) and after[0].pause != STOP
    return not is_cut and not any(each.key in LIMITING_TERMS for each in (*before, *after))


def _contradicted(
    claim: Tokens, differing: Sequence[tuple[Figure | Day, Figure | Day]], sentences: list[SourceSentence]
) -> Iterator[ExactMatch]:
    """Yields a contradiction if a value certainly differs. An amount with another date is another fact."""
    has_amount = any(isinstance(each.key, Figure) and not each.key.is_year for each in claim)
    bounds = [after.key for before, after in pairwise(claim) if before.key in BOUNDING_TERMS]
    for own, other in differing:
        if isinstance(own, Figure) and isinstance(other, Figure):
            is_undecided = (
                own in bounds or bool(own.unit) != bool(other.unit) or not is_other(own, other, {0})
            )
            if is_undecided or (has_amount and own.is_year and other.is_year):
                return
        elif has_amount or (isinstance(own, Day) and sentences[0].statement.has_day(own)):
            return
    own, other = differing[0]
    note = f"The document has {other.text}, not {own.text}."
    yield ExactMatch(sentences, note, own if isinstance(own, Figure) else None)


def _options(sentence: SourceSentence) -> list[Option]:
    """The sentence's tick boxes, or the sentence with the yes or no after it.

    An unanswered question gets an empty option, so that it supports nothing.
    """
    neighbours = sentence.with_neighbours(1)
    at, text = neighbours.index(sentence), sentence.statement.text
    own = options_in(text, neighbours[at - 1].statement.text if at else "")
    following = (option for each in neighbours[at + 1 :] for option in options_in(each.statement.text, text))
    answered = own or [option for option in following if option.text == text]
    return answered or [Option("", False)] * text.endswith(("?", "？"))


def _ticked(claim: Tokens, options: Sequence[Option], sentence: SourceSentence) -> Iterator[ExactMatch]:
    def read(tokens: Tokens) -> tuple[list[object], bool]:
        keys = [each.key if isinstance(each.key, str) else each.key.text for each in tokens]
        return [key for key in keys if key not in _NEGATIONS], not _NEGATIONS.isdisjoint(keys)

    words, denies = read(claim)
    for option in options:
        own, is_denial = read(Statement(option.text).tokens)
        if own and own == words:
            state = "yes" if option.is_ticked else "no"
            note = f'The document says {state} to "{option.text[:_LONGEST_OPTION]}".'
            yield ExactMatch([sentence], "" if (denies == is_denial) == option.is_ticked else note)
