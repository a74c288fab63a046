"""Filled form fields and typed notes, which are not part of a page's own text."""

import ctypes
import textwrap
from typing import Any

import pypdfium2.raw as raw

from pincite.adapters.pdfium.view import View
from pincite.models.printed import PrintedSpan, Rect
from pincite.reading.characters import clean_line

_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_LARGEST_SIZE = 10.0
_LETTER_WIDTH = 0.52


def add_form_values(spans: list[PrintedSpan], page: Any, form: Any, view: View) -> None:
    """Each goes right after its label, as if it had been drawn there."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        value, box = _value(annotation, form), raw.FS_RECTF()
        if value.strip() and raw.FPDFAnnot_GetRect(annotation, box):
            (left, right), (bottom, top) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            field = view.display(left, bottom, right, top)
            at = min(range(len(spans)), key=lambda at: _distance(spans[at], field), default=0) + 1
            spans[at:at] = _set_in(field, value)
        raw.FPDFPage_CloseAnnot(annotation)


def _distance(label: PrintedSpan, field: Rect) -> float:
    """A label usually stands on the field's line, and to its left."""
    across = max(field.left - label.right, 3 * (label.left - field.right), 0)
    return across + 30 * max(field.top - label.bottom, label.top - field.bottom, 0)


def _value(annotation: Any, form: Any) -> str:
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if raw.FPDFAnnot_GetFlags(annotation) & _HIDDEN:
        return ""
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != raw.FPDF_ANNOT_WIDGET:
        return ""
    if not form:
        value = _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
        return value if _string(raw.FPDFAnnot_GetStringValue, annotation, b"FT") in ("Tx", "Ch") else ""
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
