"""A .doc file with its text rewritten as Word shows it, before a library reads it.

office-oxide knows no styles or fonts, takes Word's own mark of hidden text for "not hidden", and skips the
formats of densely formatted text. Each character keeps its place, since everything else points into the text.
"""

import re
from dataclasses import dataclass, field
from io import BytesIO

from olefile import OleFileIO

from pincite.errors import DocumentError
from pincite.reading.characters import UNKNOWN, as_raised
from pincite.reading.formats.left_out import LeftOut
from pincite.reading.formats.office.archives import encrypted
from pincite.reading.formats.word.doc_formats import ByteRun, CharacterFormat, Formats
from pincite.reading.symbol_fonts import in_font, is_symbol_font

_MAIN = "WordDocument"
_SINCE_97 = 0xC0
_FLAGS_AT, _ENCRYPTED, _SECOND_TABLE = 11, 1, 2
_NOTHING = "\x1f"
"""An optional hyphen, which the libraries drop."""
_VISIBLE = re.compile(r"[^\x00-\x1d\x1f]")
"""Control characters are left alone, since they end paragraphs and cells, or mark fields and notes."""


@dataclass
class DocText:
    data: bytes = b""
    left_out: LeftOut = field(default_factory=LeftOut)
    is_tracked: bool = False
    stand_ins: dict[int, str] = field(default_factory=dict)
    """From unused one-byte characters to the wider ones that they stand in for."""


def as_shown(data: bytes, name: str) -> DocText:
    file = OleFileIO(copy := BytesIO(data), write_mode=True)
    main = file.openstream(_MAIN).read()
    if main[_FLAGS_AT] & _ENCRYPTED:
        raise encrypted(name)
    # in older files we cannot recognise deleted and hidden text
    if int.from_bytes(main[2:4], "little") < _SINCE_97:
        raise DocumentError(f"{name} is from Word 95 or earlier: open it, and save it as .docx.")
    tables = file.openstream("1Table" if main[_FLAGS_AT] & _SECOND_TABLE else "0Table").read()
    rewriter = _Rewriter(main, Formats(main, tables))
    file.write_stream(_MAIN, rewriter.rewritten())
    rewriter.shown.data = copy.getvalue()
    return rewriter.shown


class _Rewriter:
    def __init__(self, main: bytes, formats: Formats) -> None:
        self.shown, self._main, self._fonts = DocText(), main, formats.fonts
        self._runs = [(run, _text_of(main, run)) for run in formats.runs()]
        used = set().union(*(text for _, text in self._runs))
        self._spare = [chr(code) for code in range(0xC0, 0x100) if chr(code) not in used]
        self._standing_for: dict[str, str] = {}
        self._stand_in(UNKNOWN)

    def rewritten(self) -> bytes:
        main, last = bytearray(self._main), ""
        for run, text in self._runs:
            shown = self._shown(text, run.look, last.isdigit())
            last = shown.rstrip(_NOTHING)[-1:] or last
            if shown != text:
                encoded = b"".join(self._encoded(new, old, run) for new, old in zip(shown, text, strict=True))
                main[run.start : run.start + len(encoded)] = encoded
        return bytes(main)

    def _shown(self, text: str, look: CharacterFormat, follows_figure: bool) -> str:
        self.shown.is_tracked |= look.is_deleted or look.is_inserted
        is_struck = look.is_struck or look.is_struck_twice
        if look.is_deleted or look.is_hidden or is_struck:
            if not look.is_deleted and any(map(str.isalnum, text)):
                self.shown.left_out.hidden |= look.is_hidden
                self.shown.left_out.struck |= not look.is_hidden
            return _VISIBLE.sub(_NOTHING, text)
        if look.symbol:
            symbol = in_font(chr(look.symbol[1]), self._fonts.get(look.symbol[0], ""))
            return text.replace("(", UNKNOWN if "\ue000" <= symbol <= "\uf8ff" else symbol)
        plain, other = self._fonts.get(look.font, ""), self._fonts.get(look.other_font, "")
        if is_symbol_font(plain) or is_symbol_font(other):
            text = "".join(in_font(each, plain if each.isascii() else other or plain) for each in text)
        if look.position == 1 and (mark := text.strip()):
            return text.replace(mark, as_raised(mark, follows_figure))
        return text

    def _encoded(self, new: str, old: str, run: ByteRun) -> bytes:
        if new != old and new > ("\x7f" if run.is_narrow else "\uffff"):
            new = self._stand_in(new)
        return new.encode("latin-1" if run.is_narrow else "utf-16-le", "surrogatepass")

    def _stand_in(self, character: str) -> str:
        if character not in self._standing_for and self._spare:
            self._standing_for[character] = spare = self._spare.pop()
            self.shown.stand_ins[ord(spare)] = character
        return self._standing_for.get(character) or self._standing_for.get(UNKNOWN, "?")


def _text_of(main: bytes, run: ByteRun) -> str:
    """One character for each code unit in the file, so a surrogate pair stays two."""
    if run.is_narrow:
        return main[run.start : run.end].decode("latin-1")
    return "".join(map(chr, memoryview(main)[run.start : run.end - (run.end - run.start) % 2].cast("H")))
