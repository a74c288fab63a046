"""Small files in the older and the open formats.

No library writes .doc or .ppt. Those in `files/` are our own text, saved by LibreOffice.
"""

import lzma
import struct
from pathlib import Path

import xlwt

from tests.support.office import saved, zipped

_END, _FREE, _FAT = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
_ODF = "urn:oasis:names:tc:opendocument:xmlns"
_ODF_NAMES = " ".join(
    [
        *(
            f'xmlns:{each}="{_ODF}:{each}:1.0"'
            for each in ("office", "text", "table", "style", "presentation")
        ),
        f'xmlns:draw="{_ODF}:drawing:1.0" xmlns:svg="{_ODF}:svg-compatible:1.0"',
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink"',
    ]
)
_ODF_STYLES = {
    ("text", "hidden"): '<style:text-properties text:display="none"/>',
    ("text", "struck"): '<style:text-properties style:text-line-through-style="solid"/>',
    ("text", "raised"): '<style:text-properties style:text-position="super 58%"/>',
    ("table", "hidden"): '<style:table-properties table:display="false"/>',
    ("drawing-page", "hidden"): '<style:drawing-page-properties presentation:visibility="hidden"/>',
}


def stored(name):
    return lzma.decompress((Path(__file__).parent / "files" / f"{name}.xz").read_bytes())


