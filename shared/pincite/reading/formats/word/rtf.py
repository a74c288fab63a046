"""RTF files."""

import re

from pincite.models.pages import DocumentText
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.office.converted import BlockReader, convert
from pincite.reading.formats.word.prose import ONLY_PICTURES, write_prose
from pincite.reading.warnings import TRACKED, about_unread
from pincite.settings.limits import Limits

# anydoc reads deleted and hidden text as any other, and 10² as 102. It does report struck and italic text.
_STAND_INS = {
    b"deleted": b"strike",
    b"mvf": b"strike",
    b"v": b"strike",
    b"super": b"i",
    b"nosupersub": b"i0",
    b"i": b"cs",  # which anydoc passes over
}
_CONTROL = re.compile(rb"\\(?:\\|([a-z]+)(-?\d+)?)")
_MARGINS = re.compile(rb"\{\\(?:header|footer)[lrf]?\b")
_OBJECT = re.compile(rb"\\objclass ([\w.]+)")
_NOT_READ = "Its {} were not read: save it as .docx, and add that."
_CUT_SHORT = "The file breaks off before its end, so some text may be missing."


def read_rich_text(data: bytes, name: str, limits: Limits) -> DocumentText:
    prepared, used = _with_stand_ins(data)
    document = convert(prepared, name, "rtf")
    reader = BlockReader(document, italic_is_raised=True)
    blocks = reader.read(document.blocks)
    is_gone = reader.has_struck_text
    left_out = LeftOut(
        hidden=is_gone and b"v" in used, struck=is_gone and bool({b"strike", b"striked"} & used)
    )
    warnings = [
        *left_out.about_text(),
        *[TRACKED] * bool({b"deleted", b"revised", b"mvf"} & used),
        *[_NOT_READ.format("comments")] * (b"annotation" in used),
        *[_NOT_READ.format("headers and footers")] * bool(_MARGINS.search(data)),
        *[ONLY_PICTURES] * (not blocks and b"pict" in used),
        *[_CUT_SHORT] * (not data.rstrip(b"\0\x1a \r\n\t").endswith(b"}")),
        *about_unread("Objects embedded in it", [each.decode() for each in _OBJECT.findall(data)]),
    ]
    return write_prose(name, limits, blocks, warnings)


def _with_stand_ins(data: bytes) -> tuple[bytes, set[bytes]]:
    """With the control words that it switches on."""
    used: set[bytes] = set()
    striking: set[bytes] = set()
    binary_end = last_end = 0

    def exchange(control: re.Match[bytes]) -> bytes:
        nonlocal binary_end, last_end
        word, number = control[1], control[2] or b""
        if not word or control.start() < binary_end:
            return control[0]
        if word == b"bin":
            binary_end = control.end() + 1 + int(number or 0)
        if number != b"0":
            used.add(word)
        stand_in = _STAND_INS.get(word, word)
        # Among the properties of one run, "not struck" must not undo "deleted", nor "not hidden" "struck".
        if word == b"plain" or data[last_end : control.start()].strip():
            striking.clear()
        if stand_in == b"strike":
            (striking.discard if number == b"0" else striking.add)(word)
            number = b"" if striking else b"0"
        last_end = control.end()
        return b"\\" + stand_in + number

    return _CONTROL.sub(exchange, data), used
