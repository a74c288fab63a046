"""RTF rewritten as Word shows it, before anydoc reads it.

anydoc would read deleted and hidden text, 10² as 102, and Symbol's µ as "m". It does report struck and italic
text, so we mark removed text as struck, and raised text as italic.
"""

import re
from typing import NamedTuple

from pincite.reading.symbol_fonts import in_font, is_symbol_font

_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\'([\da-fA-F]{2})|\\.|[{}]|[^\\{}]+|\\", re.DOTALL)
_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+-?\d* ?|\{\\\*[^{}]*\}|\s)*([^\\{};]+)(?:\{[^{}]*\})*;")
_STYLE = re.compile(r"\{(?:\\\*)?\\c?s(\d+)([^{};]*)")
_SYMBOL_FIELD = re.compile(r'SYMBOL (\d{2,5}) \\\\f "([^"]*)"[^{]{0,80}\{\\fldrslt(?:\\[a-z]+\d* ?)*(?=\})')
"""A SYMBOL field, whose result Word leaves empty."""
_GONE = ("deleted", "mvf", "v", "strike", "striked")
_RAISED = {"super": "\\i ", "nosupersub": "\\i0 ", "sub": "\\i0 "}
_TABLES = ("fonttbl", "stylesheet")
_NOT_TEXT = (*_TABLES, "fldinst", "pict", "objdata", "listtable", "listtext", "pntext")


class _State(NamedTuple):
    gone: frozenset[str] = frozenset()
    """The control words that hide the current text."""
    paragraph_style: str = ""
    symbol_font: str = ""
    fallback: int = 1
    """How many fallback characters follow each Unicode character, for older programs."""
    within: str = ""
    """The name of the enclosing group, if it is one that holds no text."""
    is_preview: bool = False
    """We are in the preview of an embedded object, which is read as a file of its own."""


class RtfText:
    def __init__(self, data: bytes) -> None:
        self.used: set[str] = set()
        """The control words that the file switches on."""
        self.gone: set[str] = set()
        """The control words that hid some text."""
        self._state, self._outer = _State(), list[_State]()
        self._tables = dict.fromkeys(_TABLES, "")
        self._fonts: dict[str, str] = {}
        self._styles: dict[str, dict[str, str]] = {}
        self._to_skip = 0
        source = _SYMBOL_FIELD.sub(_with_symbol, data.decode("latin-1"))
        pieces, at = [], 0
        while token := _TOKEN.match(source, at):
            at = token.end() + (max(int(token[2] or 0), 0) if token[1] == "bin" else 0)
            pieces += [self._token(token), source[token.end() : at]]
        self.data = "".join(pieces).encode("latin-1")

    def _token(self, token: re.Match[str]) -> str:
        text, state = token[0], self._state
        if state.within in _TABLES:
            self._tables[state.within] += text
        if token[1]:
            return self._control(token[1], token[2] or "", text)
        if text == "{":
            self._outer.append(state)
        elif text == "}":
            self._state, self._to_skip = self._outer.pop() if self._outer else state, 0
            if state.within in _TABLES and not self._state.within:
                self._read_tables()
        elif not state.within and (token[3] or text[0] != "\\"):
            return self._text(chr(int(token[3], 16)) if token[3] else re.sub("[\r\n]", "", text)) or text
        return text

    def _text(self, typed: str) -> str | None:
        """The text to write instead, or None if it stays as it is."""
        skipped, self._to_skip = self._to_skip, max(self._to_skip - len(typed), 0)
        if typed.strip():
            self.gone |= self._state.gone
        if not (font := self._state.symbol_font) or not typed[skipped:].strip():
            return None
        return "?" * skipped + _escaped(in_font(typed[skipped:], font))

    def _control(self, word: str, number: str, text: str) -> str:
        state = self._state
        if number != "0":
            self.used.add(word)
        if word == "i":
            return "\\cs "  # anydoc ignores this word
        if state.within:
            return text
        if word in (*_NOT_TEXT, "result"):
            return self._destination(word) or text
        if word == "uc":
            self._state = state._replace(fallback=int(number or 1))
        elif word == "u" and number:
            self._to_skip = state.fallback
            self.gone |= state.gone
            if state.symbol_font:
                shown = in_font(chr(int(number) % 0x10000), state.symbol_font)
                return f"{_escaped(shown)}\\u8203 "  # the zero-width space uses up the fallback characters
        elif word == "plain":
            self._state = state._replace(gone=frozenset(), symbol_font="")
        elif word in ("s", "pard"):  # a new paragraph style undoes what the previous one hid
            self._state = state._replace(paragraph_style=number)
            undone = {each: "0" for each in self._in_style(state.paragraph_style) if each in _GONE}
            return text + self._settings(undone | self._in_style(number))
        elif word == "cs":
            return text + self._settings(self._in_style(number))
        else:
            return self._setting(word, number) or text
        return text

    def _destination(self, word: str) -> str | None:
        """Enters a group that holds no text.

        A hidden picture gets an unknown name, so that anydoc skips it.
        """
        state = self._state
        self._state = state._replace(is_preview=True) if word == "result" else state._replace(within=word)
        if word == "pict" and (state.gone or state.is_preview):
            self.gone |= state.gone
            return "\\*\\unseen "
        return None

    def _settings(self, words: dict[str, str]) -> str:
        return "".join(self._setting(word, number) or "" for word, number in words.items())

    def _setting(self, word: str, number: str) -> str | None:
        """The control word to give anydoc instead, if any."""
        state = self._state
        if word == "f":
            self._state = state._replace(symbol_font=self._fonts.get(number, ""))
        elif word in _GONE:
            gone = state.gone - {word} if number == "0" else state.gone | {word}
            self._state = state._replace(gone=gone)
            return "\\strike " if gone else "\\strike0 "
        return _RAISED.get(word)

    def _in_style(self, number: str) -> dict[str, str]:
        """The style's control words, including those of the styles that it is based on."""
        words: dict[str, str] = {}
        seen = set()
        while number in self._styles and number not in seen:
            seen.add(number)
            words, number = self._styles[number] | words, self._styles[number].get("sbasedon", "")
        return words

    def _read_tables(self) -> None:
        fonts = _FONT.findall(self._tables["fonttbl"])
        self._fonts = {number: name for number, name in fonts if is_symbol_font(name)}
        self._styles = {
            number: {each[1]: each[2] or "" for each in _TOKEN.finditer(words) if each[1]}
            for number, words in _STYLE.findall(self._tables["stylesheet"])
        }


def _with_symbol(field: re.Match[str]) -> str:
    return field[0] + _escaped(in_font(chr(int(field[1]) % 0x10000), field[2]))


def _escaped(text: str) -> str:
    units = memoryview(text.encode("utf-16-le", "surrogatepass")).cast("h")
    return "{\\uc0" + "".join(f"\\u{unit} " for unit in units) + "}"
