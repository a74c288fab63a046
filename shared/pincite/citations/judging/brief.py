"""The judge's prompt: every claim, the numbered lines that bear on them, and how much was left unread."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from pincite.citations.attribution import Finding
from pincite.citations.evidence.snippets import Quotable, Snippet
from pincite.citations.evidence.tables import TableRow
from pincite.citations.judging.instruction import INSTRUCTION, QUERYING
from pincite.citations.judging.lines import Line, Query, ResultRow
from pincite.citations.support.proving import lacking_names
from pincite.locations.cells import column_letters
from pincite.models.tables import DataTable
from pincite.text.figures import Figure
from pincite.text.tokens import estimated_tokens
from pincite.text.units import SCALE_NAMES, scales_in

TableOf = Callable[[Quotable], DataTable]
"""A row's whole table, under its name in SQL."""
_TOKENS_PER_LINE, _TOKENS_PER_CLAIM, _TOKENS_PER_FIGURE = 8, 25, 6
"""What numbers, headers and JSON add."""
_NEIGHBOURS = 2
_MOST_NEW_WORDS = 20
_ALWAYS_SHOWN = 2_000
"""Tokens. Further passages fill a prompt beyond this only for claims that code could not prove."""
_SMALL_TABLE = 60
"""Rows. A larger one is better queried than shown."""
_RESULT_ROWS, _RESULT_CHARACTERS = 40, 4_000
_BETWEEN_PASSAGES = 4
_TAGS = re.compile(r"<(?=\s*/?\s*(?:document|claims|question|query))", re.IGNORECASE)


@dataclass
class Brief:
    claims: list[Finding]
    lines: list[Line]
    """Both are numbered from 1."""
    question: str
    text: str = ""
    unread: dict[str, str] = field(default_factory=dict)
    """By its name, each table and document: how little of it was shown, or nothing if all was."""
    tables: dict[Line, str] = field(default_factory=dict)
    """The name of each row's table."""
    may_query: bool = False

    @property
    def instruction(self) -> str:
        return INSTRUCTION + QUERYING * self.may_query

    def figures_of(self, finding: Finding) -> dict[str, Figure | None]:
        """What needs a binding: each amount, and the years, dates and codes that no line has."""
        claim, quotables = finding.sentence.claim, [each for each in self.lines if isinstance(each, Quotable)]
        figures: dict[str, Figure | None] = {}
        seen: Counter[str] = Counter()
        for each in claim.amounts:
            seen[each.text] += 1
            figures[each.text + f" (no. {seen[each.text]})" * (seen[each.text] > 1)] = each
        return figures | {name: None for name in lacking_names(claim, quotables) if name not in self.question}


def write_brief(
    findings: Sequence[Finding],
    snippets: Sequence[Snippet],
    question: str,
    most_tokens: int,
    table_of: TableOf,
    queries: Sequence[Query] = (),
) -> Brief:
    """`snippets` are shown too, as far as there is room. A claim whose quotes do not fit is left out."""
    results = [row for each in queries for row in _first_rows(each)]
    taken = estimated_tokens(INSTRUCTION + QUERYING + question + "".join(each.sql for each in queries))
    room = most_tokens - taken - sum(estimated_tokens(each.text) + _TOKENS_PER_LINE for each in results)
    claims, quotables = _chosen(findings, snippets, room)
    brief = Brief(claims, [*quotables, *results], question)
    numbers = {each.key: number for number, each in enumerate(quotables, 1)}
    parts = [
        *_documents(brief, quotables, snippets, table_of),
        *(_query(each, brief.lines) for each in queries),
    ]
    parts += [f"<question>{_as_line(question)}</question>"] if question else []
    listed = []
    for number, each in enumerate(claims, 1):
        entry = {"claim": number, "text": _as_line(each.sentence.claim.text)}
        more = {
            "quoted": sorted({numbers[q.quotable.key] for q in each.quoted}),
            "figures": list(brief.figures_of(each)),
            "new_words": _new_words(each),
        }
        listed.append(json.dumps(entry | more, ensure_ascii=False))
    brief.text = "\n\n".join([*parts, "<claims>\n" + "\n".join(listed) + "\n</claims>"])
    brief.may_query = not queries and any(name[0] == "T" and unread for name, unread in brief.unread.items())
    return brief


