"""Decides which evidence each sentence of a reply is cited to."""

from collections.abc import Sequence

from pincite.citations.citing_non_text import cite_non_text, holders_of
from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.citations.evidence.tables import TableRow
from pincite.citations.findings import Finding, Quoted
from pincite.citations.pointers import Pointer, Resolver
from pincite.citations.replies.reply import Reply
from pincite.citations.replies.sentence import ReplySentence
from pincite.citations.support.matching import Matcher
from pincite.citations.support.rarity import Rarity
from pincite.citations.support.sums import EvidenceItem
from pincite.citations.support.verdicts import Verdict
from pincite.citations.support.word_check import ON_THE_SUBJECT, WordCheck
from pincite.locations.mentions import find_mentions

# The share of a claim that evidence must cover...
_ENOUGH_FOR_REFERENCE = 0.3  # for an entry in the list of references to be cited for it
_ENOUGH_WITHOUT_POINTER = 0.5  # for a sentence without a pointer to be cited to that evidence
_ENOUGH_TO_OVERRULE = 0.7  # for that evidence to overrule the sentence's pointer
_PASSAGES_TRIED = 3
_CLAIMS_BACK = 2


def attribute(
    reply: Reply, evidence: Sequence[EvidenceItem | None], *, match: bool, question: str = ""
) -> tuple[list[Finding], int]:
    """Returns a finding for each sentence of the reply, and the number of pointers that were made up."""
    resolver = Resolver(evidence)
    loaded, rarity = resolver.passages, Rarity(resolver.passages)
    used = {number for each in reply.sentences for marker in each.markers for number in marker.numbers}
    references = resolver.references(reply.references, used)
    listed = [each for each in references if each.choices]
    pointers = [
        [
            p
            for at, marker in enumerate(each.markers)
            for p in resolver.pointing_at(marker.numbers, "markers", at)
        ]
        + resolver.pointing_at(each.named, "markers")
        + _mentioned(each, reply, resolver)
        if not each.is_gap
        else []
        for each in reply.sentences
    ]
    _move_to_claims(reply.sentences, pointers)
    # A replaced version is cited only if the reply points at it. Otherwise it could support an outdated
    # claim.
    passages = [passage.sentences for passage in loaded if not passage.is_earlier]
    findings: list[Finding] = []
    matchers = [Matcher(WordCheck(each.claim, each.subject, question), rarity) for each in reply.sentences]
    for sentence, own, matcher in zip(reply.sentences, pointers, matchers, strict=True):
        # In a sentence with markers, "page 4" need not mean the picture of that page.
        non_text = [p.non_text for p in own if p.non_text and (p.method == "markers" or not sentence.markers)]
        own = [each for each in own if each.choices]
        if own:
            finding = _cite_pointers(sentence, matcher, own, [] if non_text else passages)
        elif non_text:
            finding = Finding(sentence, matcher.best([]) if sentence.is_claim else None)
        else:
            finding = _cite_without_pointer(sentence, matcher, listed, passages if match else [])
            if finding.verdict and finding.verdict.support != "supported":
                non_text = [each.non_text for each in references if each.non_text]
                non_text += holders_of(finding, evidence, question) if match else ()
        if non_text:
            cite_non_text(finding, non_text, question)
        findings.append(finding)
    for pointer in listed if not all(each.is_gap for each in reply.sentences) else ():
        _cite_unused_reference(pointer, findings, matchers)
    return findings, resolver.dropped


