"""The judge's prompt: every claim, the numbered lines that bear on them, and how much was left unread."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import groupby

from pincite.citations.evidence.non_text import Result, ResultRow, ShownImage
from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.citations.evidence.tables import TableRow
from pincite.citations.findings import Finding
from pincite.citations.judging.choosing import choose, line_tokens
from pincite.citations.judging.instruction import ANSWERS, INSTRUCTION, PICTURES, QUERYING
from pincite.citations.support.places import Line
from pincite.citations.support.word_check import lacking_names
from pincite.locations.cells import column_letters
from pincite.locations.spans import left_of
from pincite.models.tables import DataTable
from pincite.text.figures import Figure
from pincite.text.tokens import estimated_tokens
from pincite.text.units import SCALE_NAMES, scales_in

EVERYTHING = "ALL"
_MOST_NEW_WORDS = 20
_RESULTS_SHARE = 0.5
_TAGS = re.compile(r"<(?=\s*/?\s*(?:document|claims|question|query|read))", re.IGNORECASE)


@dataclass(frozen=True)
class WhatWasRead:
    """What the model that wrote an answer had read, which is often more than the judge is shown."""

    documents: Set[str]
    """The ids of the documents that it read completely."""
    tables: Set[tuple[str, str]]
    """The tables that it read completely, by document id and name."""
    stretches: Mapping[str, bool]
    """A description of each stretch that it asked for, and whether it was given all of it."""
    has_all: bool
    """It read all of every document in scope."""


@dataclass(frozen=True)
class JudgeInput:
    """Everything that the judge's prompt may draw on."""

    passages: Sequence[LoadedPassage]
    table_of: Callable[[SourceSentence], DataTable]
    """Gives a row's whole table, under its name in SQL."""
    question: str = ""
    results: Sequence[Result] = ()
    views: Sequence[ShownImage] = ()
    was_read: WhatWasRead | None = None
    may_query: bool = True


@dataclass
class JudgePrompt:
    claims: list[Finding]
    lines: list[Line]
    """The judge refers to claims and to lines by number, counting from 1."""
    given: JudgeInput
    text: str = ""
    unread: dict[str, str] = field(default_factory=dict)
    """For each table, document, result and stretch: a note on how little was read, or "" if all was."""
    tables: dict[Line, str] = field(default_factory=dict)
    """The name of each row's table."""
    may_query: bool = False

    @property
    def instruction(self) -> str:
        given = self.given
        return (
            INSTRUCTION
            + PICTURES * bool(given.views)
            + QUERYING * self.may_query
            + ANSWERS * bool(given.was_read)
        )

    def figures_of(self, finding: Finding) -> dict[str, Figure | None]:
        """What needs a binding: each amount, and the years, dates and codes that no line has."""
        claim, sentences = (
            finding.sentence.claim,
            [each for each in self.lines if isinstance(each, SourceSentence)],
        )
        figures: dict[str, Figure | None] = {}
        seen: Counter[str] = Counter()
        for each in claim.amounts:
            seen[each.text] += 1
            figures[each.text + f" (no. {seen[each.text]})" * (seen[each.text] > 1)] = each
        figures = {name: each for name, each in figures.items() if each not in finding.worked}
        known = [self.given.question, *(c.filename for c in finding.unquoted)]
        known += (text for each in self.lines if isinstance(each, ResultRow) for text in each.texts)
        return figures | {
            name: None for name in lacking_names(claim, sentences) if name not in "\n".join(known)
        }


