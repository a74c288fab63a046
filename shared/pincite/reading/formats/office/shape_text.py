"""The text in a shape, which every Office format stores alike."""

from collections import Counter

from pincite.reading.formats.blocks import Block, Words
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.list_numbers import list_number
from pincite.reading.formats.office.office_equations import equation_text
from pincite.reading.formats.office.packages import ON, Element, attribute, tag_of
from pincite.reading.symbol_fonts import bullet_in_font, in_font, private_in_font

_LIST_STYLES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_SMALLEST_TYPE = 200
"""In hundredths of a point."""


def shape_text(body: Element, left_out: LeftOut, *, is_list: bool = False) -> list[Block]:
    """With `is_list`, paragraphs have bullets by default."""
    blocks: list[Block] = []
    counts: Counter[int] = Counter()
    for paragraph in body.iterfind("{*}p"):
        words, level = Words(), int(attribute(paragraph.find("{*}pPr"), "lvl", "0"))
        font = attribute(
            body.find(f"{{*}}lstStyle/{{*}}lvl{level + 1}pPr/{{*}}defRPr/{{*}}latin"), "typeface"
        )
        for run in paragraph:
            _add_run(words, run, left_out, font)
        if words.text:
            blocks += words.blocks(prefix=_bullet(paragraph, level, counts, is_list))
    return blocks


def _add_run(words: Words, run: Element, left_out: LeftOut, font: str) -> None:
    tag, style, text = tag_of(run), run.find("{*}rPr"), run.findtext("{*}t") or ""
    is_unpainted = style is not None and style.find("{*}noFill") is not None and style.find("{*}ln") is None
    if tag == "br":
        words.add("\n")
    elif tag == "m":
        words.add_equation(equation_text(run))
    elif attribute(run, "type") == "slidenum":
        return
    elif attribute(style, "strike", "noStrike") != "noStrike":
        left_out.struck |= bool(text.strip())
    elif is_unpainted or int(attribute(style, "sz") or _SMALLEST_TYPE) < _SMALLEST_TYPE:
        left_out.hidden |= bool(text.strip())
    else:
        is_raised = attribute(style, "baseline")[:1] not in ("", "0", "-")
        text = _in_its_fonts(text, style, font)
        words.add(text, is_bold=attribute(style, "b") in ON, is_raised=is_raised)


def _in_its_fonts(text: str, style: Element, font: str) -> str:
    if style is not None:
        font = attribute(style.find("{*}latin"), "typeface", font)
        text = private_in_font(text, attribute(style.find("{*}sym"), "typeface"))
    return in_font(text, font)


def _bullet(paragraph: Element, level: int, counts: Counter[int], is_list: bool) -> str:
    numbering = paragraph.find("{*}pPr/{*}buAutoNum")
    for ended in [each for each in counts if each > level or (each == level and numbering is None)]:
        del counts[ended]
    if numbering is None:
        if (mark := paragraph.find("{*}pPr/{*}buChar")) is not None:
            font = attribute(paragraph.find("{*}pPr/{*}buFont"), "typeface")
            return bullet_in_font(attribute(mark, "char"), font)
        return "•" if is_list and paragraph.find("{*}pPr/{*}buNone") is None else ""
    scheme = attribute(numbering, "type")
    number = int(attribute(numbering, "startAt", "1")) + counts[level]
    counts[level] += 1
    text = list_number(number, _LIST_STYLES.get(scheme[:7], "1"))
    return f"({text})" if scheme.endswith("Both") else f"{text})" if "Paren" in scheme else f"{text}."