def attribute_foreign(reply: Reply, evidence: Sequence[Sequence[LoadedPassage]]) -> tuple[list[Finding], int]:
    """Like `attribute`, for a text written elsewhere. `evidence` is what a search found for each sentence.

    The text's markers number someone else's passages, so they are ignored. A claim that is not supported is
    still cited to the nearest words, which may be the ones that contradict it.
    """
    resolver = Resolver(list(dict.fromkeys(passage for found in evidence for passage in found)))
    entries = [entry for entry in reply.references if find_mentions(entry)]
    listed = {quote.key for each in resolver.references(entries, set()) for c in each.choices for quote in c}
    pointers = [_mentioned(sentence, reply, resolver) for sentence in reply.sentences]
    _move_to_claims(reply.sentences, pointers)
    findings: list[Finding] = []
    for sentence, own, found in zip(reply.sentences, pointers, evidence, strict=True):
        matcher = Matcher(WordCheck(sentence.claim, sentence.subject), Rarity(found))
        documents: dict[str, list[SourceSentence]] = {}
        # Consecutive claims often share a source, so the last claims' passages are tried too.
        earlier = [each.sentence.passage for finding in findings[-_CLAIMS_BACK:] for each in finding.quoted]
        for passage in dict.fromkeys((*found, *earlier)):
            documents.setdefault(passage.source.document_id, []).extend(passage.sentences)
        finding = _cite_pointers(sentence, matcher, own, []) if own else Finding(sentence)
        if finding.verdict:
            finding.quoted = [each for each in finding.quoted if each.sentence in finding.verdict.sentences]
        if sentence.is_claim and not (finding.verdict and _is_clear_source(finding.verdict, matcher)):
            verdict = _closest(matcher, list(documents.values()))
            is_listed = any(quote.key in listed for quote in verdict.sentences)
            sentences = (
                verdict.sentences if verdict.coverage >= ON_THE_SUBJECT or verdict.contradiction else []
            )
            finding = Finding(
                sentence, verdict, [Quoted(u, "references" if is_listed else "matched") for u in sentences]
            )
        findings.append(finding)
    return findings, resolver.dropped


def _mentioned(sentence: ReplySentence, reply: Reply, resolver: Resolver) -> list[Pointer]:
    start = sentence.start
    mentions = [each._replace(start=each.start - start, end=each.end - start) for each in sentence.mentions]
    return resolver.pages(mentions, reply.text[start : sentence.end], "mentions")


def _move_to_claims(sentences: list[ReplySentence], pointers: list[list[Pointer]]) -> None:
    """ "See page 4." claims nothing, so its pointer goes to the claim before it, or else the one after."""
    claims = [at for at, sentence in enumerate(sentences) if sentence.is_claim]
    for at, sentence in enumerate(sentences):
        if claims and pointers[at] and not sentence.is_claim and not sentence.markers:
            before, after = [c for c in claims if c < at][-1:], [c for c in claims if c > at][:1]
            leads_in = sentence.claim.text.rstrip("*_ ").endswith((":", "："))
            pointers[(after + before if leads_in else before + after)[0]] += pointers[at]
            pointers[at] = []


def _cite_pointers(
    sentence: ReplySentence, matcher: Matcher, pointers: list[Pointer], passages: list[list[SourceSentence]]
) -> Finding:
    """Cites what the pointers name, unless that fails the claim and another passage clearly matches it."""
    scopes = [_likeliest_choice(pointer, matcher) for pointer in pointers]
    verdict = matcher.best(_distinct(scopes))
    if verdict.support != "supported" and not _is_clear_source(verdict, matcher):
        others = [
            sentences
            for sentences in passages
            if sentences not in scopes and matcher.reach(sentences) >= _ENOUGH_WITHOUT_POINTER
        ]
        other = _closest(matcher, others)
        if others and _is_clear_source(other, matcher) and other.coverage >= verdict.coverage:
            quoted = [Quoted(quote, pointers[0].method, pointers[-1].marker) for quote in other.sentences]
            return Finding(sentence, other, quoted)
    keys = [{quote.key for quote in scope} for scope in scopes]
    quoted = []
    for quote in verdict.sentences:
        # A table's row may lie just outside the passage.
        pointer = next((p for p, own in zip(pointers, keys, strict=True) if quote.key in own), pointers[0])
        quoted.append(Quoted(quote, pointer.method, pointer.marker))
    for pointer, scope, own in zip(pointers, scopes, keys, strict=True):
        if not any(
            each.sentence.key in own or each.sentence.row in _rows_of_tables(scope) for each in quoted
        ):
            quoted.append(Quoted(max(scope, key=matcher.closeness), pointer.method, pointer.marker))
    return Finding(sentence, verdict if sentence.is_claim else None, quoted)


