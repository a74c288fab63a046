"""The styles that change how a cell is read. openpyxl refuses some valid ones, and drops declared formats."""

from typing import NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS

from pincite.reading.formats.office.packages import Element, attribute

DATE, _TIME = "yyyy-mm-dd", "h:mm:ss"
# Excel shows these formats by the user's region. We use forms that mean the same everywhere, without a
# currency.
_REGIONAL = {
    **dict.fromkeys((14, *range(27, 32), 36, *range(50, 55), 57, 58), DATE),
    **dict.fromkeys((*range(32, 36), 55, 56), _TIME),
    22: f"{DATE} h:mm",
    **dict.fromkeys((5, 6), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8), "#,##0.00;(#,##0.00)"),
    42: "#,##0;(#,##0);-",
    44: "#,##0.00;(#,##0.00);-",
}
EXCEL_FORMATS: dict[int, str] = BUILTIN_FORMATS | _REGIONAL
"""The number formats that a file may use without declaring them."""


class Style(NamedTuple):
    code: str = "General"
    is_bold: bool = False
    is_struck: bool = False
    font: str = ""
    is_tick_box: bool = False
    """True and false are shown as a box."""


def cell_styles(root: Element) -> list[Style]:
    declared = {
        int(each.get("numFmtId")): each.get("formatCode", "")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    codes = EXCEL_FORMATS | declared
    fonts = {
        at: (has_feature(font, "b"), has_feature(font, "strike"), attribute(font.find("{*}name"), "val"))
        for at, font in enumerate(root.iterfind("{*}fonts/*"))
    }
    return [
        Style(
            codes.get(int(each.get("numFmtId", "0")), "General"),
            *fonts.get(int(each.get("fontId", "0")), (False, False, "")),
            is_tick_box=each.find(".//{*}xfComplement") is not None,
        )
        for each in root.iterfind("{*}cellXfs/{*}xf")
    ]


def has_feature(font: Element, feature: str) -> bool:
    found = font.find(f".//{{*}}{feature}")
    return found is not None and found.get("val") not in ("0", "false")