def _new_words(finding: Finding) -> str:
    """Where a claim departs from its quotes is where it goes wrong, if it does."""
    claim = finding.sentence.claim
    known = frozenset().union(*(each.quotable.terms for each in finding.quoted))
    words = (
        word for word, term in zip(claim.words, claim.stems, strict=True) if term in claim.wording - known
    )
    return " ".join(list(dict.fromkeys(words))[:_MOST_NEW_WORDS])


def _chosen(
    findings: Sequence[Finding], snippets: Sequence[Snippet], most: int
) -> tuple[list[Finding], list[Quotable]]:
    shown: dict[tuple[str, int], Quotable] = {}
    room = most

    def show(quotables: Sequence[Quotable], more: int = 0) -> bool:
        nonlocal room
        fresh = {each.key: each for each in quotables if each.key not in shown}
        size = more + sum(estimated_tokens(_line(each)) + _TOKENS_PER_LINE for each in fresh.values())
        if fits := size <= room:
            shown.update(fresh)
            room -= size
        return fits

    def size_of(finding: Finding) -> int:
        claim = finding.sentence.claim
        return estimated_tokens(claim.text) + _TOKENS_PER_CLAIM + _TOKENS_PER_FIGURE * len(claim.figures)

    claims = [
        each for each in findings if each.verdict and show([q.quotable for q in each.quoted], size_of(each))
    ]
    doubted = [each for each in claims if each.verdict and each.verdict.support != "supported"]
    for quotables in (*_surroundings(claims), *_searched(doubted, snippets if doubted else ())):
        show(quotables)
    room = min(room, _ALWAYS_SHOWN - (most - room))
    for quotables in _searched(claims, snippets):
        show(quotables)
    return claims, sorted(shown.values(), key=lambda each: (each.snippet.source.filename, each.start))


def _surroundings(claims: Sequence[Finding]) -> Iterator[Sequence[Quotable]]:
    """From the nearest outwards, so that every claim has its share of the room."""
    quoted = [each.quotable for finding in claims for each in finding.quoted]
    yield from (quotable.with_neighbours(_NEIGHBOURS) for quotable in quoted)
    yield from (quotable.snippet.quotables for quotable in quoted)
    yield from (
        each.whole_table() for each in quoted if each.row and each.row.grid.table.row_count <= _SMALL_TABLE
    )


def _searched(claims: Sequence[Finding], snippets: Sequence[Snippet]) -> Iterator[Sequence[Quotable]]:
    """The passages that their quotes were chosen from, each claim's best first; then those others."""
    searched = [list(dict.fromkeys(q.snippet for q in each.verdict.scope)) for each in claims if each.verdict]
    for rank in range(max(map(len, searched), default=0)):
        yield from (each[rank].quotables for each in searched if rank < len(each))
    yield from (snippet.quotables for snippet in snippets)