def _cite_without_pointer(
    sentence: ReplySentence, matcher: Matcher, listed: list[Pointer], passages: list[list[SourceSentence]]
) -> Finding:
    """Cites a claim that has no pointer of its own: to the listed references, or else by matching."""
    if not sentence.is_claim:
        return Finding(sentence)
    verdict = matcher.best(_distinct([_likeliest_choice(pointer, matcher) for pointer in listed]))
    is_listed = verdict.coverage >= _ENOUGH_FOR_REFERENCE or len(verdict.missing) < len(matcher.claim.amounts)
    if passages and not _is_clear_source(verdict, matcher):
        other = _closest(matcher, passages)
        is_enough = (
            other.coverage >= _ENOUGH_WITHOUT_POINTER and not other.missing and other.support != "unsupported"
        )
        if _is_clear_source(other, matcher) or (
            is_enough and not is_listed and len(matcher.claim.term_set) > 1
        ):
            return Finding(sentence, other, [Quoted(quote, "matched") for quote in other.sentences])
        verdict = verdict if is_listed else other
    return Finding(
        sentence,
        verdict,
        [Quoted(quote, "references") for quote in verdict.sentences if is_listed],
    )


def _cite_unused_reference(pointer: Pointer, findings: list[Finding], matchers: list[Matcher]) -> None:
    """Gives a listed reference that no claim has needed to the claim that it comes closest to."""
    keys = {sentence.key for choice in pointer.choices for sentence in choice}
    if any(quoted.sentence.key in keys for finding in findings for quoted in finding.quoted):
        return
    candidates = [
        (finding, matcher, max(_likeliest_choice(pointer, matcher), key=matcher.closeness))
        for finding, matcher in zip(findings, matchers, strict=True)
    ]
    finding, _, sentence = max(
        candidates, key=lambda each: (each[0].sentence.is_claim, each[1].closeness(each[2]))
    )
    finding.quoted.append(Quoted(sentence, "references"))


def _likeliest_choice(pointer: Pointer, matcher: Matcher) -> list[SourceSentence]:
    return max(pointer.choices, key=lambda sentences: round(max(map(matcher.closeness, sentences)), 1))


def _closest(matcher: Matcher, scopes: list[list[SourceSentence]]) -> Verdict:
    """The best verdict that any one of these groups of sentences gives."""
    promising = sorted(scopes, key=lambda sentences: max(map(matcher.promise, sentences)), reverse=True)
    verdicts: list[Verdict] = []
    for sentences in promising[:_PASSAGES_TRIED] or [[]]:
        best = max((each.coverage for each in verdicts if each.support == "supported"), default=-1)
        if matcher.reach(sentences) > best:
            verdicts.append(matcher.best(sentences))
    return max(verdicts, key=lambda verdict: (verdict.support == "supported", round(verdict.coverage, 2)))


def _is_clear_source(verdict: Verdict, matcher: Matcher) -> bool:
    """Whether the verdict's sentences are clearly where the claim comes from."""
    is_complete = (
        verdict.support != "unsupported" and verdict.coverage >= _ENOUGH_TO_OVERRULE and not verdict.missing
    )
    return is_complete and len(matcher.claim.term_set) > 1


def _rows_of_tables(scope: list[SourceSentence]) -> list[TableRow]:
    """All rows of the tables that these sentences belong to, including rows outside the passage."""
    return [row for grid in dict.fromkeys(each.row.grid for each in scope if each.row) for row in grid.rows]


def _distinct(scopes: list[list[SourceSentence]]) -> list[SourceSentence]:
    return list(dict.fromkeys(sentence for scope in scopes for sentence in scope))
