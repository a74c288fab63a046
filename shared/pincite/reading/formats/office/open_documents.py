"""What OpenDocument files share. Our libraries would read hidden text too, so it is removed first."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from zipfile import ZipFile

from lxml import etree

from pincite.reading.characters import clean_typed
from pincite.reading.formats.blocks import Words
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.office.archives import encrypted, open_archive, rewritten
from pincite.reading.formats.office.packages import Element, attribute, outermost, parse, tag_of
from pincite.reading.formats.pictures import PER_INCH
from pincite.reading.symbol_fonts import in_font
from pincite.settings.limits import Limits

OFFICE, TEXT, TABLE, DRAW, PRESENTATION = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{each}:1.0}}"
    for each in ("office", "text", "table", "drawing", "presentation")
)
Look = dict[str, str]
FONT = "font"
"""The key under which a `Look` holds the font's family."""

_MANIFEST = "META-INF/manifest.xml"
_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text"}
_APART = ("annotation", "note", "frame")
"""These stand within a paragraph, but do not inherit its style."""
_RAISED = re.compile(r"super|[1-9]")
_LENGTH = re.compile(r"(-?\d*\.?\d+)(cm|mm|in|pt|pc|px)")
_SPACES = {"s": " ", "tab": " ", "line-break": " "}


def open_document(data: bytes, name: str, limits: Limits) -> "OdfFile":
    archive = open_archive(data, name, limits)
    members = archive.namelist()
    if _MANIFEST in members and b":encryption-data" in archive.read(_MANIFEST):
        raise encrypted(name)
    styles = archive.read("styles.xml") if "styles.xml" in members else b"<none/>"
    return OdfFile(archive, parse(archive.read("content.xml")), parse(styles))


@dataclass
class OdfFile:
    archive: ZipFile
    content: Element
    styles: Element
    objects: list[tuple[str, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.look = cache(self._look)

    def saved(self) -> bytes:
        return rewritten(self.archive, [("content.xml", etree.tostring(self.content))])

    def tidy(self, element: Element, left_out: LeftOut, outer: Look | None = None) -> None:
        """Empties what is hidden or struck through, and writes raised figures and symbols as they show."""
        tag = tag_of(element)
        look = {} if outer is None or tag in _APART else outer
        if tag in _FAMILIES:
            look = look | self.look(_FAMILIES[tag], attribute(element, "style-name"))
        if _is_hidden(element):
            left_out.hidden |= bool(plain_text(element))
            remove(element)
            return
        element.text = _as_shown(element.text, look, element, left_out)
        for child in list(element):
            child.tail = _as_shown(child.tail, look, element, left_out)
        for child in list(element):
            self.tidy(child, left_out, look)

    def embedded(self, element: Element, place: str = "") -> list[str]:
        """Records the readable embedded objects in `objects`, and returns the kinds of the others."""
        kinds = []
        for each in element.iter(f"{DRAW}object", f"{DRAW}object-ole"):
            path = attribute(each, "href").strip("./")
            kind = self._types.get(path, "").rpartition("opendocument.")[2]
            if kind in ("text", "spreadsheet", "presentation") or kind.endswith("oleobject"):
                self.objects.append((path, place))
            elif kind != "formula":
                kinds.append(f"a {kind}" if kind.isalpha() else "an object")
        return kinds

    @cached_property
    def _types(self) -> dict[str, str]:
        entries = parse(self.archive.read(_MANIFEST)) if _MANIFEST in self.archive.namelist() else ()
        return {attribute(each, "full-path").strip("./"): attribute(each, "media-type") for each in entries}

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], Element]:
        groups = (
            *self.styles.iterfind("{*}styles"),
            *self.styles.iterfind("{*}automatic-styles"),
            *self.content.iterfind("{*}automatic-styles"),
        )
        return {(attribute(each, "family"), attribute(each, "name")): each for g in groups for each in g}

    @cached_property
    def _fonts(self) -> dict[str, str]:
        faces = (
            each for root in (self.styles, self.content) for each in root.iterfind("{*}font-face-decls/*")
        )
        return {attribute(each, "name"): attribute(each, "font-family") for each in faces}

    def _look(self, family: str, name: str) -> Look:
        """A style's properties, with those that it inherits."""
        look, seen = Look(), {""}
        while name not in seen and (style := self._by_name.get((family, name))) is not None:
            look = {key.rpartition("}")[2]: value for part in style for key, value in part.items()} | look
            seen.add(name)
            name = attribute(style, "parent-style-name")
        if font := self._fonts.get(look.get("font-name", ""), look.get("font-family")):
            look[FONT] = font
        return look


def is_struck(look: Look) -> bool:
    return look.get("text-line-through-style", "none") != "none"


def plain_text(element: Element) -> str:
    """The element's paragraphs on one line."""
    return clean_typed(" ".join(map(_typed, outermost(element, ("p", "h")))) or _typed(element))


def inches(element: Element, name: str) -> float:
    """The length that an attribute gives, or 0."""
    return in_inches(attribute(element, name))


def in_inches(length: str) -> float:
    found = _LENGTH.fullmatch(length)
    return float(found[1]) / PER_INCH[found[2]] if found else 0


def comment_of(annotation: Element) -> tuple[str, str]:
    """Its author and its text."""
    text = " ".join(map(plain_text, outermost(annotation, ("p",))))
    return annotation.findtext("{*}creator") or "", text


def remove(element: Element) -> None:
    """Removes the element, but keeps the text that follows it."""
    parent, before = element.getparent(), element.getprevious()
    if before is None:
        parent.text = (parent.text or "") + (element.tail or "")
    else:
        before.tail = (before.tail or "") + (element.tail or "")
    parent.remove(element)


def _typed(element: Element) -> str:
    inner = (_SPACES.get(tag_of(each)) or _typed(each) for each in element)
    return (element.text or "") + "".join(
        text + (each.tail or "") for text, each in zip(inner, element, strict=True)
    )


def _is_hidden(element: Element) -> bool:
    if tag_of(element) in ("p", "h"):
        element = next(element.iterchildren(f"{TEXT}hidden-paragraph"), element)
    return attribute(element, "display") == "none" or attribute(element, "is-hidden") == "true"


def _as_shown(text: str | None, look: Look, holder: Element, left_out: LeftOut) -> str | None:
    if not (text and look and text.strip()):
        return text
    text = in_font(text, look.get(FONT, ""))
    if look.get("display") == "none":
        left_out.hidden = True
    elif is_struck(look):
        left_out.struck = True
    elif _RAISED.match(look.get("text-position", "")):
        before = holder.getprevious()
        words = Words([(holder.getparent().text if before is None else before.tail or _typed(before)) or ""])
        words.add(text, is_raised=True)
        return words.pieces[-1]
    else:
        return text
    return None