def write_prompt(findings: Sequence[Finding], given: JudgeInput, most_tokens: int) -> JudgePrompt:
    """Passages are added as far as they fit. A claim whose quotes do not fit is left out."""
    rows, row_tokens = _rows_within(given.results, int(most_tokens * _RESULTS_SHARE))
    taken = (
        estimated_tokens(INSTRUCTION + QUERYING + ANSWERS * bool(given.was_read) + given.question)
        + row_tokens
    )
    claims, sentences = choose(findings, given.passages, most_tokens - taken)
    prompt = JudgePrompt(claims, [*sentences, *rows, *given.views], given)
    numbers: dict[object, int] = {each.key: number for number, each in enumerate(sentences, 1)}
    numbers |= {id(each.citation): prompt.lines.index(each) + 1 for each in given.views}
    parts = list(_documents(prompt, sentences))
    if given.was_read:
        prompt.unread[EVERYTHING] = "" if given.was_read.has_all else "Not all of the documents were read."
    else:
        prompt.unread[EVERYTHING] = next(filter(None, prompt.unread.values()), "")
    parts += (_result(prompt, f"Q{number}", each) for number, each in enumerate(given.results, 1))
    parts += [_read(prompt, given.was_read)] if given.was_read else []
    parts += [f"<question>{_as_line(given.question)}</question>"] if given.question else []
    listed = []
    for number, each in enumerate(claims, 1):
        keys = [*(q.sentence.key for q in each.quoted), *map(id, each.unquoted)]
        entry: dict[str, object] = {
            "claim": number,
            "text": _as_line(each.sentence.with_names or each.sentence.claim.text),
            "quoted": sorted({numbers[key] for key in keys if key in numbers}),
            "figures": list(prompt.figures_of(each)),
            "new_words": _new_words(each),
        }
        if worked := {f.text: b.working.expression for f, b in each.worked.items() if b.working}:
            entry["worked_out"] = {name: _as_line(working) for name, working in worked.items()}
        listed.append(json.dumps(entry, ensure_ascii=False))
    prompt.text = "\n\n".join([*parts, "<claims>\n" + "\n".join(listed) + "\n</claims>"])
    return prompt


def _new_words(finding: Finding) -> str:
    """The claim's words that its quotes lack. If the claim is wrong, it is most likely wrong there."""
    if finding.non_text:
        return ""
    claim = finding.sentence.claim
    known = frozenset().union(*(each.sentence.terms for each in finding.quoted))
    words = (
        word for word, term in zip(claim.words, claim.stems, strict=True) if term in claim.wording - known
    )
    return " ".join(list(dict.fromkeys(words))[:_MOST_NEW_WORDS])


def _documents(prompt: JudgePrompt, lines: Sequence[SourceSentence]) -> Iterator[str]:
    given = prompt.given
    was_read = given.was_read or WhatWasRead(set(), set(), {}, has_all=False)
    tables = {line: given.table_of(line) for line in lines if line.row}
    counts = Counter((line.key[0], table.name) for line, table in tables.items())
    names = {key: f"T{number}" for number, key in enumerate(counts, 1)}
    prompt.tables = {line: names[line.key[0], table.name] for line, table in tables.items()}
    changes = {q.key: each.change for each in given.passages if each.change for q in each.sentences}
    groups = groupby(enumerate(lines, 1), key=lambda each: each[1].key[0])
    for at, numbered in enumerate((list(group) for _, group in groups), 1):
        passage, last = numbered[0][1].passage, None
        is_whole = _is_whole([line for _, line in numbered], given.passages)
        is_read = is_whole or passage.holder in was_read.documents
        prompt.unread[f"D{at}"] = "" if is_read else f"Only parts of {passage.name} were read."
        whose = passage.name, "an earlier version" * passage.is_earlier, passage.source.title
        title = _as_line(" - ".join(filter(None, whose)))
        written = [f"D{at}: {title} ({'all of it is' if is_whole else 'only these parts are'} shown)"]
        for number, line in numbered:
            follows = last is not None and line.adjoins(last)
            if not follows:
                about = filter(None, (line.passage.product, line.heading.text))
                written.append(f"… {_as_line(': '.join(about))}".rstrip())
            if line.row and not (last and last.row and tables[last].name == tables[line].name):
                key, table = (line.key[0], tables[line].name), tables[line]
                share = f"{counts[key]:,} of the {table.row_count:,} rows"
                is_part = counts[key] < table.row_count
                is_read = not is_part or key in was_read.tables
                prompt.unread[names[key]] = "" if is_read else f"Only {share} of the table were read."
                prompt.may_query |= given.may_query and not is_read
                written += _table_head(f"(table {names[key]}, {share} shown)", line.row, table, is_part)
            change = f" ({_as_line(changes[line.key])})" if line.key in changes else ""
            written.append(f"{number}: {_line(line)}{change}")
            last = line
        yield "<document>\n" + "\n".join(written) + "\n</document>"


