"""The words of a Word paragraph as a reader sees them, with tracked changes accepted."""

import re
from dataclasses import dataclass, field

from pincite.reading.characters import UNKNOWN, clean_typed
from pincite.reading.formats.blocks import Words
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.links import Links
from pincite.reading.formats.list_numbers import list_number
from pincite.reading.formats.office.office_equations import equation_text
from pincite.reading.formats.office.package_parts import PackagePart
from pincite.reading.formats.office.packages import ON, Element, attribute, tag_of
from pincite.reading.formats.word.styles import Properties, Styles, is_on, properties_of, value_at
from pincite.reading.symbol_fonts import in_font

DELETED = ("del", "moveFrom")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DRAWN = ("drawing", "pict", "object", "contentPart")
_NOTE_STYLES = {"footnote": "1", "endnote": "i"}
_PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES")
_LINK_CODE = re.compile(r'\s*HYPERLINK\s+(?:"([^"]+)"|(\S+))(?:.*\\l\s+"([^"]+)")?', re.IGNORECASE)
_SYMBOL_CODE = re.compile(r'\s*SYMBOL\s+(\d{2,5})\b(?:.*\\f\s+"([^"]+)")?', re.IGNORECASE)
_SMALLEST_TYPE = 4
"""In half points."""
_NO_FILL = ("auto", "FFFFFF", "1")


@dataclass
class Paragraph:
    words: Words = field(default_factory=Words)
    drawings: list[Element] = field(default_factory=list)
    notes: list[tuple[str, str, str]] = field(default_factory=list)
    """The kind, id and number of each footnote, endnote and comment that it refers to."""


@dataclass
class _Field:
    code: str = ""
    is_shown: bool = False
    start: int = 0
    """Where its result begins among the paragraph's pieces."""


