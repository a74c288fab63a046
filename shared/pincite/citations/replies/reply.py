"""A reply, taken apart into its sentences and what each one points at."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from pincite.citations.evidence.statements import Statement
from pincite.citations.replies.gaps import gaps_in
from pincite.citations.replies.markers import (
    FoundMarker,
    code_spans,
    find_markers,
    is_copied,
    is_within,
    without_cut_marker,
)
from pincite.citations.replies.reference_lists import find_reference_lists
from pincite.citations.replies.sentence import ReplySentence
from pincite.locations.mentions import Mention, find_mentions
from pincite.models.chunks import Source
from pincite.tables.plain import find_tables
from pincite.text.figures import TOKEN, blanked
from pincite.text.formulas import without_latex
from pincite.text.segments import segments
from pincite.text.sentences import Span

_LONGEST_CLAIM = 1_000
_LINE = re.compile(r"^[ \t]*(?:(?:[-*+•>]|\d{1,3}[.)])[ \t]+)*(?P<body>[^\n]*)", re.MULTILINE)
_HEADING = re.compile(r"#{1,6}\s.*|(\*\*|__)[^*_.]{1,60}\1:?|.*[:：][*_]{0,2}")
_TABLE_RULE = re.compile(r"\|?[ :]*-[ :|-]*")
_NAMED_PASSAGES = re.compile(
    r"\b(?:source|passage|excerpt|quelle|fuente|fonte)(?:s (?:\d\d?, ){0,9}\d\d?,? and)? \d\d?\b(?![.,]\d)",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"(?:I )?hope th(?:is|at) helps|(?:please )?let me know|feel free to ask|sure thing|of course\W*$"
    r"|I(?:['’]m| am) sorry\W*$|I apologi[sz]e",
    re.IGNORECASE,
)
_LISTED = re.compile(r"^[ \t]*(?:(?:[-*+•]|\d{1,3}[.)])[ \t]+.|\|)\Z", re.MULTILINE)
_REFERS_BACK = re.compile(
    r"[*_ ]*(?:its?|they|their|he|she|his|her|(?:\w+ )?(?:that|this|these|those|them))\b", re.IGNORECASE
)
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]{1,300}\)|</?su[pb]>")
_RUN_IN_LABEL = re.compile(r"\*\*[^*\n]{1,40}(?::\*\*|\*\*:)|(?:Answer|Summary|In short|In summary)[:,]")


@dataclass
class Reply:
    text: str
    """The reply without its lists of references."""
    sentences: list[ReplySentence]
    references: list[str]


def read_reply(text: str, sources: Sequence[Source], filenames: Iterable[str] = ()) -> Reply:
    """`filenames` are further documents that the reply may name, besides those of `sources`."""
    text, references = _without_references(without_cut_marker(text.replace("\r\n", "\n")))
    passages = [" ".join(source.content.split()) for source in sources]
    code = code_spans(text)
    markers = find_markers(text, passages)
    unmarked = blanked(text, [(marker.start, marker.end) for marker in markers])
    mentions = [
        mention
        for mention in find_mentions(unmarked)
        if not is_within(mention.start, code) and not _is_the_documents_own(text, mention, passages)
    ]
    files = {*filenames, *(each.filename for each in sources)}
    pointers = [(mention.start, mention.end) for mention in mentions] + _file_names(text, files)
    named = _named_passages(unmarked, passages)
    pointers += [(each.start, each.end) for each in named]
    fenced = [span for span in code if "\n" in text[span[0] : span[1]]]
    sentences = list(_sentences(blanked(unmarked, fenced), pointers, passages))
    if not sentences and markers:
        sentences = [ReplySentence(0, len(text), Statement(""), is_claim=False)]
    _give_subjects(sentences, text)
    for marker in markers:
        sentence = _owner(marker.start, sentences, text)
        sentence.markers.append(marker)
        sentence.start, sentence.end = min(sentence.start, marker.start), max(sentence.end, marker.end)
    for mention in mentions:
        _owner(mention.start, sentences, text).mentions.append(mention)
    for each in named:
        _owner(each.start, sentences, text).named += each.numbers
    return Reply(text, sentences, references)


def names_of(filename: str) -> re.Pattern[str]:
    """The ways in which a reply may name a passage's file."""
    name = filename.rpartition("/")[2]
    return re.compile(rf"(?<![\w/-])(?:{re.escape(filename)}|{re.escape(name)})", re.IGNORECASE)


def _is_the_documents_own(text: str, mention: Mention, passages: Sequence[str]) -> bool:
    """Whether the reply copied this mention from a passage. Its numbers are then figures to check."""
    number = re.compile(r"\d").search(text, mention.start, mention.end)
    end = number.start() if number and mention.start > 5 and number.start() > mention.start else mention.end
    return is_copied(text, mention.start, end, passages, lead_words=3)


