"""The changes between two stored versions, narrowed as asked and cited."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache, partial
from itertools import accumulate
from typing import get_args

from pincite.alignment.changes import Alignment, find_changes
from pincite.alignment.differences import Difference
from pincite.alignment.edits import Edit
from pincite.alignment.sentences import Side
from pincite.comparing.versions import ChosenVersion, choose_versions
from pincite.errors import InvalidRequestError, NotFoundError, TooLargeError
from pincite.locations.boxes import boxes_for, picture_boxes_for
from pincite.locations.locate import format_reference, locate, text_between
from pincite.locations.spans import common
from pincite.models.citations import Citation
from pincite.models.comparisons import Change, ChangedWords, ChangeKind, ComparedVersion, Comparison
from pincite.models.cursors import read_cursor
from pincite.models.pages import Box
from pincite.ports.services import Services
from pincite.reading.warnings import about_omissions, about_recognition
from pincite.records.version_files import VersionFiles
from pincite.records.version_tables import tables_on
from pincite.search.scope import find_document
from pincite.text.listing import first_few
from pincite.text.sentences import Span

_CURSOR = re.compile(r"([0-9]{1,9})\.([0-9]{1,9})\.([0-9]{1,9})")
_MOST_SUGGESTED, _MOST_HEADERS = 8, 3


@dataclass(frozen=True)
class VersionPair:
    services: Services
    old: ChosenVersion
    new: ChosenVersion

    @cached_property
    def alignment(self) -> Alignment:
        limit = self.services.settings.max_compare_characters
        for each in (self.old, self.new):
            if each.files.map().page_ends[-1] > limit:
                raise TooLargeError(
                    f"{each.record.name} has more text than the {limit:,} characters that can be compared "
                    "(PINCITE_MAX_COMPARE_CHARACTERS)."
                )
        return _aligned(self.old.files, self.new.files)

    def name_of(self, version: ChosenVersion) -> str:
        is_plain = version.is_live and self.old.record.id != self.new.record.id
        return version.record.name if is_plain else version.numbered_name

    def differences(self, section: str | None = None, *, figures: bool = False) -> list[Difference]:
        found = [each for each in self.alignment.changes if each.is_of_figure or not figures]
        if not section:
            return found
        olds, news = self._sections_named(section)
        return [
            each
            for each in found
            if (each.old and common([each.old], olds)) or (each.new and common([each.new], news))
        ]

    def change(self, difference: Difference, number: int) -> Change:
        """`number` is the number of the change's first citation."""
        old, new = difference.old, difference.new
        return Change(
            kind=difference.kind,
            section=difference.section,
            before=old and self._citation(self.old, old, difference.contexts[0], number),
            after=new and self._citation(self.new, new, difference.contexts[1], number + bool(old)),
            words=[self.words(each) for each in difference.edits],
            is_figure=difference.is_of_figure,
            is_elsewhere=difference.is_elsewhere,
            opposite_span=difference.opposite,
        )

    def words(self, edit: Edit) -> ChangedWords:
        before, before_boxes = _printed(self.old.files, edit.old)
        after, after_boxes = _printed(self.new.files, edit.new)
        before, after = edit.values or (before, after)
        return ChangedWords(
            before=before,
            after=after,
            column=edit.columns[1] or edit.columns[0],
            column_before=edit.columns[0] if edit.columns[1] not in ("", edit.columns[0]) else "",
            is_figure=edit.is_of_figure,
            before_span=edit.old,
            after_span=edit.new,
            before_boxes=before_boxes,
            after_boxes=after_boxes,
        )

    def described(self, version: ChosenVersion) -> ComparedVersion:
        return ComparedVersion(
            document_id=version.record.id,
            filename=version.record.name,
            version=version.number,
            name=self.name_of(version),
            unread_pages=version.unread[0],
        )

    def warnings(self) -> list[str]:
        warnings = [each for version in (self.old, self.new) for each in self.warnings_of(version)]
        if all(self.alignment.running):
            old, new = (first_few([f'"{e}"' for e in own], _MOST_HEADERS) for own in self.alignment.running)
            warnings.append(f"The running headers or footers differ, which is no change: {old} is now {new}.")
        return list(dict.fromkeys(warnings))

    def warnings_of(self, version: ChosenVersion) -> Iterator[str]:
        name, (pages, warnings), record = self.name_of(version), version.unread, version.record
        # The warnings already name an attachment's unread pages, by the attachment's own page numbers.
        own = [each for each in pages if not version.files.map().attachment_at(each.page_number)]
        if omissions := about_omissions(record.name, own, warnings):
            yield " ".join([f"Not all of {name} was read, so a change may be missed or false.", *omissions])
        yield from (f"{name}: {each}" for each in about_recognition(warnings))
        if version.is_live and record.pending:
            state = "could not be read" if record.pending.error else "is still being processed"
            yield f"A newer version of {record.name} {state}, and was not compared."

    def _sections_named(self, name: str) -> tuple[list[Span], list[Span]]:
        headings = self.alignment.headings
        for exactly in (True, False):
            olds, news = (each.named(name, exactly=exactly) for each in headings)
            if olds or news:
                return olds, news
        names = list(dict.fromkeys(each for own in headings for each in own.names))
        near = [f'"{each}"' for each in get_close_matches(name[:200], names, _MOST_SUGGESTED, cutoff=0)]
        hint = f" The nearest: {', '.join(near)}." if near else ""
        raise NotFoundError(f'Neither document has a section called "{name[:200]}".{hint}')

    def _citation(self, version: ChosenVersion, span: Span, context: str, number: int) -> Citation:
        pages = version.files.pages_between(*span)
        location = locate(*span, version.files.map(), pages)
        quote, boxes = _printed(version.files, span)
        return Citation(
            **vars(location),
            number=number,
            document_id=version.record.id,
            version=version.number,
            filename=version.record.name,
            reference=format_reference(self.name_of(version), location),
            quote=quote,
            context=context,
            boxes=boxes,
            picture_boxes=picture_boxes_for(*span, pages),
            relevance=1,
        )