@dataclass
class RunReader:
    part: PackagePart
    """The part being read, which holds the addresses of its links."""
    styles: Styles
    left_out: LeftOut
    is_paper_white: bool
    """The document has no background or floating shape, so white text is invisible."""
    links: Links = field(default_factory=Links)
    _fields: list[_Field] = field(default_factory=list)
    _note_counts: dict[str, int] = field(default_factory=dict)

    def read_paragraph(self, element: Element, inherited: Properties, into: Paragraph) -> None:
        try:
            self._read(element, inherited, into)
        except Exception:
            self._fields.clear()  # a field left open would hide all that follows
            raise

    def _read(self, element: Element, inherited: Properties, into: Paragraph) -> None:
        for child in element:
            tag = tag_of(child)
            if tag == "r":
                self._run(child, inherited, into)
            elif tag in ("oMath", "oMathPara"):
                into.words.add_equation(equation_text(child))
            elif tag == "fldSimple" and _counts_pages(attribute(child, "instr")):
                continue
            elif tag not in DELETED and not tag.endswith("Pr"):
                start = len(into.words.pieces)
                self._read(child, inherited, into)
                if tag == "fldSimple":
                    self._end_field(_Field(attribute(child, "instr"), start=start), into.words)
                elif tag == "hyperlink" and (address := self.part.address(attribute(child, "id"))):
                    self._link(into.words.pieces[start:], address, attribute(child, "anchor"))

    def _run(self, run: Element, inherited: Properties, into: Paragraph) -> None:
        own = properties_of(run.find("{*}rPr"))
        properties = inherited | self.styles[own.get("rStyle", "")] | own
        is_struck = is_on(properties, "strike") or is_on(properties, "dstrike")
        is_hidden = self._is_hidden(run, properties)
        for child in run:
            tag = tag_of(child)
            if tag in ("fldChar", "instrText"):
                self._field(child, into.words)
            elif not all(each.is_shown for each in self._fields):
                continue
            elif is_hidden or is_struck:
                has_text = tag == "t" and bool((child.text or "").strip())
                self.left_out.hidden |= has_text and is_hidden
                self.left_out.struck |= has_text and is_struck
            elif tag in _DRAWN:
                into.drawings.append(child)
            elif tag == "ruby":
                self._read(child.find("{*}rubyBase"), inherited, into)
            elif tag.endswith("Reference"):
                self._refer(child, tag.removesuffix("Reference"), into)
            else:
                is_lifted = "sz" in own and own.get("position", "0")[0] not in "-0"
                is_raised = is_lifted or properties.get("vertAlign") == "superscript"
                text = _text_of(child, tag, properties)
                into.words.add(text, is_bold=is_on(properties, "b"), is_raised=is_raised)

    def _is_hidden(self, run: Element, properties: Properties) -> bool:
        size = properties.get("sz", "")
        if is_on(properties, "vanish") or (size.isdecimal() and 0 < int(size) < _SMALLEST_TYPE):
            return True
        return (
            self.is_paper_white
            and properties.get("color", "").upper() == "FFFFFF"
            and properties.get("shd", "auto") in _NO_FILL
            and "highlight" not in properties
            and next(run.iterancestors("{*}tc", "{*}txbxContent"), None) is None
        )

    def _field(self, element: Element, words: Words) -> None:
        """A field has a code and then a result, and only the result is shown.

        A form field shows its state.
        """
        kind = attribute(element, "fldCharType")
        if kind == "begin":
            self._fields.append(_Field())
            words.add(_form_state(element))
            self._fields[-1].start = len(words.pieces)
        elif self._fields and kind == "end":
            self._end_field(self._fields.pop(), words)
        elif self._fields and kind == "separate":
            self._fields[-1].is_shown = not _counts_pages(self._fields[-1].code)
        elif self._fields:
            self._fields[-1].code += element.text or ""

    def _end_field(self, ended: _Field, words: Words) -> None:
        """Handles links, and the fields that Word draws from their code without storing a result."""
        result = words.pieces[ended.start :]
        if link := _LINK_CODE.match(ended.code):
            self._link(result, (link[1] or link[2]).replace("\\\\", "\\"), link[3])
        elif not result and (symbol := _SYMBOL_CODE.match(ended.code)):
            words.add(in_font(chr(int(symbol[1])), symbol[2] or ""))
        elif not result and ended.code.upper().split()[:1] == ["EQ"]:
            self.left_out.unread.add("an equation")

    def _link(self, pieces: list[str], address: str, anchor: str | None) -> None:
        self.links.add("".join(pieces), f"{address}#{anchor}" if anchor else address)

    def _refer(self, reference: Element, kind: str, into: Paragraph) -> None:
        number = ""
        if kind in _NOTE_STYLES and attribute(reference, "customMarkFollows") not in ON:
            self._note_counts[kind] = self._note_counts.get(kind, 0) + 1
            number = list_number(self._note_counts[kind], _NOTE_STYLES[kind])
            into.words.add(number if number.isdecimal() else f"({number})", is_bold=True, is_raised=True)
        into.notes.append((kind, attribute(reference, "id"), number))


def _counts_pages(code: str) -> bool:
    return any(word in _PAGE_FIELDS for word in code.upper().split()[:1])


def _text_of(element: Element, tag: str, properties: Properties) -> str:
    if tag in ("sym", "symEx"):
        symbol = in_font(chr(int(attribute(element, "char", "20"), 16)), attribute(element, "font"))
        return symbol if symbol.isspace() or clean_typed(symbol) else UNKNOWN
    if tag != "t":
        return _CHARACTERS.get(tag, "")
    text, plain = element.text or "", properties.get("ascii", "")
    if text.isascii():
        return in_font(text, plain)
    return "".join(
        in_font(each, plain if each.isascii() else properties.get("hAnsi", plain)) for each in text
    )


def _form_state(start: Element) -> str:
    if (box := start.find(".//{*}checkBox")) is not None:
        properties = properties_of(box)
        return "☒" if is_on(properties, "checked" if "checked" in properties else "default") else "☐"
    if (choices := start.find(".//{*}ddList")) is not None:
        chosen = int(value_at(choices, "result", "0"))
        return "".join(
            attribute(each, "val") for each in choices.findall("{*}listEntry")[chosen : chosen + 1]
        )
    return ""
