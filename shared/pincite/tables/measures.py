"""The unit and scale of a table's figures, from the nearest words that declare any."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pincite.text.cell_values import is_unit, unit_of
from pincite.text.units import scales_in
from pincite.text.vocabulary import CURRENCIES
from pincite.text.words import fold

_ASIDE = re.compile(r"[(\[]([^()\[\]]{1,120})[)\]]")
_SCALE_NOTE = re.compile(
    r"\b(?:in|en) (?:\S{1,12} )?(?:thousands|millions|billions|tausend|mio)\b[^()\n]{0,120}", re.I
)
_WORD = re.compile(r"[A-Z]{0,2}\$|[%€£¥₹]|[°º]\s?[CF]|[^\W\d_]+")
_PER_SHARE = re.compile(r"\bper[ -](?:\w+ ){0,2}(?:share|unit|ads)\b|\bEPS\b", re.IGNORECASE)
_RATE = re.compile(r"\bper (?:\d[\d,]*(?: ?(?:k|m|million)\b)?|thousand|million|billion)\b", re.IGNORECASE)
"""Cases per million are not millions of cases."""
_SHARES = re.compile(r"(?<!per[ -])\bshares?\b", re.IGNORECASE)
_COUNTS_SHARES = re.compile(r"\bshares\b", re.IGNORECASE)
_SHARES_FIRST = re.compile(r"\bshares?(?: \w+)? in \w+", re.IGNORECASE)


@dataclass(frozen=True)
class Declared:
    """What one header, label or title says about its figures."""

    unit: str = ""
    scale: int | None = None
    share_scale: int | None = None
    """The scale of counts of shares, which often differs from that of money."""

    def scale_of(self, *, counts_shares: bool) -> int | None:
        return self.share_scale if counts_shares and self.share_scale is not None else self.scale


def in_header(path: Sequence[str]) -> Declared:
    """A header gives a unit in brackets, on a line of its own, or as a currency or a per cent sign."""
    text = " ".join(path)
    own_row = [each for each in path[1:][-1:] if is_unit(each)]
    unit = next(filter(None, map(_unit_in, [*_ASIDE.findall(text)[::-1], *own_row])), "") or _sign_in(text)
    return Declared(unit, *_scales(text, text))


def in_label(text: str) -> Declared:
    """A row's label may say anything, so only a note counts: words in brackets, or "in millions"."""
    asides = _ASIDE.findall(text)
    unit = next(filter(None, map(_unit_in, asides[::-1])), "") or ("%" if "%" in text[:1] + text[-1:] else "")
    return Declared(unit, *_scales(" ".join([*asides, *_SCALE_NOTE.findall(text)]), text))


def in_title(text: str) -> Declared:
    notes = " ".join([*_ASIDE.findall(text), *_SCALE_NOTE.findall(text)])
    currency = _sign_in(notes.replace("%", ""))
    return Declared(currency, *_scales(text))


def in_notes(text: str) -> Declared:
    """What notes such as "in millions" anywhere in the text declare, if they all agree."""
    found = {in_title(note) for note in _SCALE_NOTE.findall(text)}
    return min(found, key=repr) if len({each.scale for each in found}) == 1 else Declared()


def names_figures(header: str) -> bool:
    """True for "Revenue in millions", whose note is about the named column and not the whole table."""
    note = _SCALE_NOTE.search(header)
    return bool(note and any(map(str.isalpha, header[: note.start()])))


def counts_shares(text: str) -> bool:
    return bool(_COUNTS_SHARES.search(text))


def _scales(notes: str, name: str = "") -> tuple[int | None, int | None]:
    """The scales of figures and of shares: 6 and 3 for "In millions, except shares in thousands".

    A per-share figure is never scaled.
    """
    notes = _RATE.sub("", notes)
    if not (scales := scales_in(notes)):
        return 0 if _PER_SHARE.search(name) and not counts_shares(name) else None, None
    shares, first = _SHARES.search(notes), _SHARES_FIRST.search(notes)
    if not shares:
        return max(scales), None
    own = scales_in(first[0] if first else notes[shares.end() :])
    is_excepted = "except" in notes[: shares.start()].lower()
    return max(scales - own or scales), min(own) if own else 0 if is_excepted else None


def _unit_in(aside: str) -> str:
    aside = aside.strip().removeprefix("in ")
    return unit_of(aside) if is_unit(aside) else _sign_in(aside)


def _sign_in(text: str) -> str:
    words = _WORD.findall(text)
    signs = (each for each in words if each[-1] in "$%€£¥₹" or fold(each) in CURRENCIES)
    return next(map(unit_of, signs), "%" if any(each.lower().startswith("percent") for each in words) else "")
