"""What lies on a page without being part of it: form fields, comments, marks and attached files."""

import ctypes
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from pincite.adapters.pdfium.attachments import file_name
from pincite.adapters.pdfium.objects import Bounds
from pincite.adapters.pdfium.view import VisibleArea
from pincite.models.printed import Comment, PrintedSpan, Rect
from pincite.reading.characters import clean_line
from pincite.reading.geometry import on_page

_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_SILENT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_MAY_COVER = (
    raw.FPDF_ANNOT_SQUARE,
    raw.FPDF_ANNOT_CIRCLE,
    raw.FPDF_ANNOT_POLYGON,
    raw.FPDF_ANNOT_INK,
    raw.FPDF_ANNOT_LINE,
    raw.FPDF_ANNOT_STAMP,
    raw.FPDF_ANNOT_FREETEXT,
    raw.FPDF_ANNOT_HIGHLIGHT,
    raw.FPDF_ANNOT_REDACT,
)
_DRAWN_LINES = (raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_INK)
_THICKEST_STRIKE = 6
"""In points."""
_LARGEST_SIZE = 10.0
_LETTER_WIDTH = 0.52
_LONGEST_AUTHOR = 60
_MOST_WORDS_OF_A_VALUE = 3


@dataclass
class Annotations:
    values: list[tuple[Rect, str]] = field(default_factory=list)
    """What is filled into a form's fields, or typed on to the page."""
    comments: list[Comment] = field(default_factory=list)
    struck: list[Rect] = field(default_factory=list)
    covers: list[Bounds] = field(default_factory=list)
    """The bounds of annotations that may hide what is under them."""
    files: list[str] = field(default_factory=list)


def read_annotations(page: Any, form: Any, view: VisibleArea) -> Annotations:
    found = Annotations()
    for annotation, kind in _each(page):
        sides = raw.FS_RECTF()
        if kind in _SILENT or raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
            continue
        raw.FPDFAnnot_GetRect(annotation, sides)
        bounds = _bounds((sides.left, sides.right), (sides.bottom, sides.top))
        box = view.display(*bounds)
        if kind == raw.FPDF_ANNOT_FILEATTACHMENT and (file := raw.FPDFAnnot_GetFileAttachment(annotation)):
            found.files.append(file_name(pdfium.PdfAttachment(file, page.pdf)))
        if not on_page(box, view.width, view.height):
            continue
        if kind == raw.FPDF_ANNOT_WIDGET:
            found.values.append((box, _value(annotation, form)))
            continue
        found.covers += [bounds] if kind in _MAY_COVER else []
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.struck += [view.display(*each) for each in _selected(annotation)] or [box]
        elif kind in _DRAWN_LINES and box.bottom - box.top < min(_THICKEST_STRIKE, box.right - box.left):
            found.struck.append(box)
        text = _entry(annotation, b"Contents")
        if kind == raw.FPDF_ANNOT_FREETEXT and _fills_blank(annotation, text):
            found.values.append((box, text))
        elif text := clean_line(text):
            found.comments.append(Comment(text, clean_line(_entry(annotation, b"T"))[:_LONGEST_AUTHOR], box))
    return found


@contextmanager
def without_icons(page: Any) -> Iterator[None]:
    """Draws only the annotations that may cover text. A note's icon can be moved, so it hides nothing."""
    flags = [raw.FPDFAnnot_GetFlags(annotation) for annotation, _ in _each(page)]
    for annotation, kind in _each(page):
        if kind not in _MAY_COVER:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
    try:
        yield
    finally:
        for (annotation, _), own in zip(_each(page), flags, strict=True):
            raw.FPDFAnnot_SetFlags(annotation, own)


def add_values(spans: list[PrintedSpan], values: Sequence[tuple[Rect, str]]) -> None:
    """Adds each filled-in value to `spans`, right after its label."""
    for box, value in values:
        if value.strip():
            at = min(range(len(spans)), key=lambda at: _distance(spans[at], box), default=0) + 1
            spans[at:at] = _set_in(box, value)


def _each(page: Any) -> Iterator[tuple[Any, int]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        yield annotation, raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)


def _bounds(xs: Sequence[float], ys: Sequence[float]) -> Bounds:
    return min(xs), min(ys), max(xs), max(ys)


def _selected(annotation: Any) -> Iterator[Bounds]:
    """One box for each line of the words that it marks."""
    quad = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        if raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad):
            yield _bounds((quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4))


def _fills_blank(annotation: Any, text: str) -> bool:
    """Whether free text fills in a printed form. People use one tool for that and for remarks."""
    if intent := _entry(annotation, b"IT"):
        return intent.lower() == "freetexttypewriter"
    return len(text.split()) <= _MOST_WORDS_OF_A_VALUE and not text.rstrip().endswith((".", "?", "!"))


def _entry(annotation: Any, key: bytes) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _distance(label: PrintedSpan, box: Rect) -> float:
    """A label usually stands on the field's line, and to its left."""
    across = max(box.left - label.right, 3 * (label.left - box.right), 0)
    return across + 30 * max(box.top - label.bottom, label.top - box.bottom, 0)


def _value(annotation: Any, form: Any) -> str:
    if not form:
        return _entry(annotation, b"V") if _entry(annotation, b"FT") in ("Tx", "Ch") else ""
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKED:
        return "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
    if kind == raw.FPDF_FORMFIELD_TEXTFIELD and (
        raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation) if kind in _TYPED else ""


def _string(function: Any, *arguments: object) -> str:
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "ignore").rstrip("\0")


def _set_in(box: Rect, value: str) -> list[PrintedSpan]:
    """The value as lines inside its field, about where a viewer draws them."""
    width, height = box.right - box.left, box.bottom - box.top
    if not (width > 0 and height > 1):
        return []
    size = min(_LARGEST_SIZE, height)
    lines = [clean_line(value)]
    if height >= 2.4 * size:
        letters = max(int(width / size / _LETTER_WIDTH), 10)
        lines = [part for line in value.splitlines() for part in textwrap.wrap(clean_line(line), letters)]
    step = min(1.2 * size, height / max(len(lines), 1))
    top = box.top + ((height - size) / 2 if height < 2.4 * size else 0)
    spans = []
    for line in filter(None, lines):
        right = min(box.right, box.left + 2 + len(line) * size * _LETTER_WIDTH)
        spans.append(PrintedSpan(line, box.left, top, right, top + min(size, step), size))
        top += step
    return spans
