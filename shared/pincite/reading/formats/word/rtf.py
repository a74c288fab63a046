"""RTF files."""

import re

from pincite.models.pages import DocumentText
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.office.converted import BlockReader, convert
from pincite.reading.formats.word.prose import write_prose
from pincite.reading.formats.word.rtf_pictures import RtfPictures
from pincite.reading.formats.word.rtf_text import RtfText
from pincite.reading.warnings import TRACKED
from pincite.settings.limits import Limits

_MARGINS = re.compile(rb"\{\\(?:header|footer)[lrf]?\b")
_NOT_READ = "Its {} were not read: save it as .docx, and add that."
_CUT_SHORT = "The file breaks off before its end, so some text may be missing."


def read_rich_text(data: bytes, name: str, limits: Limits) -> DocumentText:
    shown = RtfText(data)
    used = shown.used
    document = convert(shown.data, name, "rtf")
    reader = BlockReader(document, RtfPictures(shown.data).blocks, italic_is_raised=True)
    blocks = reader.read(document.blocks)
    left_out = LeftOut(hidden="v" in shown.gone, struck=bool({"strike", "striked"} & shown.gone))
    warnings = [
        *left_out.about_text(),
        *[TRACKED] * bool({"deleted", "revised", "mvf"} & used),
        *[_NOT_READ.format("comments")] * ("annotation" in used),
        *[_NOT_READ.format("headers and footers")] * bool(_MARGINS.search(data)),
        *[_CUT_SHORT] * (not data.rstrip(b"\0\x1a \r\n\t").endswith(b"}")),
    ]
    return write_prose(name, limits, blocks, warnings)
