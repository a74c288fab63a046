"""Bytes to text, for files as people save them."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

# What editors and spreadsheets write. Each rarer code page would claim some short Western files.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be "
    "cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp850 cp866 mac-roman "
    "iso8859-1 iso8859-2 iso8859-7 koi8-r cp932 euc-jp iso-2022-jp gb18030 big5 cp949"
)
_DECLARATION = re.compile(rb"""<(?:meta\b[^<>]*charset|\?xml\b[^<>]*encoding)\s*=[\s"']*([\w:.-]+)""", re.I)
_HEAD_BYTES = 4096
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
"""A lone surrogate. UTF-7 can encode one, but no store accepts it."""
_WIDER = {"iso2022_jp": "iso2022_jp_ext", "gbk": "gb18030", "utf-16-le": "utf-16"}
"""The wider codecs that mail programs use for these labels."""


class Decoded(NamedTuple):
    text: str
    """With "\\n" line ends and without a byte order mark."""
    encoding: str
    is_declared: bool = False


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """`declared` is a codec that the file names within itself, and which chardet prefers if it fits."""
    import chardet

    candidates = [*_ENCODINGS.split(), *filter(None, [declared])]
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=candidates, prefer_superset=True)
    encoding = found["encoding"] or "utf-8"
    return Decoded(_text(data, encoding), encoding, codecs.lookup(encoding).name == declared)


def decode_text(data: bytes) -> str:
    return decode(data).text


def decode_web_page(data: bytes) -> Decoded:
    found = _DECLARATION.search(data, 0, _HEAD_BYTES)
    return decode(data, _web_codec(found[1].decode()) if found else None)


def decode_labelled(data: bytes, label: str | None) -> str:
    """Decodes a part of a mail. Without a usable label, the encoding is detected as for a text file."""
    if label and label.lower() != "us-ascii":
        # Mail also uses some that browsers have dropped, such as UTF-7.
        with suppress(LookupError, ValueError):
            codec = _web_codec(label) or label
            # Programs label anything as UTF-8, so that label is believed only if every byte decodes.
            text = _text(data, _WIDER.get(codec, codec), "strict" if codec == "utf-8" else "replace")
            return _HALF_CHARACTER.sub("\ufffd", text)
    return decode_text(data)


def _web_codec(label: str) -> str | None:
    """The codec that the label means on the web, where "iso-8859-1" is Windows-1252."""
    import webencodings

    found = webencodings.lookup(label)
    return (
        str(found.codec_info.name) if found and found.name not in ("replacement", "x-user-defined") else None
    )


def _text(data: bytes, encoding: str, errors: str = "replace") -> str:
    return data.decode(encoding, errors).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
