"""Resolves a reply's markers, page mentions and references to evidence. Made-up ones are counted."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pincite.citations.evidence.non_text import Result, ShownImage
from pincite.citations.evidence.passages import LoadedPassage, SourceSentence
from pincite.citations.replies.markers import find_markers
from pincite.citations.replies.reply import names_of
from pincite.citations.support.sums import EvidenceItem, NonText
from pincite.locations.mentions import Mention, find_mentions
from pincite.models.answers import CitationMethod
from pincite.text.figures import blanked


@dataclass(eq=False)
class Pointer:
    method: CitationMethod
    choices: list[list[SourceSentence]]
    """The text that it may mean, likeliest first: "page 2" could be in any of the documents."""
    marker: int | None = None
    """Which of its sentence's markers it came from."""
    non_text: NonText | None = None
    """The picture, result or calculation that it means, if any."""


@dataclass
class Resolver:
    evidence: Sequence[EvidenceItem | None]
    """The evidence in the order of its numbers. None where a number stands for nothing."""
    dropped: int = field(default=0, init=False)

    @property
    def passages(self) -> list[LoadedPassage]:
        return [each for each in self.evidence if isinstance(each, LoadedPassage)]

    def pointing_at(
        self, numbers: Sequence[int], method: CitationMethod, marker: int | None = None
    ) -> list[Pointer]:
        real = [own for n in numbers if 1 <= n <= len(self.evidence) and (own := self.evidence[n - 1])]
        self.dropped += len(numbers) - len(real)
        return [
            Pointer(method, [each.sentences], marker)
            if isinstance(each, LoadedPassage)
            else Pointer(method, [], marker, each)
            for each in real
        ]

    def pages(self, mentions: Sequence[Mention], text: str, method: CitationMethod) -> list[Pointer]:
        """`text` holds the mentions, and may name their file."""
        pointers = []
        for mention in mentions:
            near = self._files_near(mention, text)
            passages = [each for each in self.passages if each.source.filename in near]
            views = [
                each
                for each in self.evidence
                if isinstance(each, ShownImage) and each.citation.filename in near
            ]
            shown = {page for passage in passages for page in passage.source.file_pages}
            labels = {stored.page_label or "" for passage in passages for stored in passage.pages}
            shown |= {int(label) for label in labels if label.isdecimal() and len(label) < 7}
            for pages in mention.ranges:
                known = [page for page in sorted(shown) if page in pages]
                found = [choices for page in known if (choices := _sentences_on(page, passages))]
                seen = list(
                    {v.citation.reference: v for v in views if v.citation.file_pages[0] in pages}.values()
                )
                self.dropped += len(found) + len(seen) < len(pages) or not pages
                pointers += [Pointer(method, choices) for choices in found]
                pointers += [Pointer(method, [], non_text=view) for view in seen]
        return pointers

    def references(self, entries: Sequence[str], used: set[int]) -> list[Pointer]:
        """`used` are the numbers of the reply's markers: an entry for one of them only explains it."""
        pointers = []
        for entry in entries:
            markers = find_markers(entry, ()) or find_markers(f"[{entry.strip('-*•. ')}]", ())
            numbers = [number for marker in markers for number in marker.numbers]
            if numbers and used.issuperset(numbers):
                continue
            if mentions := find_mentions(
                blanked(entry, [(m.start, m.end) for m in markers if m.end - m.start < 8])
            ):
                pointers += self.pages(mentions, entry, "references")
            elif named := [
                each.sentences for each in self.passages if names_of(each.source.filename).search(entry)
            ]:
                by_number = [
                    n
                    for n, each in enumerate(self.evidence, 1)
                    if n in numbers and (not isinstance(each, LoadedPassage) or each.sentences in named)
                ]
                pointers += self.pointing_at(by_number, "references") or [Pointer("references", named)]
            else:
                self.dropped += bool(entry and not numbers and "." in entry.rstrip("."))
                pointers += self.pointing_at(numbers, "references")
        return pointers

    def _files_near(self, mention: Mention, text: str) -> set[str]:
        """The file named nearest to the mention, or all files if none is named."""
        files, distances = filenames_in(self.evidence), dict[str, int]()
        for file in files:
            for name in names_of(file).finditer(text):
                follows = text[mention.end : name.start()].strip() in ("of", "in", "(", "de", "von", "from")
                if name.end() <= mention.start or follows:
                    distance = 0 if follows else mention.start - name.end()
                    distances[file] = min(distance, distances.get(file, distance))
        return {file for file, far in distances.items() if far == min(distances.values())} or files


def filenames_in(evidence: Sequence[EvidenceItem | None]) -> set[str]:
    names = {each.source.filename for each in evidence if isinstance(each, LoadedPassage)}
    names |= {each.citation.filename for each in evidence if isinstance(each, ShownImage)}
    return names | {c.filename for each in evidence if isinstance(each, Result) for c in each.table.citations}


def _sentences_on(page: int, passages: Sequence[LoadedPassage]) -> list[list[SourceSentence]]:
    """The sentences on each document's physical page of that number, then on pages printed with it."""
    choices: dict[tuple[bool, str, int], list[SourceSentence]] = {}
    for passage in passages:
        for stored in passage.pages:
            number = stored.attachment_page or stored.page_number
            if stored.page_number is not None and (number == page or stored.page_label == str(page)):
                key = number != page, passage.holder, stored.page_number
                on_page = [
                    u
                    for u in passage.sentences
                    if u.start < stored.end_position and u.end > stored.start_position
                ]
                choices.setdefault(key, []).extend(on_page)
    return [
        sentences for _, sentences in sorted(choices.items(), key=lambda choice: choice[0][0]) if sentences
    ]