def _named_passages(text: str, passages: Sequence[str]) -> list[FoundMarker]:
    return [
        FoundMarker(*found.span(), [int(number) for number in re.findall(r"\d+", found[0])])
        for found in _NAMED_PASSAGES.finditer(text)
        if not any(map(_NAMED_PASSAGES.search, passages))
    ]


def _file_names(text: str, filenames: Iterable[str]) -> list[Span]:
    return [found.span() for names in map(names_of, filenames) for found in names.finditer(text)]


def _without_references(text: str) -> tuple[str, list[str]]:
    kept, at, entries = "", 0, []
    for found in find_reference_lists(text):
        kept, at = (kept + text[at : found.start]).rstrip(), found.end
        entries += found.entries
    return (kept + text[at:]).strip(), entries


def _sentences(text: str, pointers: list[Span], passages: Sequence[str]) -> Iterator[ReplySentence]:
    # "S. 6" and "guide.pdf" must not end a sentence.
    words = blanked(text, pointers + [found.span() for found in _LINK_TARGET.finditer(text)])
    plain = "".join(
        "x" if blank != own and own == "." else own for blank, own in zip(words, text, strict=True)
    )
    plain = re.sub(r"(?<=\d)\)", "x", plain)  # "(4 + 2) / 3" must not look like a list
    lines = [line.span("body") for line in _LINE.finditer(text) if line["body"].strip()]
    tables = [table for table in find_tables(words) if "|" in words[table.start : table.rows[0].start]]
    rows = {row.start: _row_claim(row.texts, table.columns) for table in tables for row in table.rows}
    headers = {table.start for table in tables}
    for start, end in _unwrapped(lines, text):
        line = text[start:end].rstrip()
        if start in headers or ("|" in line and _TABLE_RULE.fullmatch(line)):
            continue
        if start in rows and len(line) <= _LONGEST_CLAIM:
            yield ReplySentence(start, start + len(line), rows[start], is_claim=True)
            continue
        for first, last in segments(plain, start, end, _LONGEST_CLAIM):
            gaps = list(
                gaps_in(words[first:last], words[max(first - _LONGEST_CLAIM // 2, 0) : first], passages)
            )
            claim = Statement(without_latex(_without_label(blanked(words[first:last], gaps))))
            is_aside = line.endswith(("?", "？")) and last >= start + len(line)
            is_heading = _HEADING.fullmatch(text, first, last) and all(
                f.is_year or f.text.isalpha() for f in claim.figures
            )
            is_claim = _says_something(claim) and not is_heading and not is_aside
            named = text[first:last] if words[first:last] != text[first:last] and not gaps else ""
            yield ReplySentence(
                first, last, claim, is_claim, is_gap=bool(gaps) and not is_claim, with_names=named
            )


def _give_subjects(sentences: list[ReplySentence], text: str) -> None:
    lead_in = previous = ""
    for sentence in sentences:
        own = sentence.claim.text
        is_listed = bool(_LISTED.search(text, max(sentence.start - 8, 0), sentence.start + 1))
        if _REFERS_BACK.match(own):
            sentence.subject = previous
        elif is_listed:
            sentence.subject = lead_in
        if not is_listed:
            lead_in = own
        if sentence.is_claim:
            previous = f"{sentence.subject} {own}"[:_LONGEST_CLAIM]


def _unwrapped(lines: list[Span], text: str) -> list[Span]:
    """Lines that were broken in the middle of a sentence, joined again."""
    joined: list[Span] = []
    for start, end in lines:
        if joined and joined[-1][1] == start - 1 and text[start].islower() and text[start - 2] not in ".:|":
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _without_label(text: str) -> str:
    """Drops "Answer:", and lower-cases "**Total Cost:**" so that its capitals are not taken for names."""
    label = _RUN_IN_LABEL.match(text)
    if not label:
        return text
    lowered = TOKEN.sub(lambda word: word[0].lower() if word[0].isalpha() else word[0], label[0])
    return (lowered if label[0].startswith("*") else "") + text[label.end() :]


def _row_claim(cells: list[str], header: list[str]) -> Statement:
    """Turns a row of the reply's table into a claim, with each value after its header."""
    named = zip(["", *header[1:]], cells, strict=True)
    return Statement("; ".join(f"{name.lower()} {cell}" for name, cell in named if cell))


def _says_something(claim: Statement) -> bool:
    return bool(
        claim.figures or claim.days or claim.codes or (claim.terms and not _COURTESY.match(claim.text))
    )


def _owner(position: int, sentences: list[ReplySentence], text: str) -> ReplySentence:
    """The sentence that a pointer is in or follows. One that opens a line belongs to the next sentence."""
    index = max(bisect_right(sentences, position, key=lambda sentence: sentence.start) - 1, 0)
    if position >= sentences[index].end and index + 1 < len(sentences):
        opens_line = "\n" in text[sentences[index].end : position]
        if opens_line and "\n" not in text[position : sentences[index + 1].start]:
            return sentences[index + 1]
    return sentences[index]
