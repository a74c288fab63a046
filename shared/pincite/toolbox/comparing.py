"""`compare`: the changes between two documents or versions, with each side as a passage."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from pincite.alignment.differences import Difference
from pincite.citations.evidence.passages import LoadedPassage
from pincite.comparing.running import VersionPair, counts_of
from pincite.comparing.versions import choose_versions
from pincite.errors import InvalidRequestError
from pincite.models.versions import DocumentRecord
from pincite.reports.changes import NO_HEADING, counted, in_short
from pincite.text.listing import first_few
from pincite.text.tokens import estimated_tokens
from pincite.toolbox.arguments import CompareArguments
from pincite.toolbox.documents import ScopedDocument
from pincite.toolbox.reading import passage_tokens
from pincite.toolbox.workspace import Output, Stretch, ToolBudget, Workspace

_MOST_SECTIONS = 40
_LONGEST_HEADING, _LONGEST_EDIT, _MOST_EDITS = 60, 120, 8
_SHARE_OF_PASSAGES = 0.9


def compare(workspace: Workspace, asked: CompareArguments, budget: ToolBudget) -> Output:
    services = workspace.scope.services
    old, new = (asked.old, asked.new) if asked.old else (asked.new or "", None)
    pair = VersionPair(services, *choose_versions(services, partial(_record, workspace), old, new))
    documents = [workspace.version(each.record.id, each.number) for each in (pair.old, pair.new)]
    found = [
        each
        for each in pair.differences(asked.section, figures=asked.figures)
        if asked.kind in (None, each.kind) and _is_in_scope(each, documents)
    ]
    passages, tokens, stop = list[LoadedPassage](), budget.tokens * _SHARE_OF_PASSAGES, asked.start
    for difference in found[asked.start :]:
        own = list(_passages(workspace, pair, difference, stop + 1))
        tokens -= sum(passage_tokens(each) + estimated_tokens(each.change) for each in own)
        if passages and tokens < 0:
            break
        passages += own
        stop += 1
    names = " with ".join(map(pair.name_of, (pair.old, pair.new)))
    what = _in_words(pair, asked)
    given = workspace.changes_given.setdefault(what, set())
    given.update(range(asked.start, stop))
    notes = [f"{what[0].upper()}{what[1:]}: {counted(counts_of(found)).lower()}.", *pair.warnings()]
    workspace.caveats += (
        w for each in (pair.old, pair.new) if not each.is_live for w in pair.warnings_of(each)
    )
    if stop < len(found):
        notes += (
            f"{len(found) - stop:,} changes are still to be read. Make the same call with start={stop}, "
            "or narrow it by section, kind or figures.",
            _by_section(found[stop:]),
        )
    compared = frozenset(each.id for each in documents)
    stretch = Stretch(documents[1], what, compared=compared, is_given=len(given) == len(found))
    return Output(f"Comparing {names}", notes, passages, stretch=stretch)


def _record(workspace: Workspace, name: str) -> DocumentRecord:
    document = workspace.document(name)
    if document.attachment:
        raise InvalidRequestError(f"A file within {document.name} cannot be compared alone: read it.")
    return workspace.scope.pinned[document.id]


def _in_words(pair: VersionPair, asked: CompareArguments) -> str:
    what = f"what was {asked.kind}" if asked.kind else "all changes"
    within = f' in "{asked.section}"' if asked.section else ""
    versions = f"from {pair.name_of(pair.old)} to {pair.name_of(pair.new)}"
    return f"{what}{' of figures' * asked.figures}{within}, {versions}"


def _is_in_scope(difference: Difference, documents: Sequence[ScopedDocument]) -> bool:
    """Whether the change touches the pages that the question is about."""
    return any(
        len(document.pages) == document.page_count or set(document.pages_of([span])) & set(document.pages)
        for span, document in zip((difference.old, difference.new), documents, strict=True)
        if span
    )


def _passages(
    workspace: Workspace, pair: VersionPair, difference: Difference, number: int
) -> Iterator[LoadedPassage]:
    edits = (in_short(pair.words(each))[:_LONGEST_EDIT] for each in difference.edits)
    old, new = pair.name_of(pair.old), pair.name_of(pair.new)
    lacks = (
        "here, though {} has much the same words elsewhere"
        if difference.is_elsewhere
        else "here, and not in {}"
    )
    remarks = {
        "added": ("", f"added {lacks.format(old)}"),
        "removed": (f"removed {lacks.format(new)}", ""),
        "moved": ("moved from here", "moved to here, in the same words"),
        "changed": ("as it was", f"as it is now ({first_few(list(edits), _MOST_EDITS)})"),
    }[difference.kind]
    for version, span, remark in zip(
        (pair.old, pair.new), (difference.old, difference.new), remarks, strict=True
    ):
        if span:
            document = workspace.version(version.record.id, version.number)
            yield replace(workspace.passage_of(document, *span), change=f"Change {number}: {remark}.")


def _by_section(differences: Sequence[Difference]) -> str:
    counts = Counter((each.section or NO_HEADING)[:_LONGEST_HEADING] for each in differences)
    listed = [f'"{section}" {count}' for section, count in counts.most_common()]
    return f"Most of them are in: {first_few(listed, _MOST_SECTIONS)}."
