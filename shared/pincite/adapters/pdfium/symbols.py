"""Symbol fonts, whose glyphs PDFium reads as the letters that were typed, or as private characters."""

import ctypes
import re
from functools import lru_cache

import pypdfium2.raw as raw

from pincite.adapters.pdfium.calls import call_each, unchecked
from pincite.adapters.pdfium.objects import PageObjects
from pincite.adapters.pdfium.text_page import TextPage
from pincite.reading.symbol_fonts import is_symbol_font, printed_in_font

_AROUND_FAMILY = re.compile(r"^[A-Z]{6}\+|[,-](?:Bold|Italic|Identity).*")

_font = unchecked(raw.FPDFTextObj_GetFont, ctypes.c_void_p)
_font_name = unchecked(raw.FPDFFont_GetBaseFontName, ctypes.c_size_t)
_name = ctypes.create_string_buffer(128)


def mend_symbols(page: TextPage, objects: PageObjects) -> None:
    """A page without such a font costs one call for each text object."""
    fonts = call_each(_font, objects.texts)
    families = {font: family for font in set(fonts) if font and (family := _symbol_family(font))}
    if not families:
        return
    explained = {text for texts in objects.actual_texts.values() for text in texts}
    by_owner: dict[int | None, str] = {
        objects.addresses[text]: families[font]
        for text, font in enumerate(fonts)
        if font in families and text not in explained
    }
    page.show_symbols(
        {
            index: shown
            for index, owner in enumerate(page.owners)
            if owner in by_owner
            and (shown := printed_in_font(page.text[index], by_owner[owner])) != page.text[index]
        }
    )


def _symbol_family(font: int) -> str:
    size = _font_name(ctypes.c_void_p(font), _name, ctypes.c_size_t(len(_name)))
    return _if_symbols(_name.value) if 0 < size <= len(_name) else ""


@lru_cache(maxsize=1024)
def _if_symbols(name: bytes) -> str:
    family = _AROUND_FAMILY.sub("", name.decode("latin-1"))
    return family if is_symbol_font(family) else ""
