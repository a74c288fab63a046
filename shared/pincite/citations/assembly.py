"""Writes findings out as an answer's text, citations, claims and pages."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.citations.findings import Finding, Quoted
from pincite.citations.support.verdicts import Verdict, Working
from pincite.locations.boxes import boxes_for, picture_boxes_for
from pincite.locations.locate import format_reference
from pincite.models.answers import (
    Calculation,
    CitationMethod,
    CitedPages,
    Claim,
    Marker,
    Operand,
    References,
    Support,
)
from pincite.models.chunks import Source
from pincite.models.citations import Citation
from pincite.text.words import UNSPACED

FROM_A_PICTURE = "Read from a picture, which code cannot check."
_MOST_MARKERS = 6
"""The most markers shown side by side. A summing-up sentence may cite more, and its claim lists them all."""
_CLOSING = re.compile(r"(?:[.!?。！？:;]{1,3}|\s?\|)$")


class CitedText(NamedTuple):
    text: str
    citations: list[Citation]
    claims: list[Claim]
    markers: list[Marker]
    method: CitationMethod
    cited_sources: set[str]
    dropped_pointers: int


def assemble(text: str, findings: Sequence[Finding], dropped_pointers: int = 0) -> CitedText:
    writer = _MarkerWriter(text)
    for finding in findings:
        writer.write(finding)
    quoted = [each for finding in findings for each in finding.quoted]
    methods = {each.method for each in quoted}
    methods |= {"markers" if each.non_text else "matched" for each in findings if each.unquoted}
    method = next(each for each in get_args(CitationMethod) if each in (methods or ["retrieved"]))
    sources = {each.sentence.passage.source.id for each in quoted}
    return CitedText(
        writer.finish(),
        list(writer.citations.values()),
        writer.claims,
        writer.markers,
        method,
        sources,
        dropped_pointers,
    )


def unmarked(text: str, markers: Sequence[Marker]) -> str:
    for marker in reversed(markers):
        text = text[: marker.answer_start].rstrip(" ") + text[marker.answer_end :]
    return text.strip()


def pages_shown(
    cited: CitedText, sources: Sequence[Source], references: References, top: int
) -> list[CitedPages]:
    places: Sequence[Source | Citation] = [*sources, *cited.citations]
    if references == "top":
        places = sorted(sources, key=lambda source: -source.relevance)
        # Text files are cited by line. If the answer comes only from them, no pages are listed.
        places = places if any(each.pages for each in cited.citations or places[:1]) else []
    elif references == "cited" and cited.method != "retrieved":
        places = cited.citations
    pages = list(dict.fromkeys((_file_of(each), page) for each in places for page in each.pages))
    files: dict[tuple[str, str, int, str | None, int], list[int]] = {}
    for file, page in pages[:top] if references == "top" else pages:
        files.setdefault(file, []).append(page)
    return [
        CitedPages(
            document_id=id,
            filename=name,
            version=version,
            pages=sorted(found),
            attachment=inner,
            pages_before=before,
        )
        for (id, name, version, inner, before), found in files.items()
    ]


def _file_of(place: Source | Citation) -> tuple[str, str, int, str | None, int]:
    before = place.pages[0] - place.file_pages[0]
    return place.document_id, place.filename, place.version, place.attachment, before


class _MarkerWriter:
    """Copies the text, numbering citations in the order in which their markers appear."""

    def __init__(self, text: str) -> None:
        self._text, self._at, self._written = text, 0, ""
        self.citations: dict[object, Citation] = {}
        self.claims: list[Claim] = []
        self.markers: list[Marker] = []

    def write(self, finding: Finding) -> None:
        sentence = finding.sentence
        self._copy(sentence.start)
        start = len(self._written)
        places = [(marker.start, marker.end) for marker in sentence.markers]
        if not places:
            closing = _CLOSING.search(self._text, max(sentence.start, sentence.end - 3), sentence.end)
            places = [(closing.start(),) * 2 if closing else (sentence.end, sentence.end)]
        quotes = _quotes(finding.quoted)
        numbers: dict[int, int] = {}
        for index, place in enumerate(places):
            for at, quote in enumerate(quotes):
                if index == (len(places) - 1 if quote[0].marker is None else quote[0].marker):
                    numbers[at] = self._number([each.sentence for each in quote])
            for at, citation in enumerate(finding.unquoted if index == len(places) - 1 else (), len(quotes)):
                numbers[at] = self._keep(citation)
            placed = {
                marker.number for marker in self.markers[-len(numbers) :] if marker.answer_start >= start
            }
            self._mark(*place, sorted(set(numbers.values()) - placed)[:_MOST_MARKERS])
        self._copy(sentence.end)
        if verdict := finding.verdict:
            cited: dict[object, int] = {
                e.sentence.key: numbers[at] for at, own in enumerate(quotes) for e in own
            }
            cited |= {_identity(each): numbers[at] for at, each in enumerate(finding.unquoted, len(quotes))}
            text = self._written[start:].strip()
            start = self._written.index(text, start)
            support, note = _support_and_note(finding, verdict)
            self.claims.append(
                Claim(
                    text=text,
                    answer_start=start,
                    answer_end=start + len(text),
                    citations=list(dict.fromkeys(numbers[at] for at in sorted(numbers))),
                    support=support,
                    support_score=round(verdict.score, 3),
                    missing=verdict.missing,
                    note=note,
                    checked_by="model" if verdict.is_judged else "words",
                    calculations=[_calculation(working, cited) for working in verdict.workings],
                )
            )

    def finish(self) -> str:
        self._copy(len(self._text))
        return self._written.rstrip()

    def _copy(self, end: int) -> None:
        self._written += self._text[self._at : end]
        self._at = max(self._at, end)

    def _mark(self, start: int, end: int, numbers: list[int]) -> None:
        before = self._text[self._at : start]
        if numbers:
            self._written += before + (
                " " if start == end and not re.match(f"[{UNSPACED}]", before[-1:]) else ""
            )
        else:
            self._written += before.rstrip(" ") if start < end else before
        self._at = max(self._at, end)
        for number in numbers:
            at = len(self._written)
            self._written += f"[{number}]"
            self.markers.append(Marker(number=number, answer_start=at, answer_end=len(self._written)))

    def _number(self, sentences: list[SourceSentence]) -> int:
        start, end = (
            min(sentence.start for sentence in sentences),
            max(sentence.end for sentence in sentences),
        )
        first = sentences[0]
        return self._keep(span_citation(first.passage, start, end, first.row.context if first.row else ""))

    def _keep(self, citation: Citation) -> int:
        sql = citation.query.sql if citation.query else ""
        regions = [str(citation.region)] if citation.kind == "picture" else ()
        span = citation.start_position, citation.end_position
        key = citation.document_id, citation.version, span, sql, *regions
        return self.citations.setdefault(
            key, citation.model_copy(update={"number": len(self.citations) + 1})
        ).number


def _support_and_note(finding: Finding, verdict: Verdict) -> tuple[Support, str]:
    """Lowers the verdict if the sentence names a wrong page, and notes a picture that it depends on."""
    support, note = verdict.support, verdict.note
    is_proved = support == "supported" and not verdict.is_judged
    if support == "supported" and (wrong := finding.wrong_pages):
        support = "partial" if verdict.is_judged else "unjudged"
        note = f"It names page {wrong[0][0]}, which its quotes are not from."
    if any(each.kind == "picture" for each in finding.unquoted) and not is_proved:
        note = f"{note} {FROM_A_PICTURE}".strip()
    return support, note


def _quotes(quoted: list[Quoted]) -> list[list[Quoted]]:
    """Joins neighbouring sentences of one passage and page into one quote. A table's row stays alone."""
    quotes: list[list[Quoted]] = []
    for each in quoted:
        touched = [
            quote for quote in quotes if any(_are_one_quote(each.sentence, other.sentence) for other in quote)
        ]
        if not touched:
            quotes.append([each])
            continue
        touched[0].append(each)
        for quote in touched[1:]:
            touched[0] += quote
            quotes.remove(quote)
    return quotes