def compare(
    services: Services,
    old: str,
    new: str | None,
    section: str | None,
    figures: bool,
    cursor: str | None = None,
    most_bytes: int | None = None,
) -> Comparison:
    """With `most_bytes`, stops after the change that takes the JSON past that size, and gives a cursor."""
    pair = VersionPair(services, *choose_versions(services, partial(find_document, services), old, new))
    versions, place = f"{pair.old.number}.{pair.new.number}", read_cursor(cursor, _CURSOR)
    if place and f"{place[1]}.{place[2]}" != versions:
        raise InvalidRequestError("The cursor is of other versions: name both, or start again.")
    found, first = pair.differences(section, figures=figures), int(place[3]) if place else 0
    numbers = list(accumulate((bool(each.old) + bool(each.new) for each in found), initial=1))
    changes, size = list[Change](), 0
    for at in range(first, len(found)):
        changes.append(pair.change(found[at], numbers[at]))
        if most_bytes and (size := size + len(changes[-1].model_dump_json().encode())) > most_bytes:
            break
    stop = first + len(changes)
    return Comparison(
        old=pair.described(pair.old),
        new=pair.described(pair.new),
        changes=changes,
        counts=counts_of(found),
        warnings=pair.warnings(),
        next_cursor=f"{versions}.{stop}" if stop < len(found) else None,
    )


def counts_of(differences: Sequence[Difference]) -> dict[ChangeKind, int]:
    counts = Counter(each.kind for each in differences)
    return {kind: counts[kind] for kind in get_args(ChangeKind)}


@lru_cache(maxsize=8)
def _aligned(old: VersionFiles, new: VersionFiles) -> Alignment:
    """Cached for a model's next call or the next page of the result, since a version never changes."""
    return find_changes(_side(old), _side(new))


def _side(files: VersionFiles) -> Side:
    pages = files.pages()
    return Side(files.map(), pages, tables_on(files, pages))


def _printed(files: VersionFiles, span: Span | None) -> tuple[str, list[Box]]:
    if span is None or not (pages := files.pages_between(*span)):
        return "", []
    return text_between(*span, pages), boxes_for(*span, pages)
