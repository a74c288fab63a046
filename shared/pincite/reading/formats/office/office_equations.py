"""Equations as Word, PowerPoint and Excel store them."""

from collections import defaultdict

from pincite.reading.formats.equations import EquationTerm, bracketed, fraction, root, row, scripted
from pincite.reading.formats.office.packages import Element, attribute, tag_of
from pincite.reading.symbol_fonts import in_font

_NOTHING = EquationTerm("")
_OFF = ("0", "off", "false")


def equation_text(element: Element) -> str:
    return _term(element).text


def _term(element: Element) -> EquationTerm:
    tag = "" if element is None else tag_of(element)
    if tag in ("", "del", "moveFrom") or tag.endswith("Pr") or _setting(element, "show") in _OFF:
        return _NOTHING
    if tag == "t":
        fonts = element.getparent().find("{*}rPr/{*}rFonts")
        return EquationTerm(in_font(element.text or "", attribute(fonts, "ascii")))
    terms = [(tag_of(child), _term(child)) for child in element]
    lines = [term for name, term in terms if name in ("e", "mr", "oMath")]
    if tag == "d":
        opening, closing = _setting(element, "begChr", "("), _setting(element, "endChr", ")")
        return bracketed(opening, lines, closing, _setting(element, "sepChr", "|"))
    if len(lines) > 1:  # a matrix, or equations under each other
        return bracketed("", lines, "", ", " if tag == "mr" else "; ")
    return _structured_term(element, defaultdict(lambda: _NOTHING, terms)) or row(term for _, term in terms)


def _structured_term(element: Element, parts: dict[str, EquationTerm]) -> EquationTerm | None:
    """None if the element's parts simply stand side by side."""
    base, below, above = parts["e"], parts["sub"], parts["sup"]
    match tag := tag_of(element):
        case "f" if _setting(element, "type") == "noBar":
            return bracketed("", [parts["num"], parts["den"]], "")
        case "f":
            return fraction(parts["num"], parts["den"])
        case "rad":
            return root(base, parts["deg"])
        case "sSup" | "sSub" | "sSubSup":
            return scripted(base, below, above)
        case "sPre":
            return row([scripted(_NOTHING, below, above), base])
        case "limLow":
            return scripted(base, parts["lim"], _NOTHING)
        case "limUpp":
            return scripted(base, _NOTHING, parts["lim"])
        case "nary":
            return bracketed(
                "", [scripted(EquationTerm(_setting(element, "chr", "∫")), below, above), base], "", " "
            )
        case "func":
            argument = base if base.shape == "closed" else bracketed("(", [base], ")")
            return EquationTerm(parts["fName"].text + argument.text, "scripted")
        case "acc" | "bar":
            return EquationTerm(base.text + _setting(element, "chr", "\u0302" if tag == "acc" else "\u0305"))
    return None


def _setting(element: Element, name: str, default: str = "") -> str:
    return attribute(element.find(f"{{*}}{tag_of(element)}Pr/{{*}}{name}"), "val", default)