def open_document(kind, body, **parts):
    styles = "".join(
        f'<style:style style:family="{family}" style:name="{name}">{look}</style:style>'
        for (family, name), look in _ODF_STYLES.items()
    )
    content = (
        f"<office:document-content {_ODF_NAMES}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    return zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content, **parts})


def open_slide(*frames, style=""):
    return f'<draw:page draw:style-name="{style}">{"".join(frames)}</draw:page>'


def open_frame(text, role="", top=0):
    return (
        f'<draw:frame presentation:class="{role}" svg:x="1cm" svg:y="{top}cm" svg:width="9cm" '
        'svg:height="1cm">'
        f"<draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>"
    )


def open_cell(text, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def open_row(*cells, attributes=""):
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def open_workbook(*rows, more=""):
    return open_document(
        "spreadsheet", f'<table:table table:name="Fares">{"".join(rows)}</table:table>{more}'
    )


def book(*chapters, **parts):
    """A chapter that is None is listed, and missing."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="chapter%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    head = '<head><title/><link rel="stylesheet" href="style.css"/></head>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/list.opf"/></container>',
            "book/list.opf": "<package><metadata><title>Crossings</title></metadata>"
            f"<manifest>{items}</manifest><spine>{spine}</spine></package>",
            "book/style.css": ".key { display: none }",
            **{
                f"book/chapter {n}.xhtml": f'<?xml version="1.0"?><html>{head}<body>{text}</body></html>'
                for n, text in enumerate(chapters)
                if text
            },
            **parts,
        }
    )


def record(kind, layout="", *fields, text=None):
    """Of an .xlsb file."""
    content = struct.pack(f"<{layout}", *fields) + (b"" if text is None else wide(text))
    return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(content)]) + content


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def binary_workbook(*records, styles=b""):
    """With the sheet "Fares", and a hidden one."""
    parts = {"s": ("worksheet", "sheet.bin"), "f": ("styles", "styles.bin")}
    relations = "".join(
        f'<R Id="{id}" Type="x/{role}" Target="{path}"/>' for id, (role, path) in parts.items()
    )
    return zipped(
        {
            "xl/workbook.bin": record(156, "II6s", 0, 1, wide("s"), text="Fares")
            + record(156, "II6s", 1, 2, wide("s"), text="Draft"),
            "xl/_rels/workbook.bin.rels": f"<Rs>{relations}</Rs>",
            "xl/sheet.bin": b"".join(records),
            "xl/styles.bin": styles,
        }
    )


def compound_file(tree):
    """Bytes are streams, and dictionaries are folders. Each stream is under 4,096 bytes."""
    entries, small, small_links = [], bytearray(), []

    def chain(first, count):
        return [*range(first + 1, first + count), _END][:count]

    def add(name, content, kind):
        entry = {"name": name, "kind": kind, "next": _FREE, "child": _FREE, "start": _END, "size": 0}
        entries.append(entry)
        if isinstance(content, dict):
            holder, link = entry, "child"
            for key in sorted(content, key=lambda key: (len(key), key.upper())):
                holder[link] = len(entries)
                holder, link = add(key, content[key], 1 if isinstance(content[key], dict) else 2), "next"
        elif content:
            entry.update(start=len(small_links), size=len(content))
            small_links.extend(chain(len(small_links), -(-len(content) // 64)))
            small.extend(content + bytes(-len(content) % 64))
        return entry

    def sectors(content, filling=b"\0"):
        return content + filling * (-len(content) % 512)

    def links(numbers):
        return sectors(struct.pack(f"<{len(numbers)}I", *numbers), b"\xff")

    add("Root Entry", tree, 5).update(start=1, size=len(small))
    folder = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            *(e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1, _FREE),
            *(e["next"], e["child"], e["start"], e["size"]),
        )
        for e in entries
    )
    parts, table, starts = [sectors(bytes(small)), links(small_links), sectors(folder)], [_FAT], []
    for part in parts:
        starts.append(len(table))
        table += chain(len(table), len(part) // 512)
    head = struct.pack(
        "<8s16x5H10x8I",
        *(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6),
        *(1, starts[2], 0, 4096, starts[1], len(parts[1]) // 512, _END, 0),
    )
    return sectors(head + bytes(4), b"\xff") + links(table) + b"".join(parts)


def outlook_item(properties, *attachments, recipients=(), head=32):
    """A mail, an attachment or a recipient, from its properties by their numbers."""
    listed, tree = b"", {}
    for number, value in properties.items():
        kind = {str: 0x1F, bytes: 0x102, dict: 0xD, int: 3, float: 0x40}[type(value)]
        if isinstance(value, int | float):  # a float is a moment, in seconds since 1970
            fixed = value if kind == 3 else int(value + 11_644_473_600) * 10**7
        else:
            content = value.encode("utf-16-le") if kind == 0x1F else value
            tree[f"__substg1.0_{number:04X}{kind:04X}"], fixed = content, len(content)
        listed += struct.pack("<HHIQ", kind, number, 0, fixed)
    for prefix, items in (("attach", attachments), ("recip", recipients)):
        tree |= {
            f"__{prefix}_version1.0_#{at:08X}": outlook_item(each, head=8) for at, each in enumerate(items)
        }
    counts = struct.pack("<16xII", len(recipients), len(attachments)) if head > 8 else b""
    return tree | {"__properties_version1.0": counts.ljust(head, b"\0") + listed}


def one_of_each():
    """Each names the Heron on its first sheet."""
    words, old_workbook = "The Heron has 240 seats.", xlwt.Workbook()
    old_workbook.add_sheet("Fares").write(1, 1, words)
    return {
        "a.doc": stored("charter.doc"),
        "a.rtf": rf"{{\rtf1 {words}}}".encode(),
        "a.odt": open_document("text", f"<text:p>{words}</text:p>"),
        "a.ppt": stored("fleet.ppt"),
        "a.odp": open_document("presentation", open_slide(open_frame(words))),
        "a.xls": saved(old_workbook),
        "a.xlsb": binary_workbook(record(0, "IIHH", 2, 0, 0, 0), record(6, "II", 0, 0, text=words)),
        "a.ods": open_workbook(open_row(open_cell(words))),
        "a.epub": book(f"<h1>Boats</h1><p>{words}</p>"),
        "a.msg": compound_file(outlook_item({0x0C1A: "Ada", 0x0039: 1_709_640_000.0, 0x1000: words})),
    }
