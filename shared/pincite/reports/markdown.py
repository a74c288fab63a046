"""Markdown in which a document's or a model's words can never become a link, a picture or HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from pincite.reports.wording import with_headers

_MARKUP = re.compile(r"[\\`*<|~]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|(?<=\])[(:]|\[(?!\d+\])|(?<!\d)\]")
_OPENS_BLOCK = re.compile(r"^(?=[#>=]|[-+](?:[\s-]|$))|(?<=^\d)(?=[.)] )|(?<=^\d\d)(?=[.)] )", re.MULTILINE)
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_TIMES = re.compile(r"(?<=[0-9A-Za-z)%])\*(?=[0-9A-Za-z($€£]|[-−.]\d)|(?<=[\d)])\*\*(?=\d|\(\d)")
"""Asterisks that multiply, as in 6,120*12*2, which Markdown would take for emphasis."""
_EMPHASIS = {"strong": "**", "em": "*", "s": "~~"}
_LOWEST_HEADING = 6


def escaped(text: str) -> str:
    """Escapes the text, and puts it on one line."""
    return _OPENS_BLOCK.sub(r"\\", _inline(" ".join(text.split())))


def link(text: str, url: str | None) -> str:
    label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", escaped(text))
    return f"[{label}]({quote(url, safe=':/#?&=%[],')})" if url else escaped(text)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    width = max(map(len, (header, *rows)))
    lines = [header, ["---"] * width, *rows]
    return "\n".join(f"| {' | '.join([*line, *[''] * (width - len(line))])} |" for line in lines)


def made_safe(source: str, heading_level: int) -> str:
    """Keeps only the structure and emphasis of untrusted Markdown, to go under a heading of that level."""
    return _MarkdownWriter(is_plain=False, heading_level=heading_level).blocks(_tree(source, has_links=False))


def as_html(source: str) -> str:
    return str(_parser(True).render(source))


def as_plain_text(source: str) -> str:
    return _MarkdownWriter(is_plain=True).blocks(_tree(source, has_links=True)) + "\n"


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _CONTROLS.sub("", text))


@cache
def _parser(has_links: bool) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": True}).disable(["image", "reference", "autolink"])
    parser.inline.ruler.before("emphasis", "times", _read_times)
    return parser if has_links else parser.disable("link")


def _read_times(state: StateInline, silent: bool) -> bool:
    if not (found := _TIMES.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _tree(source: str, *, has_links: bool) -> SyntaxTreeNode:
    return SyntaxTreeNode(_parser(has_links).parse(source))


@dataclass(frozen=True)
class _MarkdownWriter:
    is_plain: bool
    heading_level: int = 0

    def blocks(self, parent: SyntaxTreeNode, gap: str = "\n\n") -> str:
        return gap.join(filter(None, map(self._block, parent.children)))

    def _block(self, node: SyntaxTreeNode) -> str:
        if node.type in ("bullet_list", "ordered_list"):
            items = enumerate(node.children, start=int(node.attrs.get("start", 1)))
            marked = (
                (f"{number}. " if node.type == "ordered_list" else "- ", item) for number, item in items
            )
            return "\n".join(_under(mark, " " * len(mark), self.blocks(item, "\n")) for mark, item in marked)
        if node.type == "blockquote":
            mark = "    " if self.is_plain else "> "
            return _under(mark, mark, self.blocks(node))
        if node.type == "table":
            header, *rows = (
                [self._words(c) for c in row.children] for part in node.children for row in part.children
            )
            return (
                "\n".join(with_headers(header, row) for row in rows) if self.is_plain else table(header, rows)
            )
        if node.type in ("fence", "code_block"):
            fence = "" if self.is_plain else _longer_run(node.content, 3) + "\n"
            return f"{fence}{node.content.rstrip()}\n{fence}".rstrip()
        words = self._words(node)
        if self.is_plain:
            return words
        if node.type == "heading":
            return f"{'#' * min(int(node.tag[1]) + self.heading_level, _LOWEST_HEADING)} {words}"
        return _OPENS_BLOCK.sub(r"\\", words)

    def _words(self, node: SyntaxTreeNode) -> str:
        if node.type in ("softbreak", "hardbreak"):
            return "\n"
        if node.type in ("text", "code_inline"):
            return node.content if self.is_plain else _inline(node.content)
        words = "".join(map(self._words, node.children))
        if node.type == "link":
            return f"{words}\n{node.attrs['href']}"
        # Plain text keeps "~~", or struck text would read as still valid.
        mark = _EMPHASIS.get(node.type, "") if node.type == "s" or not self.is_plain else ""
        return f"{mark}{words}{mark}"


def _under(first: str, rest: str, text: str) -> str:
    return first + text.replace("\n", f"\n{rest}")


def _longer_run(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
