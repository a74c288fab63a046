"""A worksheet's tick boxes and option buttons, which float over cells and are read as part of them."""

from collections.abc import Iterator

from lxml import etree

from pincite.reading.characters import clean_typed
from pincite.reading.formats.cells import FileCell, FileRow
from pincite.reading.formats.office.package_parts import PackagePart
from pincite.reading.formats.office.packages import Element
from pincite.reading.formats.workbooks.sheet_cells import SheetCells

# Excel leaves the `br` in a label unclosed.
_PARSER = etree.XMLParser(resolve_entities=False, recover=True)
_BOXES, _LABELS = ("Checkbox", "Radio"), ("Label", "GBox", "Button")
_CHOICES = ("Drop", "List", "Edit")
_STATES = {"0": "☐", "2": "▣"}
# In pixels.
_ROW_HEIGHT, _COLUMN_WIDTH, _MIDDLE_OF_BOX = 20, 64, 10


def with_controls(rows: list[FileRow], sheet: PackagePart, cells: SheetCells) -> list[FileRow]:
    controls: list[FileCell] = []
    for part in sheet.related("vmlDrawing"):
        with cells.unread.if_it_fails("the form controls"):
            drawing = etree.fromstring(part.read(), _PARSER)
            _copy_states(drawing, sheet, cells.control_ids)
            controls += _controls(drawing, cells)
    if sheet.related("control"):
        cells.unread.add("ActiveX controls")
    if not controls:
        return rows
    by_number = {row[0].row: row for row in rows}
    for control in reversed(controls):
        row = by_number.setdefault(control.row, [])
        under = next((each for each in row if each.column <= control.column <= each.last_column), None)
        if under:
            row.remove(under)
            # A box is often linked to the cell under it.
            text = "" if under.text in ("TRUE", "FALSE") else under.text
            control = under._replace(text=f"{control.text} {text}".strip(), value=None)
        row.append(control)
        row.sort(key=lambda cell: cell.column)
    return [by_number[number] for number in sorted(by_number)]


def _copy_states(drawing: Element, sheet: PackagePart, control_ids: list[str]) -> None:
    """Excel stores each box's state in the drawing too. LibreOffice has it only in a separate part."""
    boxes = [each for each in drawing.iter("{*}ClientData") if each.get("ObjectType") in _BOXES]
    if not boxes or drawing.find(".//{*}Checked") is not None:
        return
    parts = (sheet[id].xml() for id in dict.fromkeys(control_ids))
    states = [each.get("checked") for each in parts if each.get("objectType") in ("CheckBox", "Radio")]
    for box, state in zip(boxes, states, strict=True) if any(states) else ():
        etree.SubElement(box, "Checked").text = {"Checked": "1", "Mixed": "2"}.get(state, "0")


def _controls(drawing: Element, cells: SheetCells) -> Iterator[FileCell]:
    """Controls that share a cell come from left to right."""
    found = []
    for data in drawing.iter("{*}ClientData"):
        shape, kind = data.getparent(), data.get("ObjectType")
        if "visibility:hidden" in shape.get("style", "").replace(" ", ""):
            continue
        if kind in _CHOICES:
            cells.unread.add("the choice in a list")
        elif kind in _BOXES + _LABELS:
            with cells.unread.if_it_fails("a form control"):
                label = " ".join("".join(box.itertext()) for box in shape.iterfind("{*}textbox"))
                state = _STATES.get(data.findtext("{*}Checked", "0").strip(), "☒") if kind in _BOXES else ""
                anchor = [int(each) for each in data.findtext("{*}Anchor").split(",")]
                row, column = _cell_under(anchor, cells)
                if (text := clean_typed(f"{state} {label}")) and cells.shows(row, column):
                    found.append((anchor[:2], FileCell(row, column, text)))
    return (cell for _, cell in sorted(found, key=lambda each: each[0]))


def _cell_under(anchor: list[int], cells: SheetCells) -> tuple[int, int]:
    """The cell under the box itself, at the middle of its frame's left edge. The frame may overlap others."""
    left, across, top, down, _, _, bottom, last_down = anchor
    heights = [cells.heights.get(row + 1, _ROW_HEIGHT) for row in range(top, min(bottom, top + 100))]
    depth, row = (down + sum(heights) + last_down) / 2, top + 1
    for height in heights if any(heights) else ():
        if depth < height:
            break
        depth, row = depth - height, row + 1
    is_in_next = 0 < cells.widths.get(left + 1, _COLUMN_WIDTH) < across + _MIDDLE_OF_BOX
    return row, left + 1 + is_in_next
