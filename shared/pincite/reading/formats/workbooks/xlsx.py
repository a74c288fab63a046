"""Excel files, which are cited by sheet and cells."""

from collections.abc import Iterator

from openpyxl.utils.cell import coordinate_to_tuple

from pincite.errors import DocumentError
from pincite.models.pages import DocumentText
from pincite.reading.formats.blocks import Block
from pincite.reading.formats.cells import FileRow
from pincite.reading.formats.left_out import LeftOut, Unread
from pincite.reading.formats.links import Links
from pincite.reading.formats.office.archives import open_archive
from pincite.reading.formats.office.package_parts import Package, PackagePart
from pincite.reading.formats.office.packages import ON, attribute, tag_of
from pincite.reading.formats.workbooks.filled_sheets import cell_comment
from pincite.reading.formats.workbooks.sheet_cells import Book, SheetCells
from pincite.reading.formats.workbooks.sheet_controls import with_controls
from pincite.reading.formats.workbooks.sheet_drawings import drawn_blocks, margin_blocks
from pincite.reading.formats.workbooks.sheet_tables import check_cells, sheet_blocks
from pincite.reading.formats.workbooks.sheet_warnings import about_hidden_sheets, about_rows, about_sheet
from pincite.reading.formats.workbooks.strings import shared_strings
from pincite.reading.formats.workbooks.styles import cell_styles
from pincite.reading.formats.writing import Division, DocumentWriter
from pincite.settings.limits import Limits

_NO_RESULTS = "Formulas in {} have no saved result: open the file in Excel, and save it again."
_BLOCK_BYTES = 4 << 20
_THREADED = "[Threaded comment]"


def read_workbook(data: bytes, name: str, limits: Limits) -> DocumentText:
    unread = Unread()
    main = Package(open_archive(data, name, limits), unread).main_part("xl/workbook.xml")
    root = main.xml()
    if tag_of(root) != "workbook" or not (entries := root.findall("{*}sheets/{*}sheet")):
        raise DocumentError(f"{name} has no sheet that can be read: save it as an ordinary .xlsx file.")
    check_cells(name, sum(map(_filled_cells, main.related("worksheet"))), limits.max_cells)
    book = Book(
        counts_from_1904=attribute(root.find("{*}workbookPr"), "date1904") in ON,
        is_uncalculated=attribute(root.find("{*}calcPr"), "fullCalcOnLoad") in ON,
    )
    for part in main.shared("styles", "xl/styles.xml"):
        with unread.if_it_fails("the formats of numbers and dates"):
            book.styles = cell_styles(part.xml())
    for part in main.shared("sharedStrings", "xl/sharedStrings.xml"):
        with unread.if_it_fails("the texts of cells"):
            book.strings += shared_strings(part)
    shown = [each for each in entries if each.get("state", "visible") == "visible"]
    titles = {each.get("name", "") for each in shown}
    warnings = about_hidden_sheets(title for each in entries if (title := each.get("name", "")) not in titles)
    writer, margins = DocumentWriter(name, limits.max_document_characters), set[str]()
    for entry in shown:
        title, left_out = entry.get("name", ""), LeftOut(unread)
        unread.place = f'on sheet "{title}"'
        with unread.if_it_fails("everything"):
            part = main[attribute(entry, "id")]
            cells = SheetCells(book, unread)
            rows = with_controls(cells.rows(part), part, cells)
            blocks = [*sheet_blocks(rows), *_comments(part, cells), *_links(rows, part, cells)]
            del rows
            writer.write(Division(blocks, sheet=title, has_cells=True))
            blocks = [*drawn_blocks(part, titles, left_out), *margin_blocks(cells.margins, margins)]
            writer.write(Division(blocks, sheet=title))
            warnings += about_sheet(title, cells.hidden_rows, cells.struck_rows, cells.hidden_columns)
            warnings += about_rows(_NO_RESULTS, cells.rows_without_results, title)
            warnings += left_out.about_text(f'the drawings of sheet "{title}"')
    return writer.finish("xlsx", "", warnings + unread.warnings())._replace(objects=unread.objects)


def _filled_cells(sheet: PackagePart) -> int:
    """Counts cells by their value tags, which takes a second where parsing would take minutes."""
    tags = 0
    with Unread().if_it_fails("a sheet that is listed when it is read"), sheet.open() as source:
        while block := source.read(_BLOCK_BYTES):
            tags += block.count(b"v>") + block.count(b"is>")
    return tags // 2


def _links(rows: list[FileRow], sheet: PackagePart, cells: SheetCells) -> Iterator[Block]:
    links, addresses = Links(), cells.addresses | {at: sheet.address(id) for at, id in cells.link_ids.items()}
    for cell in (cell for row in rows for cell in row) if addresses else ():
        if address := addresses.get((cell.row, cell.column)):
            links.add(cell.text, address)
            yield from links.notes((cell.row, cell.column))


def _comments(sheet: PackagePart, cells: SheetCells) -> Iterator[Block]:
    for part in sheet.related("comments"):
        with cells.unread.if_it_fails("the comments"):
            root = part.xml()
            authors = dict(enumerate(author.text for author in root.iter("{*}author")))
            for comment in root.iter("{*}comment"):
                row, column = coordinate_to_tuple(comment.get("ref").partition(":")[0])
                author = authors.get(int(comment.get("authorId", "0")))
                text = "".join(each.text or "" for each in comment.iter("{*}t")).removeprefix(f"{author}:")
                # a threaded comment's copy for older programs starts with a notice
                if text.startswith(_THREADED):
                    author, text = None, text.partition("\nComment:")[2]
                if cells.shows(row, column):
                    yield from cell_comment(row, column, author, text)