def _are_one_quote(sentence: SourceSentence, other: SourceSentence) -> bool:
    if sentence.row or other.row or sentence.passage is not other.passage or not sentence.adjoins(other):
        return False
    return sentence.location.pages == other.location.pages and sentence.is_note == other.is_note


def span_citation(passage: LoadedPassage, start: int, end: int, context: str = "") -> Citation:
    source, location = passage.source, passage.locate(start, end)
    return Citation(
        **dict(location),
        number=0,
        document_id=source.document_id,
        version=source.version,
        filename=source.filename,
        reference=format_reference(passage.name, location),
        quote=passage.slice(start, end),
        context=context,
        boxes=boxes_for(start, end, passage.pages),
        picture_boxes=picture_boxes_for(start, end, passage.pages),
        relevance=source.relevance,
    )


def _identity(source: SourceSentence | Citation) -> object:
    """A key for a piece of evidence. A picture keeps its key when the judge narrows it to a region."""
    if isinstance(source, SourceSentence):
        return source.key
    pictures = (each.picture for each in source.picture_boxes)
    return (source.document_id, source.pages, *pictures) if source.kind == "picture" else id(source)


def _calculation(working: Working, cited: dict[object, int]) -> Calculation:
    operands = [
        Operand(
            text=text,
            citation=cited[_identity(source)],
            start_position=start,
            end_position=end,
        )
        for text, source, start, end in working.operands
    ]
    return Calculation(
        expression=working.expression, value=working.value, result=working.result, operands=operands
    )
