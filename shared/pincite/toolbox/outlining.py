"""`outline`: what a document has and where, or which documents there are."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from pincite.models.tables import DataTable
from pincite.text.tokens import estimated_tokens
from pincite.toolbox.arguments import OutlineArguments
from pincite.toolbox.documents import ScopedDocument
from pincite.toolbox.workspace import Output, ToolBudget, Workspace

_MOST_TOKENS = 6_000
_SECTIONS_SHARE, _PRODUCTS_SHARE, _TABLES_SHARE = 0.55, 0.2, 0.25
_ATTACHMENTS_SHARE = 0.5
_MOST_PAGES_SURVEYED, _MOST_LISTED = 500, 200
_CHARACTERS_PER_WORD = 6
_LONGEST_NAME, _MOST_COLUMNS = 100, 60


def outline(workspace: Workspace, asked: OutlineArguments, budget: ToolBudget) -> Output:
    tokens = min(budget.tokens, _MOST_TOKENS)
    if not asked.document and len(workspace.entries) != 1:
        ready = {each.id for each in workspace.open(workspace.entries[:_MOST_LISTED])}
        lines = [
            " ".join([each.name, *(f"{key}={value}" for key, value in each.metadata.items())])
            for at, each in enumerate(workspace.entries)
            if each.id in ready or at >= _MOST_LISTED
        ]
        return Output(
            "Listing the documents",
            _fitted("Documents", lines, tokens, "search finds the others", _MOST_LISTED),
        )
    document = workspace.document(asked.document)
    pages = document.pages_named(asked.named)
    inside, narrow = set(pages), "give `pages` for the others"
    products = [
        f"{each.name}: {document.in_words(each.pages)}"
        for each in document.products
        if inside & {*each.pages}
    ]
    notes = [
        described(document),
        *_attachments(document, tokens * _ATTACHMENTS_SHARE),
        *_printed_numbers(document),
        *_sections(document, inside, tokens * _SECTIONS_SHARE, narrow),
        *_fitted("Products", products, tokens * _PRODUCTS_SHARE, narrow),
        *_tables(document, inside, tokens * _TABLES_SHARE, narrow),
        *_pictures(document, pages),
    ]
    return Output(f"Opening the outline of {document.name}", notes)


def described(document: ScopedDocument) -> str:
    """Describes the document in one line."""
    extent = document.in_words(range(1, document.page_count + 1))
    is_chosen = len(document.pages) < document.page_count and document.pages
    chosen = f" The question is about only {document.in_words(document.pages)}." if is_chosen else ""
    naming = f' To open a file within it, give "{document.name}/" and its name as the document.'
    record, number = document.scope.pinned.get(document.id), document.files.version
    earlier = [f"@{each}" for each in sorted(record.kept) if each < number] if record else []
    versions = f" Its earlier versions, for compare: {', '.join(earlier)}." if earlier else ""
    return f"{document.name} has {extent}.{naming * bool(document.map.attachments)}{chosen}{versions}"


def in_sql(table: DataTable) -> str:
    columns = [f'"{each.name}" {each.described}' for each in table.columns[:_MOST_COLUMNS]]
    more = ["…"] * (len(table.columns) > _MOST_COLUMNS)
    return f"{table.name}({'; '.join(columns + more)}), {table.row_count:,} rows"


def _attachments(document: ScopedDocument, tokens: float) -> list[str]:
    listed = [] if document.attachment else document.map.attachments
    return _fitted("Files within it", [document.in_words(each.pages) for each in listed], tokens, "search")


def _printed_numbers(document: ScopedDocument) -> list[str]:
    stop = next((each.first_page for each in document.map.attachments), document.page_count + 1)
    own = document.attachment.pages if document.attachment else range(1, stop)
    labels = enumerate(document.map.labels[own.start - 1 : own.stop - 1], 1)
    shifts = Counter(n - int(label) for n, label in labels if label and label.isdecimal() and len(label) < 7)
    shift = shifts.most_common(1)[0][0] if shifts else 0
    if not shift:
        return []
    return [f"Most pages are printed with their number {'less' if shift > 0 else 'plus'} {abs(shift)}."]


def _sections(document: ScopedDocument, pages: set[int], tokens: float, remedy: str) -> list[str]:
    """Lists the sections. If they do not fit, the lowest headings are left out first."""
    lines = [
        (each.level, f"{'#' * each.level} {each.name[:_LONGEST_NAME]}: {_extent(document, start, end)}")
        for each, (start, end) in zip(document.map.sections, document.section_spans(), strict=True)
        if each.name and document.page_at(start) in pages
    ]
    levels = sorted({level for level, _ in lines})
    while len(levels) > 1 and sum(estimated_tokens(text) for n, text in lines if n in levels) > tokens:
        levels.pop()
    kept = [text for level, text in lines if level in levels]
    lower = [f"{len(lines) - len(kept)} lower headings are left out: {remedy}."] * (len(kept) < len(lines))
    return _fitted("Sections", kept, tokens, remedy) + lower


def _extent(document: ScopedDocument, start: int, end: int) -> str:
    pages = document.in_words(range(document.page_at(start), document.page_at(max(end - 1, start)) + 1))
    return pages if document.is_cited_by_page else f"{pages}, {(end - start) // _CHARACTERS_PER_WORD:,} words"


def _tables(document: ScopedDocument, pages: set[int], tokens: float, remedy: str) -> list[str]:
    """Lists the tables, with their columns if those fit."""
    tables = [(t, document.pages_of([(t.start_position, t.end_position)])) for t in document.tables]
    own = [(t, f"{document.in_words(on)} {t.title[-_LONGEST_NAME:]}") for t, on in tables if pages & {*on}]
    lines = [" ".join(f"{in_sql(table)}: {place}".split()) for table, place in own]
    if sum(map(estimated_tokens, lines)) <= tokens or len(lines) == 1:
        return _fitted("Tables", lines, tokens, remedy)
    lines = [" ".join(f"{table.name}, {table.row_count:,} rows: {place}".split()) for table, place in own]
    return _fitted("Tables (give `pages` for their columns)", lines, tokens, remedy)


def _pictures(document: ScopedDocument, pages: Sequence[int]) -> list[str]:
    if len(pages) > _MOST_PAGES_SURVEYED:
        pages = list(filter(document.has_image, pages))
    if len(pages) > _MOST_PAGES_SURVEYED:
        return []
    loaded = document.load_pages(pages)
    pictured = [number for number, page in loaded if any(each.type == "IMAGE" for each in page.regions)]
    unread = [each for each in pages if each in document.unread_pages]
    return [
        *[f"Pictures were noticed on {document.in_words(pictured)}; drawn charts may be elsewhere too."]
        * bool(pictured),
        *[f"No text could be had of {document.in_words(unread)}."] * bool(unread),
    ]


def _fitted(
    title: str, lines: Sequence[str], tokens: float, remedy: str, most: int | None = None
) -> list[str]:
    count = max(sum(size <= tokens for size in accumulate(map(estimated_tokens, lines[:most]))), 1)
    more = [f"And {len(lines) - count:,} more: {remedy}."] * (count < len(lines))
    return ["\n".join([f"{title}:", *lines[:count], *more])] if lines else []