def _documents(
    brief: Brief, lines: Sequence[Quotable], snippets: Sequence[Snippet], table_of: TableOf
) -> Iterator[str]:
    tables = {line: table_of(line) for line in lines if line.row}
    counts = Counter((line.key[0], table.name) for line, table in tables.items())
    names = {key: f"T{number}" for number, key in enumerate(counts, 1)}
    brief.tables = {line: names[line.key[0], table.name] for line, table in tables.items()}
    groups = groupby(enumerate(lines, 1), key=lambda each: each[1].key[0])
    for at, numbered in enumerate((list(group) for _, group in groups), 1):
        source, last = numbered[0][1].snippet.source, None
        is_whole = _is_whole([line for _, line in numbered], snippets)
        brief.unread[f"D{at}"] = "" if is_whole else f"Only parts of {source.filename} were read."
        title = _as_line(" - ".join(filter(None, (source.filename, source.title))))
        written = [f"D{at}: {title} ({'all of it is' if is_whole else 'only these parts are'} shown)"]
        for number, line in numbered:
            follows = last is not None and line.adjoins(last)
            if not follows:
                about = filter(None, (line.snippet.product, line.heading.text))
                written.append(f"… {_as_line(': '.join(about))}".rstrip())
            if line.row and not (last and last.row and tables[last].name == tables[line].name):
                key, table = (line.key[0], tables[line].name), tables[line]
                share = f"{counts[key]:,} of the {table.row_count:,} rows"
                is_part = counts[key] < table.row_count
                brief.unread[names[key]] = f"Only {share} of the table were read." * is_part
                written += _table_head(f"(table {names[key]}, {share} shown)", line.row, table, is_part)
            written.append(f"{number}: {_line(line)}")
            last = line
        yield "<document>\n" + "\n".join(written) + "\n</document>"


def _is_whole(lines: Sequence[Quotable], snippets: Sequence[Snippet]) -> bool:
    keys, reached = {each.key for each in lines}, 0
    for snippet in sorted(snippets, key=lambda each: each.source.start_position):
        is_shown = all(each.key in keys for each in snippet.quotables)
        if is_shown and snippet.source.start_position <= reached + _BETWEEN_PASSAGES:
            reached = max(reached, snippet.source.end_position)
    return reached + _BETWEEN_PASSAGES >= lines[0].snippet.map.sheet_ends[-1]


def _table_head(opening: str, row: TableRow, table: DataTable, is_part: bool) -> Iterator[str]:
    yield f"{opening} {_as_line(table.title)}".rstrip()
    # A scale that is declared elsewhere, which the judge would otherwise miss.
    if not scales_in(row.grid.context.text) and (name := SCALE_NAMES.get(table.scale)):
        yield f"(table) This document gives money in {name}s."
    if is_part:
        columns = ", ".join(f'"{each.name}" {each.type}' for each in table.columns)
        yield f"(table) In SQL: {table.name}({_as_line(columns)})"
    if table.header:
        yield f"(table) {_lettered([each.title for each in table.columns])}"


def _first_rows(query: Query) -> Iterator[ResultRow]:
    size = 0
    for values in query.result.rows[:_RESULT_ROWS] if query.result else ():
        row = ResultRow(query, ["" if each is None else str(each) for each in values])
        if (size := size + len(row.text)) <= _RESULT_CHARACTERS:
            yield row


def _query(query: Query, lines: Sequence[Line]) -> str:
    own = [
        (n, line) for n, line in enumerate(lines, 1) if isinstance(line, ResultRow) and line.query is query
    ]
    written = [_as_line(query.sql)]
    if result := query.result:
        written += [
            f"(result, {len(own)} of its {len(result.rows):,} rows shown) {_lettered(result.columns)}"
        ]
        written += [f"{number}: {_lettered(line.texts)}" for number, line in own]
    written += [f"(note) {_as_line(each)}" for each in (result.warnings if result else [query.error])]
    return "<query>\n" + "\n".join(written) + "\n</query>"


def _line(quotable: Quotable) -> str:
    row = quotable.row
    return _lettered(row.in_place.split("\t")) if row else _as_line(quotable.statement.text)


def _lettered(cells: Sequence[str]) -> str:
    return " | ".join(
        f"{column_letters(at).lower()}: {_as_line(cell)}" for at, cell in enumerate(cells, 1) if cell
    )


def _as_line(text: str) -> str:
    """It can neither start a line of its own nor close its document."""
    return _TAGS.sub("&lt;", " ".join(text.replace("\t", " | ").split()))
