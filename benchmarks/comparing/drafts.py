"""A real document as plain blocks, and seeded edits of those."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pincite.models.pages import Page

_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?!]) (?=[A-Z])")
_FIGURE = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)*(?!\w)")
_VERB = re.compile(r"\b(?:is|are|was|were|will|may|can|could|does|do|did|has|have)\b")
_WORDS = ("certain", "further", "relevant", "usual", "separate", "principal", "entire", "related")
_LEAST_WORDS = 8
KINDS = ("insert", "delete", "reword", "not", "figure", "move", "cell", "insert row", "delete row")


@dataclass(eq=False)
class Paragraph:
    sentences: list[str]
    is_heading: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


@dataclass(eq=False)
class Rows:
    rows: list[list[str]]
    header_rows: int


Draft = list[Paragraph | Rows]


class Seeded(NamedTuple):
    kind: str
    before: str = ""
    after: str = ""
    figure: str = ""
    """The new one."""


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def draft_of(pages: Sequence[Page]) -> Draft:
    draft: Draft = []
    for page in pages:
        for region in page.regions:
            start, end = (at - page.start_position for at in (region.start_position, region.end_position))
            text = page.text[start:end]
            if region.table:
                draft.append(Rows([line.split("\t") for line in text.split("\n")], region.table.header_rows))
            elif text := " ".join(text.split()):
                last = draft[-1] if draft else None
                if isinstance(last, Paragraph) and text[0].islower() and last.text[-1].isalpha():
                    text = f"{draft.pop().text} {text}"
                draft.append(Paragraph(_SENTENCE_END.split(text), region.type == "TITLE"))
    return draft


def copy_of(draft: Draft) -> Draft:
    return [
        Paragraph(list(each.sentences), each.is_heading)
        if isinstance(each, Paragraph)
        else Rows([list(row) for row in each.rows], each.header_rows)
        for each in draft
    ]


def whole_sentences(draft: Draft) -> Iterator[tuple[Paragraph, str]]:
    for block in (each for each in draft if isinstance(each, Paragraph) and not each.is_heading):
        for sentence in block.sentences:
            if sentence[0].isupper() and sentence[-1] == "." and sentence.count(" ") >= _LEAST_WORDS:
                yield block, sentence


@dataclass
class Editor:
    """It edits what stands once in the draft, so that a score can tell which place a change is of."""

    draft: Draft
    foreign: list[str]
    """Sentences of another document."""
    draw: random.Random
    _used: set[int] = field(default_factory=set)

    def edit(self, each_kind: int) -> list[Seeded]:
        texts = (b.text if isinstance(b, Paragraph) else "".join(map("".join, b.rows)) for b in self.draft)
        whole = letters("".join(texts))
        self.foreign = [each for each in dict.fromkeys(self.foreign) if letters(each) not in whole]
        self.draw.shuffle(self.foreign)
        self._sentences = [(b, s) for b, s in whole_sentences(self.draft) if whole.count(letters(s)) == 1]
        self._rows = [
            (block, row)
            for block in self.draft
            if isinstance(block, Rows) and not _is_contents(block)
            for row in block.rows[max(block.header_rows, 1) :]
            if row[0] and any(map(_FIGURE.search, row[1:])) and whole.count(letters("".join(row))) == 1
        ]
        self.draw.shuffle(self._sentences)
        self.draw.shuffle(self._rows)
        edits = (getattr(self, "_" + kind.replace(" ", "_"))() for _ in range(each_kind) for kind in KINDS)
        return [each for each in edits if each]

    def _sentence(self, pattern: re.Pattern[str] | None = None) -> tuple[Paragraph, int] | None:
        for at, (block, sentence) in enumerate(self._sentences):
            if sentence in block.sentences and (not pattern or pattern.search(sentence, 15)):
                del self._sentences[at]
                self._used.add(id(block))
                return block, block.sentences.index(sentence)
        return None

    def _replaced(self, kind: str, block: Paragraph, at: int, after: str, figure: str = "") -> Seeded:
        before, block.sentences[at] = block.sentences[at], after
        return Seeded(kind, before, after, figure)

    def _insert(self) -> Seeded | None:
        if not self.foreign or not (found := self._sentence()):
            return None
        (block, at), sentence = found, self.foreign.pop()
        if at == len(block.sentences) - 1:
            self.draft.insert(self.draft.index(block) + 1, new := Paragraph([sentence]))
            self._used.add(id(new))
        else:
            block.sentences.insert(at + 1, sentence)
        return Seeded("insert", after=sentence)

    def _delete(self) -> Seeded | None:
        if not (found := self._sentence()):
            return None
        block, at = found
        sentence = block.sentences.pop(at)
        if not block.sentences:
            self.draft.remove(block)
        return Seeded("delete", before=sentence)

    def _reword(self) -> Seeded | None:
        """Up to a quarter of its words are replaced, dropped, or given another before them."""
        if not (found := self._sentence()):
            return None
        words = found[0].sentences[found[1]].split(" ")
        plain = [at for at, word in enumerate(words) if word.isalpha() and word.islower()] or [1]
        for at in self.draw.sample(plain, min(self.draw.randint(1, len(words) // 4), len(plain))):
            other = self.draw.choice([each for each in _WORDS if each != words[at]])
            words[at] = self.draw.choice((other, "", f"{other} {words[at]}"))
        return self._replaced("reword", *found, " ".join(filter(None, words)))

    def _not(self) -> Seeded | None:
        if not (found := self._sentence(_VERB)):
            return None
        text = found[0].sentences[found[1]]
        after = text.replace(" not ", " ", 1) if " not " in text else _VERB.sub(r"\g<0> not", text, count=1)
        return self._replaced("not", *found, after)

    def _figure(self) -> Seeded | None:
        if not (found := self._sentence(_FIGURE)):
            return None
        return self._replaced("figure", *found, *self._with_other_digit(found[0].sentences[found[1]], 15))

    def _with_other_digit(self, text: str, start: int = 0) -> tuple[str, str]:
        figure = self.draw.choice(list(_FIGURE.finditer(text, start)))
        at = self.draw.choice([at for at in range(*figure.span()) if text[at].isdecimal()])
        text = text[:at] + self.draw.choice([d for d in "123456789" if d != text[at]]) + text[at + 1 :]
        return text, text[figure.start() : figure.end()]

    def _move(self) -> Seeded | None:
        """A paragraph goes past at least ten other blocks."""
        for block, _ in self._sentences:
            at = self.draft.index(block) if id(block) not in self._used else -1
            far = [n for n, each in enumerate(self.draft) if abs(n - at) > 10 and _is_closed(each)]
            if at >= 0 and far and _is_closed(block) and block.text[0].isupper():
                target = self.draft[self.draw.choice(far)]
                self.draft.remove(block)
                self.draft.insert(self.draft.index(target) + 1, block)
                self._sentences = [each for each in self._sentences if each[0] is not block]
                self._used.add(id(block))
                return Seeded("move", block.text, block.text)
        return None

    def _cell(self) -> Seeded | None:
        if not self._rows:
            return None
        _, row = self._rows.pop()
        before, at = (
            " ".join(row),
            self.draw.choice([n for n, c in enumerate(row) if n and _FIGURE.search(c)]),
        )
        row[at], figure = self._with_other_digit(row[at])
        return Seeded("cell", before, " ".join(row), figure)

    def _insert_row(self) -> Seeded | None:
        if not self._rows:
            return None
        block, row = self._rows.pop()
        label = " ".join(self.draw.sample(_WORDS, 3)).capitalize()
        new = [label, *(self._with_other_digit(c)[0] if _FIGURE.search(c) else c for c in row[1:])]
        block.rows.insert(block.rows.index(row) + 1, new)
        return Seeded("insert row", after=" ".join(new))

    def _delete_row(self) -> Seeded | None:
        if not self._rows or len(self._rows[-1][0].rows) < 4:
            return None
        block, row = self._rows.pop()
        block.rows.remove(row)
        return Seeded("delete row", before=" ".join(row))


def _is_contents(block: Rows) -> bool:
    """Its numbers are those of pages, which are rightly no change."""
    pages = [int(row[-1]) for row in block.rows if row[-1].isdecimal()]
    has_others = any(_FIGURE.fullmatch(cell) for row in block.rows for cell in row[1:-1])
    return 2 * len(pages) > len(block.rows) and pages == sorted(pages) and not has_others


def _is_closed(block: Paragraph | Rows) -> bool:
    return isinstance(block, Paragraph) and not block.is_heading and block.text.endswith(".")
