"""Excel files, which are cited by sheet and cells."""

import posixpath
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import coordinate_to_tuple

from pincite.errors import DocumentError
from pincite.locations.cells import column_letters
from pincite.models.pages import DocumentText
from pincite.reading.comments import comment_lead
from pincite.reading.formats.blocks import Block, notes, on_one_line
from pincite.reading.formats.drawings import LeftOut, shape_text
from pincite.reading.formats.packages import Element, attribute, open_package, parse
from pincite.reading.formats.sheet_tables import check_cells, sheet_blocks
from pincite.reading.formats.workbook_cells import SheetCells
from pincite.reading.formats.workbook_styles import cell_styles
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.reading.warnings import STRUCK, about_places, listed
from pincite.settings.limits import Limits

_HIDDEN = "What is hidden in {} was left out."
_NO_RESULTS = "Formulas in {} have no saved result: open the file in Excel, and save it again."
_BLOCK_BYTES = 4 << 20
_THREADED = "[Threaded comment]"


def read_workbook(data: bytes, name: str, limits: Limits) -> DocumentText:
    package = open_package(data, name, limits)
    check_cells(name, _filled_cells(ZipFile(package)), limits.max_cells)
    reader = ExcelReader(package, read_only=True, data_only=True, keep_links=False, rich_text=True)
    for step in (reader.read_manifest, reader.read_strings, reader.read_workbook, reader.read_worksheets):
        step()  # all but the styles
    workbook, calculation = (
        reader.wb,
        parse(reader.archive.read(reader.parser.workbook_part_name)).find("{*}calcPr"),
    )
    is_uncalculated = attribute(calculation, "fullCalcOnLoad") in ("1", "true")
    if not workbook.sheetnames:
        raise DocumentError(f"{name} has no sheet that can be read: save it as an ordinary .xlsx file.")
    writer, styles = DocumentWriter(name, limits.max_document_characters), cell_styles(reader.archive)
    hidden = [f'"{sheet.title}"' for sheet in workbook.worksheets if sheet.sheet_state != "visible"]
    warnings = [f"Hidden sheets were left out: {listed(hidden)}."] if hidden else []
    for sheet in (each for each in workbook.worksheets if each.sheet_state == "visible"):
        cells = SheetCells(sheet, styles, is_uncalculated)
        rows = list(cells.rows())
        cells.merge(rows)
        blocks = [*sheet_blocks(rows), *_text_boxes(sheet), *_comments(sheet, cells)]
        del rows
        writer.write(Division(blocks, sheet=sheet.title, has_cells=True))
        warnings += _warnings(sheet.title, cells)
    return writer.finish("xlsx", "", warnings)


def _filled_cells(archive: ZipFile) -> int:
    """By their values' tags, which takes a second where parsing them would take minutes."""
    tags = 0
    for member in (each for each in archive.namelist() if "worksheets/" in each):
        with archive.open(member) as source:
            while block := source.read(_BLOCK_BYTES):
                tags += block.count(b"v>") + block.count(b"is>")
    return tags // 2


def _warnings(title: str, cells: SheetCells) -> list[str]:
    of_sheet = f' of sheet "{title}"'
    rows = {_HIDDEN: cells.hidden_rows, STRUCK: cells.struck_rows, _NO_RESULTS: cells.rows_without_results}
    warnings = [each for message in rows for each in about_places(message, "row", rows[message], of_sheet)]
    if columns := [column_letters(column) for column in sorted(cells.hidden_columns)]:
        warnings.append(_HIDDEN.format(f"column{'s' * (len(columns) > 1)} {listed(columns)}{of_sheet}"))
    return warnings


def _related(sheet: Any, kind: str) -> list[Element]:
    archive, path = sheet.parent._archive, get_rels_path(sheet._worksheet_path)
    relations = get_dependents(archive, path) if path in archive.NameToInfo else ()
    targets = (posixpath.normpath(each.target) for each in relations if each.Type.endswith(f"/{kind}"))
    return [parse(archive.read(target)) for target in targets if target in archive.NameToInfo]


def _text_boxes(sheet: Any) -> Iterator[Block]:
    for drawing in _related(sheet, "drawing"):
        for shape in drawing.iterfind(".//{*}sp"):
            is_hidden = shape.find("*/{*}cNvPr[@hidden='1']") is not None
            if not is_hidden and (body := shape.find("{*}txBody")) is not None:
                text = on_one_line(shape_text(body, LeftOut()))
                yield from [Block("TEXT", text, detail="text box")] if text else []


def _comments(sheet: Any, cells: SheetCells) -> Iterator[Block]:
    for root in _related(sheet, "comments"):
        authors = dict(enumerate(author.text for author in root.iter("{*}author")))
        for comment in root.iter("{*}comment"):
            row, column = coordinate_to_tuple(comment.get("ref").partition(":")[0])
            author = authors.get(int(comment.get("authorId", "0")))
            text = "".join(each.text or "" for each in comment.iter("{*}t")).removeprefix(f"{author}:")
            if text.startswith(_THREADED):  # a copy for older programs, behind a notice
                author, text = None, text.partition("\nComment:")[2]
            if row not in cells.hidden_rows and column not in cells.hidden_columns:
                lead = f"{comment_lead(author)} on {column_letters(column)}{row}"
                yield from notes(lead, text, "comment", (row, column))
