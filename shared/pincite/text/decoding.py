"""Bytes to text, for files as people save them."""

import codecs

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LEAST_EVIDENCE = 0.3


def decode_text(data: bytes) -> str:
    """The text, with "\\n" line ends and without a byte order mark."""
    return data.decode(_encoding(data), errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    if marked := next((name for mark, name in _MARKS.items() if data.startswith(mark)), None):
        return marked
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if abs(even - odd) > min(len(data), 2000) / 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    as_utf8 = data.decode(errors="replace")
    broken = as_utf8.count("\ufffd") - data.count("\ufffd".encode())
    whole = len(as_utf8) - len(as_utf8.encode("ascii", errors="ignore")) - broken
    # One stray byte does not make a file that is otherwise UTF-8 into something else.
    return "utf-8-sig" if broken * 2 <= whole else _legacy_encoding(data)


def _legacy_encoding(data: bytes) -> str:
    """Detectors confuse the Latin code pages on short texts, so they only get a say on other scripts."""
    sample = data[:100_000]
    if sum(byte > 127 for byte in sample) < _LEAST_EVIDENCE * len(sample):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    return best.encoding if best else "cp1252"
