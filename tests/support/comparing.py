"""Comparing two small files through the real readers, without a home."""

from typing import NamedTuple

from pincite.alignment.changes import find_changes
from pincite.alignment.sentences import Side
from pincite.chunking.chunker import with_headings
from pincite.models.pages import DocumentText
from pincite.tables.building import build_tables
from tests.support.office import read, whole_text


class Seen(NamedTuple):
    kind: str
    before: str
    after: str
    words: list[tuple[str, ...]]
    """Each as it was and as it is, after its column if it has one."""
    section: str
    is_figure: bool


def compared(old, new, name="a.md", new_name=None):
    """Each is a document that has been read, or a file's content."""
    documents = [
        each if isinstance(each, DocumentText) else read(its_name, each)
        for each, its_name in ((old, name), (new, new_name or name))
    ]
    maps = [with_headings(each.map, each.pages) for each in documents]
    sides = [
        Side(m, each.pages, build_tables(m, each.pages)) for m, each in zip(maps, documents, strict=True)
    ]
    texts = list(map(whole_text, documents))

    def quoted(found):
        return [
            text[slice(*span)] if span else ""
            for text, span in zip(texts, (found.old, found.new), strict=True)
        ]

    return [
        Seen(
            each.kind,
            *quoted(each),
            [(*filter(None, [e.columns[1] or e.columns[0]]), *(e.values or quoted(e))) for e in each.edits],
            each.section,
            each.is_of_figure,
        )
        for each in find_changes(*sides).changes
    ]


def briefly(changes):
    """The words of what was changed, and the kind and text of anything else."""
    return [
        each.words if each.kind == "changed" else (each.kind, each.after or each.before) for each in changes
    ]