def _is_whole(lines: Sequence[SourceSentence], passages: Sequence[LoadedPassage]) -> bool:
    keys, own = {each.key for each in lines}, lines[0].passage
    shown = (each.reach for each in passages if all(sentence.key in keys for sentence in each.sentences))
    return not left_of([(0, own.map.page_ends[-1])], shown)


def _table_head(opening: str, row: TableRow, table: DataTable, is_part: bool) -> Iterator[str]:
    yield f"{opening} {_as_line(table.title)}".rstrip()
    # The document declares the scale elsewhere, so the judge would not see it.
    if not scales_in(row.grid.context.text) and (name := SCALE_NAMES.get(table.scale)):
        yield f"(table) This document gives money in {name}s."
    if is_part:
        columns = ", ".join(f'"{each.name}" {each.type}' for each in table.columns)
        yield f"(table) In SQL: {table.name}({_as_line(columns)})"
    if table.header:
        yield f"(table) {_lettered([each.title for each in table.columns])}"


def _rows_within(results: Sequence[Result], most_tokens: int) -> tuple[list[ResultRow], int]:
    """The first rows of each result that fit, and the tokens that they take."""
    rows, taken = [], 0
    for result in results:
        size = estimated_tokens(result.request + "".join(result.table.warnings))
        for row in result.rows:
            if size + (more := line_tokens("\t".join(row.texts))) > most_tokens / len(results):
                break
            rows.append(row)
            size += more
        taken += size
    return rows, taken


def _result(prompt: JudgePrompt, name: str, result: Result) -> str:
    prompt.unread[name] = "" if result.is_whole else "The query did not reach all of the rows."
    own = [(n, e) for n, e in enumerate(prompt.lines, 1) if isinstance(e, ResultRow) and e.result is result]
    written = [
        f"{name}: {_as_line(result.request)}",
        f"(result, {len(own)} of its {len(result.rows):,} rows shown) {_lettered(result.table.columns)}",
        *(f"{number}: {_lettered(line.texts)}" for number, line in own),
        *(f"(note) {_as_line(each)}" for each in result.table.warnings),
    ]
    return "<query>\n" + "\n".join(written) + "\n</query>"


def _read(prompt: JudgePrompt, was_read: WhatWasRead) -> str:
    written = []
    for number, (words, is_read) in enumerate(was_read.stretches.items(), 1):
        prompt.unread[f"R{number}"] = "" if is_read else "Not all that it is about was read."
        written.append(f"R{number}: {_as_line(words)}")
    written.append(f"{EVERYTHING}: all of every document that the question was asked of")
    return "<read>\n" + "\n".join(written) + "\n</read>"


def _line(sentence: SourceSentence) -> str:
    row = sentence.row
    return _lettered(row.in_place.split("\t")) if row else _as_line(sentence.statement.text)


def _lettered(cells: Sequence[str]) -> str:
    return " | ".join(
        f"{column_letters(at).lower()}: {_as_line(cell)}" for at, cell in enumerate(cells, 1) if cell
    )


def _as_line(text: str) -> str:
    """Puts text on one line and escapes our tags, so that it cannot pass for part of the prompt."""
    return _TAGS.sub("&lt;", " ".join(text.replace("\t", " | ").split()))
